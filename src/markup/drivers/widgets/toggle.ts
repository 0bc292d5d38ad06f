import { matches } from '../../dom.js';
import { checkbox } from '../checkbox.js';
import type { Driver } from '../driver.js';
import { lazily } from '../lazily.js';

/** A switch or a checkbox that has only its role. */
export const toggle: Driver = {
  ...checkbox,
  widget: true,
  claims: (control) =>
    matches(control, ':is([role=switch],[role=checkbox]):not(input,:has([type=checkbox]))'),
  write: lazily('toggle'),
};
