import { describe, expect, it } from 'vitest';
import { Call } from '../../src/core/call.js';
import { declarationsOf } from '../../src/core/declarations.js';
import { createScriptSource } from '../../src/core/script-source.js';
import { CallError, createExecutor, createPolicy, createRegistry } from '../../src/entries/core.js';

/** Runs one action whose steps are these functions. */
async function runSteps(call, ...runs) {
  const registry = createRegistry();
  const steps = runs.map((run) => ({
    terms: { handler: true },
    run: (context) => (context.start(), run()),
  }));
  const binding = {
    id: 'flow',
    effect: 'write',
    confirm: 'always',
    schema: () => undefined,
    availability: () => true,
    prepare: () => ({ args: {}, steps }),
  };
  declarationsOf(registry).attach({
    ...createScriptSource({ declarations: new Set(), listeners: new Set() }),
    binding: () => binding,
  });
  const executor = createExecutor({ registry, policy: createPolicy(() => true) });
  return executor.execute('flow', '{}', call);
}

describe("a call's lifecycle", () => {
  it('passes its states in order, and never goes back', async () => {
    const call = new Call('flow');
    const seen = [call.state];
    call.claim = async () => (seen.push(call.state), call.advance('claimed'));
    await runSteps(call, () => seen.push(call.state));
    call.advance('prepared');
    expect([...seen, call.state]).toEqual(['admitted', 'approved', 'started', 'started']);
    expect(['prepared', 'claimed', 'settled'].map((state) => call.was(state))).toEqual([
      true,
      true,
      false,
    ]);
  });

  it('runs its steps in order, up to the first that is not done', async () => {
    const ran = [];
    const refuse = () => Promise.reject(new CallError('NO', 'No.'));
    const { error } = await runSteps(
      new Call('flow'),
      () => ran.push(1),
      () => ran.push(2),
      refuse,
      () => ran.push(4),
    );
    expect([ran, error.code, error.started]).toEqual([[1, 2], 'NO', true]);
  });

  it('starts no further step once it is cancelled', async () => {
    const call = new Call('flow');
    const ran = [];
    const { error } = await runSteps(
      call,
      () => call.abort(new CallError('CANCELLED', 'Off.')),
      () => ran.push(2),
    );
    expect([ran, error.code]).toEqual([[], 'CANCELLED']);
  });
});
