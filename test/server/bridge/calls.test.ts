import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { opaqueActionId } from '../../../src/bridge/opaque-id.js';
import {
  agentOf,
  DESCRIBE,
  DONE,
  FAKE_CLOCK,
  flush,
  INVOKE,
  settlesAt,
  startHub,
} from './raw-page.js';

beforeEach(() => void vi.useFakeTimers(FAKE_CLOCK));
afterEach(() => void vi.useRealTimers());

function answerPings(page, skew = 0) {
  page.own.onMessage((data) => {
    const { type, sent } = JSON.parse(data);
    if (type === 'ping')
      page.own.send(JSON.stringify({ type: 'pong', sent, now: Date.now() + skew }));
  });
}

test('sends the envelope with the verified facts, and nothing else of the agent', async () => {
  const page = await startHub().join();
  const facts = agentOf('ada', { expiresAt: Date.now() + 60_000, scope: ['todo.add'] });
  const call = page.call(INVOKE, {}, { ...facts, tenant: 'acme', bearer: 'secret' });
  await page.answer();
  expect(page.last('invoke')).toEqual({
    type: 'invoke',
    callId: expect.any(String),
    opaqueActionId: opaqueActionId('pling-surface', 'handle'),
    args: [INVOKE, facts],
    deadline: Date.now() + 5000,
  });
  expect(await call).toEqual({ kind: 'answered', response: DONE });
});

test('sends nothing for an expired agent, or for a call past the size limit', async () => {
  const page = await startHub({ maxMessageBytes: 10_000 }).join();
  const deep = JSON.parse('['.repeat(1e5) + ']'.repeat(1e5));
  const deliveries = [
    await page.call(INVOKE, {}, agentOf('ada', { expiresAt: Date.now() })),
    await page.call({ ...INVOKE, input: { text: 'é'.repeat(8000) } }),
    await page.call({ ...INVOKE, input: { deep } }),
  ];
  expect(deliveries).toMatchObject(
    ['SESSION_EXPIRED', 'MESSAGE_TOO_LARGE', 'INVALID_REQUEST'].map((code) => ({
      kind: 'not-sent',
      code,
    })),
  );
  await flush();
  expect(page.all('invoke')).toEqual([]);
});

test.each([
  ['a closed socket', null, 'lost', 'BRIDGE_DETACHED'],
  [
    'an exception',
    { type: 'error', code: 'BRIDGE_ACTION_FAILED', message: 'secret' },
    'lost',
    'BRIDGE_ERROR',
  ],
  [
    'a late arrival',
    { type: 'error', code: 'DEADLINE_EXCEEDED', notStarted: true },
    'not-sent',
    'DEADLINE_EXCEEDED',
  ],
  [
    'a malformed response',
    { type: 'result', result: { ok: true, result: {} } },
    'lost',
    'BRIDGE_ERROR',
  ],
  ['no response', { type: 'result' }, 'lost', 'BRIDGE_ERROR'],
])('tells the truth about %s', async (_name, frame, kind, code) => {
  const page = await startHub().join();
  const call = page.call();
  await (frame ? page.reply(frame) : page.close());
  expect(await call).toEqual({ kind, code, message: expect.not.stringContaining('secret') });
});

test.each([
  ['MESSAGE_TOO_LARGE', `"${'x'.repeat(2 ** 21)}"`],
  ['MESSAGE_TOO_DEEP', '['.repeat(5000) + ']'.repeat(5000)],
])('answers %s at once, and keeps the page', async (code, result) => {
  const page = await startHub().join();
  const call = page.call(DESCRIBE);
  await flush();
  await page.send(`{"type":"result","callId":"${page.last('invoke').callId}","result":${result}}`);
  expect(await call).toMatchObject({ kind: 'lost', code });
  expect(page.channel.connected).toBe(true);
});

test("a page cannot answer another page's call", async () => {
  const { join } = startHub();
  const [page, other] = [await join(), await join({ user: 'bob' })];
  const call = page.call();
  await flush();
  await other.send({ type: 'result', callId: page.last('invoke').callId, result: DONE });
  expect(await settlesAt(call, 5000)).toMatchObject({ code: 'BRIDGE_TIMEOUT' });
});

describe('waiting', () => {
  test('an unacknowledged call is lost after 5 seconds, and is not cancelled', async () => {
    const page = await startHub().join();
    expect(await settlesAt(page.call(), 5000)).toMatchObject({
      kind: 'lost',
      code: 'BRIDGE_TIMEOUT',
    });
    await page.answer();
    expect(page.all('cancel')).toEqual([]);
    expect(page.channel.connected).toBe(true);
  });

  test("waiting for a person lasts for the envelope's wait and a margin", async () => {
    const page = await startHub().join();
    answerPings(page);
    const onPending = vi.fn();
    const call = page.call({ ...INVOKE, wait: 120_000 }, { onPending });
    await page.reply({ type: 'pending', stage: 'approval' });
    expect(onPending).toHaveBeenCalledWith('approval', undefined);
    expect(await settlesAt(call, 125_000)).toMatchObject({ code: 'BRIDGE_TIMEOUT' });
  });

  test('without a wait the ceiling is ten minutes, which more frames do not move', async () => {
    const page = await startHub().join();
    answerPings(page);
    const call = page.call();
    await page.reply({ type: 'ack' });
    await vi.advanceTimersByTimeAsync(100_000);
    await page.reply({ type: 'pending', stage: 'queue' });
    expect(await settlesAt(call, 500_000)).toMatchObject({ kind: 'lost', code: 'BRIDGE_TIMEOUT' });
  });

  test('a page that stops answering pings is dropped, and its calls are lost', async () => {
    const { hub, join } = startHub();
    const [page, lively] = [await join(), await join({ id: 'b' })];
    answerPings(lively);
    expect(vi.getTimerCount()).toBe(1);
    const call = page.call();
    await page.reply({ type: 'ack' });
    await vi.advanceTimersByTimeAsync(45_000);
    expect(await call).toMatchObject({ kind: 'lost', code: 'PAGE_SUSPENDED' });
    expect(page.all('ping')).toHaveLength(2);
    expect(page.last('refused').retry).toBe(true);
    expect(await hub.list(agentOf())).toMatchObject([{ id: lively.id }]);
    hub.close();
    expect(vi.getTimerCount()).toBe(0);
  });

  test('a frozen page is sent no call until it resumes', async () => {
    const page = await startHub().join();
    const crossed = page.call();
    await page.send({ type: 'lifecycle', state: 'frozen' });
    expect(await crossed).toMatchObject({ kind: 'lost', code: 'PAGE_SUSPENDED' });
    await vi.advanceTimersByTimeAsync(300_000);
    expect(await page.call()).toMatchObject({ kind: 'not-sent', code: 'PAGE_SUSPENDED' });
    expect(page.frames.slice(-2).map(({ type }) => type)).toEqual(['invoke', 'fate']);
    await page.send({ type: 'lifecycle', state: 'active' });
    const call = page.call();
    await page.answer();
    expect((await call).kind).toBe('answered');
  });

  test('a frozen page keeps its connection for an hour', async () => {
    const page = await startHub().join();
    await page.send({ type: 'lifecycle', state: 'frozen' });
    await vi.advanceTimersByTimeAsync(3_599_000);
    expect(page.channel.connected).toBe(true);
    await vi.advanceTimersByTimeAsync(16_000);
    expect(page.last('refused')).toMatchObject({ code: 'PAGE_SUSPENDED', retry: true });
  });

  test('cancelling asks the page, and reports what the page then says', async () => {
    const page = await startHub().join();
    const early = await page.call(INVOKE, { signal: AbortSignal.abort() });
    expect(early).toMatchObject({ kind: 'not-sent', code: 'CANCELLED' });
    const controller = new AbortController();
    const [answered, ignored] = [page.call(INVOKE, controller), page.call(INVOKE, controller)];
    await page.reply({ type: 'ack' });
    controller.abort();
    await flush();
    const ids = (type) => page.all(type).map(({ callId }) => callId);
    expect(ids('cancel')).toEqual(ids('invoke'));
    await page.send({ type: 'result', callId: ids('invoke')[0], result: DONE });
    expect((await answered).kind).toBe('answered');
    expect(await settlesAt(ignored, 5000)).toMatchObject({ kind: 'lost' });
  });
});

describe("the page's clock", () => {
  async function timeAllowed(page, skew) {
    void page.call();
    await page.answer();
    return page.last('invoke').deadline - skew - Date.now();
  }

  test.each([-3_600_000, 3_600_000])(
    'deadline and expiry follow a clock off by %i ms',
    async (skew) => {
      const page = await startHub().join({ skew });
      expect(await timeAllowed(page, skew)).toBe(5000);
      void page.call(INVOKE, {}, agentOf('ada', { expiresAt: Date.now() + 10 }));
      await page.answer();
      expect(page.last('invoke').args[1].expiresAt).toBe(Date.now() + 10 + skew);
    },
  );

  test('a slow hello shortens the deadline only until a ping is answered', async () => {
    const { hub, accept } = startHub();
    const page = accept();
    const now = Date.now();
    await vi.advanceTimersByTimeAsync(2000);
    await page.hello({ page: { id: 'tab', now } });
    page.call = () => hub.call(agentOf(), page.connection.id(), INVOKE);
    expect(await timeAllowed(page, 0)).toBe(3000);
    await vi.advanceTimersByTimeAsync(80);
    await page.send({ type: 'pong', sent: page.last('ping').sent, now: Date.now() - 40 });
    expect(await timeAllowed(page, 0)).toBe(4960);
  });

  test('a slow pong changes nothing, and a clock that was set back is followed', async () => {
    const page = await startHub().join();
    await page.send({ type: 'pong', sent: Date.now() - 9000, now: Date.now() - 8990 });
    expect(await timeAllowed(page, 0)).toBe(5000);
    await page.send({ type: 'pong', sent: Date.now(), now: Date.now() - 60_000 });
    expect(await timeAllowed(page, -60_000)).toBe(5000);
  });
});

describe('caps', () => {
  test("a tenant's 65th call is refused across its pages, and others go on", async () => {
    const { hub, join } = startHub();
    const [first, second, bob] = [
      await join(),
      await join({ id: 'b' }),
      await join({ user: 'bob' }),
    ];
    for (let count = 0; count < 64; count++) void first.call();
    expect(await second.call()).toMatchObject({
      kind: 'not-sent',
      code: 'BRIDGE_OVERLOADED',
      message: expect.stringContaining('maxInFlightBridgeCallsPerTenant (64)'),
    });
    const call = bob.call();
    await bob.answer();
    expect((await call).kind).toBe('answered');
    expect(first.all('invoke')).toHaveLength(64);
    await first.close();
    expect(hub.counts().calls).toBe(0);
  });

  test('the pending total is shared by all pages, with its last slot kept for another', async () => {
    const { join } = startHub({ maxPendingBridgeCallsTotal: 3 });
    const [ada, bob, cy] = [await join(), await join({ user: 'bob' }), await join({ user: 'cy' })];
    void ada.call();
    void ada.call();
    expect((await ada.call()).message).toContain('maxPendingBridgeCallsTotal');
    void bob.call();
    expect((await cy.call()).code).toBe('BRIDGE_OVERLOADED');
    await bob.answer();
    void cy.call();
    await flush();
    expect(cy.all('invoke')).toHaveLength(1);
  });

  test('users of one tenant share its cap', async () => {
    const { join } = startHub({ maxInFlightBridgeCallsPerTenant: 1 });
    const [ada, bob] = [await join(), await join({ user: 'bob' })];
    void ada.call(INVOKE, {}, agentOf('ada', { tenant: 'acme' }));
    const call = bob.call(INVOKE, {}, agentOf('bob', { tenant: 'acme' }));
    expect((await call).code).toBe('BRIDGE_OVERLOADED');
  });
});
