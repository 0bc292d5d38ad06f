import { describe, expect, it } from 'vitest';
import {
  createExecutor,
  createPolicy,
  createSurface,
  defaultSettle,
  SURFACE_PROTOCOL,
} from '../../src/entries/core.js';
import {
  envelope,
  EXPOSED,
  invoke,
  person,
  sessionOf,
  todoRegistry,
} from '../support/todo-surface.js';

function wire(confirm, scope = EXPOSED, pass = (run) => run()) {
  const { registry, tasks } = todoRegistry();
  const executor = createExecutor({
    registry,
    policy: createPolicy(confirm),
    settle: defaultSettle,
  });
  const surface = createSurface({
    registry,
    execute: (id, args) => pass(() => executor.execute(id, args)),
    app: 'tutorial',
    expose: EXPOSED,
    session: sessionOf('agent', { scope }),
    recordLimit: 2,
  });
  return { surface, tasks };
}

const ids = ({ capabilities }) => capabilities.map(({ id }) => id);

describe('a surface wired by hand', () => {
  it('lists the allowlist, under its protocol version', async () => {
    const { result } = await wire().surface.handle(envelope('describe'));
    expect(result.protocol).toBe('pling.surface/0.1');
    expect(ids(result)).toEqual(EXPOSED);
    expect(result.capabilities[2]).toMatchObject({ effect: 'destructive', approval: 'always' });
  });

  it('bounds the records but names them all', async () => {
    const { context } = (await wire().surface.handle(envelope('describe'))).result;
    expect(context.records.map(({ id }) => id)).toEqual(['t1', 't2']);
    expect(context.recordIds).toEqual(['t1', 't2', 't3']);
    expect(context.recordWindow).toEqual({ offset: 0, limit: 2, returned: 2, total: 3, next: 2 });
  });

  it('fails closed on what is not exposed', async () => {
    const { surface, tasks } = wire();
    const request = invoke('todo.delete');
    expect(await surface.handle(request)).toMatchObject({
      protocol: SURFACE_PROTOCOL,
      id: request.id,
      ok: false,
      error: { code: 'CAPABILITY_NOT_EXPOSED' },
    });
    expect(tasks).toHaveLength(3);
  });

  it('intersects the allowlist with the scope of the session', async () => {
    const { surface } = wire(undefined, ['todo.overview', 'todo.delete']);
    expect(ids(surface.describe())).toEqual(['todo.overview']);
    for (const capability of ['todo.add', 'todo.delete']) {
      expect((await surface.handle(invoke(capability))).error.code).toBe('CAPABILITY_NOT_EXPOSED');
    }
  });

  it('keeps the tasks when denied, and clears them when approved', async () => {
    const answers = [false, true];
    const { surface, tasks } = wire(() => answers.shift());
    expect(await surface.handle(invoke('todo.clear_completed'))).toMatchObject({
      ok: true,
      result: { error: { code: 'PERMISSION_DENIED' } },
    });
    expect(tasks).toHaveLength(3);
    const { result } = await surface.handle(invoke('todo.clear_completed'));
    expect(result.result).toMatchObject({ ok: true, changed: { records: { removed: ['t1'] } } });
    expect(tasks).toHaveLength(2);
  });

  it('still withdraws a prompt when `execute` drops its third argument', async () => {
    const { confirm, next } = person();
    const { surface, tasks } = wire(confirm);
    const cancel = new AbortController();
    const call = surface.handle(invoke('todo.clear_completed'), { signal: cancel.signal });
    const prompt = await next();
    cancel.abort();
    prompt.answer(true);
    expect((await call).result.error.code).toBe('CANCELLED');
    expect(tasks).toHaveLength(3);
  });

  it('gives no evidence from an executor that never learned the scope', async () => {
    const { surface } = wire(undefined, EXPOSED, (run) => Promise.resolve().then(run));
    const response = await surface.handle(invoke('todo.add', { text: 'a' }));
    expect(response.result.result.changed).toEqual({ observed: true });
    expect(response.after).toBeUndefined();
  });
});
