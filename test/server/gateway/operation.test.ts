import { pino } from 'pino';
import { expect, test } from 'vitest';
import { add, DESCRIBE, eventually, http, mcpClient, startGateway } from './harness.js';

function captureLog() {
  const lines = [];
  return { lines, logger: pino({ level: 'debug' }, { write: (line) => lines.push(line) }) };
}

test('the audit says who called what, under the id of the request', async () => {
  const node = await startGateway();
  const page = await node.page('north');
  const token = await node.token('north', { sessionId: 's1' });
  const { headers } = await node.post(token, add('x', { id: 'r1' }));
  expect(node.events.find(({ event }) => event === 'call')).toEqual({
    event: 'call',
    at: expect.stringMatching(/^\d{4}-.*Z$/),
    correlationId: headers['x-request-id'],
    requestId: 'r1',
    userId: 'north',
    agentId: 'helper',
    sessionId: 's1',
    pageId: page.id,
    method: 'invoke',
    capability: 'note.add',
    outcome: 'done',
    durationMs: expect.any(Number),
  });
  await node.post(token, add(undefined), { headers: { 'x-request-id': 'from-proxy' } });
  expect(node.events.at(-1)).toMatchObject({
    correlationId: 'from-proxy',
    outcome: 'failed',
    code: 'INVALID_PARAMS',
  });
  const odd = await node.post(token, DESCRIBE, { headers: { 'x-request-id': 'a" b' } });
  expect(odd.headers['x-request-id']).toMatch(/^[\da-f-]{36}$/);

  await node.gateway.revoke({ userId: 'north' });
  await node.post(token, DESCRIBE);
  expect(new Set(node.events.map(({ event }) => event))).toEqual(
    new Set([
      'page-connected',
      'session-created',
      'call',
      'page-closed',
      'revoked',
      'request-refused',
    ]),
  );
});

test('each call of a 2025 MCP session has its own correlation id', async () => {
  const node = await startGateway();
  await node.page('north');
  const { tool } = await mcpClient(node.base, await node.token('north'));
  await tool('who');
  await tool('who');
  const ids = node.events.filter(({ event }) => event === 'call').map((call) => call.correlationId);
  expect(new Set(ids).size).toBe(2);
});

test('no token, argument or result reaches the log, the audit or the metrics', async () => {
  const { lines, logger } = captureLog();
  const verifyAgent = (token) => Promise.reject(new Error(`No row for ${token}`));
  const node = await startGateway({ logger, verifyAgent, metricsToken: 'METRICS' });
  const pageToken = await node.gateway.createPageToken({ userId: 'north' });
  await node.page('north', { token: pageToken });
  const token = await node.token('north');
  await node.post(token, add('PRIVATE'));
  await node.post(token, DESCRIBE);
  await node.post('UNKNOWN', DESCRIBE);
  await http(`${node.base}/mcp?token=QUERY`, { token, body: '{"PRIVATE' });
  const { text } = await http(`${node.base}/metrics`, { token: 'METRICS' });

  expect(lines.map((line) => JSON.parse(line).msg)).toEqual(
    expect.arrayContaining(['audit', 'verifier failed']),
  );
  const written = lines.join() + JSON.stringify(node.events) + text;
  for (const secret of [token, pageToken, 'PRIVATE', 'UNKNOWN', 'QUERY', 'METRICS']) {
    expect(written).not.toContain(secret);
  }
});

test('an audit sink that fails harms no call', async () => {
  const { lines, logger } = captureLog();
  const node = await startGateway({
    logger,
    onAudit: () => Promise.reject(new Error('disk full')),
  });
  await node.page('north');
  expect((await node.post(await node.token('north'), DESCRIBE)).json.ok).toBe(true);
  await eventually(() => lines.join()).toContain('disk full');
});

test('metrics need their own token, and no client adds a label', async () => {
  const node = await startGateway({ metricsToken: 'm' });
  await node.page('north');
  const token = await node.token('north');
  await node.post(token, add('x'));
  await node.post(token, { method: 'MADE-UP' });
  await node.post(token, { method: 'invoke', capability: 'MADE-UP' });
  await http(`${node.base}/MADE-UP`);
  expect((await http(`${node.base}/metrics`, { token })).status).toBe(401);

  const { text } = await http(`${node.base}/metrics`, { token: 'm' });
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'pling_pages 1',
      'pling_backend_up 1',
      'pling_calls_in_flight 0',
      'pling_calls_total{method="invoke",outcome="done"} 1',
      'pling_calls_total{method="unknown",outcome="failed"} 1',
      'pling_call_duration_seconds_count{method="invoke"} 2',
      'pling_http_requests_total{route="other",status="404"} 1',
      'pling_refusals_total{code="AUTH_INVALID"} 1',
    ]),
  );
  expect(text).not.toMatch(/MADE-UP|north|helper/);
});

test.each([false, true])(
  'an idle MCP client does not hold up the drain (2026: %s)',
  async (modern) => {
    const node = await startGateway({ limits: { drainMs: 600_000 } });
    await node.page('north');
    await (await mcpClient(node.base, await node.token('north'), { modern })).tool('who');
    await node.gateway.close();
    await expect(node.health()).rejects.toThrow(/ECONNREFUSED/);
  },
);
