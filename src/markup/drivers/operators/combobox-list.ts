import { attribute, findAll, isShown, matches } from '../../dom.js';
import { same } from '../controls.js';
import type { Control, Hand } from '../driver.js';
import { chosenIn } from '../widgets/combobox.js';
import { chipsOf } from '../widgets/labels.js';
import { framesOf } from '../widgets/parts.js';
import { focusOn, tap } from './focus.js';
import { press, replaceText } from './keys.js';
import { OPTION, Options, totalOf, type Option } from './options.js';
import { BRIEF_MS, Popup } from './popup.js';
import { noSuchChoice } from './refusals.js';
import { shownBy } from './shown-choice.js';

const SEARCH =
  'input:not([readonly],[inputmode=none],[aria-readonly=true],[type=checkbox],[type=radio],[type=hidden])';
const LIST = `[role=listbox],${OPTION}`;
/** An input for tags has none of these, and no list to wait for. */
const HAS_LIST = '[role],[role=combobox] *,[aria-haspopup],[aria-autocomplete]';
/** How long a list may say that it is busy. */
const LOADING_MS = 10_000;
const SHORT_LIST = 50;
/** How many choices one combobox may hold. */
const MAX_CHOSEN = 1000;

const holdsList = (element: Element): boolean =>
  !matches(element, OPTION) &&
  (matches(element, LIST) || findAll(element, (at) => matches(at, LIST)).length > 0);

/** The button in a widget's frame that clears it. Others there may delete far more. */
export function clearButtonOf(face: Element): Element | undefined {
  const clears = (at: Element): boolean =>
    matches(
      at,
      ':is(button,[role=button]):not([data-pling-action],[data-pling-step],[aria-haspopup],[aria-expanded],[type=submit])',
    ) && /^clear\b/i.test(attribute(at, 'aria-label') ?? attribute(at, 'title') ?? '');
  return findAll(framesOf(face).at(-1)!, (at) => at !== face && clears(at))[0];
}

/** The gestures on one combobox and its list. */
export class ComboboxList {
  readonly popup: Popup;
  readonly options: Options;
  /** A search has been typed, so the input's text says nothing of a choice. */
  hasTyped = false;
  readonly #face: Control;
  readonly #hand: Hand;

  constructor(face: Control, hand: Hand) {
    this.#face = face;
    this.#hand = hand;
    this.popup = new Popup(face, hand, holdsList);
    this.options = new Options(face, this.popup, hand);
  }

  /** Where a search is typed: the combobox itself, or an input in its popup. */
  get search(): Control | undefined {
    const { root, keyTarget } = this.popup;
    const inside = root ? findAll(root, (at) => matches(at, SEARCH) && isShown(at)) : [];
    return [this.#face, keyTarget, ...inside].find((one) => matches(one, SEARCH)) as
      Control | undefined;
  }

  /** Nothing where its list does not say. */
  get takesSeveral(): boolean | undefined {
    const tells = (at: Element): boolean =>
      matches(at, '[aria-multiselectable],[role=menuitemcheckbox]');
    const { root } = this.popup;
    const [sign] = !root ? [] : tells(root) ? [root] : findAll(root, tells);
    // A menu of levels marks its path with checkboxes too, and shows that as one choice.
    const showsOne = matches(this.#face, 'input') && chosenIn(this.#face).length === 1;
    if (!sign || (showsOne && !matches(sign, '[aria-multiselectable]'))) return undefined;
    return attribute(sign, 'aria-multiselectable') !== 'false';
  }

  async #awaitOptions(): Promise<void> {
    await this.#hand.settle();
    const isBusy = (): unknown =>
      this.popup.root?.matches('[aria-busy=true],:has([aria-busy=true])') ||
      matches(this.#face, '[aria-busy=true]');
    await this.#hand.until(() => !isBusy(), LOADING_MS);
    await this.#hand.until(() => this.options.drawn().length, BRIEF_MS);
  }

  async type(text: string): Promise<void> {
    const search = this.search!;
    focusOn(search);
    this.hasTyped = true;
    replaceText(search, text);
    await this.#awaitOptions();
    if (!text) await this.popup.open();
  }

  /** The option that a text names, drawn. Throws if it names several, or one that is disabled. */
  async locate(text: string): Promise<Option | undefined> {
    const { options } = this;
    if (!matches(this.#face, HAS_LIST)) return undefined;
    await this.popup.open();
    await this.#hand.until(() => this.popup.root, this.search ? 0 : BRIEF_MS);
    const isExact = (all: Option[]): boolean =>
      // A value may be the label of an option that is not drawn.
      all.some(
        (one) =>
          one.label === text || (one.value === text && totalOf(one) <= options.drawn().length),
      );
    let found = options.named(text);
    // A short list that is drawn in part is walked sooner than it is searched.
    const [first] = options.drawn();
    const isShort =
      first && totalOf(first) > options.drawn().length && totalOf(first) <= SHORT_LIST;
    if (isShort && !isExact(found)) found = await options.search(text);
    if (!isExact(found)) {
      await this.#awaitOptions();
      found = this.search ? options.named(text) : await options.search(text);
    }
    // A search may know only part of a label, and nothing of a value.
    const label = text.replace(/^.+? = /, '').trim();
    const queries = [label, /^[\p{L}\p{N}]+/u.exec(label)?.[0] ?? label, label.slice(0, 3), ''];
    for (const query of isExact(found) || !this.search ? [] : new Set(queries)) {
      const isDestructive =
        !query &&
        this.search === this.#face &&
        options.seen.size > 1 &&
        [...options.seen.values()].every(({ value }) => value === undefined);
      if (!this.search || (isDestructive && !found.length)) break;
      await this.type(query);
      found = await options.search(text);
      if (found.length) break;
    }
    const usable = found.filter(({ isDisabled }) => !isDisabled);
    if (usable.length > 1)
      throw noSuchChoice(this.#hand, 'Several choices go by that name.', usable);
    if (found.length && !usable.length) throw this.refusal('That choice is disabled.');
    return usable[0];
  }

  refusal(why: string): Error {
    return noSuchChoice(
      this.#hand,
      why,
      [...this.options.seen.values()].filter(({ isDisabled }) => !isDisabled),
    );
  }

  /** Makes a gesture, and gives whether the combobox changed or closed in answer. */
  async #tries(gesture: () => unknown, ms = BRIEF_MS): Promise<boolean> {
    const state = (): unknown => [shownBy(this.#face), this.popup.isOpen];
    const before = state();
    await gesture();
    return this.#hand.until(() => !same(state(), before), ms);
  }

  /** Picks or unpicks an option: with the pointer, and if that does nothing with the keys. */
  async pick(option: Option, byKeys?: boolean): Promise<void> {
    const { options } = this;
    const before = shownBy(this.#face);
    const now = (): Option | undefined => options.drawn().find(({ key }) => key === option.key);
    const isAnswered = (): boolean =>
      !this.popup.isOpen ||
      !same(shownBy(this.#face), before) ||
      now()?.isSelected !== option.isSelected;
    await options.pick(option, byKeys ? 'Enter' : undefined);
    if (await this.#hand.until(isAnswered, BRIEF_MS)) return;
    await this.#hand.settle();
    if (!byKeys && !isAnswered() && !this.#hand.hasSaved()) await this.pick(option, true);
  }

  /** Gives text that is no option: through an option that offers to create it, or with Enter. */
  async enter(text: string): Promise<void> {
    await this.type(text);
    const quoted = ({ label }: Option): boolean =>
      /^[^"“„«'‘]*["“„«'‘] ?(.+?) ?["”“»'’]/.exec(label)?.[1] === text.trim();
    const offer = this.options.drawn().find(quoted);
    if (offer) return this.pick(offer);
    // Enter would pick the active option in its place.
    if (!this.popup.isOpen || !this.options.active())
      await this.#tries(() => press(this.search ?? this.#face, 'Enter'));
  }

  /** Takes out every choice, in each way that a person has. `isUnshown`: only its list shows them. */
  async empty(isSeveral: boolean, isUnshown: boolean): Promise<void> {
    const face = this.#face;
    const hand = this.#hand;
    let rounds = 0;
    const goesOn = (): boolean => (hand.check(), rounds++ < MAX_CHOSEN);
    const clearText = (): unknown => matches(face, SEARCH) && face.value && this.type('');
    await clearText();
    // One press may only mark a choice, which the next removes.
    for (let idle = 0; matches(face, 'input') && chosenIn(face).length && idle < 2 && goesOn();) {
      const before = chosenIn(face);
      focusOn(face);
      press(face, 'Backspace');
      idle = (await hand.until(() => !same(chosenIn(face), before), BRIEF_MS / 3)) ? 0 : idle + 1;
      // A choice may come out as text, to be edited.
      await clearText();
    }
    for (let button; (button = chipsOf(face)[0]?.button ?? clearButtonOf(face)) && goesOn();) {
      const before = shownBy(face);
      tap(button);
      if (!(await hand.until(() => !same(shownBy(face), before), BRIEF_MS))) break;
    }
    const tried = new Set<string>();
    const holdsAny = (): unknown => isUnshown || (shownBy(face).codes ?? chosenIn(face)).length;
    while (isSeveral && holdsAny() && goesOn() && (await this.popup.open())) {
      await hand.until(() => this.options.drawn().length, BRIEF_MS);
      const option = await this.options.find(
        ({ isSelected, key }) => isSelected && !tried.has(key),
      );
      if (!option) break;
      tried.add(option.key);
      await this.pick(option);
    }
  }
}
