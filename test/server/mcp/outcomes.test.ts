import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatHandle, parseHandle } from '../../../src/server/mcp/handle.js';
import { createMcpServer } from '../../../src/server/mcp/index.js';
import { createMemoryOutcomes } from '../../../src/outcomes/memory-store.js';
import { aborted, deferred, eventually, startGateway } from './harness.js';

/** A page whose `mail.send` and `mail.peek` cut the socket after their handler has run. */
async function flakyPage(gateway, options) {
  const page = await gateway.page({ expose: () => true, ...options });
  const cut = () => page.socket.terminate();
  page.registry.register({
    id: 'mail.send',
    description: 'Send',
    run: () => (cut(), page.todos.push('sent')),
  });
  page.registry.register({ id: 'mail.peek', description: 'Peek', effect: 'read', run: cut });
  await eventually(async () =>
    expect((await gateway.pagesOf()).at(-1).capabilities).toHaveLength(6),
  );
  return page;
}

test('one key gives one effect, a replay, and a conflict for other arguments', async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  const agent = await gateway.agent();
  const first = await agent.call('todo_add', { text: 'Milk', key: 'k' });
  const again = { capability: 'todo.add', input: { text: 'Milk' }, key: 'k' };
  expect(await agent.call('pling_invoke', again)).toEqual({ ...first, replayed: true });
  expect(await agent.call('todo_add', { text: 'Tea', key: 'k' })).toMatchObject({
    status: 'failed',
    code: 'KEY_CONFLICT',
  });
  expect(page.todos).toEqual(['Milk']);
});

test.each([undefined, 'k'])('a lost write is unknown until looked up (key %s)', async (key) => {
  const gateway = await startGateway();
  const page = await flakyPage(gateway);
  const lost = await (await gateway.agent()).raw('mail_send', { key });
  expect(lost.isError).toBe(true);
  const { status, call } = JSON.parse(lost.content[0].text);
  expect(status).toBe('unknown');

  // A new process of the same client, which remembers nothing.
  const agent = await gateway.agent();
  expect(await agent.call('pling_result', { call })).toMatchObject({
    status: 'unknown',
    code: 'NO_SURFACE',
    call,
  });
  await page.reconnect();
  expect(await agent.call('pling_result', { call })).toMatchObject({ status: 'done', data: 1 });
  const stranger = await gateway.agent({ name: 'another client' });
  expect(await stranger.call('pling_result', { call })).toMatchObject({
    status: 'unknown',
    code: 'OUTCOME_NOT_FOUND',
  });
  expect(page.todos).toEqual(['sent']);
});

test('a lost read has simply failed', async () => {
  const gateway = await startGateway();
  await flakyPage(gateway);
  const answer = await (await gateway.agent()).call('mail_peek');
  expect(answer.status).toBe('failed');
  expect(answer).not.toHaveProperty('call');
});

test('a keyed retry that finds no page does not deny the first try', async () => {
  const gateway = await startGateway();
  const page = await flakyPage(gateway);
  const agent = await gateway.agent();
  await agent.tools();
  await agent.call('mail_send', { key: 'k' });
  const restarted = await gateway.agent();
  expect(await restarted.call('mail_send')).toMatchObject({ status: 'failed', code: 'NO_SURFACE' });
  const retry = await restarted.call('mail_send', { key: 'k' });
  expect(retry).toMatchObject({ status: 'unknown', code: 'NO_SURFACE' });

  const otherApp = await gateway.page({ app: 'other' });
  for (const caller of [agent, restarted]) {
    expect(await caller.call('mail_send', { key: 'k' })).toMatchObject({ status: 'unknown' });
  }
  await otherApp.leave();
  await page.reconnect();
  expect(await agent.call('pling_result', { call: retry.call })).toMatchObject({ status: 'done' });
  expect(await agent.call('mail_send', { key: 'k' })).toMatchObject({ replayed: true });
  expect(page.todos).toEqual(['sent']);
});

test('a keyed call of a capability that was never offered has failed', async () => {
  const gateway = await startGateway();
  await gateway.page();
  const agent = await gateway.agent();
  await agent.tools();
  expect(await agent.call('pling_invoke', { capability: 'todo.delete', key: 'k' })).toMatchObject({
    status: 'failed',
    code: 'CAPABILITY_NOT_EXPOSED',
  });
});

test("a closed tab's call is looked up in its app's other tabs, and in no other app", async () => {
  const gateway = await startGateway();
  const agent = await gateway.agent();
  const outcomes = createMemoryOutcomes();
  const other = await gateway.page({ app: 'other' });
  await agent.call('todo_add', { text: 'Same key, other call', key: 'k', surface: other.id });
  await flakyPage(gateway, { outcomes });
  const { call } = await agent.call('mail_send', { key: 'k' });
  expect(await agent.call('pling_result', { call })).toMatchObject({ status: 'unknown' });
  await gateway.page({ outcomes, expose: () => true });
  expect(await agent.call('pling_result', { call })).toMatchObject({ status: 'done', data: 1 });
});

test('a client that goes away withdraws an unkeyed call, and can rejoin a keyed one', async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  page.todos.push('Milk');
  const first = await gateway.agent();
  first.call('todo_clear', { key: 'k' }).catch(() => {});
  const keyed = await page.nextPrompt();
  first.call('todo_clear').catch(() => {});
  const unkeyed = await page.nextPrompt();
  await first.client.close();
  await first.serving.closed;
  await aborted(unkeyed.signal);
  expect(keyed.signal.aborted).toBe(false);

  const retry = (await gateway.agent()).call('todo_clear', { key: 'k' });
  keyed.decide(true);
  expect(await retry).toMatchObject({ status: 'done', data: 1 });
});

test.each(['1.x', '2.x'])(
  'an unkeyed call whose %s client drops the HTTP stream is joined when it is sent again',
  async (sdk) => {
    const gateway = await startGateway();
    const page = await gateway.page();
    const agent = await gateway.agent({ transport: 'http', sdk });
    agent.call('todo_clear').catch(() => {});
    const prompt = await page.nextPrompt();
    gateway.dropStreams();
    // The first request may still take a connection that was dropped.
    const again = await eventually(() => gateway.agent({ transport: 'http', sdk }));
    const joined = deferred();
    const retry = again.call('todo_clear', {}, { onprogress: joined.resolve });
    await joined.promise;
    prompt.decide(true);
    expect(await retry).toMatchObject({ status: 'done', replayed: true });
  },
);

test('an unkeyed call is cancelled when its 2026 client closes the HTTP stream', async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  const agent = await gateway.agent({ transport: 'http', sdk: '2026' });
  agent.call('todo_clear').catch(() => {});
  const prompt = await page.nextPrompt();
  gateway.dropStreams();
  await aborted(prompt.signal);
  expect(prompt.signal.reason).toMatchObject({ code: 'CANCELLED' });
});

test('a poll that times out leaves the prompt open, and a cancelled one withdraws it', async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  const agent = await gateway.agent();
  agent.call('todo_clear', { key: 'k' }).catch(() => {});
  const prompt = await page.nextPrompt();
  const call = formatHandle({ page: page.id, app: 'todo', lookUp: { key: 'k' } });
  await expect(agent.call('pling_result', { call }, { timeout: 100 })).rejects.toThrow();
  await agent.call('todo_count');
  expect(prompt.signal.aborted).toBe(false);

  const controller = new AbortController();
  const joined = deferred();
  const options = { signal: controller.signal, onprogress: joined.resolve };
  agent.call('pling_result', { call }, options).catch(() => {});
  await joined.promise;
  controller.abort();
  await aborted(prompt.signal);
  expect(await agent.call('pling_result', { call })).toMatchObject({ code: 'CANCELLED' });
});

test('createMcpServer shows its agent for as long as it is connected', async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  const agent = { agentId: 'own', sessionId: 's', userId: 'ada', expiresAt: Date.now() + 60_000 };
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createMcpServer({ directory: gateway.hub, agent }).connect(far);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(near);
  await client.callTool({ name: 'todo_add', arguments: { text: 'Milk' } });
  await client.close();
  const shown = () => page.frames.flatMap(({ agents }) => agents?.length ?? []);
  await eventually(() => expect(shown()).toEqual([1, 0]));
  expect(page.todos).toEqual(['Milk']);
});

test('a handle of version 1 opens, and any parts survive one', () => {
  expect(parseHandle('k1/shop~1admin/p_7/order/12')).toEqual({
    app: 'shop/admin',
    page: 'p_7',
    lookUp: { key: 'order/12' },
  });
  expect(parseHandle('r1/todo/p_7/abc')?.lookUp).toEqual({ request: 'abc' });
  const part = fc.stringMatching(/^[~/01a\n]{1,6}$/);
  fc.assert(
    fc.property(part, part, part, (page, app, key) => {
      const handle = { page, app, lookUp: { key } };
      expect(parseHandle(formatHandle(handle))).toEqual(handle);
    }),
    { seed: 1 },
  );
});
