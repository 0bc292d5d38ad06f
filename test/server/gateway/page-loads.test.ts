import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { skipRedis, startRedis } from '../../support/redis.js';
import { DESCRIBE, eventually, http, mcpClient, startGateway } from './harness.js';
import { DESCRIBED, openDocument, SAVE, SAVED } from './raw-socket.js';

const INVOKE = { method: 'invoke', capability: SAVE.id };
const PRINT = { ...SAVE, id: 'order.print' };
const RECALLED = { ...SAVED, replayed: true };

/** The agent calls `front`. The tab starts on `back`, and its next document connects to `other`. */
function contract(startNodes) {
  async function start(options) {
    const [front, back, other] = await startNodes(options);
    const pageToken = await front.gateway.createPageToken({ userId: 'north' });
    const first = await openDocument(back.base, pageToken);
    await eventually(() => front.pagesOf('north')).toHaveLength(1);
    const token = await front.token('north');
    const arrive = (fields) => openDocument(other.base, pageToken, fields);
    /** Takes the next request, says that it loads a page, and goes. */
    async function leaveToLoad(document = first, frame) {
      const request = await document.request();
      await request.pending('load', frame);
      await document.leave();
      await eventually(() => front.pagesOf('north')).toMatchObject([{ loading: true }]);
      return request;
    }
    return { front, back, other, first, token, arrive, leaveToLoad };
  }

  test("the next document's verdict is the call's own answer, and is audited once", async () => {
    const { front, token, arrive, leaveToLoad } = await start();
    const call = front.post(token, { ...INVOKE, id: 'r1', wait: 30_000 });
    await leaveToLoad();
    const lookUp = await (await arrive()).request();
    expect(lookUp.envelope).toMatchObject({ method: 'result', input: { request: 'r1' } });
    expect(lookUp.envelope.wait).toBeLessThan(30_000);
    lookUp.answer(RECALLED);
    expect((await call).json).toEqual({ protocol: 'pling.surface/0.1', id: 'r1', ...SAVED });
    expect(front.events.filter(({ event }) => event === 'call')).toMatchObject([
      { method: 'invoke', requestId: 'r1', outcome: 'done' },
    ]);
  });

  test("an MCP client's very next call finds the new page's tool", async () => {
    const { front, token, arrive, leaveToLoad } = await start();
    const { tool } = await mcpClient(front.base, token);
    const calls = tool('order_save', { key: 'k' }).then(async (saved) => [
      saved,
      await tool('order_print'),
    ]);
    await leaveToLoad();
    const second = await arrive({ capabilities: [PRINT] });
    const lookUp = await second.request();
    expect(lookUp.envelope.input).toEqual({ key: 'k' });
    lookUp.answer(RECALLED);
    (await second.request()).answer(SAVED);
    const done = { status: 'done', data: 7 };
    expect(await calls).toEqual([done, done]);
  });

  test('a call is followed through a replaced connection and a second load', async () => {
    const { front, first, token, arrive, leaveToLoad } = await start();
    const call = front.post(token, INVOKE);
    await (await first.request()).pending('load');
    await leaveToLoad(await arrive());
    (await (await arrive()).request()).answer(RECALLED);
    expect((await call).json.result).toEqual(SAVED.result);
  });

  test('a retry that joined the loading call is still marked as replayed', async () => {
    const { front, first, token, arrive, leaveToLoad } = await start();
    const call = front.post(token, { ...INVOKE, key: 'k' });
    await leaveToLoad(first, { replayed: true });
    (await (await arrive()).request()).answer(RECALLED);
    expect((await call).json.replayed).toBe(true);
  });

  test('a new page that knows nothing of the call leaves it unknown', async () => {
    const { front, token, arrive, leaveToLoad } = await start();
    const call = front.post(token, INVOKE);
    await leaveToLoad();
    const error = { code: 'RATE_LIMITED', message: 'Too many.' };
    (await (await arrive()).request()).answer({ ok: false, error });
    expect((await call).json.error).toMatchObject({ code: 'RATE_LIMITED', outcome: 'unknown' });
  });

  test('descriptions are asked again and other calls wait, but no write is sent twice', async () => {
    const { front, other, first, token, arrive, leaveToLoad } = await start();
    const lostDescription = front.post(token, DESCRIBE);
    await first.request();
    const lostWrite = front.post(token, { ...INVOKE, id: 'lost' });
    await first.request();
    const call = front.post(token, INVOKE);
    await leaveToLoad();
    expect((await lostWrite).json.error.outcome).toBe('unknown');
    const [{ id }] = await other.pagesOf('north');
    const agent = { userId: 'north', agentId: 'b', sessionId: 'b', expiresAt: 4e12 };
    const held = other.gateway.directory.call(agent, id, { ...INVOKE, id: 'held' });

    const second = await arrive();
    const asked: string[] = [];
    while (asked.length < 3) {
      const request = await second.request();
      const { envelope } = request;
      asked.push(envelope.method === 'invoke' ? envelope.id : envelope.method);
      request.answer(envelope.method === 'describe' ? DESCRIBED : SAVED);
    }
    expect(asked.sort()).toEqual(['describe', 'held', 'result']);
    expect([(await call).status, (await lostDescription).status]).toEqual([200, 200]);
    expect((await held).kind).toBe('answered');
  });

  test('a look-up between two documents finds a call that was answered as pending', async () => {
    const { front, first, token, arrive } = await start();
    const call = front.post(token, { ...INVOKE, key: 'k', wait: 0 });
    (await first.request()).answer({ ok: true, result: { pending: { stage: 'load' } } });
    await call;
    await first.leave();
    await eventually(() => front.pagesOf('north')).toMatchObject([{ loading: true }]);
    const lookUp = front.post(token, { method: 'result', input: { key: 'k' } });
    (await (await arrive()).request()).answer(RECALLED);
    expect((await lookUp).json).toMatchObject(RECALLED);
  });

  test.each([
    ['SESSION_REVOKED', (gateway) => gateway.revoke({ userId: 'north', agentId: 'helper' })],
    ['SESSION_REVOKED', (gateway) => gateway.revoke({ userId: 'north' })],
    ['SHUTTING_DOWN', (gateway) => gateway.close()],
  ])('%s ends the wait, as unknown', async (code, interrupt) => {
    const { front, token, leaveToLoad } = await start();
    const call = front.post(token, INVOKE);
    await leaveToLoad();
    await interrupt(front.gateway);
    expect((await call).json.error).toMatchObject({ code, outcome: 'unknown' });
  });

  test('the page learns whether its answer was passed on', async () => {
    const { front, first, token } = await start();
    const call = front.post(token, INVOKE);
    const heard = await first.request();
    heard.answer(SAVED, { confirm: true });
    await call;
    expect(await first.next('fate')).toMatchObject({ callId: heard.callId, fate: 'arrived' });

    // A poll whose client goes away cancels nothing, but nobody hears its answer.
    const { tool, client } = await mcpClient(front.base, token);
    const poll = tool('pling_result', { call: 'k1///k' }).catch(() => {});
    const unheard = await first.request();
    await client.close();
    await poll;
    expect(await first.next('fate')).toMatchObject({ callId: unheard.callId, fate: 'lost' });
  });

  test('two apps may use one key and capability id, and two tabs of one app may not', async () => {
    const { front, first, token, arrive } = await start();
    const diary = await arrive({ tab: 'diary', app: 'diary' });
    await eventually(() => front.pagesOf('north')).toHaveLength(2);
    const keyed = { ...INVOKE, key: 'k' };
    for (const [surface, page] of Object.entries({ shop: first, diary })) {
      const call = front.post(token, keyed, { surface });
      const request = await page.request();
      expect(request.envelope.method).toBe('invoke');
      request.answer(SAVED);
      expect((await call).status).toBe(200);
    }
    await diary.leave();
    const phone = await arrive({ tab: 'phone', app: 'diary', capabilities: [SAVE, PRINT] });
    const sizes = async () =>
      (await front.pagesOf('north')).map((page) => page.capabilities.length);
    await eventually(async () => (await sizes()).sort()).toEqual([1, 2]);
    const retry = front.post(token, keyed, { surface: 'diary' });
    const error = { code: 'OUTCOME_NOT_FOUND', message: '' };
    (await phone.request()).answer({ ok: false, error });
    expect((await retry).code).toBe('REPLAY_DETECTED');
  });
}

describe('in memory', () => {
  contract(async (options) => Array(3).fill(await startGateway(options)));
});

describe.skipIf(skipRedis)('on three nodes', () => {
  let server;
  beforeAll(async () => {
    server = await startRedis();
    return server.stop;
  });
  contract((options) => {
    const redis = { url: server.url, prefix: randomUUID() };
    const limits = { redisTimeoutMs: 10_000 };
    return Promise.all([0, 1, 2].map(() => startGateway({ ...options, redis, limits })));
  });
});

test('audit and metrics say unknown when the page does', async () => {
  const node = await startGateway({ metricsToken: 'metrics' });
  const page = await openDocument(
    node.base,
    await node.gateway.createPageToken({ userId: 'north' }),
  );
  const call = node.post(await node.token('north'), INVOKE);
  const error = { code: 'NO_OUTCOME', message: '', started: true, unknown: true };
  (await page.request()).answer({ ok: true, result: { error } });
  await call;
  expect(node.events.at(-1)).toMatchObject({ outcome: 'unknown', code: 'NO_OUTCOME' });
  const { text } = await http(`${node.base}/metrics`, { token: 'metrics' });
  expect(text).toContain('pling_calls_total{method="invoke",outcome="unknown"} 1');
});
