import {
  attribute,
  closest,
  findAll,
  isCustom,
  isFence,
  isShown,
  isWithin,
  matches,
  own,
  viewOf,
} from '../../dom.js';
import { isDisabled } from '../../reach/reach.js';
import { referenced, squeeze, wordsOf } from '../../text.js';
import { captionOf, choicesNamed, fold, listed, ownValueOf, type Choice } from '../choices.js';
import { isChecked } from '../controls.js';
import type { Control, Hand } from '../driver.js';
import { fire } from '../gestures.js';
import { focusedNear, tap } from './focus.js';
import { press } from './keys.js';
import { BRIEF_MS } from './popup.js';

/** A plain menu item is a command, and is never clicked. */
export const OPTION =
  '[role=option],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem],[role=radio]:not(input)';
/** How long one search of a long list may take. */
const BROWSE_MS = 30_000;

export interface Option extends Choice {
  readonly element: Element;
  /** Tells it from the others, though a list may draw it anew or reuse its element. */
  readonly key: string;
  readonly isSelected: boolean;
  readonly isDisabled: boolean;
  /** The lines of its text, of which a widget may show only one once it is chosen. */
  readonly lines: readonly string[];
  readonly heading?: string | undefined;
}

const hasSize = (element: Element): boolean => {
  const { width, height } = element.getBoundingClientRect();
  // jsdom lays nothing out.
  return (width > 1 && height > 1) || !element.checkVisibility;
};

function toOption(element: Element): Option {
  const label = captionOf(element);
  const text = wordsOf(element);
  const told = ownValueOf(element);
  const value =
    (isCustom(element) ? told || undefined : told) ?? (text && text !== label ? text : undefined);
  const lines = (own(element as HTMLElement, 'innerText') ?? '')
    .split('\n')
    .map(squeeze)
    .filter(Boolean);
  return {
    element,
    label,
    value,
    key: JSON.stringify([label, value, attribute(element, 'aria-posinset')]),
    isSelected: isChecked(element as Control),
    isDisabled: isDisabled(element),
    lines,
    heading: headingOf(element, lines),
  };
}

/** An option may have a second line under its label, such as an address. A highlight lies beside. */
function headingOf(element: Element, lines: readonly string[]): string | undefined {
  if (lines.length < 2) return undefined;
  const parts = findAll(element, (at) => !at.firstElementChild && at.textContent.trim());
  const [first, second] = parts.map((part) => part.getBoundingClientRect());
  const isOwnText = squeeze(parts[0]?.textContent ?? '') !== lines[0];
  const isStacked = isOwnText
    ? first && first.top - element.getBoundingClientRect().top >= first.height / 2
    : second && second.top >= first!.bottom - 1;
  return isStacked ? lines[0] : undefined;
}

function optionsNamed(options: Option[], text: string): Option[] {
  const whole = choicesNamed(options, text);
  return whole.length
    ? whole
    : options.filter(({ heading }) => heading && fold(heading) === fold(text));
}

/** How far inside an option its words are followed. */
const MAX_WORD_LEVELS = 32;

/** A pointer lands on the words, and their element may be the one that listens. */
function wordsIn(option: Element): Element {
  let element = option;
  for (let level = 0; level < MAX_WORD_LEVELS; level++) {
    const child = [...element.children].find((one) => one.textContent.trim() && isShown(one));
    const takesPointer = child && viewOf(child).getComputedStyle(child).pointerEvents !== 'none';
    if (!takesPointer || matches(child, 'button,[role=button],[aria-hidden=true]')) break;
    element = child;
  }
  return element;
}

/** How many options its list has, where that draws only some. */
export const totalOf = ({ element }: Option): number => Number(attribute(element, 'aria-setsize'));

/** Where a list is now, and what takes its keys. */
export interface ListPlace {
  readonly root: Element | undefined;
  readonly keyTarget: Element;
}

/** The options of an open list, of which only some may be drawn at a time. */
export class Options {
  /** All that it has shown so far. */
  readonly seen = new Map<string, Option>();
  readonly #place: ListPlace;
  readonly #face: Element;
  readonly #hand: Hand;

  constructor(face: Element, place: ListPlace, hand: Hand) {
    this.#face = face;
    this.#place = place;
    this.#hand = hand;
  }

  /** Those that are drawn now. What the author has restricted is not among them. */
  drawn(): Option[] {
    const { root } = this.#place;
    const isOpenTo = (one: Element): boolean =>
      isShown(one) &&
      !closest(
        one,
        (at) => (isFence(at) || matches(at, '[data-pling-requires]')) && !isWithin(this.#face, at),
      );
    const options = (root ? findAll(root, (at) => matches(at, OPTION)) : [])
      .filter(isOpenTo)
      .map(toOption);
    for (const option of options) this.seen.set(option.key, option);
    return options;
  }

  /** The one that Enter would pick. */
  active(): Option | undefined {
    const { root, keyTarget } = this.#place;
    const focused = focusedNear(this.#face);
    const [element] = [keyTarget, this.#face, root].flatMap((at) =>
      at ? referenced(at, 'aria-activedescendant') : [],
    );
    const found = focused && matches(focused, OPTION) ? focused : element;
    const option = found && isShown(found) ? toOption(found) : undefined;
    if (option) this.seen.set(option.key, option);
    return option;
  }

  /** The drawn options that a text names. Several mean doubt. */
  named(text: string): Option[] {
    return optionsNamed(this.drawn(), text);
  }

  /** As `named`, through the whole list. What it gives is drawn. */
  async search(text: string): Promise<Option[]> {
    const met = new Map<string, Option>();
    const isExact = (one: Option): boolean => (
      met.set(one.key, one),
      [one.label, listed(one)].includes(text)
    );
    let found = await this.find(isExact);
    // A value, or a looser likeness, counts only once no option is left that might be closer.
    const alike = found ? [] : optionsNamed([...met.values()], text);
    if (alike.length > 1) return alike;
    if (alike[0]) found = await this.find(({ key }) => key === alike[0]!.key);
    const twins = found ? this.named(text) : [];
    return twins.length > 1 ? twins : [found ?? []].flat();
  }

  /** Scrolls, or else steps by keys, until an option passes the test. */
  async find(test: (option: Option) => boolean): Promise<Option | undefined> {
    const drawn = this.drawn();
    const [first] = drawn;
    const found =
      drawn.find(test) ??
      (first && hasSize(first.element) ? await this.#scroll(first.element, test) : undefined);
    const isPartial = first
      ? !hasSize(first.element) || totalOf(first) > this.seen.size
      : this.#place.root;
    return found ?? (isPartial ? this.walk(test) : undefined);
  }

  async #scroll(first: Element, test: (option: Option) => boolean): Promise<Option | undefined> {
    const hand = this.#hand;
    const scrolls = (at: Element): boolean =>
      at.scrollHeight > at.clientHeight + 1 &&
      /auto|scroll|hidden/.test(viewOf(at).getComputedStyle(at).overflowY);
    const box = closest(
      first.parentElement ?? undefined,
      (at) => scrolls(at) || (at !== this.#face && isWithin(this.#face, at)),
    );
    if (!box || (box !== this.#face && isWithin(this.#face, box))) return undefined;
    const keys = (): string =>
      this.drawn()
        .map(({ key }) => key)
        .join();
    const deadline = Date.now() + BROWSE_MS;
    for (let top = 0; Date.now() < deadline;) {
      hand.check();
      const [before, from, height] = [keys(), box.scrollTop, box.scrollHeight];
      box.scrollTo({ top, behavior: 'instant' });
      const hasMoved = box.scrollTop !== from;
      // A tab in the background sends no scroll events.
      if (hasMoved) fire(box, 'scroll', 'Event', { bubbles: false });
      if (hasMoved) await hand.until(() => keys() !== before, BRIEF_MS);
      // At its end, a list may fetch more.
      else if (top) await hand.settle();
      const drawn = this.drawn();
      const found = drawn.find(test);
      if (found || (top && !hasMoved && box.scrollHeight === height)) return found;
      const last = drawn.at(-1)?.element.getBoundingClientRect().top ?? 0;
      top = box.scrollTop + Math.max(last - box.getBoundingClientRect().top, box.clientHeight / 2);
    }
    return undefined;
  }

  /** Makes an option that passes the test the active one, by the arrow keys. */
  async walk(test: (option: Option) => boolean): Promise<Option | undefined> {
    const deadline = Date.now() + BROWSE_MS;
    const idOf = (option = this.active()): string | undefined =>
      option && option.key + option.element.id;
    for (const key of ['ArrowDown', 'ArrowUp']) {
      const passed = new Set<string | undefined>();
      while (Date.now() < deadline) {
        this.#hand.check();
        const active = this.active();
        if (active && test(active)) return active;
        const id = idOf(active);
        // It has come round to where it began.
        if (passed.has(id)) return undefined;
        passed.add(id);
        press(this.#place.keyTarget, key);
        if (!(await this.#hand.until(() => idOf() !== id, BRIEF_MS))) break;
      }
    }
    return undefined;
  }

  /** Gives whether there was a way to try. */
  async pick(option: Option, key?: 'Enter' | ' '): Promise<boolean> {
    if (!key && hasSize(option.element)) return (tap(wordsIn(option.element)), true);
    const found = await this.walk((one) => one.key === option.key);
    if (found) press(this.#place.keyTarget, key ?? 'Enter');
    return !!found;
  }
}
