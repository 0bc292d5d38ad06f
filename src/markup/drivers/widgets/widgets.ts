import { isCustom, matches } from '../../dom.js';
import { isReadOnly } from '../controls.js';
import type { Control, Driver } from '../driver.js';
import { driverOf } from '../drivers.js';
import { combobox, faceOf } from './combobox.js';
import { dateText } from './date-text.js';
import { editor } from './editor.js';
import { list } from './list.js';
import { mirroredText } from './mirrored-text.js';
import { segments } from './segments.js';
import { spinbutton, stepper } from './stepper.js';
import { toggle } from './toggle.js';

/** The controls that are known by their ARIA pattern. A new kind is one more entry here. */
const WIDGETS = [
  segments,
  editor,
  dateText,
  combobox,
  list,
  stepper,
  spinbutton,
  toggle,
  mirroredText,
];

const MAY_BE_WIDGET = 'input,textarea,[role],[contenteditable],[aria-haspopup]';

/** The driver that fills a control in a form. `named` says that the author pointed it out. */
export function fieldDriverOf(element: Element, named?: boolean): Driver | undefined {
  const plain = driverOf(element, named);
  // An adapter and a custom control tell their own value, which is surer than reading a widget.
  const isSure =
    plain?.opaque ||
    matches(element, 'select') ||
    (isCustom(element) && !matches(element, '[contenteditable]'));
  if (plain && isSure) return plain;
  const isWidget = (driver: Driver): unknown => driver.claims(element as Control);
  return (matches(element, MAY_BE_WIDGET) && WIDGETS.find(isWidget)) || plain;
}

/** The driver of a control that is an action by itself. Text is typed there, and gets Enter. */
export function loneDriverOf(element: Element): Driver | undefined {
  if (faceOf(element) !== element) return combobox;
  const driver = fieldDriverOf(element);
  if (driver !== combobox) return driver;
  if (matches(element, 'input:not([readonly])')) return driverOf(element);
  return matches(element, '[role=combobox]') ? driver : undefined;
}

/** A widget that a person presses. As an action by itself, it may be given no value, and is clicked. */
export const isPressable = ({ widget }: Driver, element: Element): boolean =>
  !!widget && !matches(element, 'input');

/** A read-only input that a person cannot change. A widget's may only be closed to typing. */
export function isFixed(control: Element): boolean {
  if (!isReadOnly(control as Control) && !matches(control, '[aria-readonly=true i]:not(input)'))
    return false;
  const driver = fieldDriverOf(control, true);
  if (driver?.widget && !matches(control, 'input')) return true;
  return driver !== combobox && driver !== dateText && isReadOnly(control as Control);
}
