import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  describe,
  expect,
  it,
  onTestFinished,
} from 'vitest';
import { createSandbox, hello, ROOT, send } from '../support/pling.js';
import { skipRedis, startRedis } from '../support/redis.js';
import { connectSocketPage } from '../support/socket-page.js';

const ORIGIN = 'https://app.example.test';
const FILES = { 'index.html': '<!doctype html><title>Site</title>', 'style.css': 'p {}' };
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const tokenIn = ({ body }) => /name="pling-pairing" content="([^"]+)"/.exec(body)?.[1];

describe('pling serve DIR', () => {
  let box;
  let server;
  beforeAll(async () => {
    box = await createSandbox();
    server = await box.serve([await box.folder(FILES)]);
  });
  afterAll(() => box.close());

  it('pairs each page with a token for the origin that it was fetched from', async () => {
    const origin = `http://localhost:${server.port}`;
    const page = await send(server.port, '/', { headers: { host: `localhost:${server.port}` } });
    expect(page.body).toContain(`data-bridge="${server.bridge}"`);
    const token = tokenIn(page);
    expect((await hello(server.bridge, { origin, token })).type).toBe('welcome');
    expect((await hello(server.bridge, { origin: server.url, token })).type).toBe('refused');
    expect((await send(server.port, '/mcp', { headers: bearer(token) })).status).toBe(401);
  });

  it('pairs no page that comes through a proxy', async () => {
    const page = await send(server.port, '/', { headers: { 'x-forwarded-for': '127.0.0.1' } });
    expect(page.body).toBe(FILES['index.html']);
  });

  it.each(['pling.js', 'pling-devtools.js'])('answers /%s from the package', async (name) => {
    const { body, headers } = await send(server.port, `/${name}`);
    expect(body).toBe(readFileSync(join(ROOT, 'dist', name), 'utf8'));
    expect(headers['content-type']).toContain('javascript');
    expect((await send(server.port, '/cli.js')).status).toBe(404);
  });

  it.each(['/', '/style.css', '/pling.js', '/mcp', '/surface', '/healthz', '/metrics'])(
    'refuses %s under a foreign Host or Origin',
    async (path) => {
      for (const foreign of [{ host: `foreign.test:${server.port}` }, { origin: ORIGIN }]) {
        const headers = { ...bearer(box.tokens().agentToken), ...foreign };
        expect((await send(server.port, path, { headers })).status).toBe(403);
      }
    },
  );

  it('refuses the bridge under a foreign Host', async () => {
    const page = { origin: server.url, token: box.tokens().pageToken };
    const headers = { host: 'foreign.test' };
    expect(await hello(server.bridge, { ...page, headers })).toEqual({ status: 403 });
  });

  it.runIf(process.platform === 'linux')('listens on loopback only', () => {
    const port = server.port.toString(16).toUpperCase().padStart(4, '0');
    const listening = new RegExp(`\\w+(?=:${port} 0+:0000 0A )`, 'g');
    const bound = (table) => readFileSync(`/proc/net/${table}`, 'utf8').match(listening) ?? [];
    expect(bound('tcp')).toEqual(['0100007F']);
    expect(bound('tcp6').filter((address) => !/^0{24}01000000$/.test(address))).toEqual([]);
  });

  it('wants the agent token on every route but /healthz', async () => {
    const { pageToken, agentToken } = box.tokens();
    for (const headers of [{}, bearer(pageToken)]) {
      for (const [method, path] of [
        ['POST', '/mcp'],
        ['POST', '/surface'],
        ['GET', '/metrics'],
      ]) {
        expect((await send(server.port, path, { method, headers })).status).toBe(401);
      }
    }
    expect((await send(server.port, '/metrics', { headers: bearer(agentToken) })).status).toBe(200);
    expect((await send(server.port, '/healthz')).status).toBe(200);
  });

  it('sends an agent with no page to its own address, and prints no secret', async () => {
    const { code, message } = await (await box.http(server)).call('pling_describe');
    expect(code).toBe('NO_SURFACE');
    expect(message).toContain(`open ${server.url}/ `);
    for (const secret of Object.values(box.tokens()).slice(1)) {
      expect(server.stdout + server.stderr).not.toContain(secret);
    }
  });
});

describe('pling serve, set up otherwise', () => {
  let box;
  beforeEach(async () => (box = await createSandbox()));
  afterEach(() => box.close());

  const config = async (name, text) => ['--config', join(await box.folder({ [name]: text }), name)];

  it('binds wider only with chosen tokens, and then hands out none', async () => {
    const args = [await box.folder(FILES), '--host', '0.0.0.0'];
    const refused = await box.run(['serve', ...args, '--port', 0]);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('AUTH_REQUIRED') });

    const env = { PLING_PAGE_TOKEN: crypto.randomUUID(), PLING_AGENT_TOKEN: crypto.randomUUID() };
    const server = await box.serve(args, { env });
    expect((await send(server.port, '/')).body).toBe(FILES['index.html']);
    const page = { origin: server.url, token: env.PLING_PAGE_TOKEN };
    expect((await hello(server.bridge, page)).type).toBe('welcome');
  });

  it("lets a config module's verifiers alone decide", async () => {
    const module = `setInterval(() => {}, 1000);
      export default {
        origins: ['${ORIGIN}/'],
        verifyPage: (token) => token === 'ada-page' && { userId: 'ada' },
        verifyAgent: (token) => token === 'ada-agent' && { userId: 'ada', agentId: 'helper' },
      };`;
    const env = { PLING_PAGE_TOKEN: 'page', PLING_AGENT_TOKEN: 'agent' };
    const args = [await box.folder(FILES), ...(await config('gateway.mjs', module))];
    const server = await box.serve(args, { env });

    const verdict = async (token) => (await hello(server.bridge, { origin: ORIGIN, token })).type;
    expect([await verdict('ada-page'), await verdict('page')]).toEqual(['welcome', 'refused']);
    const agent = await box.http(server, { token: 'ada-agent' });
    expect((await agent.call('pling_describe')).code).toBe('NO_SURFACE');
    expect((await send(server.port, '/mcp', { headers: bearer('agent') })).status).toBe(401);
    expect((await send(server.port, '/')).body).toBe(FILES['index.html']);
    expect(await server.stop()).toBe(0);
  });

  it.skipIf(skipRedis)("reaches another node's page through --redis", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const args = ['--origin', ORIGIN, '--redis', redis.url];
    const [one, other] = await Promise.all([box.serve(args), box.serve(args)]);
    const token = box.tokens().pageToken;
    const page = await connectSocketPage({ url: one.bridge, origin: ORIGIN, token });
    onTestFinished(() => page.close());

    const agent = await box.http(other);
    await agent.connected();
    expect((await agent.call('todo_add', { text: 'Far away' })).status).toBe('done');
    expect(JSON.stringify(page.todos)).toContain('Far away');
  });

  it('tunes the one-user gateway with JSON, as an editor may save it', async () => {
    const json = `\ufeff{\r\n"origins": ["${ORIGIN}"], "limits": { "maxMessageBytes": 2000 }\r\n}`;
    const server = await box.serve(await config('gateway.JSON', json));
    const { pageToken, agentToken } = box.tokens();
    expect((await hello(server.bridge, { origin: ORIGIN, token: pageToken })).type).toBe('welcome');
    const headers = { ...bearer(agentToken), 'content-type': 'application/json' };
    const body = JSON.stringify({ padding: 'x'.repeat(3000) });
    expect((await send(server.port, '/surface', { method: 'POST', headers, body })).status).toBe(
      413,
    );
  });

  it.each([
    ['broken.json', '{ "secret": hunter2 }', /not valid JSON/],
    ['empty.mjs', 'export const origins = [];', /default export/],
    ['throws.mjs', 'throw new Error("no database")', /no database/],
    ['typo.json', '{ "orgins": [] }', /orgins/],
    ['limit.json', '{ "limits": { "drainMs": -1 } }', /drainMs/],
    ['shape.json', '{ "hosts": 5 }', /hosts/],
    ['half.mjs', 'export default { verifyPage() {} }', /verifyAgent/],
  ])('names what is wrong with %s', async (name, text, cause) => {
    const { code, stderr } = await box.run(['serve', '--port', 0, ...(await config(name, text))]);
    expect(stderr).toMatch(/^pling: INVALID_CONFIG: /m);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toContain('hunter2');
    expect(code).toBe(2);
  });
});
