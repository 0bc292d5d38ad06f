export interface Day {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export const pad = (number: number, length = 2): string => `${number}`.padStart(length, '0');

export const toIso = ({ year, month, day }: Day): string =>
  `${pad(year, 4)}-${pad(month)}-${pad(day)}`;

/** Nothing for other text, or for a day that no calendar has. */
export function fromIso(text: string): Day | undefined {
  const [year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text)?.slice(1).map(Number) ?? [];
  const isReal = year && new Date(Date.UTC(year, month! - 1, day)).getUTCMonth() === month! - 1;
  return isReal ? { year, month: month!, day: day! } : undefined;
}

/** A format is a text such as `DD/MM/YYYY`. */
export function format(date: Day, pattern: string): string {
  return pattern.replace(/Y+|M+|D+/g, (token) =>
    pad(token[0] === 'Y' ? date.year : token[0] === 'M' ? date.month : date.day, token.length),
  );
}

export function parse(text: string, pattern: string): Day | undefined {
  const numbers = text.match(/\d+/g) ?? [];
  const order = pattern.match(/Y+|M+|D+/g)!.map((token) => token[0]);
  const [year, month, day] = ['Y', 'M', 'D'].map((part) => Number(numbers[order.indexOf(part)]));
  return numbers.length === 3
    ? fromIso(toIso({ year: year!, month: month!, day: day! }))
    : undefined;
}

/** Finds a format in a hint, where each language has its own letters for year, month and day. */
export function formatIn(hint: string): string | undefined {
  const [found] =
    /(?<!\p{L})(\p{L})\1{0,3}[-./] ?(\p{L})\2?[-./] ?(\p{L})\3{0,3}(?!\p{L})/iu.exec(hint) ?? [];
  const pattern = found?.replace(/\p{L}+/gu, (token) =>
    token.length === 4
      ? 'YYYY'
      : (/[mмk]/i.test(token) ? 'M' : /[djtgдp]/i.test(token) ? 'D' : '?').repeat(token.length),
  );
  return pattern && /^(?=.*Y)(?=.*M)(?=.*D)/.test(pattern) ? pattern : undefined;
}

/** The format of a date in digits, if it can be read in one way only. */
export function formatShownBy(text: string): string | undefined {
  const [, first, mark, second, last] = /^(\d+)([-./] ?)(\d\d?)\2(\d+)$/.exec(text.trim()) ?? [];
  const [month, day] = first?.length === 1 || second?.length === 1 ? ['M', 'D'] : ['MM', 'DD'];
  const orders =
    first?.length === 4
      ? [['YYYY', month, day]]
      : last?.length === 4
        ? [
            [day, month, 'YYYY'],
            [month, day, 'YYYY'],
          ]
        : [];
  const [pattern, other] = orders
    .map((order) => order.join(mark))
    .filter((one) => parse(text, one));
  return other ? undefined : pattern;
}
