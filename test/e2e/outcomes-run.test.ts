import { expect, it } from 'vitest';
import { TIMEOUT_MS, useBench } from '../support/bench.js';

const bench = useBench('outcomes.mjs');

it(
  'answers each write through markup as the server ended it, however the app saves',
  async () => {
    const { code, count, output } = await bench.run('--quick');
    expect(code, output).toBe(0);
    expect(['false done', 'false failed', 'needless unknown'].map(count)).toEqual([0, 0, 0]);
    expect(count('done server'), output).toBeGreaterThanOrEqual(count('accepted'));
  },
  TIMEOUT_MS,
);

it(
  'finds a false done when the app sends requests that the package cannot hear',
  async () => {
    const { code, count, output } = await bench.run('--writes', 12, '--no-request-witness');
    expect(count('false done'), output).toBeGreaterThan(0);
    expect(code).toBe(1);
  },
  TIMEOUT_MS,
);
