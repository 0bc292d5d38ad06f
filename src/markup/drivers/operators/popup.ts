import {
  attribute,
  closest,
  elementAt,
  findAll,
  isShown,
  isWithin,
  matches,
  OPERATED,
  own,
  parentOf,
  viewOf,
} from '../../dom.js';
import { DIALOG } from '../../reach/modals.js';
import { referenced } from '../../text.js';
import type { Hand } from '../driver.js';
import { fire } from '../gestures.js';
import { stirredBy } from '../text.js';
import { framesOf } from '../widgets/parts.js';
import { focusedNear, focusOn, leave, tap } from './focus.js';
import { press } from './keys.js';

/** How long a widget gets to answer a gesture, beyond the work that can be heard. */
export const BRIEF_MS = 150;

const OBSERVED = {
  subtree: true,
  childList: true,
  attributeFilter: ['class', 'style', 'hidden', 'open', 'data-state'],
};

/** What a widget opens. It is drawn anywhere, so it is known by `aria-controls` or by appearing. */
export class Popup {
  readonly #face: Element;
  readonly #hand: Hand;
  readonly #isIt: (element: Element) => unknown;
  readonly #touched = new Set<Element>();
  /** What its frame shows while it is closed, such as a list of the choices that are made. */
  readonly #standing: Element[];
  readonly #observer: MutationObserver;
  #root: Element | undefined;

  /** `isIt` says whether an element holds what is looked for, such as options. */
  constructor(face: Element, hand: Hand, isIt: (element: Element) => unknown) {
    this.#face = face;
    this.#hand = hand;
    this.#isIt = isIt;
    const isClosed = this.#box.ariaExpanded === 'false';
    this.#standing = isClosed
      ? findAll(framesOf(face).at(-1)!, (at) => matches(at, '[role=listbox]') && isShown(at))
      : [];
    this.#take(stirredBy.get(face) ?? []);
    stirredBy.delete(face);
    this.#observer = new (viewOf(face).MutationObserver)((mutations) => this.#take(mutations));
    for (const tree of [face.ownerDocument, face.getRootNode()])
      this.#observer.observe(tree, OBSERVED);
  }

  #take(mutations: MutationRecord[]): void {
    for (const one of this.#touched) if (!own(one, 'isConnected')) this.#touched.delete(one);
    for (const { target, attributeName, addedNodes } of mutations) {
      for (const node of attributeName ? [target] : addedNodes)
        this.#touched.add(elementAt(node) ?? this.#face);
    }
  }

  /** The element that says whether it is open: the widget, or in older markup a box around it. */
  get #box(): Element {
    const box = matches(this.#face, '[aria-expanded]')
      ? undefined
      : this.#face.closest('[role=combobox]');
    return box ?? this.#face;
  }

  /** Its outermost element, while that shows. */
  get root(): Element | undefined {
    const face = this.#face;
    const fits = (one: Element | undefined): unknown =>
      one && !isWithin(face, one) && isShown(one) && this.#isIt(one);
    const named = [face, this.#box].flatMap((one) => [
      ...referenced(one, 'aria-controls'),
      ...referenced(one, 'aria-owns'),
    ]);
    const known = named.find(fits) ?? (fits(this.#root) ? this.#root : undefined);
    if (known) return known;
    this.#take(this.#observer.takeRecords());
    // Another widget's list is touched too, when it is drawn anew.
    const isFree = (one: Element): boolean =>
      !closest(
        one,
        (at) => matches(at, '[data-pling-name],[data-pling-record]') && !isWithin(face, at),
      );
    const found = [...this.#touched].filter(
      (one) =>
        own(one, 'isConnected') &&
        fits(one) &&
        isFree(one) &&
        !this.#standing.some((list) => isWithin(list, one)),
    );
    return (this.#root = found.findLast(
      (one) => !found.some((other) => other !== one && isWithin(one, other)),
    ));
  }

  get isOpen(): boolean {
    const expanded = attribute(this.#box, 'aria-expanded');
    return expanded === null
      ? !!this.root
      : expanded === 'true' || (!!this.root && !this.#hasExpanded);
  }

  /** It has been seen to keep `aria-expanded` true to what it shows. */
  #hasExpanded = false;

  /** Where keys go: what has the focus in it, or else the widget. */
  get keyTarget(): Element {
    const active = focusedNear(this.#face);
    const { root } = this;
    const isOwn =
      active &&
      ((root && isWithin(active, root)) ||
        [...this.#touched].some(
          (one) =>
            !isWithin(this.#face, one) && isWithin(active, one) && !matches(active, 'form *'),
        ));
    return isOwn ? active : this.#face;
  }

  /** By a click, then by the keys of the ARIA patterns. Gives whether it is open. */
  async open(): Promise<boolean> {
    const face = this.#face;
    const isTyped = matches(face, 'input:not([readonly])');
    const ways = [
      () => focusOn(face),
      () => tap(face),
      () => press(face, 'ArrowDown'),
      ...(isTyped
        ? []
        : [() => press(face, 'ArrowDown', { altKey: true }), () => press(face, ' ')]),
    ];
    for (const [at, way] of ways.entries()) {
      if (this.isOpen) break;
      way();
      await this.#hand.until(() => this.isOpen, at && (isTyped ? BRIEF_MS / 3 : BRIEF_MS));
    }
    this.#hasExpanded ||= attribute(this.#box, 'aria-expanded') === 'true';
    return this.isOpen;
  }

  /** Closes it and leaves the widget. With `keepsText`, Escape comes last, since that takes text back. */
  async close(keepsText?: boolean): Promise<void> {
    const face = this.#face;
    const outside = closest(parentOf(face), (at) => matches(at, `form,${OPERATED},body`))!;
    const escape = (): void => press(this.keyTarget, 'Escape');
    const gentle = [
      () => leave(face, this.root),
      () => {
        for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup'])
          fire(outside, type, 'PointerEvent', { pointerType: 'mouse', detail: 1 });
      },
    ];
    // A widget may let Escape through to a dialog around it, which would drop the whole form.
    const isLast = keepsText || closest(face, (at) => matches(at, DIALOG));
    for (const way of [...(isLast ? [...gentle, escape] : [escape, ...gentle]), () => tap(face)]) {
      if (!this.isOpen) break;
      way();
      await this.#hand.until(() => !this.isOpen, BRIEF_MS * 2);
    }
    // It may hand the focus back to the widget as it fades.
    await this.#hand.until(() => this.isOpen || !this.root);
    leave(face, this.root);
    await this.#hand.until(() => true);
  }

  stop(): void {
    this.#observer.disconnect();
  }
}
