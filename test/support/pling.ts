import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, request as httpRequest } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { vi } from 'vitest';
import { freePort } from '../../scripts/free-port.mjs';
import { WebSocket } from 'ws';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli.js');
export const TODO_DEMO = join(ROOT, 'demo/todo');

/** Waits until `check` stops throwing, for as long as a loaded machine may need. */
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

export { freePort };

/** One HTTP request as written: unlike `fetch`, it keeps the path and any Host header. */
export async function send(port, path, { body, ...options } = {}) {
  const request = httpRequest({ host: '127.0.0.1', port, path, agent: false, ...options });
  const [response] = await once(request.end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await readText(response) };
}

/** Says hello as a page would. Gives the verdict's frame, or `{ status }` if the upgrade failed. */
export function hello(address, { origin, token, headers } = {}) {
  const socket = new WebSocket(address, { origin, headers });
  return new Promise((resolve, reject) => {
    socket.on('error', reject);
    socket.on('unexpected-response', (_, { statusCode }) => resolve({ status: statusCode }));
    socket.on('message', (data) => {
      const { nonce, ...frame } = JSON.parse(data);
      if (!nonce) return resolve(frame);
      const page = { id: crypto.randomUUID(), now: Date.now() };
      socket.send(JSON.stringify({ type: 'hello', protocol: 2, nonce, sessionToken: token, page }));
    });
  }).finally(() => socket.terminate());
}

/**
 * A page whose `notes.add` adds to `window.notes`, and whose `notes.wipe` needs approval. After
 * `window.hold()`, `notes.add` has its effect but does not answer until `window.release()`.
 */
export function notesPage(attributes = '', script = '<script src="/pling.js"></script>') {
  return `<!doctype html><html lang="en"><head><title>Notes</title>${script}</head><body>
    <pling-surface app="notes" expose="notes.add notes.wipe" ${attributes}>
      <pling-approval></pling-approval>
    </pling-surface>
    <script type="module">
      let held;
      window.notes = [];
      window.hold = () => void (held = new Promise((resolve) => (window.release = resolve)));
      await customElements.whenDefined('pling-surface');
      const surface = document.querySelector('pling-surface');
      surface.register({
        id: 'notes.add',
        description: 'Add a note',
        input: { type: 'object', properties: { text: { type: 'string' } } },
        async run({ text }) {
          const count = notes.push(text);
          await held;
          return { count };
        },
      });
      surface.register({
        id: 'notes.wipe',
        description: 'Remove every note',
        effect: 'destructive',
        run: () => ({ removed: notes.splice(0).length }),
      });
    </script></body></html>`;
}

/** Waits until the `<pling-surface>` of a Playwright page has this status. */
export function surfaceIs(page, status) {
  return page.waitForFunction(
    (wanted) => document.querySelector('pling-surface')?.status === wanted,
    status,
    { polling: 50 },
  );
}

/** The JSON object in a tool call's text. */
export const parseCall = (result) => JSON.parse(result.content[0].text);

/**
 * One user's machine: a config folder, and all that a test starts with it. `close()` ends them.
 *
 *     const box = await createSandbox();
 *     const server = await box.serve([TODO_DEMO]);
 *     await page.goto(server.url);
 *     const agent = await box.stdio(['--origin', server.url, '--port', server.port]);
 *     await agent.connected();
 *     await agent.call('todo_add', { text: 'Milk' }); // { status: 'done', … }
 */
export async function createSandbox() {
  const home = await mkdtemp(join(tmpdir(), 'pling-test-'));
  const cleanups = [() => rm(home, { recursive: true, force: true, maxRetries: 10 })];
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('PLING_'));
  const env = { ...Object.fromEntries(inherited), XDG_CONFIG_HOME: join(home, 'config') };
  const tokens = () => JSON.parse(readFileSync(join(home, 'config/pling/tokens.json'), 'utf8'));
  let folders = 0;

  /** Starts the built CLI, or another script. `stdout` and `stderr` grow as it writes. */
  function start(args, { script = CLI, ...options } = {}) {
    const child = spawn(process.execPath, [script, ...args.map(String)], {
      ...options,
      env: { ...env, ...options.env },
    });
    const running = {
      child,
      stdout: '',
      stderr: '',
      exited: once(child, 'close').then(([code]) => code),
      stop(signal = 'SIGTERM') {
        child.kill(signal);
        return running.exited;
      },
      /** The first match in its output. Rejects with that output if it ends first. */
      printed: (pattern) =>
        new Promise((resolve, reject) => {
          const look = () => {
            const match = pattern.exec(running.stdout + running.stderr);
            if (match) resolve(match);
          };
          for (const stream of [child.stdout, child.stderr]) stream.on('data', look);
          void running.exited.then(() => reject(new Error(`pling ended: ${running.stderr}`)));
          look();
        }),
    };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => (running[name] += text));
    }
    cleanups.push(() => running.stop('SIGKILL'));
    return running;
  }

  async function connect(transport, { name = 'test-agent', modern = false } = {}) {
    const client = new Client(
      { name, version: '1.0.0' },
      modern ? { versionNegotiation: { mode: { pin: '2026-07-28' } } } : {},
    );
    cleanups.push(() => client.close());
    await client.connect(transport);
    const call = async (tool, args = {}, options = {}) =>
      parseCall(await client.callTool({ name: tool, arguments: args }, options));
    /** Waits until the agent reaches one page, and returns its description. */
    const connected = () =>
      eventually(async () => {
        const answer = await call('pling_describe');
        if (answer.status !== 'done') throw new Error(JSON.stringify(answer));
        return answer;
      });
    return { client, call, connected, close: () => client.close() };
  }

  return {
    home,
    env,
    /** What the CLI generated: `pageToken` and `agentToken`. */
    tokens,
    start,
    /** An MCP client on any transport. */
    connect,

    /** Runs the CLI to its end. */
    async run(args, options = {}) {
      const running = start(args, options);
      const code = await running.exited;
      return { code, stdout: running.stdout, stderr: running.stderr };
    },

    /** `pling serve`, on a free port unless `args` name one. */
    async serve(args = [], options = {}) {
      const anyPort = args.includes('--port') ? [] : ['--port', 0];
      const running = start(['serve', ...args, ...anyPort], options);
      const port = Number((await running.printed(/listening on .*, port (\d+)/))[1]);
      return Object.assign(running, {
        port,
        url: `http://127.0.0.1:${port}`,
        bridge: `ws://127.0.0.1:${port}/bridge`,
      });
    },

    /** An MCP client that runs `pling mcp ARGS`. Options: `name`, `modern` (2026), `env`. */
    async stdio(args, options = {}) {
      const transport = new StdioClientTransport({
        command: process.execPath,
        args: [CLI, 'mcp', ...args.map(String)],
        env: { ...env, ...options.env },
        stderr: 'pipe',
        ...options.server,
      });
      let stderr = '';
      transport.stderr.on('data', (data) => (stderr += data));
      const agent = await connect(transport, options).catch((error) => {
        throw new Error(`${error.message}\n${stderr}`);
      });
      return { ...agent, pid: transport.pid, stderr: () => stderr };
    },

    /** An MCP client of `pling serve`. Options: `name`, `modern` (2026), `token`, `endpoint`. */
    http({ url }, options = {}) {
      const headers = { authorization: `Bearer ${options.token ?? tokens().agentToken}` };
      const endpoint = new URL(options.endpoint ?? '/mcp', url);
      return connect(
        new StreamableHTTPClientTransport(endpoint, { requestInit: { headers } }),
        options,
      );
    },

    /** A new folder with these files, such as `{ 'index.html': '…' }`, to give to `serve`. */
    async folder(files) {
      const folder = join(home, `folder-${++folders}`);
      await mkdir(folder);
      for (const [name, content] of Object.entries(files)) {
        await mkdir(dirname(join(folder, name)), { recursive: true });
        await writeFile(join(folder, name), content);
      }
      return folder;
    },

    /** An app's own server, which pairs nothing: `html` at every path, and `/pling.js`. */
    async site(html) {
      const server = createServer((request, response) => {
        const script = request.url === '/pling.js';
        response.setHeader('content-type', `text/${script ? 'javascript' : 'html'}; charset=utf-8`);
        response.end(script ? readFileSync(join(ROOT, 'dist/pling.js')) : html);
      }).listen(0, '127.0.0.1');
      await once(server, 'listening');
      cleanups.push(async () => server.close().closeAllConnections());
      const { port } = server.address();
      return { port, url: `http://127.0.0.1:${port}`, server };
    },

    async close() {
      for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
    },
  };
}
