import { randomUUID } from 'node:crypto';
import type { Readable, Writable } from 'node:stream';
import { CLIENT_INFO_META_KEY, type Implementation } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Agent } from '../directory.js';
import { report, type McpOptions } from './options.js';
import { createToolServer, followPages } from './server.js';

const MAX_NAME = 64;

/** The agent's session lasts as long as its process. */
const SESSION_MS = 10 * 365 * 86_400_000;

export interface McpStdioOptions extends McpOptions {
  /** `agentId` and `agentName` default to the client's own name, and `userId` to `local`. */
  readonly agent?: Partial<Agent>;
  readonly stdin?: Readable;
  readonly stdout?: Writable;
}

export interface McpStdio {
  /** Settles when the client has gone, or after `close()`. */
  readonly closed: Promise<void>;
  close(): Promise<void>;
}

/** Serves one client, of either revision, on standard input and output. */
export function serveMcpStdio(options: McpStdioOptions): McpStdio {
  const { stdin, stdout = process.stdout } = options;
  const transport = new StdioServerTransport(stdin, stdout);
  const send = transport.send.bind(transport);
  transport.send = (message) => {
    // Answers that are ready in the same tick leave in one system call.
    if (!stdout.writableCorked) {
      stdout.cork();
      process.nextTick(() => stdout.uncork());
    }
    return send(message);
  };
  const serving = serveStdio(
    () => {
      let agent: Agent | undefined;
      function identify(client: Implementation | undefined): Agent {
        if (!agent) followPages(server, options, (agent = toAgent(client, options.agent)));
        return agent;
      }
      // A 2025 client names itself once, and a 2026 client in each request.
      const server = createToolServer(options, {
        agent: ({ mcpReq }) => agent ?? identify(clientOf(mcpReq) ?? server.getClientVersion()),
      });
      server.oninitialized = () => identify(server.getClientVersion());
      return server;
    },
    { transport, onerror: (error) => report(options, error) },
  );
  const closed = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  return { closed, close: () => serving.close() };
}

function clientOf({ envelope }: { envelope?: object }): Implementation | undefined {
  return (envelope as Record<string, Implementation> | undefined)?.[CLIENT_INFO_META_KEY];
}

/** The id leaves out the client's version, so that its keys and handles outlive an upgrade. */
function toAgent(client: Implementation | undefined, given: Partial<Agent> = {}): Agent {
  const name = clean(client?.name) || 'mcp-client';
  return {
    agentId: name,
    agentName: clean(client?.title) || name,
    userId: 'local',
    sessionId: randomUUID(),
    expiresAt: Date.now() + SESSION_MS,
    ...given,
  };
}

/** The person reads this name in a prompt, so it holds no control or direction characters. */
function clean(name = ''): string {
  return name
    .replace(/[\p{C}\s]+/gu, ' ')
    .slice(0, MAX_NAME)
    .trim();
}
