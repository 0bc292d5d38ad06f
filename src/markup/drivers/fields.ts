import { choiceValue } from './choices.js';
import { isBlank, isChecked, same } from './controls.js';
import type { Control, Driver, Hand } from './driver.js';
import { fieldDriverOf, loneDriverOf } from './widgets/widgets.js';

/** One argument: a control, or several that share a name. */
export interface Field {
  readonly name: string;
  readonly driver: Driver;
  readonly controls: Control[];
  /** `one` of the controls, `some` of them, or a value for `each`. Absent for a single value. */
  group?: 'one' | 'some' | 'each';
}

/** The one argument of a control that is an action by itself. */
export function loneField(element: Element): Field | undefined {
  const driver = loneDriverOf(element);
  return driver && { name: 'value', driver, controls: [element as Control] };
}

/** The value of any control in a form. */
export const readControl = (control: Element): unknown =>
  fieldDriverOf(control, true)?.read(control as Control);

export function readField({ controls, driver, group }: Field): unknown {
  if (!group) return driver.read(controls[0]!);
  if (group === 'each') return controls.map((control) => driver.read(control));
  const chosen = controls.filter(isChecked).map(choiceValue);
  return group === 'one' ? (chosen[0] ?? '') : chosen;
}

export const holds = (field: Field, value: unknown, equal = same): boolean =>
  isEqual(field, readField(field), value, equal);

/** A set of choices has no order, and trailing blanks say nothing. */
export function isEqual(field: Field, shown: unknown, value: unknown, equal = same): boolean {
  if (!Array.isArray(shown) || !Array.isArray(value) || field.driver.opaque)
    return equal(shown, value);
  if (field.group !== 'each')
    return same([...(shown as string[])].sort(), [...(value as string[])].sort());
  return shown.every((item, at) => (at < value.length ? equal(item, value[at]) : isBlank(item)));
}

/** It may read as empty and not be: a closed list may show no choices, and an editor hold a picture. */
export const mayHoldMore = (driver: Driver, value: unknown): boolean =>
  !!driver.readsPart && isBlank(value);

/** Each control that does not hold its part of a value, with that part. */
function* unmet({ controls, driver, group }: Field, value: unknown): Generator<[Control, unknown]> {
  const values = [value].flat();
  const parts = [...controls.entries()];
  // The lower end of a range cannot pass the upper.
  if (typeof values[0] === 'number' && values[0] > Number(driver.read(controls[0]!)))
    parts.reverse();
  for (const [at, control] of parts) {
    const wanted = !group
      ? value
      : group === 'each'
        ? (values[at] ?? '')
        : values.includes(choiceValue(control));
    if (!same(driver.read(control), wanted) || mayHoldMore(driver, wanted)) yield [control, wanted];
  }
}

/** Gives whether its driver has seen it take the value, though it may read otherwise. */
export async function writeField(field: Field, value: unknown, hand: Hand): Promise<boolean> {
  const seen: (() => unknown)[] = [];
  for (const [control, wanted] of unmet(field, value)) {
    // No gesture clears a radio group, yet a failed call must leave it as it was.
    if (field.group === 'one' && value === '') control.checked = false;
    if (field.group === 'one' && !wanted) continue;
    const isSeen = await field.driver.write(control, wanted, hand);
    const held = isSeen && field.driver.read(control);
    // One end of a range may move as the other is set.
    seen.push(() => isSeen && same(field.driver.read(control), held));
  }
  return seen.length > 0 && seen.every((stillHolds) => stillHolds());
}

/** For a field that has settled on something else. Gives whether it now holds what the value means. */
export async function amendField(field: Field, value: unknown, hand: Hand): Promise<boolean> {
  const amended: (() => boolean)[] = [];
  for (const [control, wanted] of unmet(field, value)) {
    if (!control.isConnected || !(await field.driver.amend?.(control, wanted, hand))) return false;
    const held = field.driver.read(control);
    amended.push(() => same(field.driver.read(control), held));
  }
  return amended.every((stillHolds) => stillHolds());
}
