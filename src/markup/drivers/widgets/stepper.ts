import { attribute, matches } from '../../dom.js';
import { toNumber } from '../controls.js';
import type { Driver } from '../driver.js';
import { lazily } from '../lazily.js';
import { isLine, text } from '../text.js';

export function ariaNumber(element: Element, name: 'now' | 'min' | 'max'): number | undefined {
  const value = parseFloat(attribute(element, `aria-value${name}`)!);
  return Math.abs(value) < Number.MAX_SAFE_INTEGER ? value : undefined;
}

const schema: Driver['schema'] = (control) => ({
  type: 'number',
  minimum: ariaNumber(control, 'min'),
  maximum: ariaNumber(control, 'max'),
});

/** A slider's thumb, or a spinbutton that takes no text. */
export const stepper: Driver = {
  widget: true,
  showsValue: true,
  claims: (control) =>
    matches(
      control,
      ':is([role=slider],[role=spinbutton]):not(input,:has(input:not([type=hidden],[hidden],[aria-hidden=true])))',
    ),
  read: (control) => ariaNumber(control, 'now') ?? null,
  write: lazily('step'),
  schema,
};

/** A text input for a number, which it may show formatted. */
export const spinbutton: Driver = {
  ...text,
  widget: true,
  claims: (control) =>
    isLine(control) && matches(control, '[role=spinbutton]:not([aria-haspopup])'),
  read({ value }) {
    const number = /^-?\d+(\.\d+)?$/.test(value) ? toNumber(value) : value;
    return value ? number : null;
  },
  schema,
  normalise: (_control, value) => value,
};
