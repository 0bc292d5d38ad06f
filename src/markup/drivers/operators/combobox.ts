import { isCallError } from '../../../core/call-error.js';
import { matches } from '../../dom.js';
import { choicesNamed } from '../choices.js';
import { isBlank, same } from '../controls.js';
import type { Control, Hand, Undo } from '../driver.js';
import { select } from '../select.js';
import { text as plainText } from '../text.js';
import { combobox, faceOf, selectOf } from '../widgets/combobox.js';
import { fromIso } from '../widgets/dates.js';
import { ownMirrorsOf } from '../widgets/parts.js';
import { Choosing } from './choosing.js';
import { ComboboxList } from './combobox-list.js';
import { enterDate } from './date-text.js';
import { withFocus } from './focus.js';
import { noSuchChoice } from './refusals.js';
import { shownBy } from './shown-choice.js';

/** Each part of a value as an option of the combobox's hidden select, where it names one. */
function inSelect(face: Control, value: unknown): ({ value: string; label: string } | undefined)[] {
  const native = selectOf(face) as HTMLSelectElement | undefined;
  const choices = [...(native?.options ?? [])].map((option) => ({
    value: option.value,
    label: option.text,
  }));
  return [value].flat().map((one) => {
    const [named, other] = choicesNamed(choices, one as string);
    return choices.find((choice) => choice.value === one) ?? (other ? undefined : named);
  });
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
  const values = inSelect(face, value).map((choice) => choice?.value);
  const hidesValues = seen.length && seen.every((one) => one.value === undefined);
  const takesValue = native
    ? !values.includes(undefined)
    : mirror && matches(mirror, '[aria-hidden=true]') && typeof value === 'string' && hidesValues;
  if (!takesValue || hand.hasSaved()) return false;
  const driver = native ? select : plainText;
  const old = driver.read(mirror!);
  await driver.write(mirror!, native ? (native.multiple ? values : values[0]) : value, hand);
  await hand.settle();
  const { texts } = shownBy(face);
  // With a list that never opened, the select is all there is to the widget.
  if ((native && !seen.length) || (texts.length && !same(texts, before.texts))) return true;
  await driver.write(mirror!, old, hand);
  return false;
}

async function attempt(
  choosing: Choosing,
  face: Control,
  value: unknown,
  hand: Hand,
  mayBePlaceholder?: boolean,
): Promise<void> {
  const { list } = choosing;
  // The list may not tell the values that the hidden select knows.
  const labels = inSelect(face, value).map((choice, at) => choice?.label || [value].flat()[at]);
  try {
    await choosing.set(
      isBlank(value) ? value : Array.isArray(value) ? labels : labels[0],
      mayBePlaceholder,
    );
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
  const opensDialog = matches(face, '[aria-haspopup=dialog]:not([role=combobox])');
  if (opensDialog && typeof value === 'string' && fromIso(value))
    return enterDate(face, value, hand);
  const [old, before] = [combobox.read(face), shownBy(face)];
  const mayBePlaceholder = !face.value && !before.codes?.length && !Array.isArray(old);
  const choosing = new Choosing(face, hand);
  const undo: Undo = async (later) => {
    if (same(shownBy(face), before) && !choosing.isUnshown) return;
    await attempt(new Choosing(face, later), face, choosing.held ?? old, later, mayBePlaceholder);
  };
  hand.keepUndo(control, (later) => withFocus(face, () => undo(later)));
  return withFocus(face, async () => {
    try {
      await attempt(choosing, face, value, hand);
    } catch (error) {
      // A search may have replaced the old choice, and half of a set is no one's value.
      const undoing = { ...hand, check() {}, settle: () => hand.settle().catch(() => {}) };
      if (!hand.hasSaved()) await undo(undoing).catch(() => {});
      throw error;
    }
    // One that has been drawn anew, or whose select has this value, is read by the caller.
    const isTold =
      combobox.options!(face) &&
      inSelect(face, value).every((choice, at) => choice?.value === [value].flat()[at]);
    return face.isConnected && !isTold;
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
