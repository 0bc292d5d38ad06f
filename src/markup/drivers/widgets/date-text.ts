import { attribute, declared, isOperated, matches, viewOf } from '../../dom.js';
import { referenced } from '../../text.js';
import type { Control, Driver } from '../driver.js';
import { lazily } from '../lazily.js';
import { isLine, text } from '../text.js';
import { format, formatIn, formatShownBy, fromIso, parse, toIso } from './dates.js';
import { originalOf } from './mirrored-text.js';
import { isUnseenInput, wrapperOf } from './parts.js';

const LONGEST_DATE = 40;

function hintedFormatOf(input: Control): string | undefined {
  const hints = [
    ...['placeholder', 'aria-label', 'title'].map((name) => attribute(input, name)),
    ...[
      ...referenced(input, 'aria-describedby'),
      input.closest('label'),
      input.previousElementSibling?.closest('label'),
    ].map((note) => note?.textContent),
  ];
  return formatIn(hints.join('\n'));
}

/** From a hint, or from the date that it holds. */
export const formatOf = (input: Control): string | undefined =>
  hintedFormatOf(input) ?? formatShownBy(input.value);

/** A read-only input that a person fills from a calendar. Nothing but its looks may say so. */
function isPicker(input: Control): unknown {
  return (
    /^$|\d{4}|\d[-./]\d+[-./]\d/.test(input.value) &&
    input.value.length < LONGEST_DATE &&
    (declared(input, 'name') ||
      wrapperOf(input) ||
      viewOf(input).getComputedStyle(input).cursor === 'pointer')
  );
}

/** A text input for a date, in a format of the page's, and often with a calendar. */
export const dateText: Driver = {
  ...text,
  widget: true,
  claims(control) {
    if (!isLine(control)) return false;
    if (matches(control, '[aria-haspopup=listbox],[aria-autocomplete=list]')) return false;
    const original = originalOf(control);
    const isDate =
      matches(control, '[aria-haspopup=dialog],[aria-haspopup=grid]') ||
      (original && (control.readOnly || /^\d{4}-\d\d-\d\d/.test(original.value))) ||
      (control.readOnly
        ? !matches(control, '[role=combobox],[role=combobox] *') && isPicker(control)
        : formatOf(control));
    return isDate && !isUnseenInput(control);
  },
  write: lazily('enterDate'),
  schema: (control) =>
    matches(control, '[aria-haspopup]') && !formatOf(control)
      ? { type: 'string', description: 'a date as YYYY-MM-DD, if it is for one' }
      : { type: 'string', format: 'date' },
  normalise(control, value) {
    const date = fromIso((value as string).trim());
    if (!date)
      return /^\d{4}-\d\d-\d\d$/.test(value as string)
        ? undefined
        : text.normalise!(control, value);
    // A lone input is only typed in, and a form's is told the date itself.
    const pattern = isOperated(control) && formatOf(control);
    return pattern ? format(date, pattern) : toIso(date);
  },
  toArgument(control, value) {
    const original = originalOf(control)?.value;
    const pattern = formatOf(control);
    const date = (original && fromIso(original)) || (pattern && parse(value as string, pattern));
    // A browser reads the months of English alone.
    const words =
      `${value as string}`.length < LONGEST_DATE &&
      /^\D*[a-z]{3}.*\d{4}$/i.test(`${value as string}`.replace(/^\d+/, '')) &&
      new Date(`${value as string} UTC`);
    return date ? toIso(date) : (words && words.toJSON()?.slice(0, 10)) || value;
  },
};
