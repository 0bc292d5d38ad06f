import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { skipRedis, startRedis } from '../../support/redis.js';
import {
  add,
  CLEAR,
  DESCRIBE,
  dial,
  envelope,
  eventually,
  http,
  mcpClient,
  startGateway,
} from '../gateway/harness.js';

const AGENT = { userId: 'north', agentId: 'helper', sessionId: 's', expiresAt: 4e12 };

async function redisForTest() {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  return redis;
}

const startNode = ({ url }, options) =>
  startGateway({ redis: url, limits: { redisTimeoutMs: 1000 }, ...options });

/** One node's way to Redis. To the other nodes, a node whose line is cut has died. */
async function startLine(redis) {
  const sockets = new Set();
  let state = 'open';
  const server = createServer((near) => {
    if (state !== 'open') return near.destroy();
    const far = connect(redis.port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => {}).on('data', (data) => state === 'open' && to.write(data));
      from.on('close', () => state === 'silent' || to.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function set(next) {
    state = next;
    if (next !== 'silent') for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => (set('cut'), void server.close()));
  return { url: `redis://127.0.0.1:${server.address().port}`, set };
}

describe.skipIf(skipRedis)('when Redis fails', () => {
  test('calls fail closed, and all comes back after an empty restart', async () => {
    const redis = await redisForTest();
    const [front, back] = [await startNode(redis), await startNode(redis)];
    const page = await back.page('north');
    const [token, revoked] = [
      await front.token('north'),
      await front.token('north', { agentId: 'old' }),
    ];
    await front.gateway.revoke({ userId: 'north', agentId: 'old' });
    const open = front.post(token, CLEAR);
    await page.prompt();

    await redis.stop();
    expect((await open).json.error).toMatchObject({
      code: 'BACKEND_UNAVAILABLE',
      outcome: 'unknown',
    });
    for (const node of [front, back]) {
      expect(await node.post(token, add('x'))).toMatchObject({
        status: 503,
        code: 'BACKEND_UNAVAILABLE',
      });
      expect((await http(`${node.base}/mcp`, { token, body: {} })).code).toBe(
        'BACKEND_UNAVAILABLE',
      );
      expect(await node.health()).toBe('unavailable');
    }
    const late = dial(back.base, await back.gateway.createPageToken({ userId: 'south' }));
    expect(await late.frame('refused')).toMatchObject({ code: 'BACKEND_UNAVAILABLE', retry: true });

    await redis.start();
    await eventually(async () => [await front.health(), await back.health()]).toEqual(['ok', 'ok']);
    const fresh = await startNode(redis);
    await front.post(token, add('again'));
    await fresh.post(token, add('and again'));
    expect((await fresh.post(revoked, add('x'))).code).toBe('SESSION_REVOKED');
    expect(page.notes).toEqual(['again', 'and again']);
  });

  test('a node starts without Redis, and a revocation made then spreads later', async () => {
    const redis = await redisForTest();
    const other = await startNode(redis);
    const page = await other.page('north');
    const line = await startLine(redis);
    line.set('cut');
    const node = await startNode(line);
    expect(await node.health()).toBe('unavailable');
    await expect(node.gateway.revoke({ userId: 'north' })).rejects.toMatchObject({
      code: 'BACKEND_UNAVAILABLE',
    });
    line.set('open');
    expect((await page.frame('refused')).code).toBe('BRIDGE_REVOKED');
  });

  test('a silent Redis is an outage too', async () => {
    const redis = await redisForTest();
    const node = await startNode(redis);
    const page = await node.page('north');
    const token = await node.token('north');
    redis.freeze();
    expect((await node.post(token, add('x'))).code).toBe('BACKEND_UNAVAILABLE');
    expect(await node.health()).toBe('unavailable');
    redis.thaw();
    await eventually(node.health).toBe('ok');
    await node.post(token, add('y'));
    expect(page.notes).toEqual(['y']);
  });

  test('a flushed Redis is filled again', async () => {
    const redis = await redisForTest();
    const [front, back] = [await startNode(redis), await startNode(redis)];
    await back.page('north');
    await back.gateway.revoke({ userId: 'south' });
    await redis.command('FLUSHALL');
    const token = await front.token('north');
    await eventually(async () => (await front.post(token, DESCRIBE)).status).toBe(200);
    await eventually(() => redis.command('ZRANGE', 'pling:1:revocations', '0', '-1')).toContain(
      '["south",null,null]',
    );
  });
});

describe.skipIf(skipRedis)('when a node fails', () => {
  test.each(['cut', 'silent'])(
    'a write that was forwarded over a line now %s is lost',
    async (state) => {
      const redis = await redisForTest();
      const line = await startLine(redis);
      const [front, back] = [await startNode(redis), await startNode(line)];
      const page = await back.page('north');
      const { directory } = front.gateway;
      const call = directory.call(AGENT, page.id, envelope(CLEAR));
      await page.prompt();
      line.set(state);
      expect(await call).toMatchObject({ kind: 'lost', code: 'NODE_LOST' });
      await eventually(() => directory.list(AGENT)).toEqual([]);
      expect(await directory.call(AGENT, page.id, envelope(add('x')))).toMatchObject({
        kind: 'not-sent',
      });

      line.set('open');
      await eventually(() => directory.list(AGENT)).toHaveLength(1);
      expect(page.notes).toEqual([]);
    },
  );

  test('a silent node is an error, not a reason to pick the other tab', async () => {
    const redis = await redisForTest();
    const line = await startLine(redis);
    const [front, back] = [await startNode(redis), await startNode(line)];
    const [near] = [await front.page('north'), await back.page('north')];
    const token = await front.token('north');
    line.set('silent');
    expect(await front.post(token, add('x'))).toMatchObject({
      status: 503,
      code: 'NODE_UNAVAILABLE',
    });
    expect(near.notes).toEqual([]);
  });

  test('a node that missed a revocation withdraws the prompt when it is back', async () => {
    const redis = await redisForTest();
    const line = await startLine(redis);
    const [front, back] = [await startNode(redis), await startNode(line)];
    const page = await back.page('north');
    const call = back.post(await back.token('north'), CLEAR);
    const prompt = await page.prompt();
    line.set('cut');
    await front.gateway.revoke({ userId: 'north', agentId: 'helper' });
    line.set('open');
    expect((await call).code).toBe('SESSION_REVOKED');
    expect(prompt.signal.aborted).toBe(true);
  });

  test("a dead node's agents are no longer shown", async () => {
    const redis = await redisForTest();
    const line = await startLine(redis);
    const front = await startNode(line);
    front.gateway.directory.announce(AGENT);
    const page = await (await startNode(redis)).page('north');
    expect((await page.frame('agents')).agents).toHaveLength(1);
    line.set('cut');
    await eventually(async () => (await page.frame('agents')).agents).toEqual([]);
  });
});

describe.skipIf(skipRedis)('several nodes', () => {
  test('a 2025 session works, and cancels, with each request on another node', async () => {
    const redis = await redisForTest();
    const nodes = [await startNode(redis), await startNode(redis), await startNode(redis)];
    const page = await nodes[0].page('north');
    let turn = 0;
    const roundRobin = (_, init) => fetch(`${nodes[turn++ % 3].base}/mcp`, init);
    const { tool } = await mcpClient(nodes[0].base, await nodes[0].token('north'), {
      fetch: roundRobin,
    });
    for (const text of 'abc') expect((await tool('note_add', { text })).status).toBe('done');

    const cancel = new AbortController();
    const call = tool('note_clear', {}, { signal: cancel.signal });
    const prompt = await page.prompt();
    cancel.abort();
    await expect(call).rejects.toThrow();
    await eventually(() => prompt.signal.aborted).toBe(true);
    expect(page.notes).toEqual(['a', 'b', 'c']);
  });

  test('keys and messages of format 1 are read, and others do no harm', async () => {
    const redis = await redisForTest();
    const node = await startNode(redis);
    const page = await node.page('north');
    const [token, old] = [await node.token('north'), await node.token('north', { agentId: 'old' })];
    await redis.command('ZADD', 'pling:1:revocations', String(Date.now()), '["north","old",null]');
    expect((await node.post(old, DESCRIBE)).code).toBe('SESSION_REVOKED');
    await redis.command(
      'SET',
      'pling:1:reservation:gXREi8of3pb2Hq3ZWp2jvrIZ3thZjRcWkzGy7alAebc',
      'otherpage',
    );
    expect((await node.post(token, add('x', { key: 'k1' }))).code).toBe('REPLAY_DETECTED');

    const keys = await redis.command('KEYS', '*');
    expect(keys.map((key) => key.replace(/(node|reservation):.+/, '$1:ID')).sort()).toEqual([
      'pling:1:dated',
      'pling:1:node:ID',
      'pling:1:presence:north',
      'pling:1:rate:north',
      'pling:1:reservation:ID',
      'pling:1:reservation:ID',
      'pling:1:revocations',
    ]);

    for (const text of [
      '{',
      'null',
      '{"from":"n","message":{"type":"error"}}',
      '{"from":"n","message":{"type":"call"}}',
    ]) {
      await redis.command('PUBLISH', 'pling:1:nodes', text);
    }
    await redis.command(
      'PUBLISH',
      'pling:1:nodes',
      '{"from":"n","message":{"type":"revoked","revocation":{"userId":"north"},"at":4000000000000}}',
    );
    expect((await page.frame('refused')).code).toBe('BRIDGE_REVOKED');
  });

  test('a call that a node reads after its deadline never starts', async () => {
    const redis = await redisForTest();
    const page = await (await startNode(redis)).page('north');
    const [channel] = await redis.command('KEYS', 'pling:1:node:*');
    for (const [text, deadline] of [
      ['late', Date.now() - 1],
      ['in time', 4e12],
    ]) {
      const message = {
        type: 'call',
        id: deadline,
        agent: AGENT,
        pageId: page.id,
        request: envelope(add(text)),
        deadline,
      };
      await redis.command('PUBLISH', channel, JSON.stringify({ from: 'n', message }));
    }
    await eventually(() => page.notes).toEqual(['in time']);
  });

  test('a draining node lets idle pages move on while a busy one finishes', async () => {
    const node = await startNode(await redisForTest(), { limits: { drainMs: 30_000 } });
    const [busy, idle] = [await node.page('north'), await node.page('south')];
    const call = node.post(await node.token('north'), CLEAR);
    const prompt = await busy.prompt();
    const closed = node.gateway.close();
    expect(await idle.frame('refused')).toMatchObject({ code: 'SHUTTING_DOWN', retry: true });
    prompt.answer(true);
    expect((await call).json.result.result.ok).toBe(true);
    await closed;
  });

  test('a revocation that has lapsed but is still in Redis ends nothing', async () => {
    const redis = await redisForTest();
    const node = await startNode(redis);
    await node.page('north');
    await redis.command('ZADD', 'pling:1:revocations', '1000', '["north",null,null]');
    expect((await node.post(await node.token('north'), DESCRIBE)).status).toBe(200);
  });

  test('tokens are not issued without a shared secret', async () => {
    const node = await startNode(await redisForTest(), { secret: undefined });
    await expect(node.token('north')).rejects.toThrow(/same secret/);
  });
});
