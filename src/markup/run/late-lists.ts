import type { JsonObject } from '../../core/json.js';
import { holds, type Field } from '../drivers/fields.js';
import type { Form } from '../schema/form.js';
import { checkArgument, isRequired, type Reader } from '../schema/schema.js';

const isChoice = ({ driver }: Field): boolean => !!driver.options || driver.group === 'one';

/**
 * The lists whose options may depend on a choice above them, as a city's do on its country. The
 * schema still checks a required one, since only there is its absence noticed.
 */
export function dependentLists({ fields }: Form): Field[] {
  const [, ...later] = [...fields.values()].filter(isChoice);
  return later.filter((field) => !isRequired(field));
}

/**
 * Names the lists whose arguments can be checked only once a choice above them has been changed.
 * Checks those of the other dependent lists now.
 */
export function lateLists(form: Form, input: JsonObject, reader: Reader): string[] {
  const dependent = dependentLists(form);
  const late: string[] = [];
  let mayReload = false;
  for (const field of [...form.fields.values()].filter(isChoice)) {
    const { name } = field;
    if (!Object.hasOwn(input, name)) continue;
    if (dependent.includes(field)) {
      if (mayReload) late.push(name);
      else checkArgument(field, input[name], reader);
    }
    mayReload ||= !holds(field, input[name]);
  }
  return late;
}
