import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { createSurfaceClient } from 'pling-elements/core';
import {
  createAgentServer,
  createComponentMcpServer,
  createGateway,
  wsChannel,
} from 'pling-elements/server';
import { onTestFinished, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { freePort, parseCall } from '../support/pling.js';

// `start` readies a way in, once. Its `open(tab)` loads the app with `tab.load(attributes)`, and
// gives `call(capability, input, { key, signal })`, which resolves to the answer as an agent reads
// it. `reachesMany`: one agent reaches several pages. A way `livesInPage`, or `outlivesPage`.

const until = (check) => vi.waitUntil(check, { timeout: 20_000, interval: 10 });
const toolName = (capability) => capability.replace('.', '_');
const bridged = (port, token) => `bridge="ws://127.0.0.1:${port}/bridge" token="${token}"`;

/** Naming a page that is absent lists those that are there. */
const idOf = (title, list) =>
  until(async () => (await list()).surfaces?.find((page) => page.title === title)?.id);

async function overMcp(agent, { title }) {
  const surface = await idOf(title, () => agent.call('pling_describe', { surface: 'absent' }));
  await until(async () => (await agent.client.listTools()).tools.length > 3);
  return (capability, input, { key, signal }) =>
    agent.call(toolName(capability), { ...input, key, surface }, { signal });
}

async function startGateway({ origin, defer }) {
  const events = [];
  const gateway = await createGateway({
    origins: [origin],
    secret: 's'.repeat(32),
    logger: false,
    metricsToken: 'metrics',
    onAudit: (event) => void events.push(event),
  });
  const server = createServer(gateway.handle).on('upgrade', gateway.upgrade).listen(0, '127.0.0.1');
  await once(server, 'listening');
  defer(async () => {
    await gateway.close();
    server.close().closeAllConnections();
  });
  const { port } = server.address();
  const url = `http://127.0.0.1:${port}`;
  const headers = { authorization: 'Bearer metrics' };
  return {
    url,
    token: (await gateway.createSession({ userId: 'ada', agentId: 'agent' })).token,
    attributes: bridged(port, await gateway.createPageToken({ userId: 'ada' })),
    telemetry: { events, metrics: async () => (await fetch(`${url}/metrics`, { headers })).text() },
  };
}

/** Runs `action(argument, signal)` in a page, where `signal` follows the test's own. */
function inPage(page, action, argument, signal) {
  const id = crypto.randomUUID();
  signal?.addEventListener('abort', () => void page.evaluate((id) => window[id].abort(), id));
  const own = `(window[${JSON.stringify(id)}] = new AbortController()).signal`;
  return page.evaluate(`(${action})(${JSON.stringify(argument)}, ${own})`);
}

export const WAYS = [
  {
    name: 'pling mcp on stdio',
    reachesMany: true,
    outlivesPage: true,
    async start({ box, origin }) {
      const port = await freePort();
      const agent = await box.stdio(['--origin', origin, '--port', port]);
      const attributes = bridged(port, box.tokens().pageToken);
      return { open: (tab) => tab.load(attributes).then(() => overMcp(agent, tab)) };
    },
  },

  {
    name: 'MCP over HTTP',
    reachesMany: true,
    outlivesPage: true,
    async start(setting) {
      const { url, token, attributes, telemetry } = await startGateway(setting);
      const agent = await setting.box.http({ url }, { token });
      return { telemetry, open: (tab) => tab.load(attributes).then(() => overMcp(agent, tab)) };
    },
  },

  {
    name: 'the protocol client, in the page',
    livesInPage: true,
    start: () => ({
      async open({ page, load }) {
        await load('');
        const handle = '(request, signal) => surface.handle(request, { signal })';
        return (capability, input, { key, signal }) =>
          createSurfaceClient((request) => inPage(page, handle, request, signal)).invoke(
            capability,
            input,
            { key },
          );
      },
    }),
  },

  {
    name: 'the protocol client, through a gateway',
    reachesMany: true,
    outlivesPage: true,
    async start(setting) {
      const { url, token, attributes, telemetry } = await startGateway(setting);
      const post = (surface, request, signal?) =>
        fetch(`${url}/surface?surface=${surface}`, {
          method: 'POST',
          headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
          body: JSON.stringify(request),
          signal,
        }).then((response) => response.json());
      async function open({ title, load }) {
        await load(attributes);
        const id = await idOf(title, async () => (await post('absent', { id: 'list' })).error);
        return (capability, input, { key, signal }) =>
          createSurfaceClient((request) => post(id, request, signal)).invoke(capability, input, {
            key,
          });
      }
      return { telemetry, open };
    },
  },

  {
    name: 'WebMCP',
    livesInPage: true,
    start: () => ({
      async open({ page, load }) {
        await load('webmcp');
        await until(() =>
          page.evaluate('document.modelContext.getTools().then((all) => all.length)'),
        );
        const execute = `async ([name, args], signal) => {
          const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
          return JSON.parse(await document.modelContext.executeTool(tool, args, { signal }));
        }`;
        return (capability, input, { key, signal }) =>
          inPage(page, execute, [toolName(capability), { ...input, key }], signal);
      },
    }),
  },

  {
    name: 'a parent frame',
    outlivesPage: true,
    start: ({ origin }) => ({
      async open({ page, load }) {
        const framed = (src) =>
          `<script src="/pling.js"></script><iframe src="${src}" width="900" height="600"></iframe>`;
        await load(`parent-origins="${origin}"`, framed);
        const invoke = `async ([capability, input, key], signal) => {
          const client = await Pling.connectToFrame(document.querySelector('iframe'), { origin });
          signal.onabort = client.close;
          return client.invoke(capability, input, { key: key ?? undefined });
        }`;
        return (capability, input, { key, signal }) =>
          inPage(page, invoke, [capability, input, key], signal);
      },
    }),
  },

  {
    name: 'the agent server',
    outlivesPage: true,
    start: () => ({
      async open({ app, load }) {
        const verify = () => ({ identity: 'ada' });
        const server = createAgentServer({
          verifyBridgeSession: verify,
          reauthorizeBridgeInvoke: verify,
        });
        const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 });
        sockets.on('connection', (socket) =>
          socket.on('close', server.attachBridge(wsChannel(socket))),
        );
        await once(sockets, 'listening');
        const [near, far] = InMemoryTransport.createLinkedPair();
        await createComponentMcpServer(server).connect(far);
        const client = new Client({ name: 'test-agent', version: '1' });
        await client.connect(near);
        onTestFinished(async () => {
          await client.close();
          server.dispose();
          sockets.close();
        });
        await load(bridged(sockets.address().port, 'ada'));
        await until(async () => (await client.listTools()).tools.length > 1);
        return async (capability, input, { key, signal }) => {
          const tool = { name: `${app}/${capability}`, arguments: { ...input, key } };
          const result = await client.callTool(tool, { signal });
          return result.structuredContent ?? parseCall(result);
        };
      },
    }),
  },
];
