import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createSandbox, ROOT } from '../support/pling.js';

const TIMEOUT_MS = 300_000;
let box;
beforeAll(async () => (box = await createSandbox()));
afterAll(() => box.close());

async function outcomesRun(...flags) {
  const script = join(ROOT, 'bench/outcomes.mjs');
  const { code, stdout, stderr } = await box.run(flags, { script });
  const count = (name) => Number(new RegExp(`^ *${name} +(\\d+)`, 'm').exec(stdout)?.[1]);
  return { code, count, output: stdout + stderr };
}

it(
  'answers each write through markup as the server ended it, however the app saves',
  async () => {
    const { code, count, output } = await outcomesRun('--quick');
    expect(code, output).toBe(0);
    expect(['false done', 'false failed', 'needless unknown'].map(count)).toEqual([0, 0, 0]);
    expect(count('done server'), output).toBeGreaterThanOrEqual(count('accepted'));
  },
  TIMEOUT_MS,
);

it(
  'finds a false done when the app sends requests that the package cannot hear',
  async () => {
    const { code, count, output } = await outcomesRun('--writes', 12, '--no-request-witness');
    expect(count('false done'), output).toBeGreaterThan(0);
    expect(code).toBe(1);
  },
  TIMEOUT_MS,
);
