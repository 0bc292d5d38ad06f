import { matches } from '../../dom.js';
import type { Control, Hand } from '../driver.js';
import { ariaNumber } from '../widgets/stepper.js';
import { focusOn, leave, withFocus } from './focus.js';
import { keyDown, keyUp } from './keys.js';
import { BRIEF_MS } from './popup.js';
import { notTaken } from './refusals.js';

/** How long the keys may take to reach one value. */
const STEPPING_MS = 30_000;

type Move = readonly [key: string, more?: KeyboardEventInit];

/** Up and down, the longest stride first. */
const STRIDES: (readonly [Move, Move])[] = [
  [['PageUp'], ['PageDown']],
  [
    ['ArrowUp', { shiftKey: true }],
    ['ArrowDown', { shiftKey: true }],
  ],
  [['ArrowUp'], ['ArrowDown']],
  [['ArrowRight'], ['ArrowLeft']],
];

/** Steps of a tenth add up to a little more or less. */
const isAt = (now: number | undefined, wanted: number): boolean => Math.abs(now! - wanted) < 1e-9;

/** Presses a widget's keys until it reads a number. Gives whether it does, else the smallest step that it made. */
export async function stepTo(
  control: Element,
  wanted: number,
  read: () => number | undefined,
  hand: Hand,
): Promise<true | number> {
  const deadline = Date.now() + STEPPING_MS;
  let last: Move | undefined;
  let smallest = Infinity;
  /** The key is held down, as a person would, so a widget that saves on its release saves once. */
  async function move(...[key, more]: Move): Promise<number> {
    hand.check();
    const before = read();
    keyDown(control, key, more);
    last = [key, more];
    await hand.until(() => read() !== before, BRIEF_MS);
    return (read() ?? 0) - (before ?? 0);
  }
  const gap = (): number => wanted - (read() ?? 0);

  focusOn(control);
  if (read() === undefined) await move('ArrowUp');
  if (matches(control, '[role=slider]')) {
    for (const [key, end] of [
      ['Home', 'min'],
      ['End', 'max'],
    ] as const) {
      if (!isAt(read(), wanted) && ariaNumber(control, end) === wanted) await move(key);
    }
  }
  // A short way needs no long stride, which would pass through values far from it.
  const isNear =
    isAt(read(), wanted) ||
    Math.abs(gap()) <= 20 * Math.abs(await move(...STRIDES[2]![Number(gap() < 0)]!));
  for (const pair of STRIDES.slice(isNear ? 2 : 0)) {
    let isReversed = false;
    for (let stride = 0, turns = 0; !isAt(read(), wanted) && Date.now() < deadline;) {
      const before = gap();
      if (Math.abs(before) < stride / 2 + 1e-9 || turns > 1) break;
      const moved = await move(...pair[Number(before < 0 !== isReversed)]!);
      if (!moved) break;
      stride = Math.abs(moved);
      smallest = Math.min(smallest, stride);
      // A slider may run from right to left, or from top to bottom.
      if (moved * before < 0) isReversed = !isReversed;
      if (Math.abs(gap()) >= Math.abs(before)) turns++;
    }
  }
  if (last) keyUp(control, ...last);
  return isAt(read(), wanted) || smallest;
}

/** Sets a slider's thumb, or a spinbutton that takes no text. */
export function step(control: Control, value: unknown, hand: Hand): Promise<boolean> {
  const read = (): number | undefined => ariaNumber(control, 'now');
  const old = read();
  if (typeof value !== 'number') throw notTaken(hand, 'It cannot be emptied: give a number');
  return withFocus(control, async () => {
    const reached = await stepTo(control, value, read, hand);
    if (reached !== true && old !== undefined) await stepTo(control, old, read, hand);
    leave(control);
    await hand.settle();
    if (reached === true && isAt(read(), value)) return true;
    const isStepped = reached !== true && reached < Infinity && hand.mayQuote;
    throw notTaken(
      hand,
      isStepped
        ? `It moves in steps of ${Number(reached.toFixed(9))}: give a value on one`
        : undefined,
    );
  });
}
