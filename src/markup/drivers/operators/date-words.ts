import { fold } from '../choices.js';
import { fromIso, toIso, type Day } from '../widgets/dates.js';

/** The month that a text names, in the page's language, the browser's or English. */
export function monthIn(text: string, near: Element): number | undefined {
  const words = new Set(fold(text).split(/[^\p{L}\p{M}]+/u));
  const [, counted] = /\d{4} ?[年년] ?(\d\d?)/.exec(text) ?? [];
  if (counted) return Number(counted);
  const pages =
    near
      .closest('[lang]')
      ?.getAttribute('lang')
      ?.match(/^[a-z]{2,3}\b/i) ?? [];
  for (const month of ['long', 'short'] as const) {
    for (const language of [...pages, navigator.language, 'en']) {
      // Some languages inflect a month's name beside a day.
      const formats = [{ month }, { month, day: 'numeric' as const }].map(
        (parts) => new Intl.DateTimeFormat(language, parts),
      );
      for (let at = 0; at < 12; at++) {
        const names = formats.map(
          (format) =>
            format.formatToParts(new Date(2001, at, 15)).find(({ type }) => type === 'month')!
              .value,
        );
        if (names.some((name) => words.has(fold(name).replace('.', '')))) return at + 1;
      }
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
