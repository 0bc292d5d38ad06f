import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { createSandbox, freePort, hello, ROOT, send } from '../support/pling.js';

const ORIGIN = 'http://localhost:5173';

let box;
beforeEach(async () => (box = await createSandbox()));
afterEach(() => box.close());

const hasIpv6 = await new Promise((resolve) => {
  const server = createServer().on('error', () => resolve(false));
  server.listen(0, '::1', () => server.close(() => resolve(true)));
});

async function startMcp(origin = ORIGIN, options = {}) {
  const running = box.start(['mcp', '--origin', origin, '--port', 0], options);
  const [bridge, port] = await running.printed(/ws:\/\/127.0.0.1:(\d+)\/bridge/);
  return Object.assign(running, { bridge, port: Number(port) });
}

describe('arguments', () => {
  it('prints its version, and help that names every flag', async () => {
    const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    expect(await box.run(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
    const flags = async (command) => {
      const { code, stdout } = await box.run([command, '--help']);
      expect(code).toBe(0);
      return stdout.match(/(?<=^ {2})--\w+/gm);
    };
    expect(await flags('mcp')).toEqual(['--origin', '--port', '--wait']);
    expect((await flags('serve')).join(' ')).toBe('--origin --port --wait --host --redis --config');
  });

  it.each([
    ['mcp', 'INVALID_USAGE', /--origin/],
    ['sevre', 'INVALID_USAGE', /Did you mean serve/],
    [`mcp --origin ${ORIGIN} --host 0.0.0.0`, 'INVALID_USAGE', /--host/],
    ['mcp --origin localhost:5173', 'INVALID_ORIGIN', /http:\/\/localhost:5173/],
    [`mcp --origin ${ORIGIN} --port 70000`, 'INVALID_PORT', /65535/],
    [`mcp --origin ${ORIGIN} --wait soon`, 'INVALID_WAIT', /seconds/],
    [`serve --origin ${ORIGIN} ./site`, 'INVALID_ORIGIN', /before --origin/],
    ['serve no-such-folder', 'INVALID_DIRECTORY', /no-such-folder/],
    ['serve --host http://0.0.0.0:80', 'INVALID_HOST', /no scheme/],
    ['serve --redis me:hunter2@cache', 'INVALID_REDIS', /redis:\/\//],
    ['serve --config no-such-file.json', 'INVALID_CONFIG', /ENOENT/],
  ])('refuses "%s" with %s', async (line, code, cause) => {
    const result = await box.run(line.split(' '));
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
    expect(result.stderr).toMatch(new RegExp(`^pling: ${code}: `));
    expect(result.stderr).not.toMatch(/hunter2|\n\s+at /);
  });
});

describe('pling mcp', () => {
  it('writes only MCP to stdout, survives a bad line, and exits when stdin ends', async () => {
    const running = await startMcp();
    const clientInfo = { name: 'raw', version: '1' };
    const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
    const write = (message) =>
      running.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    write({ id: 1, method: 'initialize', params });
    running.child.stdin.write('not json\n');
    write({ id: 2, method: 'tools/list' });
    await running.printed(/pling_describe/);
    running.child.stdin.end();

    expect(await running.exited).toBe(0);
    for (const line of running.stdout.trim().split('\n')) {
      expect(JSON.parse(line).jsonrpc).toBe('2.0');
    }
    for (const secret of Object.values(box.tokens()).slice(1)) {
      expect(running.stdout + running.stderr).not.toContain(secret);
    }
  });

  it('exits when stdin was never open', async () => {
    const running = box.start(['mcp', '--origin', ORIGIN, '--port', 0]);
    running.child.stdin.end();
    expect(await running.exited).toBe(0);
  });

  it('takes an origin as pasted from the address bar, and PLING_PAGE_TOKEN', async () => {
    const env = { PLING_PAGE_TOKEN: 'chosen' };
    const { bridge } = await startMcp('HTTP://LocalHost:5173/app/?tab=1', { env });
    const verdict = async (token) => (await hello(bridge, { origin: ORIGIN, token })).type;
    expect(await verdict('chosen')).toBe('welcome');
    expect(await verdict(box.tokens().pageToken)).toBe('refused');
  });

  it('admits no HTTP agent', async () => {
    const { port } = await startMcp();
    const headers = { authorization: `Bearer ${box.tokens().agentToken}` };
    expect((await send(port, '/mcp', { method: 'POST', headers })).status).toBe(401);
  });

  it.each(['127.0.0.1', ...(hasIpv6 ? ['::1'] : [])])(
    'explains a port that another program holds on %s, and leaves that program be',
    async (address) => {
      let heard = '';
      const dummy = createServer((socket) => {
        socket.on('error', () => {}).on('data', (data) => (heard += data));
        socket.end('HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nme');
      });
      const port = await freePort();
      await once(dummy.listen(port, address), 'listening');
      const args = ['mcp', '--origin', ORIGIN, '--port', port];

      const { code, stderr } = await box.run(args);
      expect(code).toBe(1);
      expect(stderr).toContain(`PORT_IN_USE: Port ${port} on ${address}`);
      for (const secret of Object.values(box.tokens()).slice(1))
        expect(heard).not.toContain(secret);
      expect((await send(port, '/', { host: address })).body).toBe('me');

      await new Promise((resolve) => dummy.close(resolve));
      await box.start(args).printed(/Accepting pages/);
    },
  );

  it.runIf(hasIpv6)('accepts a page on either loopback address', async () => {
    const { port } = await startMcp();
    const page = { origin: ORIGIN, token: box.tokens().pageToken };
    for (const host of ['127.0.0.1', '[::1]']) {
      expect((await hello(`ws://${host}:${port}/bridge`, page)).type).toBe('welcome');
    }
  });

  it('refuses a socket with no Origin, and one with no token', async () => {
    const { bridge } = await startMcp();
    expect(await hello(bridge)).toEqual({ status: 403 });
    expect(await hello(bridge, { token: box.tokens().pageToken })).toEqual({ status: 403 });
    expect((await hello(bridge, { origin: ORIGIN })).type).toBe('refused');
    const token = box.tokens().agentToken;
    expect((await hello(bridge, { origin: ORIGIN, token })).type).toBe('refused');
  });
});
