import { matches, viewOf } from '../../dom.js';
import { personAt } from '../../person.js';
import type { Control, Hand } from '../driver.js';
import { fire } from '../gestures.js';
import { pad } from '../widgets/dates.js';
import {
  isAfternoon,
  numberIn,
  segments,
  segmentsOf,
  shapeOf,
  type Part,
} from '../widgets/segments.js';
import { focusOn, leave, tap, withFocus } from './focus.js';
import { press, typeKey } from './keys.js';
import { BRIEF_MS } from './popup.js';
import { notTaken } from './refusals.js';
import { stepTo } from './stepper.js';

/** The year and the month come first, since they decide how many days there are. */
const ORDER: Part[] = ['year', 'month', 'day', 'hour', 'minute', 'second'];
/** A segment may lose one digit to each Backspace. */
const MAX_DIGITS = 4;

/** One key in a segment, which is an input, an editable element, or only listens to keys. */
function typeIn(segment: Control, data?: string): void {
  if (matches(segment, 'input')) return typeKey(segment, data);
  const edit = data ? { inputType: 'insertText', data } : { inputType: 'deleteContentBackward' };
  press(segment, data ?? 'Backspace', undefined, () => {
    if (!segment.isContentEditable || !fire(segment, 'beforeinput', 'InputEvent', edit)) return;
    const view = viewOf(segment);
    view.getSelection()?.selectAllChildren(segment);
    personAt(view).asAgent(() =>
      view.document.execCommand(data ? 'insertText' : 'delete', false, data),
    );
  });
}

async function setAll(group: Control, value: string, hand: Hand): Promise<void> {
  const names = shapeOf(segmentsOf(group)).match(/[a-z]+/g)!;
  const numbers = value.match(/\d+|\?/g) ?? [];
  const numberOf = (part: Part): number => Number(numbers[names.indexOf(part)]);
  const at = (part: Part): Control => segmentsOf(group).get(part)!;
  async function enter(part: Part): Promise<void> {
    tap(at(part));
    focusOn(at(part));
    await hand.until(() => true);
  }

  for (const part of ORDER.filter(at)) {
    const wanted =
      part === 'hour' && at('period') ? numberOf(part) % 12 || (value && 12) : numberOf(part);
    const read = (): number | undefined => numberIn(at(part));
    const isEmpty = !value || Number.isNaN(numberOf(part));
    if (read() === (isEmpty ? undefined : wanted)) continue;
    await enter(part);
    for (let round = 0; isEmpty && read() !== undefined && round < MAX_DIGITS; round++) {
      typeIn(at(part));
      if (round === MAX_DIGITS - 1 || !round) await hand.until(() => true);
      if (read() !== undefined) press(at(part), 'Delete');
      await hand.until(() => true);
    }
    if (isEmpty) continue;
    // A segment hands the focus on once it is full, which its last digit alone may make it.
    for (const digit of pad(wanted as number, part === 'year' ? 4 : 2)) {
      typeIn(at(part), digit);
      await hand.until(() => true);
    }
    if (await hand.until(() => read() === wanted, BRIEF_MS)) continue;
    await enter(part);
    await stepTo(at(part), wanted as number, read, hand);
  }
  const isLate = numberOf('hour') >= 12;
  for (
    let round = 0;
    value && at('period') && isAfternoon(at('period')) !== isLate && round < 2;
    round++
  ) {
    await enter('period');
    press(at('period'), 'ArrowUp');
    await hand.until(() => true);
  }
  leave(group);
}

export function enterSegments(group: Control, value: unknown, hand: Hand): Promise<void> {
  const old = segments.read(group) as string;
  return withFocus(group, async () => {
    await setAll(group, value as string, hand);
    await hand.settle();
    if (segments.read(group) === value) return;
    if (!hand.hasSaved()) await setAll(group, old, hand);
    throw notTaken(hand);
  });
}
