import type { CallError } from '../../core/call-error.js';
import type { JsonSchema } from '../../core/json.js';
import { checkSchema, refusal } from '../../core/schema-check.js';
import { listOf, takes } from '../../core/schema-words.js';
import { attribute, matches } from '../dom.js';
import { choicesNamed, quoted, type Choice } from '../drivers/choices.js';
import { isBlank, nativeOf, toNumber } from '../drivers/controls.js';
import type { Control, Driver } from '../drivers/driver.js';
import { holds, type Field } from '../drivers/fields.js';
import { fromIso } from '../drivers/widgets/dates.js';
import { choicesOf, fieldSchema, isRequired, sees, toChoices, type Reader } from './schema.js';

// Reads an argument as a model sends it, and gives it as its control will hold it.

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d{1,3})?$/i;

export interface Reading extends Reader {
  /** The submit button skips validation, as one for a draft does. */
  readonly isDraft?: boolean;
  readonly isLone?: boolean;
}

/** What a field takes, as a sentence. */
export function whatItTakes(field: Field, reader: Reader): string {
  const choices = sees(reader, field.controls[0]!) && choicesOf(field, reader);
  const { description, ...schema } = fieldSchema(field, reader, true);
  if (!choices)
    return `It takes ${takes(schema)}${description ? ` (${description as string})` : ''}.`;
  const names = toChoices(choices, reader.page)
    .filter(({ value }) => value)
    .map(quoted);
  return names.length
    ? `It takes ${schema.type === 'array' ? 'a list of any' : 'one'} of: ${listOf(names)}.`
    : 'It shows no choices now.';
}

export const missing = (field: Field, reader: Reader): [string, string] => [
  field.name,
  `It is missing. ${whatItTakes(field, reader)}`,
];

/** The one choice that a text names. A schema lists values, so a value wins over a label. */
export function choose(choices: Choice[], text: string, refuse: (why: string) => Error): string {
  if (choices.some(({ value }) => value === text)) return text;
  const [value, other] = new Set(choicesNamed(choices, text).map((one) => one.value!));
  if (value === undefined) throw refuse('It has no such choice.');
  if (other !== undefined) throw refuse('Several choices have that label, so give a value.');
  return value;
}

/**
 * A text past `maxlength`, for an input with a `pattern`, which may backtrack and freeze the page.
 * The browser tries that on any value that is set, even where no schema states the limit.
 */
function overrunsPattern(control: Control, driver: Driver, text: string): boolean {
  const input = nativeOf(control);
  if (attribute(input, 'pattern') === null || !(input.maxLength >= 0)) return false;
  // A widget writes a date in the page's own format.
  return text.length > input.maxLength && !(driver.widget && fromIso(text));
}

/** Throws a refusal that names the field and what it takes, unless it takes this argument now. */
export function readArgument(field: Field, given: unknown, reading: Reading): unknown {
  const { name, driver, controls, group } = field;
  const schema = fieldSchema(field, reading, reading.isLone);
  const check = (against: JsonSchema, value: unknown): void =>
    checkSchema({ properties: { [name]: against } }, { [name]: value });
  if (driver.opaque) return (check(schema, given), given);

  const refuse = (why = ''): CallError =>
    refusal([[name, `${why} ${whatItTakes(field, reading)}`.trim()]]);
  const options = choicesOf(field, reading);
  const choices = options && toChoices(options, reading.page);
  const isList = schema.type === 'array';
  // The browser is the judge of an address, and takes more than the format does.
  const { format: _, ...item } = (isList ? schema.items : schema) as JsonSchema;

  function toType(value: unknown): unknown {
    if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
      throw refusal([
        [name, 'It is too large for a JSON number, and has lost digits. Give it as text.'],
      ]);
    }
    if (item.type === 'string')
      return /number|boolean/.test(typeof value) && (choices || typeof value === 'number')
        ? `${value as number}`
        : value;
    if (typeof value !== 'string') return value;
    const text = value.trim().toLowerCase();
    if (item.type === 'boolean') return /^(true|false|)$/.test(text) ? text === 'true' : value;
    return !text ? null : NUMBER.test(text) ? toNumber(text.replace('+', '')) : value;
  }

  function readItem(one: unknown, at: number): unknown {
    const value = toType(one);
    if (item.type === 'string' && typeof value !== 'string') throw refuse();
    // A combobox that takes text may find or create more choices than its select has.
    const takesText = driver.opens && matches(controls[0]!, 'input');
    if (choices && !(takesText && !choicesNamed(choices, value as string).length))
      return value === '' && !isList && holds(field, '')
        ? ''
        : choose(choices, value as string, refuse);
    if (value === '' || value === null) return value;
    const control = controls[group === 'each' ? at : 0] ?? controls[0]!;
    if (overrunsPattern(control, driver, `${value as string}`)) throw refuse('It is too long.');
    const isDigits =
      /number|integer/.test(item.type as string) && typeof value === 'string' && NUMBER.test(value);
    try {
      const lax = reading.isDraft ? { type: item.type, maxLength: item.maxLength } : item;
      check(lax, isDigits ? Number(value) : value);
    } catch {
      throw refuse();
    }
    const held = driver.normalise ? driver.normalise(control, value) : value;
    // Limits that the caller may not see are left to the form.
    if (held === undefined && !reading.isDraft && sees(reading, control)) throw refuse();
    return held ?? value;
  }

  const isSeveral = Array.isArray(given);
  // Only its list tells whether a combobox takes several, and where one label ends.
  const isOpen = driver.opens && !choices && !group;
  if (isSeveral && !isList && !isOpen) throw refuse();
  const items = isSeveral ? (given as unknown[]) : isList && given === '' ? [] : [given];
  if (group === 'each' && items.length > controls.length) throw refuse();
  const values = items.map(readItem);
  const value =
    isSeveral || (isList && !(isOpen && given))
      ? group === 'each'
        ? values
        : [...new Set(values)]
      : values[0];
  const mayBeBlank = reading.isDraft || (reading.isLone && driver.group) || !isRequired(field);
  if (isBlank(value) && !mayBeBlank) throw refuse('It is required, so it cannot be empty.');
  return value;
}
