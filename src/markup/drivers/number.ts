import { isCustom } from '../dom.js';
import { constraint, limitOf, nativeOf, toNumber, tryValue } from './controls.js';
import type { Driver } from './driver.js';
import { text } from './text.js';

/** A number or a range. An empty one reads as `null`, and one too long for a number as its digits. */
export const number: Driver = {
  ...text,
  showsValue: true,
  claims: (control, named) =>
    text.claims(control, named) &&
    (typeof control.value === 'number' || /^(number|range)$/.test(nativeOf(control).type)),
  read(control) {
    const value = text.read(control);
    return value === '' ? null : toNumber(`${value as string}`);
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
    // Clients check it by dividing, and 0.07 / 0.01 is no whole number to them.
    const isWhole = aligned && Number.isInteger(step);
    return {
      type: !free && Number.isInteger(step) && Number.isInteger(base) ? 'integer' : 'number',
      minimum,
      maximum,
      multipleOf: isWhole && step !== 1 ? step : undefined,
      description:
        free || isWhole ? undefined : `steps of ${step}${aligned ? '' : ` from ${base}`}`,
    };
  },
  normalise: (control, value) => tryValue(control, `${value as number}`) && value,
};
