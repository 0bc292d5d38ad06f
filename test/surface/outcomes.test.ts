import { afterEach, describe, expect, it, vi } from 'vitest';
import { createMemoryOutcomes } from '../../src/outcomes/memory-store.js';
import {
  codeOf,
  deferred,
  envelope,
  invoke,
  sessionOf,
  todoSurface,
} from '../support/todo-surface.js';

const CLEAR = 'todo.clear_completed';
const addOnce = (client, text = 'a') => client.invoke('todo.add', { text }, { key: 'k' });

afterEach(() => vi.useRealTimers());

describe('a key', () => {
  it('has one effect, replays its answer, and refuses other arguments', async () => {
    const { client, tasks } = todoSurface();
    const [first, joined, clash] = await Promise.all([
      addOnce(client),
      addOnce(client),
      addOnce(client, 'b'),
    ]);
    for (const again of [joined, await addOnce(client)]) {
      expect(again).toMatchObject({ status: 'done', replayed: true, changed: first.changed });
    }
    expect([clash.code, (await addOnce(client, 'b')).code]).toEqual([
      'KEY_CONFLICT',
      'KEY_CONFLICT',
    ]);
    expect(tasks).toHaveLength(4);
  });

  it('disregards the order of arguments, and outlives its action', async () => {
    const { client, add } = todoSurface({ limits: { quietMs: 0 } });
    const dispose = add({ id: 'close', input: { type: 'object' }, run: () => dispose() });
    await client.invoke('close', { a: 1, b: 2 }, { key: 'k' });
    expect((await client.invoke('close', { b: 2, a: 1 }, { key: 'k' })).replayed).toBe(true);
  });

  it('belongs to one agent of one user, across sessions', async () => {
    const { surface, tasks } = todoSurface();
    const sessions = [
      sessionOf('a'),
      sessionOf('a', { sessionId: 'later' }),
      sessionOf('b'),
      sessionOf('a', { userId: 'other' }),
    ];
    const replayed = [];
    for (const session of sessions) {
      const response = await surface.handle(invoke('todo.add', { text: 'a' }, { key: 'k' }), {
        session,
      });
      replayed.push(response.replayed);
    }
    expect(replayed).toEqual([undefined, true, undefined, undefined]);
    expect(tasks).toHaveLength(6);
  });

  it('runs in one of two tabs that race for it', async () => {
    const outcomes = createMemoryOutcomes();
    const tabs = [todoSurface({ outcomes }), todoSurface({ outcomes })];
    const results = await Promise.all(tabs.map(({ client }) => addOnce(client)));
    expect(results.map(({ status }) => status)).toEqual(['done', 'unknown']);
    expect(tabs.map(({ tasks }) => tasks.length)).toEqual([4, 3]);
    expect((await addOnce(tabs[1].client)).status).toBe('done');
  });

  it('stays free after a failure that started nothing, but keeps a denial', async () => {
    const confirm = vi.fn(() => false);
    const { client } = todoSurface({ confirm });
    expect((await addOnce(client, '')).code).toBe('INVALID_PARAMS');
    expect((await client.result({ key: 'k' })).code).toBe('INVALID_PARAMS');
    expect((await addOnce(client)).ok).toBe(true);
    await client.invoke(CLEAR, {}, { key: 'c' });
    expect((await client.invoke(CLEAR, {}, { key: 'c' })).code).toBe('PERMISSION_DENIED');
    expect(confirm).toHaveBeenCalledOnce();
  });

  it('is refused while the record is full or out of reach', async () => {
    const broken = { ...createMemoryOutcomes(), get: () => Promise.reject(new Error('disk')) };
    for (const [outcomes, code] of [
      [createMemoryOutcomes(0), 'OUTCOME_RECORD_FULL'],
      [broken, 'OUTCOME_RECORD_UNAVAILABLE'],
    ]) {
      const { client, tasks } = todoSurface({ outcomes });
      expect((await addOnce(client)).code).toBe(code);
      expect(tasks).toHaveLength(3);
    }
  });

  it('is unknown, not failed, once it has expired', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const { client } = todoSurface();
    await addOnce(client);
    vi.advanceTimersByTime(86_400_000);
    expect(await client.result({ key: 'k' })).toMatchObject({
      status: 'unknown',
      code: 'OUTCOME_NOT_FOUND',
    });
  });

  it('gives nothing back once its capability is out of scope', async () => {
    const { client, options } = todoSurface();
    await addOnce(client);
    options.expose = ['todo.overview'];
    expect((await client.result({ key: 'k' })).code).toBe('CAPABILITY_NOT_EXPOSED');
  });

  it('opens an outcome stored in format 1', async () => {
    const outcomes = createMemoryOutcomes();
    outcomes.put({
      format: 1,
      id: '["todo",null,null,"kk"]',
      keyed: true,
      capability: 'todo.add',
      fingerprint: 'ga3rhy-ikjiqs',
      expiresAt: Date.now() + 60_000,
      response: {
        protocol: 'pling.surface/0.1',
        id: 'r',
        ok: true,
        result: { result: { ok: true, data: 7 } },
      },
    });
    expect(await addOnce(todoSurface({ outcomes }).client)).toMatchObject({
      data: 7,
      replayed: true,
    });
  });
});

describe('a call that outlasts its wait', () => {
  it('is pending, then gives its outcome by its handle, and is audited at both', async () => {
    const { client, next, audits } = todoSurface();
    const first = await client.invoke(CLEAR, {}, { wait: 0 });
    expect(first).toMatchObject({ status: 'pending', ok: false });
    const polled = client.result(first.call);
    (await next()).answer(true);
    expect((await polled).changed.removed).toEqual(['t1']);
    expect((await client.result(first.call)).status).toBe('done');
    const invokes = audits.filter(({ method }) => method === 'invoke');
    expect(invokes.map(({ outcome }) => outcome)).toEqual(['pending', 'completed']);
  });

  it('is joined by a retry with no key, whose id is then spent', async () => {
    const { client, surface, next, prompts } = todoSurface();
    await client.invoke(CLEAR, {}, { wait: 0 });
    const prompt = await next();
    const retry = invoke(CLEAR, {});
    const joined = surface.handle(retry);
    prompt.answer(true);
    expect((await joined).result.result.ok).toBe(true);
    expect((await client.result({ request: retry.id })).status).toBe('done');
    expect(codeOf(await surface.handle(retry))).toBe('REPLAY_DETECTED');
    expect(prompts).toHaveLength(1);
  });
});

describe('stopping a call', () => {
  it('past its deadline it never starts, and its key stays free', async () => {
    const { surface, client, tasks } = todoSurface();
    const late = await surface.handle(invoke('todo.add', { text: 'a' }, { key: 'k' }), {
      deadline: 1,
    });
    expect([codeOf(late), tasks.length]).toEqual(['DEADLINE_EXCEEDED', 3]);
    expect((await addOnce(client)).ok).toBe(true);
  });

  it('once started it is unknown, and the late result is recorded', async () => {
    const { surface, client, add } = todoSurface({ limits: { quietMs: 0 } });
    const [running, gate] = [deferred(), deferred()];
    add({ id: 'slow', run: (_, { signal }) => (running.resolve(signal), gate.promise) });
    const cancel = new AbortController();
    const request = invoke('slow');
    const call = surface.handle(request, { signal: cancel.signal });
    const signal = await running.promise;
    cancel.abort();
    expect((await call).result.error).toMatchObject({
      code: 'CANCELLED',
      started: true,
      unknown: true,
    });
    expect(signal.aborted).toBe(true);
    gate.resolve('late');
    await vi.waitFor(async () =>
      expect((await client.result({ request: request.id })).data).toBe('late'),
    );
  });

  it('withdraws the prompts of one agent and leaves the other', async () => {
    const { surface, next } = todoSurface();
    const calls = ['a', 'b'].map((agent) =>
      surface.handle(invoke(CLEAR), { session: sessionOf(agent) }),
    );
    const prompts = [await next(), await next()];
    surface.withdraw(({ session }) => session.agentId === 'a', 'SESSION_REVOKED');
    for (const prompt of prompts) prompt.answer(true);
    expect((await Promise.all(calls)).map(codeOf)).toEqual(['SESSION_REVOKED', undefined]);
  });

  it('can be done by whoever polls it', async () => {
    const { surface, client, next } = todoSurface();
    const { call } = await client.invoke(CLEAR, {}, { wait: 0 });
    const prompt = await next();
    const poll = await surface.handle(envelope('result', { input: call }), {
      signal: AbortSignal.abort(),
    });
    expect([codeOf(poll), prompt.signal.aborted]).toEqual(['CANCELLED', true]);
  });
});
