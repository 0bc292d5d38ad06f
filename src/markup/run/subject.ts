import type { Dispose } from '../../core/action.js';
import { nextTask } from '../../core/next-task.js';
import type { PageIndex } from '../declarations/page-index.js';
import { attribute, capture, isWithin, matches, pathOf, viewOf } from '../dom.js';
import { isSubmitButton } from '../drivers/controls.js';
import { RECORD_ID } from '../drivers/widgets/parts.js';
import { contentOf, personAt } from '../person.js';
import { textOf } from '../text.js';
import { editOf } from './edits.js';

/**
 * Hidden inputs such as `customer_id`, which may name the form's record or one that a field picks.
 * Ids of a request or a session are left out.
 */
const OTHER_ID =
  /^(?!.*(request|session|form|trace|transaction|idempot))(.*(_id|_ID|-id|[a-z]I[dD]))\]?$/;
const NAMES_ONE = /id$|open|select|current|edit/i;

/** The element that a call is to use, and the controls that come with it. */
export interface Place {
  readonly element: Element;
  readonly controls: readonly Element[];
  /** The hidden inputs of its widgets, whose ids are those of choices. */
  readonly mirrors?: ReadonlyMap<Element, readonly Element[]>;
}

interface Sight {
  readonly context: string;
  readonly values: Map<Element, string>;
}

const isRecordId = (page: PageIndex, text: string): boolean =>
  [...page.lists.values()].some(({ rows }) => rows.has(text));

export const statesOf = (page: PageIndex): [key: string, text: string][] =>
  [...page.states].map(([key, [element]]) => [key, textOf(element!)]);

/** What names the record that a place shows, where the page tells: a path, an id, a state. */
export function identityOf(
  page: PageIndex,
  { element, controls, mirrors }: Place,
): Map<string, string> {
  const copies = [...(mirrors?.values() ?? [])].flat();
  const { pathname, hash } = viewOf(element).location;
  const hidden = (name: RegExp): Element[] =>
    controls.filter(
      (at) =>
        matches(at, '[type=hidden i]') && name.test(attribute(at, 'name')!) && !copies.includes(at),
    );
  const row = page.scopeOf(element)?.row;
  const total = [...page.lists.values()].reduce((sum, { rows }) => sum + rows.size, 0);
  // A small number is more often a count of rows than an id.
  const names = ([key, text]: [string, string]): boolean =>
    isRecordId(page, text) && (!(+text <= total) || NAMES_ONE.test(key));
  return new Map([
    ['', JSON.stringify([pathname, hash.split('?')[0], row?.id, hidden(RECORD_ID).map(contentOf)])],
    ...hidden(OTHER_ID).map((at) => [` ${attribute(at, 'name')}`, contentOf(at)] as const),
    ...(row ? [] : statesOf(page).filter(names)),
  ]);
}

/** `identityOf` puts a space before the key of an `OTHER_ID` input, and none before a state's. */
const isOtherId = (key: string): boolean => key.startsWith(' ');

/**
 * Knows whether a form still shows the record that it did. No page says so outright, so it goes
 * by what names the record, and by what changes after the person's clicks and keys.
 */
export class Subject {
  readonly stop: Dispose;
  readonly #page: PageIndex;
  readonly #find: () => Place | undefined;
  #identity: Map<string, string> | undefined;
  /** The page as last seen, from the person's first act on. */
  #sight: Sight | undefined;
  #moved = false;
  /** What a call is entering, which a state may mirror. */
  #entered: readonly unknown[] = [];

  /** `onAct` is told before the page is, when the person does something that may move them on. */
  constructor(page: PageIndex, find: () => Place | undefined, onAct?: () => void) {
    const view = viewOf(page.root);
    this.#page = page;
    this.#find = find;
    this.stop = capture(view, 'pointerdown click keydown change popstate', (event) => {
      const place = personAt(view).did(event) && find();
      if (!place) return;
      const path = pathOf(event);
      const isInside = path[0] && isWithin(path[0], place.element);
      this.#identity ??= identityOf(page, place);
      // Typing, a click on nothing, and filling or submitting this very form leave them where they are.
      if (event.type !== 'popstate' && (isInside ? !isOtherButton(path) : isTyping(event))) return;
      if (event.type.match(/pointer|click/) && matches(path[0]!, 'html,body')) return;
      if (!this.hasMoved) onAct?.();
      this.#sight ??= this.#see(place);
      void nextTask().then(() => this.look(false));
    });
  }

  /** From now on a change of identity counts, whoever makes it. */
  pin(entered: readonly unknown[]): void {
    this.#entered = entered;
    this.#identity = identityOf(this.#page, this.#find()!);
  }

  /** A field has been filled, and the ids that this picked are no move. */
  acceptPicks(): void {
    const place = this.#find();
    if (!place || ![...this.#identity!.keys()].some(isOtherId)) return;
    for (const [key, id] of identityOf(this.#page, place)) {
      if (isOtherId(key)) this.#identity!.set(key, id);
    }
  }

  /** `owned` says that what has changed since the last look is the call's own work. */
  look(owned: boolean): void {
    const old = this.#sight;
    const place = old && !this.#moved && this.#find();
    if (!place) return;
    const now = (this.#sight = this.#see(place));
    const differs = ([control, value]: [Element, string]): boolean =>
      old.values.get(control) !== value && !editOf(control);
    this.#moved = !owned && (now.context !== old.context || [...now.values].some(differs));
  }

  /** The page changed after an act of the person's, and not by the call's work. */
  get hasPersonMoved(): boolean {
    return this.#moved;
  }

  get hasMoved(): boolean {
    const place = this.#identity && !this.#moved && this.#find();
    if (!place) return this.#moved;
    const now = identityOf(this.#page, place);
    return [...this.#identity!].some(([key, was]) => {
      const is = now.get(key);
      // A form that is reset forgets what was picked in it.
      const isCleared = isOtherId(key) && !is;
      return is !== was && !isCleared && !this.#entered.includes(is);
    });
  }

  #see({ element, controls }: Place): Sight {
    const page = this.#page;
    const states = statesOf(page).filter(([, text]) => isNaN(+text) || isRecordId(page, text));
    return {
      context: JSON.stringify([
        viewOf(element).location.href,
        page.scopeOf(element)?.row ? [] : states,
      ]),
      values: new Map(controls.map((control) => [control, contentOf(control)])),
    };
  }
}

const isOtherButton = (path: Element[]): boolean =>
  path.some((at) => matches(at, 'a,button,[role=button],[role=tab]') && !isSubmitButton(at));

export const isTyping = (event: Event): boolean =>
  event.type !== 'pointerdown' &&
  event.type !== 'click' &&
  !!pathOf(event)[0]?.matches(':read-write');
