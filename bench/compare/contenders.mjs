// Each contender is an MCP server on stdio with a page of its own, driven by the same client.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { chromium } from 'playwright-core';
import { findChromium, QUIET_ARGS } from '../../scripts/browsers.mjs';
import { freePort } from '../../scripts/free-port.mjs';
import { startSite } from './site.mjs';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const home = mkdtempSync(join(tmpdir(), 'pling-bench-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

const stops = [];
let browser;

export async function stopAll() {
  for (const stop of stops.splice(0).reverse()) await stop();
  await browser?.close();
  browser = undefined;
}

export async function newSite() {
  const site = await startSite();
  stops.push(site.close);
  return site;
}

export async function newPage() {
  browser ??= await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGS });
  return browser.newPage();
}

export async function heapOf(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  return usedSize;
}

async function connect(args, env) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: args.map(String),
    env: { PATH: process.env.PATH, HOME: home, ...env },
    cwd: home,
    stderr: 'pipe',
  });
  transport.stderr.resume();
  return agentOn(transport);
}

async function agentOn(transport) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  stops.push(() => client.close());
  return {
    transport,
    tools: async () => (await client.listTools()).tools,
    /** Gives the text that a model would read. A refusal would be quick, so none may pass. */
    async call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      const text = content.map((part) => part.text).join('\n');
      if (isError) throw new Error(`${name} failed: ${text}`);
      return text;
    },
  };
}

async function open(agent, url) {
  const page = await newPage();
  await page.goto(url);
  const deadline = Date.now() + 60_000;
  while (!(await agent.tools()).some(({ name }) => name === 'todo_add')) {
    if (Date.now() > deadline) throw new Error(`The page at ${url} offered no tools.`);
    await sleep(50);
  }
  return {
    ...agent,
    page,
    reset: (rows) => page.evaluate((count) => window.app.reset(count), rows),
  };
}

export async function startPling({ expose, nodeArgs = [], ...options }) {
  const [site, port, token] = [await newSite(), await freePort(), randomUUID()];
  const args = [
    ...nodeArgs,
    path('../../dist/cli.js'),
    'mcp',
    '--origin',
    site.url,
    '--port',
    port,
  ];
  const agent = await connect(args, { PLING_PAGE_TOKEN: token });
  const surface = `expose="${expose}" bridge="ws://127.0.0.1:${port}/bridge" token="${token}"`;
  const scripts = `<script src="/pling.js"></script><script>
    const surface = document.querySelector('pling-surface');
    const { todo_overview: read, todo_add: write } = app.tools;
    surface.register({ id: 'todo.overview', effect: 'read', ...read, input: read.schema });
    surface.register({ id: 'todo.create', effect: 'write', ...write, input: write.schema });
    window.audited = 0;
    surface.addEventListener('pling-audit', () => audited++);
  </script>`;
  return open(agent, site.show({ ...options, port, surface, scripts }));
}

export async function startFloor(options) {
  const [site, port] = [await newSite(), await freePort()];
  const agent = await connect([path('floor.mjs'), port]);
  const scripts = `<script>
    const socket = new WebSocket('ws://127.0.0.1:${port}');
    socket.onmessage = ({ data }) => {
      const { id, name, arguments: input } = JSON.parse(data);
      socket.send(JSON.stringify({ id, result: app.tools[name].run(input) }));
    };
  </script>`;
  return open(agent, site.show({ ...options, port, scripts }));
}

export async function startMcpB({ tools, ...options }) {
  const [site, port] = [await newSite(), await freePort()];
  const relay = path('../peers/node_modules/@mcp-b/webmcp-local-relay/dist/cli.js');
  const agent = await connect([relay, '--port', port, '--widget-origin', site.url]);
  const scripts = `<script>__webMCPPolyfillOptions = { installTestingShim: true }</script>
    <script src="/polyfill.js"></script><script>app.offerToWebMcp(${JSON.stringify(tools)})</script>
    <script src="/embed.js" data-relay-port="${port}"></script>`;
  return open(agent, site.show({ ...options, port, scripts }));
}

/** The react-admin demo, and an agent on its gateway. */
export async function startAdminDemo() {
  const command = [path('../../demo/admin/server.js'), '--port', '0'];
  const server = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] });
  stops.push(() => server.kill());
  let printed = '';
  for await (const text of server.stdout.iterator({ destroyOnReturn: false })) {
    const [json] = /^\{\n.*^\}/ms.exec((printed += text)) ?? [];
    if (!json) continue;
    const { url, headers } = JSON.parse(json).mcpServers.pling;
    const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
    return { url: new URL(url).origin, agent: await agentOn(transport) };
  }
  throw new Error('The admin demo did not start.');
}

/** It has a browser of its own. Its wait of 500 ms after each action is turned off. */
export async function connectPlaywright({ initScript } = {}) {
  const config = join(home, 'playwright.json');
  const args = [...QUIET_ARGS, '--enable-features=WebMCP'];
  const launchOptions = { executablePath: findChromium(), headless: true, args };
  writeFileSync(config, JSON.stringify({ browser: { browserName: 'chromium', launchOptions } }));
  const flags = ['--config', config, '--isolated', '--no-sandbox', '--timeout-settle', 0];
  if (initScript) {
    writeFileSync(join(home, 'init.js'), initScript);
    flags.push('--init-script', join(home, 'init.js'));
  }
  return connect([path('../peers/node_modules/@playwright/mcp/cli.js'), ...flags]);
}

export async function startPlaywright({ tools, ...options }) {
  const [site, agent] = [await newSite(), await connectPlaywright()];
  const scripts = `<script>app.offerToWebMcp(${JSON.stringify(tools)})</script>`;
  await agent.call('browser_navigate', { url: site.show({ ...options, scripts }) });
  const reset = (rows) => agent.call('browser_evaluate', { function: `() => app.reset(${rows})` });
  return { ...agent, reset };
}
