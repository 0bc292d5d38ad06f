import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createSandbox, ROOT } from '../support/pling.js';

const TIMEOUT_MS = 300_000;
let box;
beforeAll(async () => (box = await createSandbox()));
afterAll(() => box.close());

async function faultRun(...flags) {
  const script = join(ROOT, 'bench/faults.mjs');
  const { code, stdout, stderr } = await box.run(['--quick', ...flags], { script });
  const count = (name) => Number(new RegExp(`^ *${name} +(\\d+)`, 'm').exec(stdout)?.[1]);
  return { code, count, output: stdout + stderr };
}

const FAULTS = ['socket cut', 'page reloaded', 'frames delayed', 'page frozen', 'gateway killed'];

it(
  'keeps every answer true through every kind of fault',
  async () => {
    const { code, count, output } = await faultRun();
    expect(code, output).toBe(0);
    expect(['double effects', 'false done', 'false failed'].map(count)).toEqual([0, 0, 0]);
    for (const fault of FAULTS) expect(count(fault), fault).toBeGreaterThan(0);
  },
  TIMEOUT_MS,
);

it(
  'finds double effects when the page keeps no outcome record',
  async () => {
    const { code, count, output } = await faultRun('--no-record');
    expect(count('double effects'), output).toBeGreaterThan(0);
    expect(code).toBe(1);
  },
  TIMEOUT_MS,
);
