import { expect, test } from 'vitest';
import { aborted, eventually, startGateway } from './harness.js';

const transport = 'http';
const LIST = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
const INITIALIZE = {
  ...LIST,
  method: 'initialize',
  params: {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'a', version: '1' },
  },
};
const clear = (key) => ({
  ...LIST,
  id: key,
  method: 'tools/call',
  params: { name: 'todo_clear', arguments: { key } },
});

function post({ url }, body, { session, agent = {}, method = 'POST' } = {}) {
  return fetch(url, {
    method,
    body: typeof body === 'object' ? JSON.stringify(body) : body,
    headers: {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'x-agent': JSON.stringify(agent),
      ...(session && { 'mcp-session-id': session }),
    },
  });
}

async function initialize(gateway, agent) {
  const response = await post(gateway, INITIALIZE, { agent });
  await response.text();
  return response.headers.get('mcp-session-id');
}

const shownOn = (page) => page.frames.findLast(({ agents }) => agents)?.agents.map(({ id }) => id);

test('clients that interleave calls under equal request ids each get their own answers', async () => {
  const gateway = await startGateway();
  await gateway.page();
  const agents = [];
  for (const sdk of ['1.x', '1.x', '2.x', '2026'])
    agents.push(await gateway.agent({ transport, sdk }));
  const texts = Array.from({ length: 20 }, (_, n) => `Task ${n}`);
  const answers = await Promise.all(
    texts.map((text, n) => agents[n % 4].call('todo_add', { text })),
  );
  expect(answers.map(({ changed }) => changed.added[0].fields.text)).toEqual(texts);
});

test.each(['1.x', '2.x', '2026'])('a %s client outlives a restart', async (sdk) => {
  const gateway = await startGateway();
  const page = await gateway.page();
  const agent = await gateway.agent({ transport, sdk });
  await agent.call('todo_add', { text: 'Before' });
  await gateway.restart();
  const answers = await Promise.all([1, 2].map(() => agent.call('todo_add', { text: 'After' })));
  expect(answers.map(({ status }) => status)).toEqual(['done', 'done']);
  expect(page.todos).toEqual(['Before', 'After', 'After']);
});

test('a keyed call outlives a restart, for the retry to join', async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  const agent = await gateway.agent({ transport, sdk: '2026' });
  const first = agent.call('todo_clear', { key: 'k' }).catch(() => 'broken');
  const prompt = await page.nextPrompt();
  await gateway.restart();
  expect(await first).toBe('broken');
  await agent.call('todo_count');
  expect(prompt.signal.aborted).toBe(false);
  prompt.decide(true);
  expect(await agent.call('todo_clear', { key: 'k' })).toMatchObject({ status: 'done' });
});

test('a session is found only by its own agent, and not after it ended', async () => {
  const gateway = await startGateway();
  const session = await initialize(gateway);
  const status = async (options) => (await post(gateway, LIST, { session, ...options })).status;
  expect(await status({ agent: { sessionId: 'refreshed token' } })).toBe(200);
  expect(await status({ agent: { userId: 'bob' } })).toBe(404);
  expect(await status({ agent: { agentId: 'other' } })).toBe(404);
  expect(await status({ session: 'made-up' })).toBe(404);
  expect(await status({ session: undefined })).toBe(400);
  await post(gateway, undefined, { session, method: 'DELETE' });
  expect(await status()).toBe(404);
});

test("each request runs under its own agent's scope, even within a session", async () => {
  const gateway = await startGateway();
  await gateway.page();
  const session = await initialize(gateway);
  expect(await (await post(gateway, LIST, { session })).text()).toContain('todo_clear');
  const agent = { scope: ['todo.count'] };
  expect(await (await post(gateway, clear('k'), { session, agent })).text()).toContain(
    'CAPABILITY_NOT_EXPOSED',
  );
});

test('a cancellation passed on from another node withdraws the call and ends its stream', async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  const session = await initialize(gateway);
  const response = post(gateway, clear('k'), { session });
  const prompt = await page.nextPrompt();
  gateway.mcp.cancel({ userId: 'bob', agentId: 'agent' }, session, 'k');
  await (await post(gateway, LIST, { session })).text();
  expect(prompt.signal.aborted).toBe(false);
  gateway.mcp.cancel({ userId: 'ada', agentId: 'agent' }, session, 'k');
  await aborted(prompt.signal);
  expect(await (await response).text()).not.toContain('result');
});

test('past its limit an agent gives up an idle session, but never a busy one', async () => {
  const gateway = await startGateway({ maxSessionsPerAgent: 1 });
  const page = await gateway.page();
  await initialize(gateway);
  let session;
  await eventually(async () => expect((session = await initialize(gateway))).toBeTruthy());
  const response = post(gateway, clear('k'), { session });
  const prompt = await page.nextPrompt();
  expect((await post(gateway, INITIALIZE)).status).toBe(429);
  prompt.decide(true);
  expect(await (await response).text()).toContain('done');
});

test('past the limit of agents an idle one gives way, but never a listening one', async () => {
  const gateway = await startGateway({ maxAgents: 1 });
  await initialize(gateway, { agentId: 'idle' });
  let session;
  await eventually(async () => expect((session = await initialize(gateway))).toBeTruthy());
  await post(gateway, undefined, { session, method: 'GET' });
  const refused = await post(gateway, INITIALIZE, { agent: { agentId: 'third' } });
  expect(refused.status).toBe(503);
  expect((await refused.json()).error.message).toContain('limit of 1 agents');
});

test('an idle agent is freed, and leaves the page', async () => {
  const gateway = await startGateway({ idleMs: 50 });
  const page = await gateway.page();
  await initialize(gateway);
  expect((await page.frame('agents')).agents).toHaveLength(1);
  await eventually(() => expect(shownOn(page)).toEqual([]));
});

test("revoking ends that agent's stream, and no other's", async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  const streams = [];
  for (const agent of [{ agentId: 'one' }, { agentId: 'two' }]) {
    const session = await initialize(gateway, agent);
    streams.push(await post(gateway, undefined, { session, agent, method: 'GET' }));
  }
  gateway.mcp.revoke({ userId: 'ada', agentId: 'one' });
  await streams[0].text();
  await eventually(() => expect(shownOn(page)).toEqual(['two']));
});

test('a body that is not JSON-RPC, or too large, is refused with its cause', async () => {
  const gateway = await startGateway({ maxBodyBytes: 1000 });
  for (const body of ['{', '', 'null', '[]', '"text"', '{"jsonrpc":"1.0"}']) {
    const response = await post(gateway, body);
    expect(response.status).toBe(400);
    expect((await response.json()).error.message).toBeTruthy();
  }
  expect((await post(gateway, ' '.repeat(1001))).status).toBe(413);
  expect((await post(gateway, `\ufeff${JSON.stringify(INITIALIZE)}`)).status).toBe(200);
});
