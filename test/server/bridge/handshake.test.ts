import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DirectoryError } from '../../../src/server/directory.js';
import { createPageHub } from '../../../src/server/bridge/hub.js';
import { ADD, agentOf, FAKE_CLOCK, flush, startHub } from './raw-page.js';

beforeEach(() => void vi.useFakeTimers(FAKE_CLOCK));
afterEach(() => void vi.useRealTimers());

const page = () => ({ id: 'tab', now: Date.now() });

test('opens with a nonce, and welcomes a verified page with its limits and token', async () => {
  const verify = vi.fn(() => ({ identity: 'ada', token: 'lasting' }));
  const peer = startHub({ verify }).accept();
  await peer.hello({ sessionToken: 'pair:1', page: page() });
  expect(peer.frames).toEqual([
    { type: 'bridge-bootstrap', nonce: expect.stringMatching(/^[\da-f-]{36}$/) },
    {
      type: 'welcome',
      confirms: true,
      heartbeatMs: 15_000,
      maxMessageBytes: 2 ** 20,
      token: 'lasting',
      userId: 'ada',
    },
  ]);
  expect(verify).toHaveBeenCalledWith('pair:1');
});

test.each([
  ['another protocol', { protocol: 1 }],
  ['the protocol as text', { protocol: '2' }],
  ['no nonce', { nonce: undefined }],
  ['a made-up nonce', { nonce: 'guess' }],
  ['no token', { sessionToken: undefined }],
  ['a token that is not text', { sessionToken: 7 }],
  ['a bad token', { sessionToken: 'bad' }],
  ["another's identity", { sessionIdentity: 'bob' }],
  ['an old grant', { sessionToken: 'ada@2', grantVersion: '1' }],
  ['an identity without its grant', { sessionToken: 'ada@2', sessionIdentity: 'ada' }],
  ['a blank page id', { page: { id: '', now: 0 } }],
])('refuses for good a hello with %s', async (_name, fields) => {
  const { hub, accept } = startHub();
  const peer = accept();
  await peer.hello({ page: page(), ...fields });
  expect(peer.last('refused')).toEqual({
    type: 'refused',
    code: 'BRIDGE_HELLO_INVALID',
    message: expect.any(String),
  });
  expect(peer.channel.connected).toBe(false);
  expect(hub.counts()).toEqual({ pages: 0, calls: 0 });
});

test("refuses another connection's nonce, which stays good for its own", async () => {
  const { accept } = startHub();
  const [first, second] = [accept(), accept()];
  await flush();
  await second.hello({ nonce: first.frames[0].nonce, page: page() });
  await first.hello({ page: page() });
  expect([first.frames[1].type, second.frames[1].type]).toEqual(['welcome', 'refused']);
});

test.each([
  ['throws', () => Promise.reject(new Error('secret')), 'BRIDGE_AUTH_UNAVAILABLE', true],
  ['hangs', () => new Promise(() => {}), 'BRIDGE_AUTH_UNAVAILABLE', true],
  [
    'names a cause',
    () => Promise.reject(new DirectoryError('PAIRING_EXPIRED', 'Used.')),
    'PAIRING_EXPIRED',
    undefined,
  ],
  [
    'names an outage',
    () => Promise.reject(new DirectoryError('BACKEND_UNAVAILABLE', 'Down.')),
    'BACKEND_UNAVAILABLE',
    true,
  ],
  ['gives a past expiry', () => ({ identity: 'ada', expiresAt: 1 }), 'SESSION_EXPIRED', true],
])('fails closed when the verifier %s', async (_name, verify, code, retry) => {
  const peer = startHub({ verify }).accept();
  await peer.hello({ page: page() });
  await vi.advanceTimersByTimeAsync(5000);
  await flush();
  expect([peer.last('refused').code, peer.last('refused').retry]).toEqual([code, retry]);
  expect(JSON.stringify(peer.frames)).not.toContain('secret');
});

test('takes nothing before the hello is verified', async () => {
  let verified;
  const { hub, accept } = startHub({
    verify: () => new Promise((resolve) => (verified = resolve)),
  });
  const peer = accept();
  const catalog = { type: 'catalog', app: 'todo', title: '', capabilities: [ADD] };
  await peer.send(catalog);
  await peer.hello({ page: page() });
  await peer.send(catalog);
  verified({ identity: 'ada' });
  await flush();
  expect(hub.counts().pages).toBe(1);
  expect(await hub.list(agentOf())).toEqual([]);
});

test('a connection that closes while it is verified leaves nothing behind', async () => {
  let verified;
  const { hub, accept } = startHub({
    verify: () => new Promise((resolve) => (verified = resolve)),
  });
  const peer = accept();
  await peer.hello({ page: page() });
  await peer.close();
  verified({ identity: 'ada' });
  await flush();
  expect(hub.counts().pages).toBe(0);
  expect(vi.getTimerCount()).toBe(0);
});

test('a second hello ends the connection', async () => {
  const { hub, join } = startHub();
  const peer = await join();
  await peer.hello();
  expect(peer.last('refused').code).toBe('BRIDGE_REVOKED');
  expect(await hub.list(agentOf())).toEqual([]);
});

test('drops a connection that says no hello in 10 seconds', async () => {
  const peer = startHub().accept();
  await vi.advanceTimersByTimeAsync(9999);
  expect(peer.channel.connected).toBe(true);
  await vi.advanceTimersByTimeAsync(1);
  expect(peer.last('refused')).toMatchObject({ code: 'BRIDGE_UNVERIFIED', retry: true });
  expect(peer.channel.connected).toBe(false);
});

test('caps silent connections at 1,024, and they cannot keep a real page out', async () => {
  const { hub, accept, join } = startHub();
  const silent = Array.from({ length: 1025 }, () => accept());
  expect(silent.filter((peer) => peer.channel.connected)).toHaveLength(1024);
  await join();
  expect(await hub.list(agentOf())).toHaveLength(1);
  expect(silent.filter((peer) => !peer.channel.connected)).toEqual(silent.slice(0, 2));
  expect(silent[0].last('refused').message).toContain('maxUnverifiedConnections');
});

test('refuses the newcomer when every unverified connection has said hello', async () => {
  const { accept } = startHub({
    maxUnverifiedConnections: 1,
    verify: () => new Promise(() => {}),
  });
  const first = accept();
  await first.hello();
  const second = accept();
  await flush();
  expect(second.frames).toMatchObject([{ code: 'BRIDGE_OVERLOADED', retry: true }]);
  expect(first.channel.connected).toBe(true);
});

test('ends a page when its session expires, and lets it come back', async () => {
  const expiresAt = Date.now() + 1000;
  const { join } = startHub({ verify: () => ({ identity: 'ada', expiresAt }) });
  const peer = await join();
  await vi.advanceTimersByTimeAsync(1000);
  expect((await peer.call()).kind).toBe('not-sent');
  await flush();
  expect(peer.last('refused')).toMatchObject({ code: 'SESSION_EXPIRED', retry: true });
});

test.each([0, -1, 1.5, NaN, Infinity, 2 ** 31])('rejects %s as a limit, by name', (value) => {
  expect(() => createPageHub({ bridgeCallTimeoutMs: value })).toThrow(/^bridgeCallTimeoutMs must/);
});
