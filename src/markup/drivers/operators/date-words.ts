import { fold } from '../choices.js';
import { fromIso, toIso, type Day } from '../widgets/dates.js';

/** A picker's language need not be its page's. */
const COMMON_LANGUAGES = 'en de fr es it pt nl pl sv ru'.split(' ');

/** Each month's number, by its names in one language and length. */
const months = new Map<string, Map<string, number>>();

function monthsOf(language: string, month: 'long' | 'short'): Map<string, number> {
  const key = `${language} ${month}`;
  if (months.has(key)) return months.get(key)!;
  const names = new Map<string, number>();
  // Some languages inflect a month's name beside a day.
  for (const day of [undefined, 'numeric'] as const) {
    const format = new Intl.DateTimeFormat(language, { month, day });
    for (let at = 0; at < 12; at++) {
      const name = format
        .formatToParts(new Date(2001, at, 15))
        .find(({ type }) => type === 'month');
      names.set(fold(name!.value).replace('.', ''), at + 1);
    }
  }
  return months.set(key, names).get(key)!;
}

/** The month that a text names. A weekday comes before it, and may be spelt as a month is. */
export function monthIn(text: string, near: Element): number | undefined {
  const words = fold(text)
    .split(/[^\p{L}\p{M}]+/u)
    .reverse();
  const [, counted] = /\d{4} ?[年년] ?(\d\d?)/.exec(text) ?? [];
  if (counted) return Number(counted);
  // `Intl` throws on a tag that is none, such as the `C` of a system with no locale.
  const local = [near.closest('[lang]')?.getAttribute('lang'), navigator.language].flatMap(
    (tag) => tag?.match(/^[a-z]{2,3}\b/i) ?? [],
  );
  for (const length of ['long', 'short'] as const) {
    for (const language of [...local, ...COMMON_LANGUAGES]) {
      const [month] = words.flatMap((word) => monthsOf(language, length).get(word) ?? []);
      if (month) return month;
    }
  }
  return undefined;
}

/** Each day that a text may stand for. One in digits alone may be two. */
export function daysIn(text: string, near: Element): Day[] {
  const date = text.replace(/\d\d?:\d\d(:\d\d)?/, '');
  const numbers = date.match(/\d+/g) ?? [];
  const long = numbers.findIndex((digits) => digits.length === 4);
  const at = long < 0 ? numbers.length - 1 : long;
  const [first, second] = numbers.filter((_, index) => index !== at).map(Number);
  const month = numbers.length === 2 ? monthIn(date, near) : undefined;
  const pairs = month
    ? [[month, first]]
    : numbers.length !== 3
      ? []
      : at
        ? [
            [first, second],
            [second, first],
          ]
        : [[first, second]];
  const years =
    long < 0 ? [1900, 2000].map((century) => century + Number(numbers[at])) : [Number(numbers[at])];
  return years.flatMap((year) =>
    pairs.flatMap(([month, day]) => fromIso(toIso({ year, month: month!, day: day! })) ?? []),
  );
}
