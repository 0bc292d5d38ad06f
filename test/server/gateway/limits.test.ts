import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import {
  add,
  CLEAR,
  DESCRIBE,
  dial,
  envelope,
  eventually,
  http,
  ORIGIN,
  startGateway,
} from './harness.js';

test.each(['/surface', '/mcp'])(
  '%s refuses a body past the limit, declared or not',
  async (path) => {
    const node = await startGateway({ limits: { maxMessageBytes: 1000 } });
    const token = await node.token('north');
    for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
      const send = (size) => http(node.base + path, { token, headers, body: '{'.repeat(size) });
      expect(await send(1000)).toMatchObject({ status: 400, code: 'INVALID_REQUEST' });
      expect(await send(1001)).toMatchObject({ status: 413, code: 'MESSAGE_TOO_LARGE' });
    }
  },
);

test('a client that sends far too much still gets to read the refusal', async () => {
  const node = await startGateway();
  const headers = { authorization: `Bearer ${await node.token('north')}` };
  const response = await fetch(`${node.base}/surface`, {
    method: 'POST',
    headers,
    body: 'x'.repeat(8e6),
  });
  expect((await response.json()).error.message).toContain('maxMessageBytes');
});

test('a body may have a BOM, accents and any content type, but must be one envelope', async () => {
  const node = await startGateway();
  const page = await node.page('north');
  const token = await node.token('north');
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const send = (body) => http(`${node.base}/surface/`, { token, body, headers });
  await send(`\uFEFF${JSON.stringify(envelope(add('café')), null, 2)}\r\n`);
  const latin1 = Buffer.from(JSON.stringify(envelope(add('café'))), 'latin1');
  for (const body of ['', 'null', '[]', '7', '{}', '{"id":7}', latin1]) {
    expect(await send(body)).toMatchObject({ status: 400, code: 'INVALID_REQUEST' });
  }
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  for (const rest of [
    `"capability":${deep}`,
    `"key":${deep}`,
    '"key":null,"capability":7',
    `"input":${deep}`,
  ]) {
    const { json } = await send(
      `{"protocol":"pling.surface/0.1","id":"x","method":"invoke",${rest}}`,
    );
    expect(json.error.code).toBe('INVALID_REQUEST');
  }
  expect(page.notes).toEqual(['café']);
});

test('a body that never ends is given up', async () => {
  const node = await startGateway({ limits: { bodyTimeoutMs: 50 } });
  const headers = { authorization: `Bearer ${await node.token('north')}` };
  const slow = request(`${node.base}/surface`, { method: 'POST', headers }).on('error', () => {});
  slow.write('{');
  expect((await once(slow, 'response'))[0].statusCode).toBe(408);
});

test.each(['/surface', '/mcp'])('a revocation stops a body on its way to %s', async (path) => {
  let admitted;
  const verified = new Promise((resolve) => (admitted = resolve));
  const verifyAgent = () => (
    setImmediate(() => admitted()),
    { userId: 'north', agentId: 'helper' }
  );
  const node = await startGateway({ verifyAgent });
  const page = await node.page('north');
  const slow = request(node.base + path, {
    method: 'POST',
    headers: { authorization: 'Bearer t' },
  });
  slow.write(' ');
  await verified;
  await node.gateway.revoke({ userId: 'north', agentId: 'helper' });
  slow.end(JSON.stringify(envelope(add('x'))));
  expect((await once(slow, 'response'))[0].statusCode).toBe(401);
  expect(page.notes).toEqual([]);
});

test('an address is limited before any token is verified, but never for health', async () => {
  const verifyAgent = vi.fn();
  const node = await startGateway({
    verifyAgent,
    limits: { addressRequestsPerMinute: 2 },
  });
  const codes = [];
  for (const claimed of ['192.0.2.1', '192.0.2.2', '192.0.2.3']) {
    codes.push((await node.post('t', DESCRIBE, { headers: { 'x-forwarded-for': claimed } })).code);
  }
  expect(codes).toEqual(['AUTH_INVALID', 'AUTH_INVALID', 'RATE_LIMITED']);
  expect(verifyAgent).toHaveBeenCalledTimes(2);
  expect((await once(dial(node.base, 't').socket, 'error'))[0].message).toContain('429');
  expect(await node.health()).toBe('ok');
});

test('behind a proxy, each client has its own quota and cannot claim another', async () => {
  const node = await startGateway({ proxies: 1, limits: { addressRequestsPerMinute: 1 } });
  const from = async (chain) =>
    (await node.post('t', DESCRIBE, { headers: { 'x-forwarded-for': chain } })).status;
  expect(await from('192.0.2.1')).toBe(401);
  expect(await from('192.0.2.2')).toBe(401);
  expect(await from('192.0.2.9, 192.0.2.1')).toBe(429);
});

test("a user's open requests are capped, and each end frees a place", async () => {
  const node = await startGateway({ limits: { maxOpenRequestsPerUser: 1 } });
  const page = await node.page('north');
  const token = await node.token('north');
  const call = node.post(token, CLEAR);
  const prompt = await page.prompt();
  expect(await node.post(token, DESCRIBE)).toMatchObject({
    status: 429,
    code: 'TOO_MANY_REQUESTS',
  });
  expect((await node.post(await node.token('south'), DESCRIBE)).code).toBe('NO_SURFACE');
  prompt.answer(false);
  await call;
  expect((await node.post(token, DESCRIBE)).status).toBe(200);
});

test('sockets that never say hello are capped and timed out', async () => {
  const node = await startGateway({
    limits: { maxUnverifiedConnections: 1, bridgeHelloTimeoutMs: 1500 },
  });
  const codes = [];
  for (let count = 0; count < 2; count++) {
    const socket = new WebSocket(`ws://127.0.0.1:${node.port}/bridge`, { origin: ORIGIN });
    socket.on('message', (data) => codes.push(JSON.parse(data).code));
    await once(socket, 'open');
  }
  await eventually(() => codes.filter(Boolean)).toEqual(['BRIDGE_OVERLOADED', 'BRIDGE_UNVERIFIED']);
});

test('little is read from a socket before its hello is verified', async () => {
  const node = await startGateway({ limits: { bridgeHelloTimeoutMs: 500 } });
  const socket = new WebSocket(`ws://127.0.0.1:${node.port}/bridge`, { origin: ORIGIN });
  const seen = [];
  socket.on('pong', () => seen.push('pong')).on('error', () => {});
  await once(socket, 'open');
  socket.send('x'.repeat(2 ** 20));
  socket.ping();
  await once(socket, 'close');
  expect(seen).toEqual([]);
});

test('an oversized result is refused with a code, and the page stays connected', async () => {
  const node = await startGateway();
  const page = await node.page('north');
  const token = await node.token('north');
  const call = node.post(token, CLEAR);
  const { callId } = await page.frame('invoke');
  page.socket.send(JSON.stringify({ type: 'result', callId, result: 'x'.repeat(3e6) }));
  expect((await call).json.error).toMatchObject({ code: 'MESSAGE_TOO_LARGE', outcome: 'unknown' });
  expect((await node.post(token, DESCRIBE)).json.ok).toBe(true);
});
