import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { skipRedis, startRedis } from '../../support/redis.js';
import {
  add,
  CLEAR,
  createNotes,
  DESCRIBE,
  dial,
  eventually,
  mcpClient,
  startGateway,
  WHO,
} from './harness.js';

/** `front` serves the agents and `back` holds the pages. Without Redis they are one node. */
function contract(startNodes) {
  test('a call reaches the page, with the verified session and nothing else', async () => {
    const [front, back] = await startNodes();
    const page = await back.page('north');
    const { token, sessionId, expiresAt } = await back.gateway.createSession({
      userId: 'north',
      agentId: 'helper',
      agentName: 'Helper',
      tenant: 'acme',
    });
    const forged = { ...WHO, session: { userId: 'south' }, userId: 'south' };
    const { json } = await front.post(token, forged);
    const facts = { userId: 'north', agentId: 'helper', agentName: 'Helper', sessionId, expiresAt };
    expect(json.result.result.data).toMatchObject({ userId: 'north', sessionId });
    expect((await page.frame('invoke')).args[1]).toEqual({
      ...facts,
      stamp: expect.any(String),
    });
    expect(JSON.stringify(page.frames)).not.toContain(token);
  });

  test("a session's scope and origins bound what it sees and calls", async () => {
    const [front, back] = await startNodes();
    const page = await back.page('north');
    const narrow = await front.token('north', { scope: ['who'] });
    const { json } = await front.post(narrow, DESCRIBE);
    expect(json.result.capabilities.map(({ id }) => id)).toEqual(['who']);
    expect((await front.post(narrow, add('x'))).code).toBe('CAPABILITY_NOT_EXPOSED');
    const elsewhere = await front.token('north', { origins: ['https://other.example'] });
    expect((await front.post(elsewhere, add('x'), { surface: page.id })).code).toBe('NO_SURFACE');
    expect(page.notes).toEqual([]);
  });

  test('with two pages the agent must name one', async () => {
    const [front, back] = await startNodes();
    const [one, two] = [await front.page('north'), await back.page('north')];
    const token = await front.token('north');
    const { status, json } = await front.post(token, add('x'));
    expect([status, json.error.code]).toEqual([409, 'AMBIGUOUS_SURFACE']);
    expect(new Set(json.error.surfaces.map(({ id }) => id))).toEqual(new Set([one.id, two.id]));
    await front.post(token, add('x'), { surface: two.id });
    const other = await back.page('north', { surface: createNotes('diary') });
    await front.post(token, add('y'), { surface: 'diary' });
    expect([one.notes, two.notes, other.notes]).toEqual([[], ['x'], ['y']]);
  });

  test('a page that connects again replaces its old connection', async () => {
    const [front, back] = await startNodes();
    const old = await back.page('north');
    const reloaded = dial(front.base, await front.gateway.createPageToken({ userId: 'north' }), {
      pageId: old.pageId,
    });
    expect((await old.frame('refused')).code).toBe('BRIDGE_REPLACED');
    await eventually(async () => (await back.pagesOf('north')).map(({ id }) => id)).toEqual([
      old.id,
    ]);
    await back.post(await back.token('north'), add('x'));
    expect([old.notes, reloaded.notes]).toEqual([[], ['x']]);
  });

  test('a page that leaves is no longer listed', async () => {
    const [front, back] = await startNodes();
    const page = await back.page('north');
    expect(await front.pagesOf('north')).toHaveLength(1);
    page.socket.close();
    await eventually(() => front.pagesOf('north')).toEqual([]);
    const { status, code } = await front.post(await front.token('north'), DESCRIBE);
    expect([status, code]).toEqual([404, 'NO_SURFACE']);
  });

  test('a write whose page goes away is unknown', async () => {
    const [front, back] = await startNodes();
    const page = await back.page('north');
    const call = front.post(await front.token('north'), CLEAR);
    await page.prompt();
    page.socket.terminate();
    const { status, json } = await call;
    expect([status, json.error.outcome]).toEqual([504, 'unknown']);
  });

  test('an agent that hangs up withdraws its prompt', async () => {
    const [front, back] = await startNodes();
    const page = await back.page('north');
    const hangUp = new AbortController();
    const call = front.post(await front.token('north'), CLEAR, { signal: hangUp.signal });
    const prompt = await page.prompt();
    hangUp.abort();
    await expect(call).rejects.toThrow(/aborted/);
    await eventually(() => prompt.signal.aborted).toBe(true);
  });

  test.each([false, true])(
    'MCP hears of pages, progress and cancellation (2026: %s)',
    async (modern) => {
      const [front, back] = await startNodes();
      const { client, tool } = await mcpClient(
        front.base,
        await front.token('north', { agentName: 'Helper' }),
        { modern },
      );
      const page = await back.page('north');
      expect(await tool('note_add', { text: 'x' })).toMatchObject({ status: 'done' });
      expect((await client.listTools()).tools.map(({ name }) => name)).toContain('note_clear');
      expect((await page.frame('agents')).agents).toEqual([{ id: 'helper', name: 'Helper' }]);

      const cancel = new AbortController();
      const progress = [];
      const call = tool(
        'note_clear',
        {},
        { signal: cancel.signal, onprogress: (p) => progress.push(p) },
      );
      const prompt = await page.prompt();
      await eventually(() => progress.length).toBeGreaterThan(0);
      cancel.abort();
      await expect(call).rejects.toThrow();
      await eventually(() => prompt.signal.aborted).toBe(true);
      prompt.answer(true);
      await tool('note_add', { text: 'y' });
      expect(page.notes).toEqual(['x', 'y']);
    },
  );

  test("a user's changes are reported to listeners", async () => {
    const [front, back] = await startNodes();
    const changed = [];
    front.gateway.directory.onChange((userId) => changed.push(userId));
    await back.page('north');
    await eventually(() => changed).toContain('north');
  });

  test.each([
    ['a session', { sessionId: 's1' }, true],
    ['an agent', { agentId: 'helper' }, false],
  ])('revoking %s withdraws its prompt and stops its next call', async (_, what, siblingStays) => {
    const [front, back] = await startNodes();
    const page = await back.page('north');
    const token = await front.token('north', { sessionId: 's1' });
    const sibling = await front.token('north', { sessionId: 's2' });
    const other = await front.token('north', { agentId: 'other' });
    await front.post(token, add('kept'));
    const call = back.post(token, CLEAR);
    const prompt = await page.prompt();

    await front.gateway.revoke({ userId: 'north', ...what });
    expect(await back.post(token, add('x'))).toMatchObject({
      status: 401,
      code: 'SESSION_REVOKED',
    });
    expect((await call).code).toBe('SESSION_REVOKED');
    expect(prompt.signal.aborted).toBe(true);
    prompt.answer(true);
    expect((await back.post(sibling, DESCRIBE)).status).toBe(siblingStays ? 200 : 401);
    expect((await back.post(other, DESCRIBE)).status).toBe(200);
    expect(page.notes).toEqual(['kept']);
  });

  test('revoking a user ends pages and agents, and a new sign-in works', async () => {
    const [front, back] = await startNodes();
    const pageToken = await back.gateway.createPageToken({ userId: 'north' });
    const page = await back.page('north', { token: pageToken });
    const bystander = await back.page('south');
    const token = await front.token('north');
    const call = front.post(token, CLEAR);
    const prompt = await page.prompt();

    await front.gateway.revoke({ userId: 'north' });
    expect(await page.frame('refused')).not.toHaveProperty('retry');
    expect(prompt.signal.aborted).toBe(true);
    expect((await call).json.ok).toBe(false);
    expect((await dial(back.base, pageToken).frame('refused')).code).toBe('SESSION_REVOKED');

    const again = await back.page('north');
    expect((await back.post(token, add('old'))).code).toBe('SESSION_REVOKED');
    await front.post(await front.token('north'), add('new'));
    await front.post(await front.token('south'), add('own'));
    expect([again.notes, bystander.notes]).toEqual([['new'], ['own']]);
  });

  test.each([
    ['key', { key: 'k1' }],
    ['request id', { id: 'r1' }],
  ])('a %s has one effect, even on another device', async (_, handle) => {
    const [front, back] = await startNodes();
    const [laptop, phone] = [await back.page('north'), await front.page('north')];
    const token = await front.token('north');
    await front.post(token, add('x', handle), { surface: laptop.id });
    await back.post(token, add('x', handle), { surface: laptop.id });
    const { json } = await back.post(token, add('x', handle), { surface: phone.id });
    expect(json.error).toMatchObject({ code: 'REPLAY_DETECTED', outcome: 'unknown' });
    expect([laptop.notes, phone.notes]).toEqual([['x'], []]);
  });

  test('a retry may go to a tab that shares the record of outcomes', async () => {
    const [front, back] = await startNodes();
    const first = await back.page('north');
    const second = await front.page('north', { surface: first.surface });
    const token = await front.token('north');
    await front.post(token, add('x', { key: 'k1' }), { surface: first.id });
    const { json } = await back.post(token, add('x', { key: 'k1' }), { surface: second.id });
    expect(json).toMatchObject({ ok: true, replayed: true });
    expect(first.notes).toEqual(['x']);
  });

  test("a user's rate limit counts all nodes and agents, and spares other users", async () => {
    const [front, back] = await startNodes({ limits: { userRequestsPerMinute: 2 } });
    await front.post(await front.token('north'), DESCRIBE);
    await back.post(await front.token('north', { agentId: 'other' }), DESCRIBE);
    const { status, headers, json } = await back.post(await front.token('north'), DESCRIBE);
    expect([status, json.error.code]).toEqual([429, 'RATE_LIMITED']);
    expect(json.error.message).toContain('userRequestsPerMinute');
    expect(Number(headers['retry-after'])).toBe(Math.ceil(json.error.retryAfterMs / 1000));
    expect((await back.post(await front.token('south'), DESCRIBE)).code).toBe('NO_SURFACE');
  });

  test('one user gets nothing of another by any route, tool, page id or handle', async () => {
    const [front, back] = await startNodes({ waitMs: 50 });
    const page = await back.page('north');
    const north = await mcpClient(front.base, await front.token('north', { sessionId: 's' }));
    await north.tool('pling_invoke', {
      capability: 'note.add',
      input: { text: 'PRIVATE' },
      key: 'k1',
    });
    const { call } = await north.tool('pling_invoke', { capability: 'note.clear', key: 'k2' });
    expect(call).toContain(page.id);
    const prompt = await page.prompt();
    const framesBefore = page.frames.length;

    // The same agent and session ids, and in the end a page with the same id of its own.
    const token = await front.token('south', { sessionId: 's' });
    const seen = [];
    for (const withOwnPage of [false, true]) {
      const own = withOwnPage && (await back.page('south', { pageId: page.pageId }));
      for (const node of [front, back]) {
        for (const surface of [page.id, 'notes', undefined]) {
          for (const fields of [DESCRIBE, add('x'), { method: 'result', input: { key: 'k1' } }]) {
            const answer = await node.post(token, fields, { surface });
            if (!own || surface === page.id) expect(answer.code).toBe('NO_SURFACE');
            seen.push(answer.text);
          }
        }
        for (const modern of [false, true]) {
          const { client, tool } = await mcpClient(node.base, token, { modern });
          const { tools } = await client.listTools();
          expect(tools.some(({ name }) => name === 'note_add')).toBe(withOwnPage);
          const answers = [
            await tool('pling_describe', { surface: page.id }),
            await tool('pling_invoke', { surface: page.id, capability: 'who' }),
            await tool('pling_result', { call }),
            await tool('pling_result', { call: call.replace('k2', 'k1') }),
          ];
          expect(answers.map(({ status }) => status)).toEqual([
            'failed',
            'failed',
            'unknown',
            'unknown',
          ]);
          seen.push(JSON.stringify([answers, await tool('note_add', { text: 'x' }).catch(String)]));
        }
        const headers = {
          authorization: `Bearer ${token}`,
          'mcp-session-id': north.transport.sessionId,
          accept: 'application/json, text/event-stream',
          'content-type': 'application/json',
        };
        const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
        for (const init of [{ method: 'POST', body }, { method: 'GET' }, { method: 'DELETE' }]) {
          expect((await fetch(`${node.base}/mcp`, { headers, ...init })).status).toBe(404);
        }
        const agent = { userId: 'south', agentId: 'helper', sessionId: 's', expiresAt: Infinity };
        expect(await node.gateway.directory.call(agent, page.id, DESCRIBE)).toMatchObject({
          code: 'NO_SURFACE',
        });
        const asAgent = await dial(node.base, token).frame('refused');
        expect(asAgent.code).toBe('AUTH_INVALID');
      }
    }
    await front.gateway.revoke({ userId: 'south', agentId: 'helper' });

    expect(seen.join()).not.toContain('PRIVATE');
    expect(page.frames.slice(framesBefore).filter(({ type }) => type !== 'ping')).toEqual([]);
    expect(page.notes).toEqual(['PRIVATE']);
    prompt.answer(true);
    await eventually(() => north.tool('pling_result', { call })).toMatchObject({ status: 'done' });
  });

  test('a draining node finishes its calls, refuses new ones and sends its pages on', async () => {
    const [front, back] = await startNodes({ limits: { drainMs: 30_000 } });
    const page = await back.page('north');
    const token = await front.token('north');
    const call = front.post(token, CLEAR);
    const prompt = await page.prompt();
    const closed = back.gateway.close();
    expect(await back.health()).toBe('draining');
    expect(await front.post(token, add('x'))).toMatchObject({ status: 503, code: 'SHUTTING_DOWN' });
    prompt.answer(true);
    expect((await call).json.result.result.ok).toBe(true);
    await closed;
    expect(await page.frame('refused')).toMatchObject({ code: 'SHUTTING_DOWN', retry: true });
  });

  test('a call that outlasts the drain is answered as unknown', async () => {
    const [front, back] = await startNodes();
    const page = await back.page('north');
    const call = front.post(await front.token('north'), CLEAR);
    await page.prompt();
    await back.gateway.close();
    expect((await call).json.error.outcome).toBe('unknown');
  });
}

describe('on the embedded store', () => {
  contract(async (options) => {
    const node = await startGateway(options);
    return [node, node];
  });
});

describe.skipIf(skipRedis)('on Redis', () => {
  let server;
  beforeAll(async () => {
    server = await startRedis();
    return server.stop;
  });
  contract(async (options) => {
    const redis = { url: server.url, prefix: randomUUID() };
    const limits = { redisTimeoutMs: 10_000, ...options?.limits };
    return [
      await startGateway({ ...options, redis, limits }),
      await startGateway({ ...options, redis, limits }),
    ];
  });
});
