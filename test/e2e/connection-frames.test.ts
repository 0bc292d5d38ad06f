import { once } from 'node:events';
import { expect, it } from 'vitest';
import { WebSocketServer } from 'ws';
import { framesIn } from '../../src/bridge/batch.js';
import { opaqueActionId } from '../../src/entries/bridge.js';
import { becomes, button, runs, status, useMailApp } from '../support/mail-app.js';
import { eventually } from '../support/pling.js';

const app = useMailApp();
const HANDLE = opaqueActionId('pling-surface', 'handle');
const WELCOME = { type: 'welcome', heartbeatMs: 60_000 };

/** A gateway that the test plays by hand. It answers each hello with `welcome`, if there is one. */
async function playGateway(welcome = WELCOME, query = { token: 't' }) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  app.after(() => server.close());
  const frames = [];
  const gateway = {
    of: (type) => frames.filter((frame) => frame.type === type),
    send: (frame) => gateway.socket.send(JSON.stringify(frame)),
    nth: (type, n) =>
      eventually(() => gateway.of(type)[n - 1] ?? expect.fail(`No ${type} number ${n}.`)),
    result: (callId) =>
      eventually(() => gateway.of('result').find((frame) => frame.callId === callId).result),
    handle(id, request, agent = {}) {
      const session = { agentId: 'a', sessionId: 's', userId: 'u', expiresAt: 2 ** 50, ...agent };
      const args = [{ protocol: 'pling.surface/0.1', id, method: 'invoke', ...request }, session];
      gateway.send({ type: 'invoke', callId: id, opaqueActionId: HANDLE, args });
    },
  };
  server.on('connection', (socket) => {
    gateway.socket = socket.on('message', (data) => {
      frames.push(JSON.parse(data));
      if (frames.at(-1).type === 'hello' && welcome) gateway.send(welcome);
    });
    gateway.send({ type: 'bridge-bootstrap', nonce: 'n' });
  });
  const page = await app.open({ bridge: `ws://127.0.0.1:${server.address().port}`, ...query });
  if (query.token) await gateway.nth(welcome ? 'catalog' : 'hello', 1);
  return { gateway, page };
}

it('serves a server that knows only the five basic frames, under <app>/<id>', async () => {
  const { gateway, page } = await playGateway(null);
  const opaque = opaqueActionId('mail', 'mail.send');
  gateway.send({ type: 'invoke', callId: 'c', opaqueActionId: opaque, args: [{ to: 'ann' }] });
  expect((await gateway.result('c')).result.result.data).toEqual({ number: 1 });
  expect([await status(page), gateway.of('catalog')]).toEqual(['connected', []]);
});

it('answers a batch with a batch, and starts nothing that follows a refusal', async () => {
  const { gateway, page } = await playGateway();
  const batch = (...frames) =>
    gateway.socket.send(frames.map((frame) => `\x1e${JSON.stringify(frame)}`).join(''));
  gateway.socket.removeAllListeners('message');
  batch({ type: 'ping', sent: 1 }, { type: 'ping', sent: 2 });
  const [answer] = await once(gateway.socket, 'message');
  expect(framesIn(String(answer)).map((text) => JSON.parse(text).sent)).toEqual([1, 2]);

  const opaque = opaqueActionId('mail', 'mail.send');
  batch(
    { type: 'refused', code: 'BRIDGE_REVOKED', message: 'No.' },
    { type: 'invoke', callId: 'c', opaqueActionId: opaque, args: [{}] },
  );
  await becomes(page, 'refused');
  expect(await runs(page)).toBe(0);
});

it('holds an agent to the scope that the server verified', async () => {
  const { gateway, page } = await playGateway();
  gateway.handle('c', { capability: 'mail.send' }, { scope: [] });
  expect((await gateway.result('c')).error.code).toBe('CAPABILITY_NOT_EXPOSED');
  expect(await runs(page)).toBe(0);
});

it('sends one catalog for a burst of changes, and none for more rows', async () => {
  const { gateway, page } = await playGateway();
  const addRow = (id) => {
    const row = `<li data-pling-record="${id}"><button data-pling-action="mail.later">Later</button>`;
    document.querySelector('ul').insertAdjacentHTML('beforeend', row);
  };
  await page.evaluate(`
    surface.insertAdjacentHTML('beforeend', '<ul data-pling-records="mail"></ul>');
    for (let i = 0; i < 50; i++) (${String(addRow)})(i);`);
  expect((await gateway.nth('catalog', 2)).capabilities).toHaveLength(3);

  await page.evaluate(addRow, 'more');
  // The page sends any catalog that is due before it answers a look-up.
  gateway.handle('look-up', { method: 'result', call: 'none' });
  await gateway.result('look-up');
  await page.evaluate(() => (document.title = 'Inbox'));
  gateway.send({ type: 'ping', sent: 1 });
  await gateway.nth('pong', 1);
  expect(gateway.of('catalog').map(({ title }) => title)).toEqual(['Mail', 'Mail', 'Inbox']);
});

it('keeps a catalog and a description within the announced size', async () => {
  const { gateway, page } = await playGateway({ ...WELCOME, maxMessageBytes: 1000 });
  await page.evaluate(() => {
    const input = { type: 'object', description: 'long '.repeat(200) };
    surface.register({ id: 'mail.later', description: 'Later', input, run() {} });
  });
  expect((await gateway.nth('catalog', 2)).capabilities).toEqual([]);
  gateway.handle('c', { method: 'describe' });
  expect((await gateway.result('c')).error.code).toBe('RESULT_TOO_LARGE');
  const codes = await page.evaluate(() => diagnostics.map(({ code }) => code));
  expect(codes).toContain('CATALOG_TOO_LARGE');
});

it('keeps the status and basis of a write whose answer is over the announced size', async () => {
  const { gateway, page } = await playGateway({ ...WELCOME, maxMessageBytes: 1000 });
  await page.evaluate(() => {
    surface.register({ id: 'mail.later', description: 'Later', run: () => 'long '.repeat(400) });
  });
  gateway.handle('c', { capability: 'mail.later' });
  const { result } = (await gateway.result('c')).result;
  expect(result).toMatchObject({ ok: true, basis: 'app' });
  expect(result.warning).toMatch(/^RESULT_TOO_LARGE/);
  expect(result).not.toHaveProperty('data');
});

it("withdraws only the revoked agent's prompt, and the rest on a refusal", async () => {
  const { gateway, page } = await playGateway();
  for (const agentId of ['a', 'b'])
    gateway.handle(agentId, { capability: 'mail.purge' }, { agentId });
  await gateway.nth('pending', 2);
  gateway.send({ type: 'revoke', agentId: 'a' });
  expect((await gateway.result('a')).result.error.code).toBe('SESSION_REVOKED');
  await button(page, 'Approve').waitFor();
  expect(gateway.of('result')).toHaveLength(1);

  gateway.send({ type: 'refused', code: 'BRIDGE_REVOKED', message: '<b>Signed out.</b>' });
  await button(page, 'Approve').waitFor({ state: 'hidden' });
  await page.getByRole('status').filter({ hasText: '<b>Signed out.</b>' }).waitFor();
  expect(await runs(page)).toBe(0);
});

it('withdraws a prompt on Disconnect', async () => {
  const { gateway, page } = await playGateway();
  gateway.handle('c', { capability: 'mail.purge' });
  await button(page, 'Approve').waitFor();
  await button(page, 'Disconnect').click();
  await button(page, 'Approve').waitFor({ state: 'hidden' });
  expect([await status(page), await runs(page)]).toEqual(['idle', 0]);
});

it('leaves a gateway that has gone silent, and dials again as the same page', async () => {
  const { gateway } = await playGateway({ ...WELCOME, heartbeatMs: 50 });
  expect((await gateway.nth('hello', 2)).page.id).toBe(gateway.of('hello')[0].page.id);
});

it('asks a token function before each dial, and outlasts its failure', async () => {
  const { gateway, page } = await playGateway(WELCOME, {});
  await page.evaluate(() => {
    let asked = 0;
    surface.token = () =>
      ++asked === 1 ? Promise.reject(new Error()) : Promise.resolve(`t${asked}`);
  });
  await gateway.nth('catalog', 1);
  gateway.send({ type: 'refused', code: 'SESSION_EXPIRED', message: 'Expired.', retry: true });
  await gateway.nth('hello', 2);
  expect(gateway.of('hello').map(({ sessionToken }) => sessionToken)).toEqual(['t2', 't3']);
  await becomes(page, 'connected');
});

it('drops frames that it cannot read, and goes on', async () => {
  const { gateway, page } = await playGateway();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  for (const data of ['', '{', 'null', '[]', Buffer.of(255)]) gateway.socket.send(data);
  for (const type of ['agents', 'invoke', 'cancel', 'later']) gateway.send({ type, agents: 1 });
  gateway.handle('c', { capability: 'mail.send' });
  expect((await gateway.result('c')).ok).toBe(true);
  expect([errors, gateway.of('hello').length]).toEqual([[], 1]);
});
