import { isCallError } from '../../../core/call-error.js';
import { matches } from '../../dom.js';
import { fold } from '../choices.js';
import { isBlank, same } from '../controls.js';
import type { Control, Hand } from '../driver.js';
import { select } from '../select.js';
import { text as plainText } from '../text.js';
import { combobox, faceOf, holdsFreeText, labelsIn, selectOf } from '../widgets/combobox.js';
import { fromIso } from '../widgets/dates.js';
import { ownMirrorsOf } from '../widgets/parts.js';
import { ComboboxList } from './combobox-list.js';
import { enterDate } from './date-text.js';
import { withFocus } from './focus.js';
import { noSuchChoice, notTaken } from './refusals.js';
import { labelsAmong, shownBy, showsOnly, type Shown, type Wanted } from './shown-choice.js';

/** What each combobox showed before it was last operated. If that is no option, it is a placeholder. */
const lastLabel = new WeakMap<Element, unknown>();

/** Gives a combobox its choices, and sees that it then holds them and no others. */
class Choosing {
  readonly list: ComboboxList;
  readonly #face: Control;
  readonly #hand: Hand;
  readonly #before: Shown;

  constructor(face: Control, hand: Hand) {
    this.#face = face;
    this.#hand = hand;
    this.#before = shownBy(face);
    this.list = new ComboboxList(face, hand);
  }

  async set(value: unknown): Promise<void> {
    const { list } = this;
    const face = this.#face;
    holdsFreeText.delete(face);
    if (isBlank(value)) return this.#clear();
    await list.popup.open();
    await this.#hand.until(() => list.popup.root, list.search ? 0 : undefined);
    const isSeveral = list.takesSeveral ?? combobox.isMultiple!(face);
    const texts = await this.#split([value].flat() as string[], isSeveral);
    if (texts.length > 1 && list.takesSeveral === false) throw list.refusal('It takes one choice.');
    if (isSeveral || texts.length > 1) return this.#setAll(texts);
    const [text] = texts as [string];
    for (const byKeys of [false, true]) {
      const option = await list.locate(text);
      if (!option && same(value, lastLabel.get(face))) return this.#clear();
      if (!option) return this.#setFreeText(text);
      const isHeld =
        option.isSelected && !list.hasTyped && labelsAmong(shownBy(face), [option.label]).length;
      if (!isHeld) await list.pick(option, byKeys);
      // Only a list that takes several stays open, or keeps the old choice beside the new.
      const mayBeSeveral = list.takesSeveral === undefined && list.popup.isOpen;
      if (await this.#confirm([option])) return;
      if (this.#hand.hasSaved()) break;
      if (mayBeSeveral) return this.#setAll(texts);
      if (!same(shownBy(face), this.#before)) break;
    }
    throw notTaken(this.#hand);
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
    const held = labelsIn(face).map(fold);
    // Nothing is taken out until all that is to go in has been found.
    for (const text of texts) {
      if (held.includes(fold(text)) || (await list.locate(text))) continue;
      await this.#addFreeText(text);
    }
    const now = labelsIn(face).map(fold);
    const kept = now.every((label, at) => label === fold(texts[at] ?? '')) ? now.length : 0;
    if (!kept) await list.empty(true);
    const wanted: Wanted[] = texts.slice(0, kept).map((label) => ({ label, lines: [] }));
    for (const text of texts.slice(kept)) {
      const option = await list.locate(text);
      wanted.push(option ?? { label: text, lines: [] });
      const isHeld = labelsIn(face)
        .map(fold)
        .includes(fold(option?.label ?? text));
      if (!isHeld) await (option ? list.pick(option) : this.#addFreeText(text));
    }
    if (!(await this.#confirm(wanted))) throw notTaken(this.#hand);
  }

  async #addFreeText(text: string): Promise<void> {
    const { list } = this;
    const refusal = list.refusal(`It has no choice ${JSON.stringify(text.slice(0, 100))}.`);
    if (list.search) await list.enter(text);
    const isAdded = (): boolean =>
      labelsIn(this.#face).map(fold).includes(fold(text)) && list.search?.value !== text;
    if (!list.search || !(await this.#hand.until(isAdded, 0))) throw refusal;
  }

  async #setFreeText(text: string): Promise<void> {
    const { list } = this;
    const face = this.#face;
    const refusal = list.refusal('It has no such choice.');
    if (!list.search) throw refusal;
    await list.enter(text);
    await list.popup.close(true);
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
    if (!codes) holdsFreeText.add(face);
  }

  async #clear(): Promise<void> {
    const { list } = this;
    const face = this.#face;
    const isCleared = (): boolean => {
      const { texts, codes } = shownBy(face);
      return codes ? !codes.length : !texts.some((text) => this.#before.texts.includes(text));
    };
    await list.empty(combobox.isMultiple!(face));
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
      else if (list.takesSeveral) await list.empty(true);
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
    if (verdict !== undefined || same(shown, this.#before)) return !!verdict;
    // It shows a count, or other words than its options have, so its list must tell.
    let isSelected = true;
    for (const { label } of wanted) isSelected &&= !!(await list.locate(label))?.isSelected;
    await list.popup.close();
    return isSelected && same(shownBy(this.#face), shown);
  }
}

/** A browser's autofill sets the hidden control, and widgets that have one listen for that. */
async function autofill(
  face: Control,
  value: unknown,
  list: ComboboxList,
  hand: Hand,
): Promise<boolean> {
  const seen = [...list.options.seen.values()];
  const before = shownBy(face);
  const native = selectOf(face);
  const [mirror] = ownMirrorsOf(face);
  const isListed = (one: unknown): boolean =>
    select.options!(native!)!.some((option) => option.value === one);
  const takesValue = native
    ? [value].flat().every(isListed)
    : mirror &&
      matches(mirror, '[aria-hidden=true]') &&
      typeof value === 'string' &&
      seen.length &&
      seen.every((one) => one.value === undefined);
  if (!takesValue || hand.hasSaved()) return false;
  const driver = native ? select : plainText;
  const old = driver.read(mirror!);
  await driver.write(mirror!, value, hand);
  await hand.settle();
  // With a list that never opened, the select is all there is to the widget.
  if ((native && !seen.length) || !same(shownBy(face).texts, before.texts)) return true;
  await driver.write(mirror!, old, hand);
  return false;
}

/** Its hidden select knows the label of each value. */
function toLabels(face: Control, value: unknown): unknown {
  const native = selectOf(face) as Element | undefined as HTMLSelectElement | undefined;
  const labelOf = (one: unknown): unknown =>
    [...(native?.options ?? [])].find((option) => one && option.value === one)?.text.trim() || one;
  return Array.isArray(value) ? value.map(labelOf) : labelOf(value);
}

async function attempt(face: Control, value: unknown, hand: Hand): Promise<void> {
  const choosing = new Choosing(face, hand);
  const { list } = choosing;
  try {
    await choosing.set(toLabels(face, value));
  } catch (error) {
    await list.popup.close();
    const isRefusal = isCallError(error) && /INVALID_PARAMS|VALUE_REJECTED/.test(error.code);
    if (!isRefusal || !(await autofill(face, value, list, hand))) throw error;
  } finally {
    list.popup.stop();
  }
}

export function choose(control: Control, value: unknown, hand: Hand): Promise<boolean | void> {
  const face = faceOf(control) as Control;
  const isDate =
    typeof value === 'string' &&
    fromIso(value) &&
    matches(face, '[aria-haspopup=dialog]:not([role=combobox])');
  if (isDate) return enterDate(face, value, hand);
  return withFocus(face, async () => {
    const [old, before] = [combobox.read(face), shownBy(face)];
    const mayBePlaceholder = !face.value && !before.codes?.length;
    const remember = (): unknown => lastLabel.set(face, mayBePlaceholder ? old : undefined);
    try {
      await attempt(face, value, hand);
    } catch (error) {
      remember();
      // A search may have replaced the old choice, and half of a set is no one's value.
      const undoing = { ...hand, check() {}, settle: () => hand.settle().catch(() => {}) };
      if (!same(shownBy(face), before) && !hand.hasSaved())
        await attempt(face, old, undoing).catch(() => {});
      throw error;
    }
    remember();
    // One that has been drawn anew, or whose select tells its value, is read by the caller.
    return face.isConnected && !combobox.options!(face);
  });
}

/** For a lone input whose text has opened a list. Gives whether it picked an option in place of Enter. */
export async function pickSuggestion(input: Control, value: unknown, hand: Hand): Promise<boolean> {
  const list = new ComboboxList(input, hand);
  try {
    const active = list.options.active();
    const [option, other] = list.options.named(value as string);
    if (!active || active.key === option?.key) return false;
    if (option && !other) return (await list.pick(option), true);
    const refusal = noSuchChoice(
      hand,
      'Enter would pick another choice than this text.',
      list.options.drawn(),
    );
    await list.popup.close();
    throw refusal;
  } finally {
    list.popup.stop();
  }
}
