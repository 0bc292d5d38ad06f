import { attribute, closest, findAll, isShown, matches, viewOf } from '../../dom.js';
import { isDisabled } from '../../reach/reach.js';
import type { Control, Hand } from '../driver.js';
import type { Day } from '../widgets/dates.js';
import { daysIn, monthIn } from './date-words.js';
import { focusOn, tap } from './focus.js';
import { press } from './keys.js';
import { BRIEF_MS, type Popup } from './popup.js';

/** How long turning to one month may take. */
const TURNING_MS = 30_000;
const SHORTEST_MONTH = 28;

const textOf = (element: Element): string => element.textContent.trim();

const numbersIn = (root: Element): Element[] =>
  findAll(
    root,
    (at) =>
      /^\d\d?$/.test(textOf(at)) && !at.querySelector('*:not(:empty)') && !matches(at, 'option'),
  ).filter(isShown);

/**
 * The days of the first month that it shows, in order. Days of the months before and after it are
 * skipped.
 */
function daysOf(root: Element): Element[] {
  const numbers = numbersIn(root);
  // A week's number may stand between two days.
  for (const start of numbers.keys()) {
    const days: Element[] = [];
    let skipped = 0;
    for (const cell of numbers.slice(start)) {
      const isNext =
        Number(textOf(cell)) === days.length + 1 && !cell.closest('th,[role=rowheader]');
      if (isNext) [, skipped] = [days.push(cell), 0];
      else if (!days.length || ++skipped > 1) break;
    }
    if (days.length >= SHORTEST_MONTH) return days;
  }
  return [];
}

const holdsCalendar = (element: Element): boolean => daysOf(element).length > 0;

/** A calendar, or the columns of hours and minutes that a time is picked from. */
export const holdsPicker = (element: Element): boolean => numbersIn(element).length >= 24;

/** The month on show, counted from year 0: by a day's own label, or else by the heading. */
function monthOf(root: Element): number | undefined {
  const days = daysOf(root);
  // The 15th cannot be mistaken for a month, so its label can be read in one way only.
  const cell = days[14];
  const labels = [cell, cell?.parentElement, cell?.parentElement?.parentElement].flatMap((one) =>
    [...(one?.attributes ?? [])].filter(({ name }) => /^(aria-label|title|data-)/.test(name)),
  );
  const date = labels
    .flatMap(({ value }) => (/\d{4}/.test(value) ? daysIn(value, root) : []))
    .find(({ day }) => day === 15);
  if (date) return date.year * 12 + date.month;
  const wordsOf = (one: Element): string =>
    matches(one, 'select')
      ? ((one as HTMLSelectElement).selectedOptions[0]?.text ?? '')
      : (one as Control).value || textOf(one);
  const heading = findAll(root, (at) => matches(at, 'select,input') || !at.firstElementChild)
    .filter(
      (one) =>
        cell &&
        isShown(one) &&
        one.compareDocumentPosition(days[0]!) & 4 &&
        !one.closest('th[scope=col],[role=columnheader]'),
    )
    .map(wordsOf)
    .join(' ');
  const [year, month] = [/\d{4}/.exec(heading)?.[0], monthIn(heading, root)];
  return year && month ? Number(year) * 12 + month : undefined;
}

/** Its arrows have no words that every language shares, so what each does is found by trying it. */
function arrowsOf(root: Element): Element[] {
  const isPressed = (at: Element): boolean =>
    matches(at, 'button,a,[role=button]') || viewOf(at).getComputedStyle(at).cursor === 'pointer';
  const isArrow = (one: Element): boolean => {
    const words = `${attribute(one, 'aria-label') ?? attribute(one, 'title') ?? ''} ${textOf(one)}`;
    if (
      matches(one, 'select,input,[type=submit]') ||
      /clear|close|cancel|today|choose|switch|[×✕]/i.test(words)
    )
      return false;
    return /prev|next/i.test(words) || !/[\p{L}\p{N}]/u.test(textOf(one));
  };
  return findAll(root, (at) => isPressed(at) && !holdsCalendar(at)).filter(isArrow);
}

async function turnTo(wanted: number, popup: Popup, hand: Hand): Promise<boolean> {
  const shown = (): number | undefined => popup.root && monthOf(popup.root);
  const turns = [
    ...arrowsOf(popup.root!).map((_, at) => () => tap(arrowsOf(popup.root!)[at] ?? popup.root!)),
    ...['PageDown', 'PageUp'].map((key) => () => {
      const day =
        closest(daysOf(popup.root!)[14], (at) => matches(at, 'button,[tabindex]')) ?? popup.root!;
      focusOn(day);
      press(day, key);
    }),
  ];
  /** By how many months each turn has been seen to move. */
  const strides: number[] = [];
  for (const deadline = Date.now() + TURNING_MS; Date.now() < deadline;) {
    hand.check();
    const now = shown();
    if (now === undefined || now === wanted) return now === wanted;
    const left = (stride = 0): number => Math.abs(wanted - now - stride);
    const best = strides.reduce((one, other) => (left(other) < left(one) ? other : one), 0);
    const mayFindLonger = left() > 12 && Math.abs(best) < 12 && strides.length < turns.length - 2;
    const at = best && !mayFindLonger ? strides.indexOf(best) : strides.length;
    if (!turns[at]) return false;
    turns[at]();
    await hand.until(() => (shown() ?? now) !== now, BRIEF_MS * 2);
    strides[at] = (shown() ?? now) - now;
  }
  return false;
}

/** Turns an open calendar to a day's month, and clicks that day. Gives whether it could. */
export async function pickDay(
  { year, month, day }: Day,
  popup: Popup,
  hand: Hand,
): Promise<boolean> {
  if (!popup.root || !(await turnTo(year * 12 + month, popup, hand))) return false;
  const cell = daysOf(popup.root)[day - 1];
  const isOff =
    !cell ||
    closest(cell, isDisabled) ||
    viewOf(cell).getComputedStyle(cell).pointerEvents === 'none';
  if (!isOff) tap(cell);
  return !isOff;
}
