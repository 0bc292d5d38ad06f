import { isCallError } from '../../core/call-error.js';
import { clipText } from '../../core/clip.js';
import { distance } from '../../core/distance.js';
import type { JsonObject } from '../../core/json.js';
import { refusal } from '../../core/schema-check.js';
import { listOf, noSuchArgument } from '../../core/schema-words.js';
import { matches } from '../dom.js';
import { fold, quoted } from '../drivers/choices.js';
import { holds, type Field } from '../drivers/fields.js';
import { isPressable } from '../drivers/widgets/widgets.js';
import { choose, missing, readArgument, type Reading } from '../schema/argument.js';
import type { Form } from '../schema/form.js';
import { buttonChoices, isNeeded, sees, toButtonChoices, type Reader } from '../schema/schema.js';
import { buttonFor, pickOf } from './buttons.js';

/** A call's arguments, read as far as the form allows before it is touched. */
export interface Arguments {
  readonly values: JsonObject;
  /** The argument that picks the submit button. */
  readonly pick: string | undefined;
  readonly reading: Reading;
  /** Still as given, and read once their fields are reached: filling may yet show or change those. */
  readonly late: ReadonlySet<string>;
  /** Required fields that got no argument, and that filling may yet hide or fill. */
  readonly needed: ReadonlySet<string>;
}

export function unknownArgument(name: string, known: Iterable<string>): [string, string] {
  return [clipText(name, 100), noSuchArgument([...known])];
}

/** One letter is wrong, or two have changed places. A digit is no slip, since forms number fields. */
function isMisspelt(name: string, known: string): boolean {
  const [one, other] = [fold(name), fold(known)];
  if (one[0] !== other[0] || !/^\D{5,100}$/.test(one)) return one === other;
  const lettersOf = (text: string): string => text.split('').sort().join('');
  return distance(one, other) <= (lettersOf(one) === lettersOf(other) ? 2 : 1);
}

/** Whether a field is a choice, in answer to which a page may show fields or load lists. */
const isChoice = ({ driver }: Field): boolean => !!(driver.options ?? driver.group);

/** One end of a range may have the other for its bound, until that has moved. */
export const isThumb = ({ controls }: Field): boolean =>
  matches(controls[0]!, '[type=range],[role=slider]');

/** A list with no more than a placeholder, whose options may be on their way. */
export const isUnloaded = ({ driver, controls, group }: Field): boolean =>
  !group && (driver.options?.(controls[0]!)?.length ?? 2) < 2;

export function loneArguments(field: Field, input: JsonObject, reader: Reader): JsonObject {
  const stray = Object.keys(input).filter((name) => name !== 'value');
  if (stray.length) throw refusal(stray.map((name) => unknownArgument(name, ['value'])));
  if ('value' in input)
    return { value: readArgument(field, input.value, { ...reader, isLone: true }) };
  if (isPressable(field.driver, field.controls[0]!)) return {};
  throw refusal([missing(field, reader)]);
}

function readPick(form: Form, name: string, given: unknown, reader: Reader): string {
  const choices = toButtonChoices(buttonChoices(form, reader).get(name)!, reader.page);
  const names = sees(reader, form.element)
    ? ` It takes one of: ${listOf(choices.map(quoted))}.`
    : '';
  const text = typeof given === 'object' ? JSON.stringify(given) : `${given as string}`;
  return choose(choices, text, (why) => refusal([[name, why + names]]));
}

/** Refuses what no filling of this form could come to take. In a handoff, nothing is required. */
export function formArguments(
  form: Form,
  input: JsonObject,
  reader: Reader,
  isHandoff: boolean,
): Arguments {
  const { fields, dormant } = form;
  const values = new Map(Object.entries(input));
  const pick = pickOf(form, input, reader);
  if (pick) values.set(pick, readPick(form, pick, input[pick], reader));
  const button = buttonFor(form, Object.fromEntries(values), pick, reader);
  const reading = { ...reader, isDraft: button?.formNoValidate };
  const late = new Set([...values.keys()].filter((name) => name !== pick && !fields.has(name)));
  const needed = new Set<string>();
  const faults: [string, string][] = [];
  const thumbs = [...fields.values()].filter((field) => values.has(field.name) && isThumb(field));
  let wrong: unknown;
  let mayChange = false;

  for (const [name, field] of fields) {
    if (!values.has(name)) {
      if (isHandoff || reading.isDraft || !isNeeded(field)) continue;
      if (mayChange) needed.add(name);
      else faults.push(missing(field, reader));
    } else if (field.driver.options && (mayChange || isUnloaded(field))) {
      late.add(name);
      mayChange = true;
    } else {
      try {
        values.set(name, readArgument(field, input[name], reading));
      } catch (error) {
        if (!isCallError(error)) throw error;
        if (thumbs.length > 1 && thumbs.includes(field)) late.add(name);
        else wrong ??= error;
      }
      mayChange ||= isChoice(field) && !holds(field, values.get(name));
    }
  }

  const known = [...fields.keys(), ...buttonChoices(form, reader).keys()];
  for (const name of late) {
    if (fields.has(name) || dormant.has(name)) continue;
    // A choice may add its field to the form. That is no reason to try a misspelt name, or a private one.
    const isMistake =
      known.some((one) => !values.has(one) && isMisspelt(name, one)) ||
      form.controls.some((one) => one.name === name);
    if (!mayChange || isMistake) faults.unshift(unknownArgument(name, known));
  }
  if (faults.length) throw refusal(faults);
  if (wrong) throw wrong as Error;
  return { values: Object.fromEntries(values), pick, reading, late, needed };
}
