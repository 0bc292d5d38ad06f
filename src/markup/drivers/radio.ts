import { isCustom, tagOf } from '../dom.js';
import { checkbox } from './checkbox.js';
import { innerOf } from './controls.js';
import type { Driver } from './driver.js';

/** A radio button: a checkbox of which those that share a name allow one. */
export const radio: Driver = {
  ...checkbox,
  group: 'one',
  claims: (control, named) =>
    isCustom(control)
      ? checkbox.claims(control, named) && /radio/.test(tagOf(control) + innerOf(control)?.type)
      : tagOf(control) === 'input' && control.type === 'radio',
};
