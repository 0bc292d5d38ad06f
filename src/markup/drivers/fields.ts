import { coreError } from '../../core/call-error.js';
import { isBlank, isChecked, optionValue, same } from './controls.js';
import type { Control, Driver, Wait } from './driver.js';
import { driverOf } from './drivers.js';

/** One argument: a control, or several that share a name. */
export interface Field {
  readonly name: string;
  readonly driver: Driver;
  readonly controls: Control[];
  /** `one` of the controls, `some` of them, or a value for `each`. Absent for a single value. */
  group?: 'one' | 'some' | 'each';
}

/** The one argument of a control that is an action by itself. */
export function loneField(element: Element): Field {
  return { name: 'value', driver: driverOf(element)!, controls: [element as Control] };
}

export function readField({ controls, driver, group }: Field): unknown {
  if (!group) return driver.read(controls[0]!);
  if (group === 'each') return controls.map((control) => driver.read(control));
  const chosen = controls.filter(isChecked).map(optionValue);
  return group === 'one' ? (chosen[0] ?? '') : chosen;
}

/** Whether a field shows a value. A set of choices has no order, and trailing blanks say nothing. */
export function holds(field: Field, value: unknown, equal = same): boolean {
  const shown = readField(field);
  if (!Array.isArray(shown) || !Array.isArray(value) || field.driver.opaque)
    return equal(shown, value);
  if (field.group !== 'each')
    return same([...(shown as string[])].sort(), [...(value as string[])].sort());
  return shown.every((item, at) => (at < value.length ? equal(item, value[at]) : isBlank(item)));
}

/** A value as the field will hold it, so that a prompt shows what is sent. */
export function normalise(field: Field, value: unknown, choices: Control[] | undefined): unknown {
  const { name, driver, controls } = field;
  if (Array.isArray(value) && !driver.opaque)
    return value.map((item) => normalise(field, item, choices));
  if (choices && !choices.some((option) => optionValue(option) === value))
    throw coreError('INVALID_PARAMS', `"${name}" has no such choice.`);
  return driver.normalise ? driver.normalise(controls[0]!, value, name) : value;
}

export async function writeField(
  { controls, driver, group }: Field,
  value: unknown,
  wait: Wait,
): Promise<void> {
  const values = [value].flat();
  for (const [at, control] of controls.entries()) {
    const wanted = !group
      ? value
      : group === 'each'
        ? (values[at] ?? '')
        : values.includes(optionValue(control));
    if (same(driver.read(control), wanted)) continue;
    if (group !== 'one' || wanted) await driver.write(control, wanted, wait);
    // No gesture clears a radio group, yet a failed call must leave it as it was.
    else if (value === '') control.checked = false;
  }
}
