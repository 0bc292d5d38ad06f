import { expect, it } from 'vitest';
import { redialDelay } from '../../src/transports/back-off.js';

/** The times of the dials that fail, when the first comes at once. */
function dials(outageMs, random) {
  const times = [];
  for (let at = 0; at < outageMs; at += redialDelay(at, random)) times.push(at);
  return times;
}

it.each([0, 0.5, 1])("redials within a second, Chromium's delay included (jitter %d)", (random) => {
  const failed = dials(5000, random);
  const chromiumDelay = 5000 * 2 ** (failed.length - 16);
  expect(redialDelay(failed.at(-1), random) + chromiumDelay).toBeLessThan(800);
});

it('backs off to a cap, with jitter', () => {
  expect(redialDelay(3_600_000, 0)).toBe(15_000);
  expect(redialDelay(3_600_000, 1)).toBe(11_250);
  expect(dials(60_000, 1).length).toBeLessThan(25);
});
