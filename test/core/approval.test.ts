import { describe, expect, it, vi } from 'vitest';
import { codeOf, invoke, sessionOf, todoSurface } from '../support/todo-surface.js';

const CLEAR = 'todo.clear_completed';

describe('approval', () => {
  it('is refused with a hint when the page cannot ask', async () => {
    expect(await todoSurface({ confirm: undefined }).client.invoke(CLEAR)).toMatchObject({
      code: 'PERMISSION_DENIED',
      message: expect.stringContaining('<pling-approval>'),
    });
  });

  it('is not asked for what is unavailable or malformed', async () => {
    const { client, add, tasks, prompts } = todoSurface();
    add({ id: 'send', confirm: 'always', input: { required: ['to'] }, run() {} });
    tasks[0].done = false;
    expect((await client.invoke(CLEAR)).message).toContain('none is completed');
    expect((await client.invoke('send')).code).toBe('INVALID_PARAMS');
    expect(prompts).toEqual([]);
  });

  it.each([['always'], ['yes'], [1], [{}], [null]])('takes %j as a denial', async (answer) => {
    expect((await todoSurface({ confirm: () => answer }).client.invoke(CLEAR)).code).toBe(
      'PERMISSION_DENIED',
    );
  });

  it('runs the arguments that were shown, defaults included', async () => {
    const { client, add, next } = todoSurface({ limits: { quietMs: 0 } });
    const input = { properties: { amount: { default: 5 } } };
    add({ id: 'pay', confirm: 'always', input, run: (args) => args });
    const sent = { to: 'a' };
    const call = client.invoke('pay', sent);
    const prompt = await next();
    expect(prompt.args).toEqual({ to: 'a', amount: 5 });
    sent.to = prompt.args.to = 'b';
    prompt.answer(true);
    expect((await call).data).toEqual({ to: 'a', amount: 5 });
  });

  it.each([
    ['ACTION_UNAVAILABLE', ({ tasks }) => (tasks[0].done = false)],
    ['CAPABILITY_NOT_EXPOSED', ({ options }) => (options.expose = ['todo.add'])],
    ['SESSION_REVOKED', ({ options }) => (options.session = sessionOf('a', { revokedAt: 1 }))],
    ['SESSION_REVOKED', ({ options }) => (options.session = sessionOf('a', { userId: 'other' }))],
  ])('checks again after the answer, and finds %s (%#)', async (code, change) => {
    const app = todoSurface({ session: sessionOf('a') });
    const call = app.client.invoke(CLEAR);
    const prompt = await app.next();
    change(app);
    prompt.answer(true);
    expect((await call).code).toBe(code);
    expect(app.tasks).toHaveLength(3);
  });

  it('is void when the action changed meanwhile', async () => {
    const { client, add, next } = todoSurface();
    const run = vi.fn();
    const dispose = add({ id: 'go', description: 'Save a draft', confirm: 'always', run });
    const call = client.invoke('go');
    const prompt = await next();
    dispose();
    add({ id: 'go', description: 'Publish', confirm: 'always', run });
    prompt.answer(true);
    expect((await call).code).toBe('APPROVAL_STALE');
    expect(run).not.toHaveBeenCalled();
  });

  it('remembers "for this session" for that session only', async () => {
    const confirm = vi.fn(() => 'always');
    const { surface, add } = todoSurface({ confirm, limits: { quietMs: 0 } });
    add({ id: 'note', confirm: 'ask', run() {} });
    for (const agent of ['a', 'a', 'b']) {
      expect(codeOf(await surface.handle(invoke('note'), { session: sessionOf(agent) }))).toBe(
        undefined,
      );
    }
    expect(confirm.mock.calls.map(([{ session }]) => session.agentId)).toEqual(['a', 'b']);
  });

  it('holds twenty prompts, and blocks no other write', async () => {
    const { client, next } = todoSurface();
    const calls = Array.from({ length: 20 }, () => client.invoke(CLEAR));
    const prompts = await Promise.all(calls.map(() => next()));
    expect((await client.invoke(CLEAR)).code).toBe('APPROVAL_QUEUE_FULL');
    expect((await client.invoke('todo.add', { text: 'a' })).ok).toBe(true);
    prompts.forEach((prompt, index) => prompt.answer(index === 7));
    expect((await Promise.all(calls)).flatMap(({ ok }, index) => (ok ? index : []))).toEqual([7]);
  });

  it.each([
    ['APPROVAL_EXPIRED', () => ({ limits: { approvalMs: 10 } })],
    ['SESSION_EXPIRED', () => ({ session: sessionOf('a', { expiresAt: Date.now() + 500 }) })],
  ])('is withdrawn at %s', async (code, options) => {
    const { client, prompts } = todoSurface(options());
    expect((await client.invoke(CLEAR)).code).toBe(code);
    expect(prompts.every(({ signal }) => signal.aborted)).toBe(true);
  });
});
