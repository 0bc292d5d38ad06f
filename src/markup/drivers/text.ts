import { matches, viewOf } from '../dom.js';
import { constraint, isButton, isCustomInput, limitOf, nativeOf, tryValue } from './controls.js';
import type { Control, Driver, Hand } from './driver.js';
import { blur, commit, focus, type } from './gestures.js';
import { lazily } from './lazily.js';

const DATE = '\\d{4}-\\d\\d';
const TIME = '\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,3})?)?';
const PATTERNS: Record<string, string> = {
  time: TIME,
  month: DATE,
  week: '\\d{4}-W\\d\\d',
  'datetime-local': `${DATE}-\\d\\dT${TIME}`,
  color: '#[0-9a-fA-F]{6}',
};
const EXAMPLES: Record<string, string> = {
  time: '09:30',
  'datetime-local': '2027-01-31T09:30',
};
const FORMATS: Record<string, string> = { email: 'email', url: 'uri', date: 'date' };

/** Browsers ignore a pattern that is invalid with the `v` flag, and validators use `u`. */
function portable(pattern: string | undefined): string | undefined {
  try {
    for (const flag of 'uv') RegExp(pattern!, flag);
    return pattern && `^(?:${pattern})$`;
  } catch {
    return undefined;
  }
}

/** An input that takes any text, and so may have a mask or a picker. */
export const isLine = (control: Control): boolean =>
  matches(control, 'input') && /^(text|tel)$/.test(control.type);

/** A fraction that a mask which groups thousands with points would show unchanged, and misread. */
export const mayBeGrouped = (control: Control, value: unknown): boolean =>
  isLine(control) && /^-?[1-9]\d{0,2}\.\d{3}$/.test(`${value as string}`);

/** What changed on the page as each input got the focus, among which its calendar may be. */
export const stirredBy = new WeakMap<Element, MutationRecord[]>();

function writeText(control: Control, value: unknown): void {
  type(control, value, true);
  commit(control);
  blur(control);
}

/**
 * Nothing marks a date picker's input, so this watches for mutations as the input gets the focus.
 */
async function writeDate(input: Control, value: unknown, hand: Hand): Promise<boolean | void> {
  const stirred: MutationRecord[] = [];
  const observer = new (viewOf(input).MutationObserver)((records) => stirred.push(...records));
  observer.observe(input.ownerDocument, {
    subtree: true,
    childList: true,
    attributeFilter: ['class', 'style', 'hidden'],
  });
  focus(input);
  await hand.until(() => stirred.length, 0);
  observer.disconnect();
  if (!stirred.length) return writeText(input, value);
  stirredBy.set(input, stirred);
  return lazily('enterDate')(input, value, hand);
}

/** Text, and what is typed like it: an address, a date, a time, a colour. */
export const text: Driver = {
  typed: true,
  claims: (control, named) =>
    matches(control, 'input,textarea') ? !isButton(control) : isCustomInput(control, named),
  read: (control) =>
    ('value' in (control as Element) ? control : nativeOf(control as Control)).value ?? '',
  write(control, value, hand) {
    if (mayBeGrouped(control, value)) return lazily('enterFraction')(control, value, hand);
    const isDate = isLine(control) && /^\d{4}-\d\d-\d\d$/.test(value as string);
    return isDate ? writeDate(control, value, hand) : writeText(control, value);
  },
  amend: lazily('retype'),
  schema(control, required) {
    const { type: kind, multiple } = nativeOf(control);
    const bounds = ['min', 'max'].flatMap((name) => {
      const value = constraint(control, name);
      return value ? `${name} ${value}` : [];
    });
    return {
      type: 'string',
      format: multiple ? undefined : FORMATS[kind],
      // For several addresses, a pattern is of each.
      pattern: multiple ? undefined : portable(PATTERNS[kind] ?? constraint(control, 'pattern')),
      minLength: limitOf(control, 'minlength') || (required ? 1 : undefined),
      maxLength: limitOf(control, 'maxlength'),
      description: [...bounds, EXAMPLES[kind] ? `such as ${EXAMPLES[kind]}` : []].flat().join(', '),
    };
  },
  normalise(control, value) {
    if (typeof value !== 'string') return value;
    if (nativeOf(control).type === 'textarea') return value.replace(/\r\n?/g, '\n');
    return /[\r\n]/.test(value) ? undefined : tryValue(control, value);
  },
};
