import { findAll, matches } from '../../dom.js';
import { choiceValue } from '../choices.js';
import { isChecked } from '../controls.js';
import type { Control, Driver } from '../driver.js';
import { lazily } from '../lazily.js';

export const itemsOf = (list: Element): Control[] =>
  findAll(list, (at) => matches(at, '[role=option],[role=radio]:not(input)')) as Control[];

const isMultiple = (list: Element): boolean => matches(list, '[aria-multiselectable=true]');

/** A listbox that is always open, or a radio group with no native radios. */
export const list: Driver = {
  widget: true,
  showsValue: true,
  claims: (control) =>
    matches(control, '[role=radiogroup]')
      ? itemsOf(control).length
      : // One around or beside an input holds a combobox's chosen items.
        matches(control, '[role=listbox]:not(:has([role=combobox]),[role=combobox] *)'),
  read(control) {
    const chosen = itemsOf(control).filter(isChecked).map(choiceValue);
    return isMultiple(control) ? chosen : (chosen[0] ?? '');
  },
  options: itemsOf,
  isMultiple,
  write: lazily('select'),
  schema: () => ({ type: 'string' }),
};
