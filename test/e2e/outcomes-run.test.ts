import { describe, expect, it } from 'vitest';
import { judge } from '../../bench/outcomes/orders/judge.mjs';
import { TIMEOUT_MS, useBench } from '../support/bench.js';

const bench = useBench('outcomes.mjs');

const VIOLATIONS = [
  'false done',
  'false failed',
  'needless unknown',
  'row falsely done',
  'row falsely failed',
  'row falsely not run',
  'double effect',
  'other row touched',
];
const KINDS = [
  'steps of refund',
  'steps of delete',
  'steps of edit',
  'batch of ship',
  'batch of refund',
  'batch of delete',
  'batch of edit',
];

it.concurrent(
  'answers each write through markup as the server ended it, with steps and batches among them',
  async () => {
    const { code, count, output } = await bench.run('--quick');
    expect(code, output).toBe(0);
    for (const name of VIOLATIONS) expect(count(name), name).toBe(0);
    expect(count('done server'), output).toBeGreaterThanOrEqual(count('accepted'));
    for (const name of [...KINDS, 'rows saved', 'done: server']) {
      expect(count(name), `${name}\n${output}`).toBeGreaterThan(0);
    }
  },
  TIMEOUT_MS,
);

it.concurrent(
  'finds a false done when the app sends requests that the package cannot hear',
  async () => {
    // With this seed, each app shows a save that the server is slow to decide.
    const flags = ['--writes', 9, '--seed', 7798, '--no-request-witness'];
    const { code, count, output } = await bench.run(...flags);
    expect(count('false done'), output).toBeGreaterThan(0);
    expect(count('row falsely done'), output).toBeGreaterThan(0);
    expect(code).toBe(1);
  },
  TIMEOUT_MS,
);

describe('the judge of a batch that was refused at its second row', () => {
  const job = {
    action: 'ship',
    isBatch: true,
    mishap: 'none',
    records: ['a', 'b', 'c'],
    bystanders: ['z'],
    saves: { a: { fate: 'accepted' }, b: { fate: 'refused with 422' }, c: { fate: 'accepted' } },
  };
  const stored = (id: string, action = 'ship') => ({ id, action, isStored: true });
  const refused = (id: string) => ({ id, action: 'ship', isStored: false });
  const truth = [stored('a'), refused('b')];

  it.each([
    [[], truth, {}],
    [['row falsely done'], [refused('a'), refused('b')], {}],
    [['row falsely failed'], [stored('a'), stored('b')], {}],
    [['row falsely not run'], [...truth, refused('c')], {}],
    [['rows left out'], truth, { rows: { done: ['a'], stopped: 'b' } }],
    [['double effect'], [...truth, stored('a')], {}],
    [['other row touched'], [...truth, stored('z')], {}],
    [['other effect'], [stored('a', 'delete'), refused('b')], {}],
    [['unknown with no cause'], truth, { status: 'unknown' }],
    [['stopped with no cause'], [stored('a')], {}],
  ])('finds %j', (expected, ledger, change) => {
    const rows = { done: ['a'], stopped: 'b', notRun: ['c'] };
    const answer = { status: 'failed', started: true, rows, ...change };
    const savesOf = (id: string) => ledger.filter((line) => line.id === id);
    const held = { a: savesOf('a').filter(({ isStored }) => isStored).length };
    const verdict = Object.entries(judge({ job, told: [{ answer, held }] }, savesOf));
    expect(verdict.filter(([, isFound]) => isFound).map(([name]) => name)).toEqual(expected);
  });
});
