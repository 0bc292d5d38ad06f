import { coreError, type CallError } from '../../core/call-error.js';
import { refusal } from '../../core/schema-check.js';
import { complaintOf } from '../declarations/feedback.js';
import type { PageIndex } from '../declarations/page-index.js';
import { matches } from '../dom.js';
import { nativeOf } from '../drivers/controls.js';
import type { Field } from '../drivers/fields.js';
import { whatItTakes } from '../schema/argument.js';
import type { Reader } from '../schema/schema.js';

/** What the field holds in its place is left out: no declaration covers it. */
export function rejected(name: string, field: Field | undefined): CallError {
  const how = field
    ? 'holds another. Give one that it takes, or ask the person to enter it'
    : 'removed, hid or disabled the field. Leave it out';
  return coreError('VALUE_REJECTED', `The page did not keep the value of "${name}": it ${how}.`);
}

export function checkConstraints(field: Field, reader: Reader): void {
  const { name, controls } = field;
  for (const control of controls) {
    // Browsers check the length of typed text only, and count it in UTF-16 units.
    const { maxLength, value } = nativeOf(control);
    const problem =
      maxLength >= 0 && value?.length > maxLength
        ? `At most ${maxLength} characters fit.`
        : control.validity?.valid === false && complaintOf(control, reader.page);
    if (problem)
      throw refusal([[name, `${problem.replace(/[^.!?]$/, '$&.')} ${whatItTakes(field, reader)}`]]);
  }
}

/** What the page says of each field that it marks as invalid. */
export function faultsOf(fields: Iterable<Field>, page: PageIndex): string {
  return [...fields]
    .filter(({ controls }) => matches(controls[0]!, '[aria-invalid=true]'))
    .map(({ name, controls }) => ` "${name}": ${complaintOf(controls[0]!, page)}`)
    .join('');
}
