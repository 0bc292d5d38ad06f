import { coreError } from '../../core/call-error.js';
import { isCustom } from '../dom.js';
import { constraint, limitOf, nativeOf } from './controls.js';
import type { Driver } from './driver.js';
import { text } from './text.js';

/** A number or a range. An empty one reads as `null`. */
export const number: Driver = {
  ...text,
  showsValue: true,
  claims: (control, named) =>
    text.claims(control, named) &&
    (typeof control.value === 'number' || /^(number|range)$/.test(nativeOf(control).type)),
  read(control) {
    const value = text.read(control);
    return value === '' ? null : Number(value);
  },
  schema(control) {
    const range = nativeOf(control).type === 'range';
    const minimum = limitOf(control, 'min') ?? (range ? 0 : undefined);
    const maximum = limitOf(control, 'max') ?? (range ? 100 : undefined);
    const given = limitOf(control, 'step');
    const free =
      /any/i.test(constraint(control, 'step')!) || (!given && isCustom(nativeOf(control)));
    const step = given && given > 0 ? given : 1;
    // Steps count from `min`, else from the initial value, which is not the agent's to read.
    const base = minimum ?? Number(((limitOf(control, 'value') ?? 0) % step).toFixed(9));
    // `multipleOf` counts only from zero.
    const aligned = !free && Math.abs(base / step - Math.round(base / step)) < 1e-6;
    return {
      type: !free && Number.isInteger(step) && Number.isInteger(base) ? 'integer' : 'number',
      minimum,
      maximum,
      multipleOf: aligned && step !== 1 ? step : undefined,
      description: free || aligned ? undefined : `steps of ${step} from ${base}`,
    };
  },
  normalise(_control, value, name) {
    if (Math.abs(value as number) <= Number.MAX_SAFE_INTEGER) return value;
    throw coreError(
      'INVALID_PARAMS',
      `"${name}" is too large for a JSON number, and has lost digits. Ask the person to enter it.`,
    );
  },
};
