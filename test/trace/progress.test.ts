import { describe, expect, it } from 'vitest';
import { progressOf } from '../../devtools/model/progress.js';
import { capture } from '../../src/trace/capture.js';

const callOf = (result, { heard = [], method = 'invoke', outcome = 'failed' } = {}) => ({
  request: { method, ...capture({}) },
  stages: [],
  heard,
  response: { outcome, ...capture({ ok: true, result }) },
});

const steps = [
  { index: 1, id: 'menu', ok: true },
  { index: 2, id: 'pay', ok: false, handoff: 'Sign' },
];
const error = {
  code: 'STEP_FAILED',
  flow: { steps, completed: 1, total: 3 },
  rows: { done: ['a'], stopped: 'b', notRun: ['c'] },
};

describe("a call's progress in a trace", () => {
  it('gives each step of each row its fate and its witnesses', () => {
    const progress = progressOf(callOf({ error }, { heard: ['a1', 'a2', 'a3', 'b1'] }));
    expect(progress.rows.map(({ fate }) => fate)).toEqual(['done', 'failed', undefined]);
    expect(progress.stepsOf(0).map(({ heard }) => heard)).toEqual(['a1', 'a2', 'a3']);
    expect(progress.stepsOf(1)).toEqual([
      { name: 'menu', fate: 'done', heard: 'b1' },
      { name: 'pay', fate: 'failed', handoff: 'Sign' },
      {},
    ]);
  });

  it('gives the one step that a look-up heard to the step at which the call ended', () => {
    const progress = progressOf(callOf({ error }, { heard: ['late'], method: 'result' }));
    expect(progress.stepsOf(1).map(({ heard }) => heard)).toEqual([undefined, 'late', undefined]);
  });

  it('has none for a plain call, and bounds what a file claims', () => {
    expect(progressOf(callOf({ result: { ok: true } }, { heard: ['one'] }))).toBeUndefined();
    const rows = { done: Array.from({ length: 5000 }, String), notRun: 7 };
    const progress = progressOf(callOf({ result: { flow: { total: 1e9, steps: 'x' }, rows } }));
    expect([progress.rows.length, progress.stepsOf(0).length]).toEqual([100, 20]);
  });
});
