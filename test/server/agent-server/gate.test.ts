import { afterEach, describe, expect, test, vi } from 'vitest';
import { FAKE_CLOCK } from '../bridge/raw-page.js';
import { flush } from '../bridge/raw-page.js';
import { counter, hooks, metadata, startServer, verdict } from './fixtures.js';

afterEach(() => void vi.useRealTimers());

function start(options = {}, policy = {}, count: unknown = 0) {
  const { state, dispatcher } = counter(count);
  return { state, ...startServer({ target: { dispatcher, metadata, ...policy }, ...options }) };
}

const throws = () => Promise.reject(new Error('secret'));
const scoped = { scope: 'write' };
const limited = { rateLimit: '2/min' };

test.each([
  ['counter', '400 bad tool', -32602],
  [7, '400 bad tool', -32602],
  ['other/add', '404 no live instance', -32601],
  ['counter/unlisted', '404 no action', -32601],
  ['counter/constructor', '404 no action', -32601],
  ['counter/set_add', '404 no action', -32601],
  ['pling-surface/handle', '404 no live instance', -32601],
])('refuses the tool %s, before asking for a token', async (name, expected, code) => {
  const { server, state } = start({}, scoped);
  const envelope = await server.callTool(name, []);
  expect(verdict(envelope)).toBe(expected);
  expect(envelope.jsonrpc).toEqual({ code, message: envelope.error });
  expect(state.count).toBe(0);
});

test.each([
  ['401 AUTH_MISSING', -32001, { authPlugin: undefined }, scoped, 'ada write'],
  ['401 AUTH_UNVERIFIABLE', -32001, { authPlugin: { checkScope: () => true } }, scoped, 'ada'],
  ['401 AUTH_REQUIRED', -32001, {}, scoped, undefined],
  ['401 AUTH_REQUIRED', -32001, {}, limited, undefined],
  ['401 AUTH_INVALID', -32001, {}, scoped, 'bad write'],
  ['401 AUTH_INVALID', -32001, {}, {}, 'bad'],
  ['401 AUTH_INVALID', -32001, { authPlugin: { verify: () => ({}) } }, scoped, 'ada'],
  ['403 SCOPE_DENIED', -32002, {}, scoped, 'ada writer'],
  [
    '403 SCOPE_DENIED',
    -32002,
    { authPlugin: { ...hooks.authPlugin, checkScope: () => 'yes' } },
    scoped,
    'ada write',
  ],
  ['403 ACTOR_DENIED', -32002, { actorResolver: { resolve: () => null } }, {}, 'ada'],
  ['429 RATE_LIMIT_MISSING', -32003, {}, limited, 'ada'],
  [
    '429 RATE_LIMITED',
    -32003,
    { rateLimitPlugin: { checkRateLimit: () => false } },
    limited,
    'ada',
  ],
  ['503 AUTH_UNAVAILABLE', -32603, { authPlugin: { verify: throws } }, scoped, 'ada'],
  ['503 ACTOR_UNAVAILABLE', -32603, { actorResolver: { resolve: throws } }, {}, 'ada'],
  [
    '503 RATE_LIMIT_UNAVAILABLE',
    -32603,
    { rateLimitPlugin: { checkRateLimit: throws } },
    limited,
    'ada',
  ],
])('an action gets %s, and does not run', async (expected, code, options, policy, jwt) => {
  const { server, state } = start({ ...options, authDiscoveryUrl: 'https://id.example' }, policy);
  const envelope = await server.callTool('counter/add', [1], { jwt, userId: 'ada' });
  expect(verdict(envelope)).toBe(expected);
  expect(envelope.jsonrpc.code).toBe(code);
  expect(envelope.authDiscoveryUrl).toBe(envelope.code === 401 ? 'https://id.example' : undefined);
  expect(envelope.retryAfter).toBe(envelope.code === 503 ? 30 : undefined);
  expect(envelope.error).not.toContain('secret');
  expect(state.count).toBe(0);
});

test.each([
  ['401 AUTH_REQUIRED', {}, ''],
  ['503 ACTOR_UNAVAILABLE', { actorResolver: undefined }, 'ada'],
  ['503 CAPABILITY_UNAVAILABLE', { authorizeDataRead: undefined }, 'ada'],
  ['503 CAPABILITY_UNAVAILABLE', { authorizeDataRead: throws }, 'ada'],
  ['403 CAPABILITY_DENIED', { authorizeDataRead: () => ({ allow: false }) }, 'ada'],
  ['403 CAPABILITY_DENIED', { authorizeDataRead: () => undefined }, 'ada'],
  ['ok', { authorizeDataRead: () => true }, 'ada'],
])('a read gets %s', async (expected, options, jwt) => {
  expect(verdict(await start(options).read(jwt))).toBe(expected);
});

test('an open action needs no token, and a scoped one runs with its scope', async () => {
  expect(await start({ authPlugin: undefined }).act()).toEqual({ result: 1 });
  expect(await start({}, scoped).act('ada read write')).toEqual({ result: 1 });
});

test("the hooks get the token's own subject, never the caller's word", async () => {
  const checkRateLimit = vi.fn(() => true);
  const authorizeDataRead = vi.fn(() => true);
  const { server } = start({ rateLimitPlugin: { checkRateLimit }, authorizeDataRead }, limited);
  await server.callTool('counter/count', null, { jwt: 'ada', userId: 'bob' });
  expect(checkRateLimit).toHaveBeenCalledWith('2/min', 'ada:counter');
  expect(authorizeDataRead).toHaveBeenCalledWith({
    actor: { organizationId: 'ada' },
    tag: 'counter',
    member: 'count',
  });
});

test.each([
  [undefined, 5000],
  [200, 200],
])('a hook that hangs fails closed, with securityHookTimeoutMs %s', async (given, ms) => {
  vi.useFakeTimers(FAKE_CLOCK);
  const authPlugin = { verify: () => new Promise(() => {}) };
  const settled = vi.fn(verdict);
  void start({ authPlugin, securityHookTimeoutMs: given }).act('ada').then(settled);
  await vi.advanceTimersByTimeAsync(ms - 1);
  expect(settled).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  await flush();
  expect(settled).toHaveReturnedWith('503 AUTH_UNAVAILABLE');
});

describe('projection', () => {
  const read = (value, projection, projectionLimits?) =>
    start(
      { authorizeDataRead: () => ({ allow: true, projection }), projectionLimits },
      {},
      value,
    ).read();
  const nested = (depth) => (depth === 0 ? 1 : { a: nested(depth - 1) });

  test.each([
    [{ a: 0, b: { c: false, d: 3 }, e: 4 }, ['a', 'b.c', 'absent.x'], { a: 0, b: { c: false } }],
    [[{ a: [{ b: 1, c: 2 }] }, 'secret'], ['a.b'], [{ a: [{ b: 1 }] }, null]],
    [{ a: { b: 1, c: 2 } }, ['a.b', 'a', 'a.c.d'], { a: { b: 1, c: 2 } }],
    [{ a: 'secret' }, ['a.length', 'constructor', '__proto__.x'], {}],
    [{ a: 1 }, [], {}],
  ])('of %j to %j', async (value, paths, result) => {
    expect(await read(value, paths)).toEqual({ result });
  });

  test.each([
    ['32 levels', nested(32), ['a'], undefined, 'ok'],
    ['33 levels', nested(33), ['a'], undefined, '503 CAPABILITY_UNAVAILABLE'],
    ['10,000 values', { a: Array(9998).fill(0) }, ['a'], undefined, 'ok'],
    ['10,001 values', { a: Array(9999).fill(0) }, ['a'], undefined, '503 CAPABILITY_UNAVAILABLE'],
    ['more than maxDepth', nested(3), ['a'], { maxDepth: 2 }, '503 CAPABILITY_UNAVAILABLE'],
    ['more than maxNodes', nested(3), ['a'], { maxNodes: 3 }, '503 CAPABILITY_UNAVAILABLE'],
    ['a bare value', 'secret', ['a'], undefined, '503 CAPABILITY_UNAVAILABLE'],
    ['a grant with no list', { a: 1 }, null, undefined, '503 CAPABILITY_UNAVAILABLE'],
  ])('of %s', async (_name, value, paths, limits, expected) => {
    expect(verdict(await read(value, paths, limits))).toBe(expected);
  });
});

describe('the middleware', () => {
  const resolveAuth = (request) => ({ jwt: request.headers.get('authorization') });
  const call = JSON.stringify({ tool: 'counter/add', params: [2] });
  function post(options, body, headers = {}, path = '/__aihu/tools/call') {
    const middleware = start(options, scoped).server.service.asMiddleware();
    return middleware(new Request(`http://localhost${path}`, { method: 'POST', body, headers }));
  }

  test('serves a call with the credential that resolveAuth finds', async () => {
    const response = await post({ resolveAuth }, call, { authorization: 'ada write' });
    expect([response.status, await response.json()]).toEqual([200, { result: 2 }]);
  });

  test('leaves other paths and methods alone', async () => {
    expect(await post({}, call, {}, '/other')).toBeNull();
    const middleware = start().server.service.asMiddleware();
    expect(await middleware(new Request('http://localhost/__aihu/tools/call'))).toBeNull();
  });

  test.each([
    [401, {}, call, { authorization: 'ada write' }],
    [503, { resolveAuth: throws }, call, {}],
    [400, {}, '{', {}],
    [400, {}, '{"tool":7}', {}],
    [400, {}, undefined, {}],
    [413, {}, ' '.repeat(2 ** 20 + 1), {}],
    [415, { resolveAuth }, call, { authorization: 'ada write', origin: 'https://other.example' }],
  ])('answers %i as its status and its code', async (status, options, body, headers) => {
    const response = await post(options, body, headers);
    expect([response.status, (await response.json()).code]).toEqual([status, status]);
  });
});
