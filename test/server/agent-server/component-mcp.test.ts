import { once } from 'node:events';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { createComponentMcpServer, wsChannel } from '../../../src/server/agent-server/index.js';
import { connectSocketPage } from '../../support/socket-page.js';
import { counter, metadata, startServer } from './fixtures.js';

async function connect(server, metas?) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createComponentMcpServer(server, metas).connect(far);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(near);
  onTestFinished(() => client.close());
  async function call(name, args = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: args });
    expect(content).toHaveLength(1);
    return { text: content[0].text, isError };
  }
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, call, names };
}

const start = (options = {}) =>
  startServer({ target: { ...counter(), metadata }, ...options }).server;

test('lists each member with its arguments', async () => {
  const { client } = await connect(start());
  const { tools } = await client.listTools();
  const args = { args: { type: 'array', items: {} } };
  expect(client.getServerVersion()).toMatchObject({ name: 'pling-agent-server' });
  expect(tools.map(({ name, inputSchema }) => [name, inputSchema.properties])).toEqual([
    ['counter/add', metadata.actions.add.params.properties],
    ['counter/echo', args],
    ['counter/fail', args],
    ['counter/set_count', { value: {} }],
    ['counter/count', {}],
  ]);
  expect(tools[0]).toMatchObject({
    description: 'Add to the count',
    inputSchema: { required: ['by'] },
  });
});

test('passes named arguments by position, and takes the token from the context', async () => {
  const { call } = await connect(start());
  await call('counter/set_count', { value: 1 });
  await call('counter/add', { times: 3, by: 2 });
  expect(await call('counter/count', { context: { jwt: 'ada' } })).toEqual({
    text: '7',
    isError: false,
  });
  const echoed = await call('counter/echo', { args: [{ a: 1 }], context: { jwt: 'ada' } });
  expect(echoed.text).toBe(JSON.stringify([{ a: 1 }], null, 2));
});

test.each([
  [
    'counter/count',
    { context: { userId: 'ada' } },
    /^\[401\] AUTH_REQUIRED: .* \(auth discovery: https:\/\/id\.example\)$/,
  ],
  ['counter/fail', {}, /^\[403\] BRIDGE_RESULT_WITHHELD: (?!.*secret)/],
  ['counter/add', {}, /^\[400\] INVALID_REQUEST: `by` is required/],
  ['counter/echo', { args: 'text' }, /^\[400\] INVALID_REQUEST/],
  ['counter/unlisted', {}, /^\[404\] no action/],
])('%s with %j is an error', async (name, args, pattern) => {
  const { call } = await connect(start({ authDiscoveryUrl: 'https://id.example' }));
  expect(await call(name, args)).toEqual({ text: expect.stringMatching(pattern), isError: true });
});

test('given metadata fixes the list, and the gate still decides', async () => {
  const { call, names } = await connect(start(), [{ tag: 'counter', actions: { unlisted: {} } }]);
  expect(await names()).toEqual(['counter/unlisted']);
  expect((await call('counter/unlisted')).text).toMatch(/^\[404\] no action/);
});

test("follows a real page's catalog, and reports a denial as an error", async () => {
  const { server } = startServer({ target: undefined });
  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  sockets.on('connection', (socket) => server.attachBridge(wsChannel(socket)));
  onTestFinished(() => sockets.close());
  await once(sockets, 'listening');
  const { client, call, names } = await connect(server);
  expect(await names()).toEqual([]);
  const announced = new Promise((resolve) =>
    client.setNotificationHandler('notifications/tools/list_changed', resolve),
  );
  const page = await connectSocketPage({
    url: `ws://127.0.0.1:${sockets.address().port}`,
    token: 'ada',
  });
  await announced;
  expect(await names()).toEqual([
    'pling-surface/describe',
    'todo/todo.count',
    'todo/todo.add',
    'todo/todo.clear',
  ]);

  await call('todo/todo.add', { text: 'Milk', key: 'k' });
  const again = await call('todo/todo.add', { text: 'Milk', key: 'k' });
  expect(JSON.parse(again.text)).toMatchObject({ status: 'done', replayed: true });
  const clearing = call('todo/todo.clear', { context: { jwt: 'bob' } });
  const prompt = await page.nextPrompt();
  expect(prompt.session.userId).toBe('bob');
  prompt.decide(false);
  expect(await clearing).toEqual({
    text: expect.stringContaining('PERMISSION_DENIED'),
    isError: true,
  });
  const described = await call('pling-surface/describe', { context: { jwt: 'ada' } });
  expect(JSON.parse(described.text).records).toMatchObject([{ fields: { text: 'Milk' } }]);
});

test("the gate's refusal of a keyed retry is unknown, and of a call without a key failed", async () => {
  let quota = 1;
  const { server } = startServer({
    target: { rateLimit: '1/min' },
    rateLimitPlugin: { checkRateLimit: () => quota-- > 0 },
  });
  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  sockets.on('connection', (socket) => server.attachBridge(wsChannel(socket)));
  onTestFinished(() => sockets.close());
  await once(sockets, 'listening');
  const url = `ws://127.0.0.1:${sockets.address().port}`;
  const page = await connectSocketPage({ url, token: 'ada' });
  const { client, names } = await connect(server);
  await expect.poll(names).toContain('todo/todo.add');
  const add = (key?) =>
    client.callTool({
      name: 'todo/todo.add',
      arguments: { text: 'Milk', key, context: { jwt: 'ada' } },
    });

  expect(await add('k')).toMatchObject({ structuredContent: { status: 'done' } });
  expect(await add('k')).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/^\[429\] RATE_LIMITED: .*Keep the key/) }],
    structuredContent: { status: 'unknown', code: 'RATE_LIMITED' },
  });
  expect(await add()).toMatchObject({ structuredContent: { status: 'failed' } });
  expect(page.todos).toHaveLength(1);
});
