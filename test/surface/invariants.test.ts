import fc from 'fast-check';
import { expect, it } from 'vitest';
import { nextTask } from '../../src/core/next-task.js';
import { toAgentResult } from '../../src/protocol/agent-result.js';
import { createMemoryOutcomes } from '../../src/outcomes/memory-store.js';
import { deferred, envelope, invoke, sessionOf, todoSurface } from '../support/todo-surface.js';

const anyKey = fc.constantFrom('a', 'b', 'c');
const pick = fc.nat(5);
const step = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      do: fc.constant('invoke'),
      key: anyKey,
      late: fc.nat(7).map((n) => !n),
      wait: fc.constantFrom(undefined, 0),
    }),
  },
  { weight: 6, arbitrary: fc.record({ do: fc.constant('tick'), turns: fc.nat(40) }) },
  {
    weight: 4,
    arbitrary: fc.record({ do: fc.constant('answer'), pick, approve: fc.nat(3).map(Boolean) }),
  },
  { weight: 3, arbitrary: fc.record({ do: fc.constant('finish'), pick, throws: fc.boolean() }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constant('cancel'), pick }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constant('lookUp'), key: anyKey }) },
  fc.record({ do: fc.constantFrom('revoke', 'reload') }),
);

/** Plays the steps against real surfaces that share one record, as tabs and reloads do. */
async function play(steps) {
  const outcomes = createMemoryOutcomes();
  const effects = { a: 0, b: 0, c: 0 };
  const finished = new Set();
  const [handlers, cancels, faults, tabs] = [[], [], [], []];
  const seen = new Set();

  function openTab() {
    const tab = todoSurface({ outcomes, limits: { quietMs: 0 } });
    const run = ({ key }, { session }) => {
      if (session.stopped()) faults.push(`${key} started after it was stopped`);
      if (++effects[key] > 1) faults.push(`${key} had a second effect`);
      const gate = deferred();
      handlers.push(gate);
      return gate.promise.then(() => void finished.add(key));
    };
    tab.add({ id: 'plain', input: { type: 'object' }, run });
    tab.add({ id: 'asking', confirm: 'always', input: { type: 'object' }, run });
    tabs.push(tab);
  }

  function judge(key, response, ranByThisCall) {
    const { status, started } = toAgentResult(response);
    seen.add(status);
    if (status === 'done' && !finished.has(key)) faults.push(`${key} was done without happening`);
    if (status === 'failed' && !started && ranByThisCall()) faults.push(`${key} hid its effect`);
  }

  const moves = {
    invoke({ key, late, wait }) {
      const cancel = new AbortController();
      const tab = tabs.at(-1);
      const revocations = tab.revocations;
      let ran = false;
      // The handler is given the session of the request that began its call.
      const stopped = () => {
        ran = true;
        return late || cancel.signal.aborted || tab.revocations !== revocations;
      };
      const caller = {
        session: sessionOf('agent', { stopped }),
        signal: cancel.signal,
        deadline: late ? 1 : undefined,
      };
      let open = true;
      // A request that was answered `pending` has nothing left to cancel.
      cancels.push(() => open && wait === undefined && cancel.abort());
      void tab.surface
        .handle(invoke(key === 'a' ? 'plain' : 'asking', { key }, { key, wait }), caller)
        .then((response) => {
          open = false;
          judge(key, response, () => ran);
          if (toAgentResult(response).status === 'failed' && !toAgentResult(response).started) {
            caller.session.stopped = () => true;
          }
        });
    },
    lookUp({ key }) {
      void tabs
        .at(-1)
        .surface.handle(envelope('result', { input: { key } }), { session: sessionOf('agent') })
        .then((response) => judge(key, response, () => false));
    },
    async tick({ turns }) {
      if (turns > 25) await nextTask();
      for (let turn = 0; turn < turns; turn++) await Promise.resolve();
    },
    answer: ({ pick, approve }) =>
      tabs
        .flatMap(({ prompts }) => prompts)
        .at(-1 - (pick % 2))
        ?.answer(approve),
    finish({ pick, throws }) {
      const gate = handlers[pick % handlers.length];
      if (throws) gate?.reject(new Error('half done'));
      else gate?.resolve();
    },
    cancel: ({ pick }) => cancels[pick % cancels.length]?.(),
    revoke() {
      const tab = tabs.at(-1);
      tab.revocations = Symbol();
      tab.surface.withdraw(() => true, 'SESSION_REVOKED');
    },
    reload: openTab,
  };

  openTab();
  for (const move of steps) await moves[move.do](move);
  for (let round = 0; round < 4; round++) {
    for (const prompt of tabs.flatMap(({ prompts }) => prompts)) prompt.answer(true);
    for (const gate of handlers) gate.resolve();
    await nextTask();
  }
  for (const { surface } of tabs) surface.withdraw(() => true, 'PAGE_CLOSED');
  return { faults, seen };
}

it('holds the three invariants, in whatever order things happen', async () => {
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { minLength: 5, maxLength: 40, size: 'max' }),
      async (steps) => {
        const { faults, seen } = await play(steps);
        for (const status of seen) statuses.add(status);
        expect(faults).toEqual([]);
      },
    ),
    { seed: 20_261_226, numRuns: Number(process.env.PLING_FUZZ_RUNS ?? 1000) },
  );
  expect([...statuses]).toEqual(expect.arrayContaining(['done', 'failed', 'unknown']));
}, 600_000);
