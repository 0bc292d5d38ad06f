import type { Dispose, Fields } from '../../core/action.js';
import type { HeardNextStep } from '../../core/heard.js';
import { changedKeys } from '../../core/script-list.js';
import { toFields } from '../declarations/cells.js';
import { capture, closest, isShown, isWithin, matches, own, pathOf, viewOf } from '../dom.js';
import { isChecked } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { click, fire, soon } from '../drivers/gestures.js';
import { personAt } from '../person.js';
import { LAYER } from '../reach/modals.js';
import { obstacle } from '../reach/reach.js';
import type { Site } from '../site.js';
import { appearances } from '../witnesses/appearances.js';
import { unheard } from '../witnesses/causes.js';
import { closeAll } from './closing.js';
import { unsentIn } from './edits.js';
import type { Operation } from './operation.js';
import { isTyping } from './subject.js';

const OPENS = `${LAYER},dialog,[popover]`;
const MOVES_NOTHING = /^(Shift|Control|Alt|Meta|Tab)$/;
/** How long the screen that the steps began on gets to come back. */
const RETURN_MS = 3000;
/** How long a click gets to show the next step, before the pointer is moved over its element. */
const HOVER_AFTER_MS = 100;

function point(element: Element, types: string): void {
  for (const type of types.split(' ')) {
    for (const kind of ['pointer', 'mouse']) {
      const init = { pointerType: 'mouse', bubbles: type.startsWith('o') };
      fire(element, kind + type, 'PointerEvent', init);
    }
  }
}

interface Navigation {
  readonly currentEntry: { readonly key: string } | null;
  traverseTo(key: string): {
    readonly committed: Promise<unknown>;
    readonly finished: Promise<unknown>;
  };
}

/** What one row's steps have opened, and whether that still belongs to their row. */
export class Trail {
  /** Why no further step may be made. */
  lost: Extract<HeardNextStep['is'], 'interrupted' | 'displaced'> | undefined;
  readonly #first: Site;
  readonly #isApproved: boolean;
  readonly #address: string;
  readonly #navigation: Navigation | undefined;
  readonly #entry: string | undefined;
  readonly #opened = new Set<Element>();
  /** Those of them that held a step. Others may be a new screen's own, such as its navigation. */
  readonly #used = new Set<Element>();
  readonly #stops: Dispose[];
  /** The first step is a box that was not ticked. */
  readonly #wasUnticked: boolean;
  #operation: Operation | undefined;
  #row: Fields | undefined;

  /** With `isApproved`, the row must also go on showing what the person was shown of it. */
  constructor(first: Site, isApproved: boolean) {
    const { page, element } = first;
    const view = viewOf(element);
    this.#first = first;
    this.#isApproved = isApproved;
    this.#address = view.location.href;
    this.#navigation = (view as { navigation?: Navigation }).navigation;
    this.#entry = this.#navigation?.currentEntry?.key;
    this.#wasUnticked =
      matches(element, '[type=checkbox i],[role=checkbox i]') && !isChecked(element as Control);
    this.#row = this.#readRow();
    // While the index catches up, the running code is nobody's. A moment later it is known whose.
    const activity = (): void => queueMicrotask(() => this.#lookAtRow());
    const follower = { row() {}, element() {}, activity };
    if (first.row) page.followers.add(follower);
    this.#stops = [
      () => page.followers.delete(follower),
      capture(view, 'pointerdown keydown', (event) => this.#hear(event)),
    ];
  }

  /** The menu or dialog around a step's element, if an earlier step opened it. */
  layerOf(element: Element): Element | undefined {
    const layer = closest(element, (at) => matches(at, OPENS));
    return layer && !isWithin(this.#first.element, layer) ? layer : undefined;
  }

  /** Follows a step. Gives a function that notes what it has opened, with the next step's elements. */
  follow(operation: Operation): (next: readonly Element[]) => void {
    this.#operation = operation;
    const appeared = appearances(operation.scene, (element) => matches(element, OPENS));
    return (next) => {
      if (this.lost === 'interrupted') return;
      for (const layer of appeared()) if (this.layerOf(layer)) this.#opened.add(layer);
      for (const element of next) {
        for (const all of [this.#opened, this.#used]) all.add(this.layerOf(element) ?? element);
      }
    };
  }

  /** Some menus open only under the pointer. Hovering first would make a click close others again. */
  hoverIf(isNeeded: () => boolean): void {
    const { scene } = this.#operation!;
    const hover = (): void => {
      if (this.lost || !isNeeded() || obstacle(scene.element)) return;
      scene.act(() => point(scene.element, 'over enter'));
      this.onStop(() => point(scene.element, 'out leave'));
    };
    const timer = unheard(() => setTimeout(hover, HOVER_AFTER_MS));
    scene.onStop(() => clearTimeout(timer));
  }

  onStop(cleanUp: Dispose): void {
    this.#stops.push(cleanUp);
  }

  stop(): void {
    for (const stop of this.#stops.splice(0)) stop();
  }

  /** Puts the page back where the steps found it. Gives whether some of what they opened is left. */
  async retrace(): Promise<boolean> {
    // What shows now may be the person's.
    const shown = [...this.#opened].filter(isShown);
    if (this.lost === 'interrupted' || shown.some((one) => unsentIn(one).length))
      return shown.length > 0;
    const { element, page, peek } = this.#first;
    const navigation = this.#navigation;
    if (this.#entry && navigation!.currentEntry?.key !== this.#entry) {
      const { committed, finished } = navigation!.traverseTo(this.#entry);
      finished.catch(() => {});
      await committed;
      await soon(() => (page.sync(), peek()), RETURN_MS);
    }
    // The person's next use of the toolbar would take this row too.
    const box = peek();
    if (box && this.#wasUnticked && isChecked(box as Control)) click(box);
    return closeAll([...this.#opened].filter(isShown), element);
  }

  /** A menu that outlasts its work keeps the page out of reach. A dialog may show the result. */
  closeMenus(): Promise<boolean> {
    const menus = [...this.#used].filter(
      (one) => matches(one, '[role=menu i]') && isShown(one) && !unsentIn(one).length,
    );
    return closeAll(this.lost === 'interrupted' ? [] : menus, this.#first.element);
  }

  #hear(event: Event): void {
    const operation = this.#operation;
    const [target] = pathOf(event);
    if (!operation || !target || !personAt(viewOf(target)).did(event)) return;
    // A form that is being filled holds their input back by itself.
    const { fills, handoff } = operation.scene.terms;
    if (fills && isWithin(target, operation.scene.element)) return;
    // A handoff leaves them the page, but a press in another row may turn its form to that one.
    const row = this.#first.page.scopeOf(target)?.row;
    if (
      handoff &&
      (!row || row.id === this.#first.row?.id || isWithin(target, operation.scene.element))
    )
      return;
    if (isTyping(event) || MOVES_NOTHING.test((event as KeyboardEvent).key)) return;
    // A click on a scroll bar.
    if (event.type === 'pointerdown' && matches(target, 'html')) return;
    this.lost ??= 'interrupted';
    operation.scene.wake();
  }

  /** The row's fields that are shown as text, or nothing once it has left. */
  #readRow(): Fields | undefined {
    const { page, row } = this.#first;
    const now = row && page.lists.get(row.list.key)?.rows.get(row.id)?.[0];
    const cells = this.#isApproved ? now?.cells.filter(({ driver }) => !driver) : [];
    return now && toFields(cells!, () => true);
  }

  #lookAtRow(): void {
    const { page, row, element } = this.#first;
    if (viewOf(element).location.href !== this.#address) return;
    // A list that reuses its elements leaves an open menu with whichever row comes to its place.
    const holder = own(element, 'isConnected') && page.scopeOf(element)?.row;
    const [was, now] = [this.#row, this.#readRow()];
    this.#row = now;
    const isRecycled = holder && holder.id !== row!.id;
    const changed = changedKeys(was ?? {}, now ?? {});
    const operation = this.#operation;
    // A step may put a form in the row's place. Other values are its doing only if it has saved.
    const isReworded = was && now && changed.some((name) => name in was && name in now);
    const isOwn = operation?.owns() && (!isReworded || operation.saves().length > 0);
    if (isRecycled || ((changed.length || !was !== !now) && !isOwn)) this.lost ??= 'displaced';
  }
}
