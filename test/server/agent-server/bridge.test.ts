import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { createBridgeClient } from '../../../src/bridge/client.js';
import { opaqueActionId } from '../../../src/bridge/opaque-id.js';
import { FAKE_CLOCK, flush, settlesAt } from '../bridge/raw-page.js';
import { counter, hooks, metadata, startServer, verdict } from './fixtures.js';

beforeEach(() => void vi.useFakeTimers(FAKE_CLOCK));
afterEach(() => void vi.useRealTimers());

const WITHHELD = '403 BRIDGE_RESULT_WITHHELD';
const verdicts = async (...calls) => (await Promise.all(calls)).map(verdict);
const verdictAt = async (call, ms) => verdict(await settlesAt(call, ms));

test('a page that knows only the five basic frames works, and is sent no others', async () => {
  const { server, join, act } = startServer();
  const page = await join();
  const call = act();
  await page.reply({ type: 'snapshot', snapshot: { count: 1 } });
  await page.answer(1);
  expect(await call).toEqual({ result: 1 });
  expect(server.serialize()).toEqual({ count: 1 });
  await vi.advanceTimersByTimeAsync(600_000);
  expect(page.channel.connected).toBe(true);
  server.revokeBridgeSession('ada');
  await flush();
  expect(page.frames.slice(1)).toEqual([
    {
      type: 'invoke',
      callId: expect.any(String),
      opaqueActionId: opaqueActionId('counter', 'add'),
      args: [1],
    },
  ]);
  expect(server.serialize()).toEqual({});
});

test('a call runs on the page while there is one, and on the headless target otherwise', async () => {
  const [headless, visible] = [counter(100), counter()];
  const { server, attach, act, read } = startServer({ target: { ...headless, metadata } });
  expect(await act()).toEqual({ result: 101 });
  const page = attach();
  const waiting = act();
  createBridgeClient({
    ...visible,
    channel: page.own,
    ...server.issueBridgeNonce(),
    sessionToken: 'ada',
  });
  expect(await waiting).toEqual({ result: 1 });
  expect(await server.callTool('counter/set_count', 5)).toEqual({ result: null });
  expect(await read()).toEqual({ result: 5 });
  expect(server.serialize()).toEqual({ count: 5 });
  page.detach();
  expect(server.serialize()).toEqual({ count: 101 });
  expect(await act()).toEqual({ result: 102 });
});

test('with neither, and after dispose, there is no live instance', async () => {
  const { server, join, act } = startServer();
  expect(verdict(await act())).toBe('404 no live instance');
  const page = await join();
  server.dispose();
  const late = await join();
  expect(verdict(await act())).toBe('404 no live instance');
  expect([page.channel.connected, late.channel.connected]).toEqual([false, false]);
  expect(vi.getTimerCount()).toBe(0);
});

test('a page with no catalog needs metadata from the host', async () => {
  const { join, act } = startServer({ target: undefined });
  await join();
  expect(verdict(await act())).toBe('404 no agent metadata');
});

describe('the handshake', () => {
  test.each([
    [undefined, 1000],
    [50, 50],
  ])('with bridgeHandshakeTimeoutMs %s is awaited from the call on, once', async (given, ms) => {
    const { attach, act } = startServer({ bridgeHandshakeTimeoutMs: given });
    const page = attach();
    await vi.advanceTimersByTimeAsync(3000);
    expect(await verdictAt(act(), ms)).toBe('503 BRIDGE_UNVERIFIED');
    await page.hello();
    expect(verdict(await act())).toBe('503 BRIDGE_UNVERIFIED');
    expect(page.all('invoke')).toEqual([]);
  });

  test.each([
    ['another protocol', {}, { protocol: 1 }],
    ['no verifier', { verifyBridgeSession: undefined }, {}],
  ])(
    'with %s fails at once, and nothing runs elsewhere until it is detached',
    async (_name, options, hello) => {
      const { attach, act } = startServer({ ...options, target: { ...counter(), metadata } });
      const page = attach();
      const call = act();
      await page.hello(hello);
      const refused = {
        error: expect.stringMatching(/^BRIDGE_UNVERIFIED: BRIDGE_HELLO_INVALID/),
        code: 503,
      };
      expect([await call, await act()]).toEqual([refused, refused]);
      page.detach();
      expect(await act()).toEqual({ result: 1 });
    },
  );

  test('takes no nonce from before the attachment, and none that has expired', async () => {
    const { server, attach, act } = startServer();
    const early = server.issueBridgeNonce();
    await attach().hello({ nonce: early.nonce });
    expect(verdict(await act())).toBe('503 BRIDGE_UNVERIFIED');
    const page = attach();
    const { nonce, expiresAt } = server.issueBridgeNonce(10);
    expect(expiresAt).toBe(Date.now() + 10);
    await vi.advanceTimersByTimeAsync(10);
    await page.hello({ nonce });
    expect(verdict(await act())).toBe('503 BRIDGE_UNVERIFIED');
  });

  test('a silent or refused connection never displaces the page', async () => {
    const { server, attach, join, act } = startServer();
    const page = await join();
    await attach().send({ type: 'snapshot', snapshot: 'forged' });
    await attach().hello({ sessionToken: 'bad' });
    const call = act();
    await page.answer(1);
    expect(await call).toEqual({ result: 1 });
    expect(server.serialize()).toEqual({});
  });

  test('reports eight faults of a connection, then that it stops', async () => {
    const onBridgeDiagnostic = vi.fn();
    const page = await startServer({ onBridgeDiagnostic }).join();
    for (let count = 0; count < 20; count++) await page.send('secret');
    expect(onBridgeDiagnostic.mock.calls.flat()).toEqual([
      ...Array(8).fill({ event: 'frame.dropped', detail: { code: 'FRAME_INVALID' } }),
      { event: 'diagnostics.suppressed' },
    ]);
  });
});

describe('a failure after sending', () => {
  test.each([
    ['503 BRIDGE_REPLACED', ({ join }) => join('bob')],
    ['503 BRIDGE_DETACHED', ({ page }) => page.detach()],
    ['503 BRIDGE_DETACHED', ({ page }) => page.close()],
    ['403 BRIDGE_REVOKED', ({ server }) => server.revokeBridgeSession('ada')],
    ['403 BRIDGE_REVOKED', ({ page }) => page.hello()],
    ['503 BRIDGE_TIMEOUT', () => vi.advanceTimersByTimeAsync(5000)],
    [
      '503 BRIDGE_ERROR',
      ({ page }) =>
        Promise.all(
          page
            .all('invoke')
            .map(({ callId }) => page.send({ type: 'error', callId, message: 'secret' })),
        ),
    ],
  ])('is %s for a read, and withheld for an action', async (expected, disturb) => {
    const started = startServer();
    const page = await started.join();
    const calls = Promise.all([started.read(), started.act()]);
    await flush();
    await disturb({ ...started, page });
    expect((await calls).map(verdict)).toEqual([expected, WITHHELD]);
    expect(JSON.stringify(await calls)).not.toMatch(/secret|jsonrpc/);
  });

  test.each([
    [{}, 5000],
    [{ securityHookTimeoutMs: 300 }, 300],
    [{ securityHookTimeoutMs: 300, bridgeCallTimeoutMs: 700 }, 700],
  ])('times out, with %j, after %i ms', async (options, ms) => {
    const { join, read } = startServer(options);
    await join();
    expect(await verdictAt(read(), ms)).toBe('503 BRIDGE_TIMEOUT');
  });

  test('is not withheld when the page says that nothing started', async () => {
    const { join, act } = startServer();
    const page = await join();
    const call = act();
    await page.reply({ type: 'error', code: 'BRIDGE_UNKNOWN_ACTION', notStarted: true });
    expect(verdict(await call)).toBe('503 BRIDGE_ERROR');
  });
});

describe('reauthorisation', () => {
  const ada = { identity: 'ada', grantVersion: '1' };

  test.each([
    ['is absent', undefined, '503 BRIDGE_AUTH_UNAVAILABLE'],
    ['throws', () => Promise.reject(new Error('down')), '503 BRIDGE_AUTH_UNAVAILABLE'],
    ['hangs', () => new Promise(() => {}), '503 BRIDGE_AUTH_UNAVAILABLE'],
    ['refuses', () => false, '403 BRIDGE_REVOKED'],
    ['names another', () => ({ ...ada, identity: 'bob' }), '403 BRIDGE_REVOKED'],
    ['names another grant', () => ({ ...ada, grantVersion: '2' }), '403 BRIDGE_REVOKED'],
  ])('that %s sends nothing', async (_name, reauthorizeBridgeInvoke, expected) => {
    const { join, act } = startServer({ reauthorizeBridgeInvoke });
    const page = await join('ada', '1');
    const call = act();
    await vi.advanceTimersByTimeAsync(5000);
    expect(verdict(await call)).toBe(expected);
    expect(page.all('invoke')).toEqual([]);
  });

  test.each([
    ['read', '403 BRIDGE_REVOKED'],
    ['act', WITHHELD],
  ])('that fails after a %s keeps the result back', async (kind, expected) => {
    const reauthorizeBridgeInvoke = vi.fn().mockReturnValueOnce(ada).mockReturnValue(false);
    const started = startServer({ reauthorizeBridgeInvoke });
    const page = await started.join('ada', '1');
    const call = started[kind]('bob');
    await page.answer('secret');
    expect(verdict(await call)).toBe(expected);
    const binding = { ...ada, sessionToken: 'ada@1', actor: { organizationId: 'bob' } };
    expect(reauthorizeBridgeInvoke.mock.calls).toEqual([[binding], [binding]]);
  });

  test('a call that is cancelled meanwhile is never sent', async () => {
    let allow;
    const reauthorizeBridgeInvoke = () => new Promise((resolve) => (allow = resolve));
    const { server, join } = startServer({ reauthorizeBridgeInvoke });
    const page = await join('ada', '1');
    const controller = new AbortController();
    const call = server.callTool('counter/add', [1], { signal: controller.signal });
    await flush();
    controller.abort();
    allow(ada);
    await flush();
    expect(verdict(await call)).toBe('503 CANCELLED');
    expect(page.all('invoke')).toEqual([]);
  });

  test('a result that has arrived outlives its connection', async () => {
    let allow;
    const reauthorizeBridgeInvoke = vi
      .fn(() => new Promise((resolve) => (allow = resolve)))
      .mockReturnValueOnce(ada);
    const { join, act } = startServer({ reauthorizeBridgeInvoke });
    const page = await join('ada', '1');
    const call = act();
    await page.answer(1);
    await page.close();
    allow(ada);
    expect(await call).toEqual({ result: 1 });
  });

  test("a page that is replaced during the gate overrides the gate's verdict", async () => {
    let verified;
    const { join, act } = startServer({
      authPlugin: { verify: () => new Promise((resolve) => (verified = resolve)) },
    });
    await join();
    const call = act('ada');
    const successor = await join('bob');
    verified({ sub: 'ada' });
    expect(verdict(await call)).toBe('503 BRIDGE_REPLACED');
    expect(successor.all('invoke')).toEqual([]);
  });
});

describe('revocation', () => {
  const joins = async ({ join }, ...binding) => (await join(...binding)).channel.connected;

  test.each([
    [undefined, 86_400_000],
    [1000, 1000],
  ])('with bridgeRevocationTtlMs %s bars every grant for that long', async (given, ms) => {
    const started = startServer({ bridgeRevocationTtlMs: given });
    await started.join('ada', '1');
    started.server.revokeBridgeSession('ada');
    expect(verdict(await started.act())).toBe('403 BRIDGE_REVOKED');
    await vi.advanceTimersByTimeAsync(ms - 1);
    await started.join('ada', '2');
    expect((await started.act()).error).toMatch(/^BRIDGE_UNVERIFIED: BRIDGE_REVOKED/);
    await vi.advanceTimersByTimeAsync(1);
    expect(await joins(started, 'ada', '1')).toBe(true);
  });

  test('of one grant leaves the others, and takes * literally', async () => {
    const started = startServer();
    const page = await started.join('ada', '1');
    started.server.revokeBridgeSession('ada', { grantVersion: '*' });
    started.server.revokeBridgeSession('bob');
    expect(page.channel.connected).toBe(true);
    expect([await joins(started, 'ada', '*'), await joins(started, 'ada')]).toEqual([false, true]);
  });

  test.each([
    [undefined, 10_000],
    [2, 2],
  ])(
    'with bridgeRevocationMaxEntries %s refuses new pages when full, and keeps the old',
    async (given, size) => {
      const started = startServer({ bridgeRevocationMaxEntries: given });
      for (let n = 1; n < size; n++) started.server.revokeBridgeSession(`user${n}`);
      const page = await started.join();
      started.server.revokeBridgeSession('last');
      expect(await joins(started, 'bob')).toBe(false);
      const call = started.act();
      await page.answer(1);
      expect(await call).toEqual({ result: 1 });
      page.detach();
      await started.join('bob');
      expect((await started.act()).error).toMatch(
        /^BRIDGE_UNVERIFIED: BRIDGE_REVOCATION_STORE_FULL/,
      );
    },
  );

  test('that finds the store full still lasts its time', async () => {
    const started = startServer({ bridgeRevocationMaxEntries: 1, bridgeRevocationTtlMs: 1000 });
    started.server.revokeBridgeSession('bob');
    await vi.advanceTimersByTimeAsync(900);
    started.server.revokeBridgeSession('ada');
    await vi.advanceTimersByTimeAsync(999);
    expect(await joins(started, 'ada')).toBe(false);
    await vi.advanceTimersByTimeAsync(1);
    expect(await joins(started, 'ada')).toBe(true);
  });
});

describe('caps', () => {
  const roomy = {
    maxPendingBridgeCalls: 9999,
    maxPendingBridgeCallsTotal: 9999,
    maxInFlightBridgeCalls: 9999,
    maxInFlightBridgeCallsPerTenant: 9999,
  };
  const distinct = (n) => `user${n}`;

  test.each([
    ['maxPendingBridgeCalls', undefined, 64, distinct],
    ['maxPendingBridgeCalls', 1, 1, distinct],
    ['maxPendingBridgeCallsTotal', undefined, 1024, distinct],
    ['maxPendingBridgeCallsTotal', 3, 3, distinct],
    ['maxInFlightBridgeCalls', undefined, 1024, distinct],
    ['maxInFlightBridgeCalls', 3, 3, distinct],
    ['maxInFlightBridgeCallsPerTenant', undefined, 64, () => 'ada'],
    ['maxInFlightBridgeCallsPerTenant', 3, 3, () => undefined],
  ])(
    '%s of %s admits %i calls, and then one for each that ends',
    async (name, given, cap, jwtOf) => {
      const { join, act } = startServer({ ...roomy, [name]: given });
      const page = await join();
      for (let n = 0; n < cap; n++) void act(jwtOf(n));
      await flush();
      expect(await act(jwtOf(cap))).toEqual({
        error: expect.stringMatching(`^BRIDGE_OVERLOADED: .* ${name} `),
        code: 503,
      });
      await page.answer();
      void act(jwtOf(cap));
      await flush();
      expect(page.all('invoke')).toHaveLength(cap + 1);
    },
  );

  test('the last pending slot is kept for another tenant', async () => {
    const { join, act } = startServer({ maxPendingBridgeCalls: 3 });
    const page = await join();
    void act('ada');
    void act('ada');
    expect(await verdicts(act('ada'))).toEqual(['503 BRIDGE_OVERLOADED']);
    const call = act('bob');
    await page.answer(1);
    expect(await call).toEqual({ result: 1 });
  });

  test('a call counts from before the gate until its last authorisation', async () => {
    const reauthorizeBridgeInvoke = vi
      .fn(() => new Promise(() => {}))
      .mockImplementationOnce(hooks.reauthorizeBridgeInvoke);
    const { server, join, act } = startServer({
      maxInFlightBridgeCalls: 1,
      reauthorizeBridgeInvoke,
    });
    const page = await join();
    void act();
    await page.answer();
    expect(await verdicts(server.callTool('nonsense'))).toEqual(['503 BRIDGE_OVERLOADED']);
  });
});
