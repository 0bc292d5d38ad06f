import { findAll, matches, own } from '../../dom.js';
import type { Control, Driver } from '../driver.js';
import { lazily } from '../lazily.js';
import { fromIso, pad } from './dates.js';
import { ariaNumber } from './stepper.js';

export type Part = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'period';

const TIME: Part[] = ['hour', 'minute', 'second'];
const SEGMENT = '[role=spinbutton],[role=textbox][inputmode]:not(input)';

/** Tells each segment's part by its bounds and position, since its label may be in any language. */
export function segmentsOf(group: Element): Map<Part, Control> {
  const all = findAll(group, (at) => matches(at, SEGMENT)) as Control[];
  const maxOf = (segment: Element): number => ariaNumber(segment, 'max') ?? NaN;
  const hasDate = all.some(
    (segment) =>
      maxOf(segment) > 999 || /year|yyyy/i.test(`${segment.ariaLabel}${segment.textContent}`),
  );
  const parts = new Map<Part, Control>();
  for (const segment of all) {
    const max = maxOf(segment);
    const words = `${segment.ariaLabel} ${segment.textContent}`;
    const part =
      max > 999 || /year|yyyy/i.test(words)
        ? 'year'
        : max === 1 || /\b[ap]\.?m\b|meridiem/i.test(words)
          ? 'period'
          : hasDate && !parts.has('day') && ((max >= 28 && max <= 31) || /\bday|\bdd/i.test(words))
            ? 'day'
            : hasDate && !parts.has('month') && (max === 12 || /month/i.test(words))
              ? 'month'
              : (TIME.find((one) => !parts.has(one) && (one === 'hour' ? max <= 24 : max === 59)) ??
                'period');
    if (parts.has(part)) return new Map();
    parts.set(part, segment);
  }
  const isWhole = hasDate ? parts.has('month') : parts.has('hour') && parts.has('minute');
  return isWhole ? parts : new Map<Part, Control>();
}

/** A segment that is empty shows letters or dashes, whatever its `aria-valuenow` says. */
export function numberIn(segment: Control): number | undefined {
  const text = matches(segment, 'input') ? segment.value : own(segment, 'textContent');
  const digits = /\d+/.exec(text)?.[0];
  const isEmpty = /^(\W*|(\p{L})\2+)$/iu.test(text.trim());
  return digits ? Number(digits) : isEmpty ? undefined : ariaNumber(segment, 'now');
}

export function isAfternoon(period: Control): boolean | undefined {
  const [, letter] = /([ap])\.? ?m/i.exec(`${period.value ?? period.textContent}`) ?? [];
  const now = ariaNumber(period, 'now');
  return letter ? /p/i.test(letter) : now === undefined ? undefined : now > 0;
}

/** The shape of its value, such as `year-month-dayThour:minute`. */
export function shapeOf(parts: Map<Part, Control>): string {
  const join = (wanted: Part[], mark: string): string =>
    wanted.filter((part) => parts.has(part)).join(mark);
  return [join(['year', 'month', 'day'], '-'), join(TIME, ':')].filter(Boolean).join('T');
}

const PART = /[a-z]+/g;

function read(group: Control): string {
  const parts = segmentsOf(group);
  const period = parts.get('period');
  const text = shapeOf(parts).replace(PART, (part) => {
    let number = numberIn(parts.get(part as Part)!) ?? NaN;
    if (part === 'hour' && period) number = (number % 12) + 12 * Number(isAfternoon(period));
    return Number.isNaN(number) ? '?' : pad(number, part === 'year' ? 4 : 2);
  });
  return /\d/.test(text) ? text : '';
}

const EXAMPLE: Record<string, string> = {
  year: '2027',
  month: '01',
  day: '31',
  hour: '21',
  minute: '30',
  second: '00',
};

const patternOf = (shape: string): string =>
  `^${shape.replace(PART, (part) => (part === 'year' ? '\\d{4}' : part === 'hour' ? '([01]\\d|2[0-3])' : '[0-5]\\d'))}$`;

/** A date or a time with one spinbutton for each of its parts. */
export const segments: Driver = {
  widget: true,
  showsValue: true,
  claims: (control) =>
    matches(
      control,
      `[role=group]:has(${SEGMENT}):not(:has([role=group] :is(${SEGMENT}),input[role=spinbutton][name]))`,
    ) && segmentsOf(control).size,
  read,
  write: lazily('enterSegments'),
  schema(control) {
    const shape = shapeOf(segmentsOf(control));
    if (shape === 'year-month-day') return { type: 'string', format: 'date' };
    const description = `such as ${shape.replace(PART, (part) => EXAMPLE[part]!)}`;
    return { type: 'string', pattern: patternOf(shape), description };
  },
  normalise(control, value) {
    const shape = shapeOf(segmentsOf(control));
    const given = (value as string).trim();
    const text = shape.endsWith('minute')
      ? given.replace(/(:\d\d):00$/, '$1')
      : shape.endsWith('second')
        ? given.replace(/(^|T)(\d\d:\d\d)$/, '$1$2:00')
        : given;
    const isReal = !shape.includes('day') || fromIso(text.slice(0, 10));
    return isReal && RegExp(patternOf(shape)).test(text) ? text : undefined;
  },
};
