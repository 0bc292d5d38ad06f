import { expect } from 'vitest';
import { eventually } from '../support/pling.js';
import { OPTIMISTIC, PAGE_LOADING, SCRIPTED } from './pages.js';

// `run` gets the open `tab`, `open({ app?, device? })` for another, and the app's `ledger`. `saved`
// is what the ledger must hold in the end. `needs` names a trait of the ways that it applies to.

const MILK = { text: 'Milk' };
const KEYED = { key: 'k' };
const DONE = { status: 'done' };
const REPLAYED = { status: 'done', replayed: true };

const add = (tab, options = {}, input = MILK) => tab.call('notes.add', input, options);

/** Starts a call, and gives it up once `begun` settles. Each way in ends such a call differently. */
async function cancel(start, begun) {
  const controller = new AbortController();
  const answer = start(controller.signal).catch(() => {});
  await begun;
  controller.abort();
  expect(await answer).not.toMatchObject(DONE);
}

const unknownCount = async ({ metrics }) =>
  Number(/calls_total\{method="invoke",outcome="unknown"\} (\d+)/.exec(await metrics())?.[1] ?? 0);

export const SCENARIOS = [
  {
    title: 'a write is done, with its evidence',
    page: SCRIPTED,
    saved: ['Milk'],
    async run({ tab }) {
      const answer = await add(tab);
      expect(answer).toMatchObject({
        status: 'done',
        basis: 'app',
        data: { count: 1 },
        changed: { added: [{ id: 'Milk', fields: MILK }] },
      });
      expect(answer).not.toHaveProperty('replayed');
    },
  },
  {
    title: 'a key replays its outcome, and a write without one runs again',
    page: SCRIPTED,
    saved: ['Milk', 'Milk', 'Milk'],
    async run({ tab }) {
      await add(tab, KEYED);
      expect(await add(tab, KEYED)).toMatchObject({ ...REPLAYED, data: { count: 1 } });
      expect(await add(tab)).toMatchObject({ data: { count: 2 } });
      expect(await add(tab)).toMatchObject({ data: { count: 3 } });
    },
  },
  {
    title: 'a key with other arguments is a conflict',
    page: SCRIPTED,
    saved: ['Milk'],
    async run({ tab }) {
      await add(tab, KEYED);
      const answer = await add(tab, KEYED, { text: 'Tea' });
      expect(answer).toMatchObject({ status: 'failed', code: 'KEY_CONFLICT' });
    },
  },
  {
    title: 'a denial runs nothing, and stays with its key',
    page: SCRIPTED,
    saved: [],
    async run({ tab }) {
      const denied = { status: 'failed', code: 'PERMISSION_DENIED' };
      const answer = tab.call('notes.wipe', {}, KEYED);
      await tab.button('Deny').click();
      expect(await answer).toMatchObject(denied);
      expect(await answer).not.toHaveProperty('started');
      expect(await tab.call('notes.wipe', {}, KEYED)).toMatchObject(denied);
    },
  },
  {
    title: 'a handler that fails after its effect says that it had started',
    page: SCRIPTED,
    saved: ['fail'],
    async run({ tab }) {
      const failed = { status: 'failed', code: 'EXECUTION_FAILED', started: true };
      expect(await add(tab, KEYED, { text: 'fail' })).toMatchObject(failed);
      expect(await add(tab, KEYED, { text: 'fail' })).toMatchObject({ ...failed, replayed: true });
    },
  },
  {
    title: 'a cancellation withdraws the prompt',
    page: SCRIPTED,
    saved: [],
    async run({ tab }) {
      const prompt = tab.button('Deny');
      await cancel((signal) => tab.call('notes.wipe', {}, { signal }), prompt.waitFor());
      await prompt.waitFor({ state: 'hidden' });
    },
  },
  {
    title: 'a call cancelled after its start keeps its key, and its late outcome',
    page: SCRIPTED,
    saved: ['Milk'],
    async run({ tab, ledger }) {
      const { arrived, release } = ledger.holdNext();
      await cancel((signal) => add(tab, { ...KEYED, signal }), arrived);
      await tab.frame.waitForFunction('window.wasAborted');
      const audited = await tab.frame.evaluate('audited.at(-1)');
      expect(audited).toMatchObject({ outcome: 'unknown', code: 'CANCELLED' });
      const retry = add(tab, KEYED);
      release();
      expect(await retry).toMatchObject(REPLAYED);
    },
  },
  {
    title: "the page's own doubt is unknown in the answer, the audit and the metrics",
    page: { ...SCRIPTED, limits: { handlerMs: 50 } },
    saved: ['Milk'],
    async run({ tab, ledger, telemetry }) {
      const unknown = { outcome: 'unknown', code: 'HANDLER_TIMEOUT' };
      const before = telemetry && (await unknownCount(telemetry));
      const { arrived } = ledger.holdNext();
      expect(await add(tab)).toMatchObject({ status: 'unknown', code: unknown.code });
      await arrived;
      expect(await tab.frame.evaluate('audited.at(-1)')).toMatchObject(unknown);
      if (!telemetry) return;
      expect(telemetry.events.findLast(({ event }) => event === 'call')).toMatchObject(unknown);
      expect(await unknownCount(telemetry)).toBe(before + 1);
    },
  },
  {
    title: 'a retry that meets a limit is unknown, where a call without a key has failed',
    page: { ...SCRIPTED, limits: { openCalls: 1 } },
    saved: ['Milk', 'Tea'],
    async run({ tab, ledger }) {
      await add(tab, KEYED);
      const { arrived, release } = ledger.holdNext();
      const other = add(tab, {}, { text: 'Tea' });
      await arrived;
      expect(await add(tab, KEYED)).toMatchObject({ status: 'unknown', code: 'QUEUE_FULL' });
      expect(await add(tab)).toMatchObject({ status: 'failed', code: 'QUEUE_FULL' });
      release();
      await other;
      expect(await add(tab, KEYED)).toMatchObject(REPLAYED);
    },
  },
  {
    title: 'a retry after the person has signed out is unknown',
    page: SCRIPTED,
    saved: ['Milk'],
    async run({ tab }) {
      await add(tab, KEYED);
      await tab.frame.evaluate('surface.session = null');
      expect(await add(tab, KEYED)).toMatchObject({ status: 'unknown', code: 'SESSION_REQUIRED' });
    },
  },
  {
    title: 'one key in two tabs runs once',
    page: SCRIPTED,
    saved: ['Milk'],
    async run({ tab, open }) {
      await add(tab, KEYED);
      const second = await open();
      // The first tab writes the outcome just after it answers.
      await eventually(async () => expect(await add(second, KEYED)).toMatchObject(REPLAYED));
    },
  },
  {
    title: 'one key on two devices runs once',
    needs: 'reachesMany',
    page: SCRIPTED,
    saved: ['Milk'],
    async run({ tab, open }) {
      await add(tab, KEYED);
      const answer = await add(await open({ device: 'other' }), KEYED);
      expect(answer).toMatchObject({ status: 'unknown', code: 'REPLAY_DETECTED' });
    },
  },
  {
    title: 'one key in two apps runs in both',
    page: SCRIPTED,
    saved: ['Milk', 'Milk'],
    async run({ tab, open }) {
      await add(tab, KEYED);
      expect(await add(await open({ app: 'other' }), KEYED)).toMatchObject(DONE);
    },
  },
  {
    title: 'a save through markup is done once the server has accepted it',
    page: OPTIMISTIC,
    saved: ['Milk'],
    async run({ tab }) {
      const changed = { added: [{ id: 'Milk' }] };
      expect(await add(tab)).toMatchObject({ ...DONE, basis: 'server', changed });
    },
  },
  {
    title: 'a save that the server refuses has failed, though the page shows it',
    page: OPTIMISTIC,
    saved: [],
    async run({ tab, ledger }) {
      ledger.refuseNext();
      const answer = await add(tab);
      expect(answer).toMatchObject({ status: 'failed', code: 'REQUEST_FAILED', started: true });
      expect(answer.message).toContain('422');
    },
  },
  {
    title: 'a save whose connection is lost is unknown, and its key does not run again',
    page: OPTIMISTIC,
    saved: ['Milk'],
    async run({ tab, ledger }) {
      ledger.dropNext();
      const unknown = { status: 'unknown', code: 'REQUEST_FAILED' };
      expect(await add(tab, KEYED)).toMatchObject(unknown);
      expect(await add(tab, KEYED)).toMatchObject(unknown);
    },
  },
  {
    title: 'a form that loads a page is answered by that page, and its key replays the answer',
    needs: 'outlivesPage',
    page: PAGE_LOADING,
    saved: ['Milk', 'Tea', 'Tea'],
    async run({ tab }) {
      const answer = await add(tab, KEYED);
      expect(answer).toMatchObject({ ...DONE, basis: 'server' });
      expect(answer).not.toHaveProperty('replayed');
      expect(await add(tab, KEYED)).toMatchObject({ ...REPLAYED, basis: 'server' });
      expect(await add(tab, {}, { text: 'Tea' })).toMatchObject(DONE);
      expect(await add(tab, {}, { text: 'Tea' })).toMatchObject(DONE);
    },
  },
  {
    title: 'a caller that goes with its page gets the outcome by its key on the next one',
    needs: 'livesInPage',
    page: PAGE_LOADING,
    saved: ['Milk'],
    async run({ tab }) {
      await add(tab, KEYED).catch(() => {});
      await tab.frame.getByRole('listitem').waitFor();
      await eventually(async () => expect(await add(tab, KEYED)).toMatchObject(REPLAYED));
    },
  },
  {
    title: 'a retry without a key, after a lost answer, gets the first outcome',
    page: SCRIPTED,
    saved: ['Milk', 'Milk'],
    async run({ tab, ledger }) {
      const { arrived, release } = ledger.holdNext();
      await cancel((signal) => add(tab, { signal }), arrived);
      await tab.frame.waitForFunction('window.wasAborted');
      release();
      await tab.frame.waitForFunction("audited.at(-1).outcome === 'completed'");
      expect(await add(tab)).toMatchObject({ ...REPLAYED, data: { count: 1 } });
      // That answer arrived, so the next equal call is a new one.
      expect(await add(tab)).toMatchObject({ ...DONE, data: { count: 2 } });
    },
  },
];
