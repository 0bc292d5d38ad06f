import { matches } from '../../dom.js';
import { fold, listed } from '../choices.js';
import { isBlank, same } from '../controls.js';
import type { Control, Hand } from '../driver.js';
import { chosenIn, combobox, freeTexts, selectOf } from '../widgets/combobox.js';
import { chipsOf } from '../widgets/labels.js';
import { ComboboxList } from './combobox-list.js';
import { notTaken } from './refusals.js';
import { labelsAmong, shownBy, showsOnly, type Shown, type Wanted } from './shown-choice.js';

/** Gives a combobox its choices, and sees that it then holds them and no others. */
export class Choosing {
  readonly list: ComboboxList;
  /** The choices that it held at first, where its list tells them better than what it shows. */
  held: string[] | undefined;
  /** It takes several choices, and shows none of them while it is closed. */
  isUnshown = false;
  readonly #face: Control;
  readonly #hand: Hand;
  readonly #before: Shown;

  constructor(face: Control, hand: Hand) {
    this.#face = face;
    this.#hand = hand;
    this.#before = shownBy(face);
    this.list = new ComboboxList(face, hand);
  }

  /** With `mayBePlaceholder`, a text that is no option is what it shows when it has no choice. */
  async set(value: unknown, mayBePlaceholder?: boolean): Promise<void> {
    const { list } = this;
    const face = this.#face;
    freeTexts.delete(face);
    if (await list.popup.open())
      await this.#hand.until(() => list.popup.root, list.search ? 0 : undefined);
    await this.#noteHeld();
    if (isBlank(value)) return this.#clear();
    const isSeveral = list.takesSeveral ?? combobox.isMultiple!(face);
    const texts = await this.#split([value].flat() as string[], isSeveral);
    if (texts.length > 1 && list.takesSeveral === false) throw list.refusal('It takes one choice.');
    if (isSeveral || texts.length > 1) return this.#setAll(texts);
    const [text] = texts as [string];
    for (const byKeys of [false, true]) {
      const option = await list.locate(text);
      if (!option && mayBePlaceholder) return this.#clear();
      if (!option) return this.#setFreeText(text);
      const isHeld =
        option.isSelected && !list.hasTyped && labelsAmong(shownBy(face), [option.label]).length;
      if (!isHeld) await list.pick(option, byKeys);
      // Only a list that takes several stays open, or keeps the old choice beside the new.
      const mayBeSeveral = list.takesSeveral === undefined && list.popup.isOpen;
      if (await this.#confirm([option])) return;
      if (this.#hand.hasSaved()) break;
      if (mayBeSeveral && !same(shownBy(face), this.#before)) return this.#setAll(texts);
      if (!same(shownBy(face), this.#before)) break;
    }
    throw notTaken(this.#hand);
  }

  async #noteHeld(): Promise<void> {
    const { options, takesSeveral } = this.list;
    const face = this.#face;
    const before = this.#before;
    if (selectOf(face)) return;
    const shown = chosenIn(face);
    const isCount = (text: string): boolean => /^\+ ?\d+\W*$/.test(text);
    // Choices that are only counted may lie anywhere in a long list.
    if (shown.some(isCount)) await options.find(() => false);
    options.drawn();
    const seen = [...options.seen.values()];
    const selected = seen.filter(({ isSelected }) => isSelected).map(({ label }) => label);
    const coded = before.codes
      ?.flatMap((code) => (takesSeveral ? code.split(',') : code))
      .map((code) => seen.find(({ value }) => value === code));
    const namesNone = !labelsAmong(
      before,
      seen.map(({ label }) => label),
    ).length;
    const isCaption = selected.length > 0 || !shown.length || !matches(face, 'input');
    this.isUnshown =
      !!takesSeveral && !before.codes && namesNone && isCaption && !chipsOf(face).length;
    if (coded?.length && coded.every(Boolean)) this.held = coded.map((option) => listed(option!));
    else if (this.isUnshown || (takesSeveral && shown.length === 1 && selected.length))
      this.held = selected;
    // It may show them all once it has the focus.
    else if (before.texts.some(isCount))
      this.held = [...new Set([...shown.filter((text) => !isCount(text)), ...selected])];
  }

  /** One label may hold a comma, and one choice may be shown in several pieces. */
  async #split(given: string[], isSeveral: boolean): Promise<string[]> {
    const { list } = this;
    const whole = given.join(' ');
    if (given.length > 1)
      return !list.takesSeveral && list.options.named(whole).length ? [whole] : given;
    const parts = whole
      .split(',')
      .map((part) => part.trim())
      .filter(Boolean);
    if (parts.length < 2 || list.takesSeveral === false || (await list.locate(whole))) return given;
    const isListed = (part: string): boolean =>
      [...list.options.seen.values()].some(
        ({ label, value }) => fold(label) === fold(part) || value === part,
      );
    return isSeveral || parts.every(isListed) ? parts : given;
  }

  async #setAll(texts: string[]): Promise<void> {
    const { list } = this;
    const face = this.#face;
    const chosen = (): string[] => (this.isUnshown ? [] : chosenIn(face).map(fold));
    const held = chosen();
    // Nothing is taken out until all that is to go in has been found.
    for (const text of texts) {
      if (held.includes(fold(text)) || (await list.locate(text))) continue;
      await this.#addFreeText(text);
    }
    const now = chosen();
    const kept = now.every((label, at) => label === fold(texts[at] ?? '')) ? now.length : 0;
    if (!kept) await list.empty(true, this.isUnshown);
    const wanted: Wanted[] = texts.slice(0, kept).map((label) => ({ label, lines: [] }));
    for (const text of texts.slice(kept)) {
      const option = await list.locate(text);
      wanted.push(option ?? { label: text, lines: [] });
      const isHeld = chosen().includes(fold(option?.label ?? text));
      if (!isHeld) await (option ? list.pick(option) : this.#addFreeText(text));
    }
    // Such a list alone can tell that nothing else is still ticked.
    const extra =
      this.isUnshown &&
      (await list.popup.open()) &&
      list.options
        .drawn()
        .find(({ isSelected, label }) => isSelected && wanted.every((one) => one.label !== label));
    if (extra || !(await this.#confirm(wanted))) throw notTaken(this.#hand);
  }

  async #addFreeText(text: string): Promise<void> {
    const { list } = this;
    const refusal = list.refusal(`It has no choice ${JSON.stringify(text.slice(0, 100))}.`);
    if (list.search) await list.enter(text);
    const isAdded = (): boolean =>
      chosenIn(this.#face).map(fold).includes(fold(text)) && list.search?.value !== text;
    if (!list.search || !(await this.#hand.until(isAdded, 0))) throw refusal;
  }

  async #setFreeText(text: string): Promise<void> {
    const { list } = this;
    const face = this.#face;
    const refusal = list.refusal('It has no such choice.');
    if (!list.search) throw refusal;
    await list.enter(text);
    // Leaving it may pick the active option, which Escape does not.
    await list.popup.close(!list.options.active());
    await this.#hand.settle();
    const { texts, codes } = shownBy(face);
    // A strict widget may leave the text standing, but does not copy it to its hidden input.
    if (
      !texts.includes(fold(text)) ||
      (codes && (!codes.length || same(codes, this.#before.codes)))
    )
      throw refusal;
    if (
      texts.length > 1 &&
      this.#before.texts.some((old) => texts.includes(old)) &&
      combobox.isMultiple!(face)
    )
      return this.#setAll([text]);
    if (!codes) freeTexts.set(face, refusal.message);
  }

  async #clear(): Promise<void> {
    const { list } = this;
    const face = this.#face;
    let isUnticked = false;
    const isCleared = (): boolean => {
      const { texts, codes } = shownBy(face);
      if (this.isUnshown) return isUnticked;
      return codes ? !codes.length : !texts.some((text) => this.#before.texts.includes(text));
    };
    await list.empty(list.takesSeveral ?? combobox.isMultiple!(face), this.isUnshown);
    isUnticked = this.isUnshown && !list.options.drawn().some(({ isSelected }) => isSelected);
    if (!isCleared() && (await list.popup.open())) {
      await this.#hand.until(() => list.options.drawn().length);
      const drawn = list.options.drawn();
      const none = drawn.find(({ value }) => value === '');
      // It had no choice, and shows its placeholder.
      const wasEmpty =
        drawn.length &&
        !this.#before.codes?.length &&
        !drawn.some(({ isSelected }) => isSelected) &&
        !face.value &&
        !labelsAmong(
          this.#before,
          drawn.map(({ label }) => label),
        ).length;
      if (wasEmpty && !list.search) return list.popup.close();
      if (none) await list.pick(none);
    }
    await list.popup.close(true);
    await this.#hand.settle();
    if (!isCleared()) throw notTaken(this.#hand, 'It cannot be emptied: give one of its choices');
  }

  /** Closes it, lets the page answer, and reads it back. */
  async #confirm(wanted: Wanted[]): Promise<boolean> {
    const { list } = this;
    await list.popup.close(true);
    await this.#hand.settle();
    // A search that was still on its way may have opened it again.
    if (list.popup.isOpen) await list.popup.close(true);
    if (!this.#face.isConnected) return true;
    const shown = shownBy(this.#face);
    const isNew = !same(shown.texts, this.#before.texts);
    if (isNew && shown.codes && same(shown.codes, this.#before.codes)) return false;
    const verdict = showsOnly(shown, wanted, [...list.options.seen.values()]);
    if (verdict !== undefined || (same(shown, this.#before) && !this.isUnshown)) return !!verdict;
    // It shows a count, or other words than its options have, so its list must tell.
    let isSelected = true;
    for (const { label } of wanted) isSelected &&= !!(await list.locate(label))?.isSelected;
    await list.popup.close();
    return isSelected && same(shownBy(this.#face), shown);
  }
}
