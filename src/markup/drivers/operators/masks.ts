import { matches } from '../../dom.js';
import { nativeOf } from '../controls.js';
import type { Control, Hand } from '../driver.js';
import { focusOn, leave, withFocus } from './focus.js';
import { typeKey, untold } from './keys.js';
import { keepsMeaning, LONGEST_MASK, numberOf } from './meaning.js';
import { notTaken } from './refusals.js';

/** Empties an input and types a text, one key at a time. */
export async function typeKeys(input: Control, text: string, hand: Hand): Promise<void> {
  const selectAll = (): void => input.setSelectionRange(0, input.value.length);
  focusOn(input);
  await hand.until(() => true);
  // A mask may give up only one character to each Backspace.
  for (let before; input.value && input.value !== before; await hand.until(() => true)) {
    before = input.value;
    selectAll();
    typeKey(input);
  }
  // What is left is the mask's own, such as a zero.
  if (/^\D*0\D*$/.test(input.value)) selectAll();
  for (const character of text) {
    hand.check();
    typeKey(input, character);
    await hand.until(() => true);
  }
}

/** Tells the page that the text is whole, as leaving an input does. */
export async function finishTyping(input: Control, hand: Hand): Promise<void> {
  if (!hand.isLone) {
    untold.set(input, input.value);
    leave(input);
  }
  await hand.settle();
}

/** The ways in which masks want a text: a number may need a comma, or every decimal place. */
function spellingsOf(text: string, shown: string): string[] {
  const number = numberOf(text);
  if (!number || /^0\d|^\+/.test(text)) {
    const bare = text.replace(/[^\p{L}\p{N}]/gu, '');
    // A mask may hold the country's prefix itself.
    const prefix = text.startsWith('+') && /^\+(\d{1,3})\b/.exec(shown)?.[1];
    return [text, bare, prefix && bare.startsWith(prefix) ? bare.slice(prefix.length) : bare];
  }
  const places = /[.,](\d{1,3})\D*$/.exec(shown)?.[1]!.length ?? 2;
  const [whole, fraction = ''] = number.split('.');
  const full = fraction.length > places ? [] : [`${whole}.${fraction.padEnd(places, '0')}`];
  return [number, number.replace('.', ','), ...full, text];
}

/**
 * A mask that groups with points shows 1234 just as 1.234 is written. One more place tells them
 * apart, since a mask then regroups its digits, and a fraction stays as it is.
 */
export function enterFraction(control: Control, value: unknown, hand: Hand): Promise<boolean> {
  const input = nativeOf(control);
  const [whole, fraction] = `${value as string}`.split('.');
  const shows = (end: string): boolean =>
    RegExp(`^[^\\d-]*${whole}[.,]${fraction}${end}\\D*$`).test(
      input.value.replace(/^([^\d-]*)-([^\d-]*)/, '$1$2-'),
    );
  return withFocus(input, async () => {
    for (const mark of '.,') {
      await typeKeys(input, `${whole}${mark}${fraction}0`, hand);
      if (!shows('0?')) continue;
      if (shows('0')) typeKey(input);
      await finishTyping(input, hand);
      if (shows('0*')) return true;
    }
    await finishTyping(input, hand);
    throw notTaken(hand, 'It may take fewer decimal places: give a plain number that it can hold');
  });
}

/** For a text input that holds something else than it was given: a mask's work, or a refusal. */
export async function retype(control: Control, value: unknown, hand: Hand): Promise<boolean> {
  const input = nativeOf(control);
  const text = `${(value as string | null) ?? ''}`;
  const isKept = (): boolean => input.isConnected && keepsMeaning(text, `${input.value ?? ''}`);
  if (isKept()) return true;
  const takesKeys = matches(input, 'input') && input.selectionStart !== null;
  if (!takesKeys || text.length > LONGEST_MASK || hand.hasSaved()) return false;
  return withFocus(input, async () => {
    for (const spelling of new Set(spellingsOf(text, input.value))) {
      await typeKeys(input, spelling, hand);
      await finishTyping(input, hand);
      if (isKept() || hand.hasSaved()) break;
    }
    return isKept();
  });
}
