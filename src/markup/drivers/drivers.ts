import { attribute, tagOf } from '../dom.js';
import { adapter } from './adapter.js';
import { checkbox } from './checkbox.js';
import { customList } from './custom-list.js';
import type { Control, Driver } from './driver.js';
import { number } from './number.js';
import { radio } from './radio.js';
import { select } from './select.js';
import { text } from './text.js';

/** The controls that tell their own value. A new kind is one more entry here. The first that claims a control drives it. */
const DRIVERS = [adapter, radio, checkbox, select, customList, number, text];

/** `named` says that the author pointed the element out. */
export function driverOf(element: Element, named?: boolean): Driver | undefined {
  const control = element as Control;
  const tag = tagOf(element);
  // Most elements of a page are plain, and are passed over at one look.
  const isPlain = !/^(input|select|textarea)$|-/.test(tag) && !attribute(element, 'role');
  if (tag === 'form' || (isPlain && !control.plingAdapter)) return undefined;
  return DRIVERS.find((driver) => driver.claims(control, named));
}
