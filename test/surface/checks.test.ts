import { afterEach, describe, expect, it, vi } from 'vitest';
import { scopeAllows } from '../../src/core/scope.js';
import { codeOf, envelope, invoke, sessionOf, todoSurface } from '../support/todo-surface.js';

afterEach(() => vi.useRealTimers());

const nested = (levels) => (levels ? { a: nested(levels - 1) } : 1);
const circular = {};
circular.self = circular;

describe('envelopes', () => {
  it.each([
    ['INVALID_REQUEST', null],
    ['INVALID_REQUEST', [envelope('describe')]],
    ['INVALID_REQUEST', envelope('describe', { id: ' ' })],
    ['INVALID_REQUEST', envelope('describe', { protocol: 1 })],
    ['PROTOCOL_VERSION_UNSUPPORTED', envelope('describe', { protocol: 'pling.surface/9' })],
    ['METHOD_NOT_SUPPORTED', envelope('eval')],
    ['INVALID_REQUEST', envelope('describe', { input: { limit: -1 } })],
    ['INVALID_REQUEST', envelope('describe', { input: { selector: 'a' } })],
    ['INVALID_REQUEST', envelope('describe', { input: { record: 't1', limit: 1 } })],
    ['INVALID_REQUEST', envelope('describe', { input: { record: Array(21).fill('t1') } })],
    ['INVALID_REQUEST', invoke(' ')],
    ['INVALID_REQUEST', invoke('todo.add', null)],
    ['INVALID_REQUEST', invoke('todo.add', [])],
    ['INVALID_REQUEST', invoke('todo.add', circular)],
    ['INVALID_REQUEST', invoke('todo.add', { text: 'a' }, { key: 7 })],
    ['CAPABILITY_NOT_EXPOSED', invoke('constructor')],
    ['CAPABILITY_NOT_EXPOSED', invoke('todo.add:t1', { text: 'a' })],
  ])('%s for request %#', async (code, request) => {
    const { surface, tasks, audits } = todoSurface();
    expect(await surface.handle(request)).toMatchObject({ ok: false, error: { code } });
    expect(tasks).toHaveLength(3);
    expect(audits).toMatchObject([{ outcome: 'denied', code }]);
  });

  it('echoes a text id untrimmed, and no other', async () => {
    const { surface } = todoSurface();
    expect((await surface.handle(envelope('describe', { id: ' a ' }))).id).toBe(' a ');
    expect((await surface.handle(envelope('describe', { id: 5 }))).id).toBe('');
  });

  it('names the limit on size, in bytes, and on nesting', async () => {
    const { client, add } = todoSurface();
    add({ id: 'take', effect: 'read', input: { type: 'object' }, run() {} });
    expect((await client.invoke('take', { a: 'é'.repeat(600_000) })).message).toContain('1048576');
    expect((await client.invoke('take', { a: 'e'.repeat(600_000) })).ok).toBe(true);
    expect((await client.invoke('take', nested(33))).message).toContain('32');
    expect((await client.invoke('take', nested(32))).ok).toBe(true);
  });

  it('takes a capability with stray spaces or decomposed accents', async () => {
    const { client, add } = todoSurface();
    add({ id: 'tâche.créer', effect: 'read', run: () => 1 });
    expect((await client.invoke(' tâche.créer\n'.normalize('NFD'))).data).toBe(1);
  });
});

describe('sessions', () => {
  it.each([
    ['SESSION_REQUIRED', null],
    ['SESSION_REQUIRED', () => undefined],
    ['SESSION_INVALID', () => JSON.parse('secret')],
    ['SESSION_INVALID', sessionOf(' ')],
    ['SESSION_INVALID', sessionOf('a', { expiresAt: '2030' })],
    ['SESSION_INVALID', sessionOf('a', { scope: 'todo.add' })],
    ['SESSION_INVALID', sessionOf('a', { delegationId: '' })],
    ['SESSION_EXPIRED', sessionOf('a', { expiresAt: 1, revokedAt: 1 })],
    ['SESSION_REVOKED', sessionOf('a', { revokedAt: 1 })],
  ])('%s for session %#, whoever the transport verified', async (code, session) => {
    const { surface } = todoSurface({ session });
    const response = await surface.handle(envelope('describe'), { session: sessionOf('b') });
    expect(response.error.code).toBe(code);
    expect(response.error.message).not.toContain('secret');
    expect(() => surface.describe()).toThrow(expect.objectContaining({ code }));
  });

  it('ignores a session in the envelope', async () => {
    const { surface } = todoSurface({ session: sessionOf('a', { scope: ['todo.overview'] }) });
    const request = invoke('todo.add', { text: 'a' }, { session: sessionOf('a') });
    expect(codeOf(await surface.handle(request))).toBe('CAPABILITY_NOT_EXPOSED');
  });

  it.each([
    [['a.b'], 'a.b', true],
    [['a.b'], 'a.b:1', true],
    [['a.b'], 'a.b@x', true],
    [['a.b:'], 'a.b:1', true],
    [['a.b:1'], 'a.b:10', false],
    [['a.b'], 'a.bc', false],
    [['a'], 'a.b', false],
    [['*'], 'a', false],
    [[''], 'a', false],
    [() => 1, 'a', false],
    [() => JSON.parse(''), 'a', false],
  ])('scope %j on %s is %s', (scope, id, allowed) => {
    expect(scopeAllows(scope, id)).toBe(allowed);
  });
});

describe('rate limit', () => {
  it('slides, for each session apart', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const { surface } = todoSurface({ rateLimit: { maxRequests: 2, windowMs: 1000 } });
    const ask = (agent) => surface.handle(envelope('describe'), { session: sessionOf(agent) });
    await ask('a');
    vi.advanceTimersByTime(400);
    await ask('a');
    expect((await ask('a')).error).toMatchObject({ code: 'RATE_LIMITED', retryAfterMs: 600 });
    expect((await ask('b')).ok).toBe(true);
    vi.advanceTimersByTime(600);
    expect((await ask('a')).ok).toBe(true);
  });

  it.each([
    ['RATE_LIMITED', () => ({ allowed: false, retryAfterMs: 5 })],
    ['RATE_LIMIT_UNAVAILABLE', () => ({ allowed: 'yes' })],
    ['RATE_LIMIT_UNAVAILABLE', () => undefined],
    ['RATE_LIMIT_UNAVAILABLE', () => Promise.reject(new Error('down'))],
  ])('%s from limiter %#', async (code, consume) => {
    const rateLimit = { maxRequests: 1, windowMs: 1, limiter: { consume } };
    expect(codeOf(await todoSurface({ rateLimit }).surface.handle(envelope('describe')))).toBe(
      code,
    );
  });
});

describe('replay protection', () => {
  it('is on by default, and many reads do not push a write out', async () => {
    const { surface, tasks } = todoSurface();
    const request = invoke('todo.add', { text: 'a' });
    const [, twin] = await Promise.all([surface.handle(request), surface.handle(request)]);
    for (let read = 0; read < 1100; read++) await surface.handle(invoke('todo.overview'));
    expect([twin, await surface.handle(request)].map(codeOf)).toEqual(
      Array(2).fill('REPLAY_DETECTED'),
    );
    expect(tasks).toHaveLength(4);
    const found = await surface.handle(envelope('result', { input: { request: request.id } }));
    expect(found.result.result.ok).toBe(true);
  });

  it('refuses writes while full, until the window passes', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const { client } = todoSurface({ limits: { requestIds: 1 }, replay: { windowMs: 1000 } });
    await client.invoke('todo.add', { text: 'a' });
    expect((await client.invoke('todo.add', { text: 'b' })).code).toBe('REPLAY_GUARD_UNAVAILABLE');
    vi.advanceTimersByTime(1000);
    expect((await client.invoke('todo.add', { text: 'b' })).ok).toBe(true);
  });

  it.each([
    [undefined, () => true],
    ['REPLAY_DETECTED', () => false],
    ['REPLAY_GUARD_UNAVAILABLE', () => 1],
  ])('%s from guard %#', async (code, reserve) => {
    const { client } = todoSurface({ replay: { guard: { reserve } } });
    expect((await client.invoke('todo.overview')).code).toBe(code);
  });
});

describe('audit', () => {
  it('records who did what, and no arguments or data', async () => {
    const { client, audits } = todoSurface({ session: sessionOf('a'), confirm: () => false });
    await client.invoke('todo.add', { text: 'private words' });
    await client.invoke('todo.clear_completed');
    expect(audits).toMatchObject([
      { method: 'invoke', agentId: 'a', capability: 'todo.add', outcome: 'completed' },
      { outcome: 'business_error', code: 'PERMISSION_DENIED', approvalId: expect.any(String) },
    ]);
    expect(JSON.stringify(audits)).not.toContain('private');
  });

  it('survives a failing sink', async () => {
    const onAuditError = vi.fn();
    const { client } = todoSurface({ onAudit: () => JSON.parse(''), onAuditError });
    expect((await client.invoke('todo.overview')).ok).toBe(true);
    await vi.waitFor(() => expect(onAuditError).toHaveBeenCalledOnce());
  });
});
