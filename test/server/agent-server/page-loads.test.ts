import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createRegistry } from '../../../src/core/registry.js';
import { ADD, DONE, FAKE_CLOCK, flush, settlesAt } from '../bridge/raw-page.js';
import { startServer, verdict } from './fixtures.js';

beforeEach(() => void vi.useFakeTimers(FAKE_CLOCK));
afterEach(() => void vi.useRealTimers());

async function startLoading({ signal, target = {} } = {}) {
  const { server, attach } = startServer({ target });
  async function open({ id = 'tab', user = 'ada', capabilities = [ADD] } = {}) {
    const page = attach();
    await page.hello({ sessionToken: user, page: { id, now: Date.now() } });
    await page.send({ type: 'catalog', app: 'todo', title: '', capabilities });
    return page;
  }
  const first = await open();
  const call = server.callTool('todo/todo.add', {}, { jwt: 'ada', signal });
  await first.reply({ type: 'pending', stage: 'load' });
  await first.close();
  return { server, open, call, request: first.last('invoke').args[0] };
}

test('the next document finishes the call, for the same agent', async () => {
  const { open, call, request } = await startLoading();
  const next = await open();
  await next.answer({ ...DONE, replayed: true });
  expect(next.last('invoke').args).toMatchObject([
    { method: 'result', input: { request: request.id } },
    { userId: 'ada' },
  ]);
  expect(await call).toEqual({ result: { ...DONE, id: request.id } });
});

test('another call waits for the next document, and does not run on the headless target', async () => {
  const run = vi.fn();
  const registry = createRegistry();
  registry.register({ id: 'todo.print', description: 'Print', run });
  const target = { registry, app: 'todo', expose: ['todo.print'] };
  const { server, open } = await startLoading({ target });
  void server.callTool('todo/todo.print', {}, { jwt: 'ada' });
  await flush();
  const next = await open({ capabilities: [{ ...ADD, id: 'todo.print' }] });
  expect(next.all('invoke').map(({ args }) => args[0].capability)).toContain('todo.print');
  expect(run).not.toHaveBeenCalled();
});

test('a page that does not return in 10 seconds leaves the call in doubt', async () => {
  const { call } = await startLoading();
  expect((await settlesAt(call, 10_000)).error).toMatch(/may have run.*has not connected/);
});

test.each([{ id: 'other' }, { user: 'bob' }])('another page (%o) is not asked', async (other) => {
  const { open, call } = await startLoading();
  const page = await open(other);
  expect(verdict(await call)).toBe('403 BRIDGE_RESULT_WITHHELD');
  expect(page.all('invoke')).toEqual([]);
});

test.each([
  ['cancelling', (_, controller) => controller.abort()],
  ['revoking', (server) => server.revokeBridgeSession('ada')],
  ['disposing', (server) => server.dispose()],
])('%s ends the wait', async (_name, interrupt) => {
  const controller = new AbortController();
  const { server, call } = await startLoading({ signal: controller.signal });
  interrupt(server, controller);
  expect(verdict(await call)).toBe('403 BRIDGE_RESULT_WITHHELD');
});
