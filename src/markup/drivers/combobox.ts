import { attribute, byId, findAll, matches } from '../dom.js';
import { optionValue } from './controls.js';
import type { Control, Driver } from './driver.js';
import { click, pressEscape } from './gestures.js';
import { text } from './text.js';

const BOX = '[role=combobox]:not(input)';

const boxOf = (control: Control): Element => control.previousElementSibling!;

/**
 * A select-only combobox, whose name and value are on an unseen input beside it. It is operated
 * through its list, since only that tells whether it takes several values, joined by commas.
 */
export const combobox: Driver = {
  claims: (control) => matches(control, `${BOX} + input[aria-hidden=true]`),
  read: (control) => control.value,
  async write(control, value, wait) {
    const box = boxOf(control);
    const isOpen = (): boolean => box.ariaExpanded === 'true';
    if (!isOpen()) click(box);
    const list = await wait(() => byId(box, attribute(box, 'aria-controls') ?? '') ?? undefined);
    const several = !!list && attribute(list, 'aria-multiselectable') === 'true';
    const wanted = several ? String(value).split(',').filter(Boolean) : [value];
    const find = (one: unknown): Element | undefined =>
      list &&
      findAll(list, (at) => matches(at, '[role=option]')).find(
        (at) => optionValue(at as Control) === one && at.ariaDisabled !== 'true',
      );
    const isListed = wanted.every(find);
    // All are unticked first, since a widget lists its values in the order of choosing.
    const old = several ? control.value.split(',').filter(find) : [];
    for (const one of isListed ? [...old, ...wanted] : []) {
      const before = control.value;
      click(find(one)!);
      await wait(() => control.value !== before);
    }
    if (isOpen()) pressEscape(list ?? box);
    // Options that do not tell their values leave the way that a browser's autofill takes.
    if (list && !several && !list.querySelector('[data-value],[value]')) {
      await text.write(control, value, wait);
    }
  },
  schema: (control, required) => text.schema(control, required),
  standIn: boxOf,
};
