import { once } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { createPageHub, wsChannel } from '../../../src/server/bridge/hub.js';
import { assembleSurface, createRegistry } from '../../../src/surface/assemble.js';
import { connectSocketPage } from '../../support/socket-page.js';
import { agentOf, INVOKE, verifyToken } from './raw-page.js';

let hub, server, url;

beforeEach(async () => {
  hub = createPageHub({ securityHookTimeoutMs: 30_000 });
  server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (socket, { headers }) =>
    hub.accept(wsChannel(socket), { origin: headers.origin, verify: verifyToken }),
  );
  await once(server, 'listening');
  url = `ws://127.0.0.1:${server.address().port}`;
});

afterEach(() => {
  hub.close();
  server.close();
});

let requests = 0;
async function call(fields, options = {}, agent = agentOf()) {
  const [{ id }] = await hub.list(agent);
  return hub.call(agent, id, { ...INVOKE, id: `r${++requests}`, ...fields }, options);
}

test('an agent operates a real surface, within its scope', async () => {
  const page = await connectSocketPage({ url, token: 'ada' });
  const added = await call({ input: { text: 'Milk' } });
  expect(added.response.after.records).toMatchObject([{ fields: { text: 'Milk' } }]);
  const reader = agentOf('ada', { scope: ['todo.count'] });
  const refused = await call({ input: { text: 'Tea' } }, {}, reader);
  expect(refused.response.error.code).toBe('CAPABILITY_NOT_EXPOSED');
  expect((await call({ method: 'describe' })).response.result.context.recordIds).toEqual(['t1']);
  expect(page.todos).toEqual(['Milk']);
  await expect(connectSocketPage({ url, token: 'bad' })).rejects.toMatchObject({
    code: 'BRIDGE_HELLO_INVALID',
  });
});

test('an outcome that was lost with its socket is found over the next one', async () => {
  const page = await connectSocketPage({ url, token: 'ada' });
  const first = call({ capability: 'todo.clear', key: 'k' });
  const prompt = await page.nextPrompt();
  page.socket.terminate();
  expect(await first).toMatchObject({ kind: 'lost', code: 'BRIDGE_DETACHED' });
  page.todos.push('Milk');
  prompt.decide(true);
  await page.reconnect();
  const found = await call({ method: 'result', input: { key: 'k' } });
  expect(found.response.result.result.data).toBe(1);
});

test("an approval that comes after the frame's deadline still runs", async () => {
  const page = await connectSocketPage({ url, token: 'ada' });
  page.todos.push('Milk');
  const open = call({ capability: 'todo.clear' });
  const prompt = await page.nextPrompt();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 100_000 });
  prompt.decide(true);
  const { response } = await open;
  vi.useRealTimers();
  expect(response.result.result.data).toBe(1);
});

test.each([
  ['CANCELLED', (controller) => controller.abort()],
  ['SESSION_REVOKED', () => hub.withdraw({ userId: 'ada', agentId: 'bot' })],
])('a prompt is withdrawn with %s', async (code, interrupt) => {
  const page = await connectSocketPage({ url, token: 'ada' });
  const controller = new AbortController();
  const open = call({ capability: 'todo.clear' }, controller);
  const prompt = await page.nextPrompt();
  await interrupt(controller);
  const { response } = await open;
  expect((response.error ?? response.result.error).code).toBe(code);
  expect(prompt.signal.aborted).toBe(true);
});

test('a page that speaks only the five basic frames is listed and called', async () => {
  const registry = createRegistry();
  const read = { description: 'Read', effect: 'read', run: () => 42 } as const;
  registry.register({
    id: 'first',
    ...read,
    run: () => void registry.register({ id: 'second', ...read }),
  });
  const surface = assembleSurface({ registry, app: 'plain', expose: ['first', 'second'] });
  const socket = new WebSocket(url, { origin: 'https://plain.example' });
  const seen = new Set();
  const send = (frame) => socket.send(JSON.stringify(frame));
  socket.on('message', async (data: Buffer) => {
    const { type, nonce, callId, args } = JSON.parse(data.toString());
    seen.add(type);
    if (nonce)
      send({ type: 'hello', protocol: 2, nonce, sessionToken: 'ada', sessionIdentity: 'ada' });
    else send({ type: 'result', callId, result: await surface.handle(args[0]) });
  });
  const lists = (...ids) =>
    vi.waitFor(
      async () =>
        expect(await hub.list(agentOf())).toMatchObject([
          { app: 'plain', capabilities: ids.map((id) => ({ id })) },
        ]),
      20_000,
    );
  await lists('first');
  hub.announce(agentOf());
  await call({ capability: 'first' });
  await lists('first', 'second');
  expect((await call({ capability: 'second' })).response.result.result.data).toBe(42);
  expect(seen).toEqual(new Set(['bridge-bootstrap', 'invoke']));
});

test('text that is not UTF-8 ends only its own socket', async () => {
  const [faulty] = [
    await connectSocketPage({ url, token: 'bob' }),
    await connectSocketPage({ url, token: 'ada' }),
  ];
  faulty.socket.send(Buffer.from([0xff, 0xfe]), { binary: false });
  await once(faulty.socket, 'close');
  expect((await call({ capability: 'todo.count' })).response.ok).toBe(true);
});
