import { expect, test } from 'vitest';
import { measureBytes } from '../../scripts/bytes.mjs';

test('what a page loads stays within its budgets', async () => {
  const { atOnce, browser, script } = await measureBytes();
  expect(atOnce).toBeLessThanOrEqual(12_000);
  expect(browser).toBeLessThanOrEqual(12_000);
  // This holds the script where it is. docs/benchmarks.md reports its parts.
  expect(script).toBeLessThanOrEqual(172_000);
});
