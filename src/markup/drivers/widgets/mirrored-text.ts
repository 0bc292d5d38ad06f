import { isOperated, matches } from '../../dom.js';
import type { Control, Driver } from '../driver.js';
import { isLine, text } from '../text.js';
import { ADDED, framesOf, isUnseenInput, mirrorsOf, ownNameOf, wrapperOf } from './parts.js';

/** Without the zeros at the end, of which a format may add some. */
const digitsOf = (value: string): string => value.replace(/\D/g, '').replace(/(?<!0)0+$/, '');

/** Whether a formatted text may stand for a plain value: a date, a number, or the same words. */
function standsFor(shown: string, value: string): boolean {
  const [, year, day] = /^\d\d(\d\d)-\d\d-0?(\d+)/.exec(value) ?? [];
  if (year) return shown.includes(year) && shown.includes(day!);
  return (
    shown === value ||
    (/^[-+]?[\d.]+$/.test(value) &&
      /^\D{0,4}\d[\d\s.,'’()+-]*\D{0,4}$/.test(shown) &&
      digitsOf(shown) === digitsOf(value))
  );
}

/**
 * The hidden input behind a control that has no role and no name, and shows that input's value
 * formatted. A page's other hidden inputs lie as near, so the two must be seen to belong together.
 */
export function originalOf(control: Control): Control | undefined {
  if (isOperated(control) || ownNameOf(control) || wrapperOf(control) || isUnseenInput(control))
    return undefined;
  const isInput = matches(control, 'input');
  const shown = isInput ? control.value : control.textContent;
  const before = control.previousElementSibling as Control | null;
  // A picker may hide the page's input, and put its own after that.
  const isReplaced =
    isInput && matches(control, '[tabindex]') && before?.matches('input[type=hidden][name]');
  const [mirror, other] = isReplaced ? [before!] : mirrorsOf(control);
  if (!mirror || other || !matches(mirror, 'input')) return undefined;
  if (shown && mirror.value) return standsFor(shown, mirror.value) ? mirror : undefined;
  const follows = framesOf(control).some((frame) => frame.nextElementSibling === mirror);
  return isInput && !shown && !mirror.value && (isReplaced || follows || matches(mirror, ADDED))
    ? mirror
    : undefined;
}

/** A text input with no name, whose hidden input has the plain value, as for an amount. */
export const mirroredText: Driver = {
  ...text,
  widget: true,
  claims: (control) => isLine(control) && originalOf(control),
};
