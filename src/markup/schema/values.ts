import type { JsonObject } from '../../core/json.js';
import { isWithheld } from '../../core/withheld.js';
import { holdsEntry } from '../entries.js';
import { readField, type Field } from '../drivers/fields.js';
import type { Form } from './form.js';
import { sees, type Reader } from './schema.js';
import { isChecked } from '../drivers/controls.js';

/** A choice that the caller may not see stays untold, also when it is the one that is made. */
function isTold(field: Field, reader: Reader): boolean {
  const options = field.driver.options?.(field.controls[0]!) ?? [];
  return [...field.controls, ...options.filter(isChecked)].every((part) => sees(reader, part));
}

function toArgument(field: Field): unknown {
  const { driver, controls, group } = field;
  const value = readField(field);
  if (!driver.toArgument) return value;
  return group
    ? (value as unknown[]).map((item, at) => driver.toArgument!(controls[at]!, item))
    : driver.toArgument(controls[0]!, value);
}

/** What a form's fields hold now, as arguments would give it. */
export function currentValues({ fields }: Form, reader: Reader): JsonObject {
  const told = [...fields.values()].filter(
    (field) => isTold(field, reader) && !field.controls.some(holdsEntry),
  );
  const values = told.map((field) => [field.name, toArgument(field)] as const);
  // An agent that was given the mask as a value might send it back.
  return Object.fromEntries(values.filter(([, value]) => !isWithheld(String(value))));
}
