import { closest, findAll, isCustom, matches, shadowOf, tagOf } from '../dom.js';
import { innerOf, isChecked, isCustomControl } from './controls.js';
import type { Control, Driver } from './driver.js';
import { assignUnlessTaken, click } from './gestures.js';

/** Headless libraries pair the widget that a person clicks with an unseen input for the form. */
export function widgetOf(control: Element): Element | undefined {
  const widget = matches(control, 'input[aria-hidden=true]') && control.previousElementSibling;
  return widget && matches(widget, '[aria-checked]') ? widget : undefined;
}

function targetOf(control: Control): Element {
  const drawn = (child: Element): boolean => !matches(child, 'style,link,slot');
  const inner = innerOf(control) ?? (shadowOf(control) && findAll(control, drawn)[0]);
  return widgetOf(control) ?? inner ?? control;
}

/** A checkbox or a switch. */
export const checkbox: Driver = {
  group: 'some',
  claims(control, named) {
    if (matches(control, 'input,select,textarea')) return control.type === 'checkbox';
    if (named && matches(control, '[role=checkbox],[role=switch]')) return true;
    return (
      isCustomControl(control, named) &&
      (typeof (control.checked ?? control.selected) === 'boolean' ||
        innerOf(control)?.type === 'checkbox')
    );
  },
  read: isChecked,
  write(control, value) {
    const isNative = !isCustom(control) || innerOf(control);
    click(control, targetOf(control));
    // What a click on a native input leaves unchanged, the page has refused.
    if (isNative) return undefined;
    const key = typeof control.checked === 'boolean' ? 'checked' : 'selected';
    return assignUnlessTaken(control, key, value, isChecked);
  },
  schema: (_control, required) => ({ type: 'boolean', const: required || undefined }),
  standIn: (control) =>
    widgetOf(control) ?? closest(control, (at) => tagOf(at) === 'label') ?? control.labels?.[0],
};
