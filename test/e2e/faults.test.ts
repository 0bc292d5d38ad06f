import { expect, it } from 'vitest';
import { TIMEOUT_MS, useBench } from '../support/bench.js';

const bench = useBench('faults.mjs');

const FAULTS = ['socket cut', 'page reloaded', 'frames delayed', 'page frozen', 'gateway killed'];

it(
  'keeps every answer true through every kind of fault',
  async () => {
    const { code, count, output } = await bench.run('--quick');
    expect(code, output).toBe(0);
    expect(['double effects', 'false done', 'false failed'].map(count)).toEqual([0, 0, 0]);
    for (const fault of FAULTS) expect(count(fault), fault).toBeGreaterThan(0);
  },
  TIMEOUT_MS,
);

it(
  'finds double effects when the page keeps no outcome record',
  async () => {
    const { code, count, output } = await bench.run('--quick', '--no-record');
    expect(count('double effects'), output).toBeGreaterThan(0);
    expect(code).toBe(1);
  },
  TIMEOUT_MS,
);
