import { findAll, isCustom, matches, tagOf } from '../dom.js';
import { isChecked, isCustomInput, optionValue } from './controls.js';
import type { Control, Driver } from './driver.js';
import { assignUnlessTaken, click } from './gestures.js';

const isOption = (element: Element): boolean =>
  /(^|-)(option|radio|radio-button)$/.test(tagOf(element)) ||
  matches(element, '[role=option],[role=radio]');

const options = (control: Control): Control[] => findAll(control, isOption) as Control[];

function read(control: Control): unknown {
  const chosen = (): string[] => options(control).filter(isChecked).map(optionValue);
  if (!control.multiple) return control.value ?? chosen()[0] ?? '';
  return Array.isArray(control.value) ? [...(control.value as unknown[])] : chosen();
}

/** A custom select or radio group, which holds its options. */
export const customList: Driver = {
  showsValue: true,
  claims: (control, named) =>
    ((named && matches(control, '[role=radiogroup]')) || isCustomInput(control, named)) &&
    options(control).length,
  read,
  options,
  async write(control, value, hand) {
    for (const option of options(control)) {
      const wanted = [value].flat().includes(optionValue(option));
      if (control.multiple ? wanted === isChecked(option) : !wanted) continue;
      click(option);
      if (control.multiple) await hand.until(() => true);
    }
    if (isCustom(control)) await assignUnlessTaken(control, 'value', value, read);
  },
  schema: () => ({ type: 'string' }),
};
