import { once } from 'node:events';
import { createServer } from 'node:http';
import { PassThrough } from 'node:stream';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OldHttpTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { StdioServerTransport as LineTransport } from '@modelcontextprotocol/server/stdio';
import { onTestFinished, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { createMcpHttp, serveMcpStdio } from '../../../src/server/mcp/index.js';
import { createPageHub, wsChannel } from '../../../src/server/bridge/hub.js';
import { connectSocketPage } from '../../support/socket-page.js';

export const WAYS = ['stdio', 'http'].flatMap((transport) =>
  ['1.x', '2.x', '2026'].map((sdk) => ({ transport, sdk })),
);

export const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

export const aborted = (signal) => (signal.aborted ? undefined : once(signal, 'abort'));

/** A hub with both MCP endpoints on it, for one test. A page's token is its user's id. */
export async function startGateway(options = {}) {
  const cleanups = [];
  const hub = createPageHub();
  const pagesOf = (userId = 'ada') => hub.list({ userId, agentId: 'test', sessionId: 'test' });
  const shared = { directory: { ...hub, ...options.directory } };
  const start = () => createMcpHttp({ ...options, ...shared });
  const server = createServer((request, response) => {
    void gateway.mcp.handle(request, response, {
      userId: 'ada',
      agentId: 'agent',
      sessionId: 'session',
      expiresAt: Date.now() + 3_600_000,
      ...JSON.parse(request.headers['x-agent'] ?? '{}'),
    });
  });
  new WebSocketServer({ server }).on('connection', (socket, { headers }) =>
    hub.accept(wsChannel(socket), { origin: headers.origin, verify: (identity) => ({ identity }) }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  onTestFinished(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
    await gateway.mcp.close();
    hub.close();
    server.close().closeAllConnections();
  });

  function stdioTransport(agent) {
    const [stdin, stdout] = [new PassThrough(), new PassThrough()];
    const serving = serveMcpStdio({
      ...options,
      ...shared,
      agent: { userId: 'ada', ...agent },
      stdin,
      stdout,
    });
    const transport = new LineTransport(stdout, stdin);
    transport.onclose = () => stdin.end();
    cleanups.push(() => serving.close());
    return { transport, serving };
  }

  const gateway = {
    hub,
    pagesOf,
    mcp: start(),
    url: `http://${host}/mcp`,

    /** Cuts the agents' connections. The pages' sockets are no longer the HTTP server's. */
    dropStreams: () => server.closeAllConnections(),

    /** Loses all that the HTTP endpoint remembered. */
    async restart() {
      const old = gateway.mcp;
      gateway.mcp = start();
      await old.close();
    },

    async page(page = {}) {
      const connected = await connectSocketPage({ url: `ws://${host}`, token: 'ada', ...page });
      cleanups.push(() => connected.close());
      const close = connected.close.bind(connected);
      const { id } = (await pagesOf(page.token)).at(-1);
      const gone = async () => !(await pagesOf(page.token)).some((listed) => listed.id === id);
      return Object.assign(connected, {
        id,
        async leave() {
          await close();
          await vi.waitUntil(gone, { timeout: 20_000, interval: 10 });
        },
      });
    },

    async agent({ transport: kind = 'stdio', sdk = '2.x', name = 'tester', ...agent } = {}) {
      const old = sdk === '1.x';
      const client = new (old ? OldClient : Client)(
        { name, version: '1' },
        sdk === '2026' ? { versionNegotiation: { mode: { pin: '2026-07-28' } } } : {},
      );
      const requestInit = { headers: { 'x-agent': JSON.stringify(agent) } };
      const Http = old ? OldHttpTransport : StreamableHTTPClientTransport;
      const streamOpen = deferred();
      async function watchedFetch(url, init) {
        const response = await fetch(url, init);
        if (init.method === 'GET') streamOpen.resolve();
        return response;
      }
      const { transport, serving } =
        kind === 'stdio'
          ? stdioTransport(agent)
          : { transport: new Http(new URL(gateway.url), { requestInit, fetch: watchedFetch }) };
      cleanups.push(() => client.close());
      await client.connect(transport);

      const raw = (tool, args = {}, call = {}) =>
        client.callTool({ name: tool, arguments: args }, ...(old ? [undefined, call] : [call]));
      return {
        client,
        transport,
        serving,
        raw,
        call: async (...args) => JSON.parse((await raw(...args)).content[0].text),
        tools: async () => (await client.listTools()).tools,
        /** Resolves, once it listens, to a spy on the notices that the tool list changed. */
        async listen() {
          const notices = vi.fn();
          const notice = old
            ? ToolListChangedNotificationSchema
            : 'notifications/tools/list_changed';
          client.setNotificationHandler(notice, notices);
          if (sdk === '2026') await client.listen({ toolsListChanged: true });
          else if (kind === 'http') await streamOpen.promise;
          await client.listTools();
          return notices;
        },
      };
    },
  };
  return gateway;
}

export function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}
