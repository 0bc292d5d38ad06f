import { once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { createGateway } from '../../../src/server/gateway/gateway.js';
import { DESCRIBE, envelope, http, ORIGIN, startGateway } from './harness.js';

const PATHS = [
  '/mcp',
  '/surface',
  '/healthz',
  '/metrics',
  '/bridge',
  '/.well-known/oauth-protected-resource',
  '/.well-known/oauth-protected-resource/mcp',
  '/index.html',
];
const UPGRADE = { connection: 'upgrade', upgrade: 'websocket' };

describe('Host and Origin', () => {
  test('one guard covers every route, the fallback and every upgrade', async () => {
    const reached = vi.fn();
    const node = await startGateway({
      metricsToken: 'm',
      fallback: reached,
      upgrades: { '/peer': reached },
    });
    const token = await node.token('north');
    for (const [headers, code] of [
      [{ host: 'evil.example', origin: ORIGIN }, 'HOST_NOT_ALLOWED'],
      [{ host: 'localhost.evil.example' }, 'HOST_NOT_ALLOWED'],
      [{ host: 'localhost:1@evil.example' }, 'HOST_NOT_ALLOWED'],
      [{ host: 'evil.example', 'x-forwarded-host': 'localhost' }, 'HOST_NOT_ALLOWED'],
      [{ origin: `${ORIGIN}.evil.example` }, 'ORIGIN_NOT_ALLOWED'],
      [{ origin: `${ORIGIN}:8443` }, 'ORIGIN_NOT_ALLOWED'],
      [{ origin: 'http://localhost:3000' }, 'ORIGIN_NOT_ALLOWED'],
      [{ origin: 'null' }, 'ORIGIN_NOT_ALLOWED'],
    ]) {
      for (const path of PATHS) {
        expect(await http(node.base + path, { token, headers })).toMatchObject({
          status: 403,
          code,
        });
      }
      for (const path of ['/bridge', '/peer']) {
        const answer = await http(node.base + path, { headers: { ...headers, ...UPGRADE } });
        expect(answer).toMatchObject({ status: 403, code });
      }
    }
    expect(reached).not.toHaveBeenCalled();
  });

  test('a page of an unlisted origin is refused at the upgrade, and the real page stays', async () => {
    const node = await startGateway();
    const page = await node.page('north');
    const stranger = new WebSocket(`ws://127.0.0.1:${node.port}/bridge`, {
      origin: 'https://evil.example',
    });
    expect((await once(stranger, 'error'))[0].message).toContain('403');
    expect((await node.pagesOf('north')).map(({ id }) => id)).toEqual([page.id]);
  });

  test('a missing Origin or token is no identity', async () => {
    const node = await startGateway({ metricsToken: 'm' });
    await node.page('north');
    expect((await http(`${node.base}/bridge`, { headers: UPGRADE })).code).toBe(
      'ORIGIN_NOT_ALLOWED',
    );
    for (const [path, body] of [
      ['/mcp', {}],
      ['/mcp'],
      ['/surface', envelope(DESCRIBE)],
      ['/metrics'],
    ]) {
      expect(await http(node.base + path, { body })).toMatchObject({
        status: 401,
        code: 'AUTH_REQUIRED',
      });
    }
    const inQuery = `${node.base}/surface?access_token=${await node.token('north')}`;
    expect((await http(inQuery, { body: envelope(DESCRIBE) })).status).toBe(401);
  });

  test('it listens on loopback by default', async () => {
    expect((await startGateway()).address).toBe('127.0.0.1');
  });

  test('no development flag opens a console or a debug route', async () => {
    for (const name of ['DEBUG', 'PLING_DEV', 'PLING_DEBUG']) vi.stubEnv(name, '1');
    vi.stubEnv('NODE_ENV', 'development');
    onTestFinished(() => vi.unstubAllEnvs());
    const node = await startGateway({ dev: true, debug: true });
    const token = await node.token('north');
    for (const path of [
      '/',
      '/console',
      '/debug',
      '/devtools',
      '/pages',
      '/status',
      '/metrics',
      '/pling-devtools.js',
      '/constructor',
    ]) {
      for (const headers of [{}, { ...UPGRADE, origin: ORIGIN }]) {
        expect(await http(node.base + path, { token, headers })).toMatchObject({
          status: 404,
          code: 'NOT_FOUND',
        });
      }
    }
  });

  test('origins and hosts are taken as people write them', async () => {
    const node = await startGateway({
      origins: [' HTTPS://App.Example:443/ '],
      publicUrl: 'https://Gateway.example/',
      hosts: ['Inner.example:8080', 'bücher.example'],
    });
    for (const host of [
      'gateway.example',
      'GATEWAY.example:443',
      'inner.example',
      'xn--bcher-kva.example',
      'localhost:1',
      '[::1]:1',
    ]) {
      expect(
        (await http(`${node.base}/healthz`, { headers: { host, origin: ORIGIN } })).status,
      ).toBe(200);
    }
  });

  test('a function for origins is asked at each request', async () => {
    const origins = [];
    const node = await startGateway({
      origins: () => origins,
      fallback: (_, response) => response.end('file'),
    });
    const get = () => http(`${node.base}/file`, { headers: { origin: ORIGIN } });
    expect((await get()).status).toBe(403);
    origins.push(ORIGIN);
    expect((await get()).text).toBe('file');
  });

  test('a listed origin passes the preflight, and is never allowed cookies', async () => {
    const node = await startGateway();
    const asking = { origin: ORIGIN, 'access-control-request-headers': 'authorization' };
    const { status, headers } = await http(`${node.base}/mcp`, {
      method: 'OPTIONS',
      headers: asking,
    });
    expect(status).toBe(204);
    expect(headers).toMatchObject({
      'access-control-allow-origin': ORIGIN,
      'access-control-allow-headers': 'authorization',
    });
    expect(headers).not.toHaveProperty('access-control-allow-credentials');
  });

  test('a wrong method, and a proxy that drops the upgrade, are explained', async () => {
    const node = await startGateway();
    expect(await http(`${node.base}/surface`)).toMatchObject({
      status: 405,
      headers: { allow: 'POST' },
    });
    expect((await http(`${node.base}/bridge`)).json.error.message).toContain('Upgrade');
  });
});

test.each([
  [{ origins: undefined }, /origins/],
  [{ origins: ['*'] }, /not an origin/],
  [{ origins: ['https://*.example.com'] }, /not an origin/],
  [{ origins: ['localhost:5173'] }, /not an origin/],
  [{ origins: ['https://app.example/page'] }, /not an origin/],
  [{ secret: 'short' }, /32 characters/],
  [{ proxies: true }, /number of proxies/],
  [{ basePath: '/a/../b' }, /plain path/],
  [{ redis: 'localhost:6379' }, /redis:\/\//],
  [{ verifyAgent: { jwksUrl: 'http://127.0.0.1/keys', issuer: 'me' } }, /audience/],
  [{ verifyAgent: 'a token' }, /a function/],
  [{ limits: { maxPages: 0 } }, /maxPages/],
  [{ limits: { drainMs: NaN } }, /drainMs/],
  [{ limits: { maxMesageBytes: 1 } }, /no limit "maxMesageBytes"/],
])('the mistake %j is refused at start-up', async (options, message) => {
  await expect(createGateway({ origins: [], logger: false, ...options })).rejects.toThrow(message);
});
