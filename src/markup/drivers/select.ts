import { closest, matches, parentOf, tagOf } from '../dom.js';
import { nativeOf, optionValue } from './controls.js';
import { customList } from './custom-list.js';
import type { Control, Driver } from './driver.js';
import { announce, assign, blur, focus } from './gestures.js';

const LIST = '[role=combobox],[role=listbox],[aria-haspopup=listbox]';

/** A widget that replaces a select lies around it or beside it, and shows its choice. */
function standIn(control: Control): Element | undefined {
  const chosen = (control as Element as HTMLSelectElement).selectedOptions?.[0]?.text;
  const standsIn = (near: Element | null): boolean =>
    !!near &&
    !matches(near, 'label,[name],:has([name])') &&
    (matches(near, `${LIST},:has(${LIST})`) ||
      (!!chosen && near.textContent.trim().startsWith(chosen)));
  return (
    [control.nextElementSibling, control.previousElementSibling].find(standsIn) ??
    closest(parentOf(control), (at) => matches(at, LIST))
  );
}

/** A native select, by itself or inside a custom control. */
export const select: Driver = {
  ...customList,
  claims: (control, named) =>
    tagOf(control) === 'select' ||
    (customList.claims(control, named) && tagOf(nativeOf(control)) === 'select'),
  options: (control) => customList.options!(nativeOf(control)),
  write(control, value) {
    const native = nativeOf(control);
    focus(native);
    if (!native.multiple) assign(native, 'value', value);
    for (const option of native.multiple ? customList.options!(native)! : []) {
      option.selected = [value].flat().includes(optionValue(option));
    }
    announce(native);
    blur(native);
  },
  standIn,
};
