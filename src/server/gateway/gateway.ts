import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { PageDirectory, Revocation } from '../directory.js';
import { within } from '../within.js';
import type { IssuedSession, SessionOptions } from './auth/credentials.js';
import { createNode, type GatewayNode } from './node.js';
import type { ConnectedAgent } from './oauth/grants.js';
import type { GatewayOptions } from './options.js';
import { shuttingDown } from './errors.js';
import { createRouter, type Router } from './http/router.js';

export interface Gateway extends Router {
  /** Serves all the requests and upgrades of a server that has no other listener. */
  attach(server: Server): void;
  /** Starts a server of the gateway's own, by default at 127.0.0.1:7465. */
  listen(address?: { port?: number; host?: string }): Promise<AddressInfo>;
  /** Makes a bearer token with which one agent acts for one user. */
  createSession(options: SessionOptions): Promise<IssuedSession>;
  /** Makes the `token` of a signed-in user's `<pling-surface>`. It lasts an hour by default. */
  createPageToken(options: { userId: string; ttlMs?: number }): Promise<string>;
  /** The agents that a user has consented to through `oauth`, and has not revoked. */
  listAgents(userId: string): Promise<ConnectedAgent[]>;
  /** Ends a session, an agent, or all the agents and pages of a user, on every node. */
  revoke(revocation: Revocation): Promise<void>;
  /** Refuses new calls, lets running ones finish, and tells the pages to connect elsewhere. */
  close(): Promise<void>;
  /** @internal For an agent in this process. No rate limit applies. */
  readonly directory: PageDirectory;
}

/** For the last answers to leave, once the pages have gone. */
const FLUSH_MS = 1000;
/** Longer than proxies keep an idle connection, or they would reuse one that we are closing. */
const KEEP_ALIVE_MS = 75_000;

export async function createGateway(options: GatewayOptions): Promise<Gateway> {
  const node = await createNode(options);
  const { credentials, telemetry } = node;
  const { handle, upgrade } = createRouter(node);
  const servers: Server[] = [];
  let closing: Promise<void> | undefined;

  function attach(server: Server): void {
    server.on('request', handle).on('upgrade', upgrade);
  }

  return {
    handle,
    upgrade,
    attach,
    directory: node.directory,
    async listen({ port = 7465, host = '127.0.0.1' } = {}) {
      if (closing) throw shuttingDown();
      const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
      attach(server);
      await once(server.listen(port, host), 'listening');
      servers.push(server);
      return server.address() as AddressInfo;
    },
    async createSession(session) {
      const issued = await credentials.createSession(session);
      const { userId, agentId } = session;
      telemetry.audit?.({ event: 'session-created', userId, agentId, sessionId: issued.sessionId });
      return issued;
    },
    createPageToken: (page) => credentials.createPageToken(page),
    async listAgents(userId) {
      if (typeof userId !== 'string')
        throw new TypeError('listAgents() takes a userId, as a string.');
      return (await node.oauth?.listAgents(userId)) ?? [];
    },
    revoke: (revocation) => revoke(node, revocation),
    close: () => (closing ??= drain(node, servers)),
  };
}

async function revoke(node: GatewayNode, given: Revocation): Promise<void> {
  const { userId, agentId, sessionId } = given;
  // An id that is there but undefined is a slip, and must not widen the revocation to the user.
  const ids = [
    userId,
    ...(['agentId', 'sessionId'] as const).flatMap((key) => (key in given ? [given[key]] : [])),
  ];
  if (!ids.every((id) => typeof id === 'string' && id !== '')) {
    throw new TypeError('revoke() takes a userId and, if given, agentId or sessionId, as strings.');
  }
  const misnamed = Object.keys(given).find((key) => /^(client|agent|session)_?id$/i.test(key));
  if (misnamed && agentId === undefined && sessionId === undefined) {
    throw new TypeError(
      `revoke() takes agentId or sessionId, not ${misnamed}. Nothing was revoked.`,
    );
  }
  await node.revoke({ userId, agentId, sessionId });
}

async function drain(node: GatewayNode, servers: readonly Server[]): Promise<void> {
  const { hub } = node.pages;
  const { log } = node.telemetry;
  const atMost = (ms: number, work: Promise<unknown>): Promise<unknown> =>
    within(ms, work).catch(() => log.warn(`Calls were still open after ${ms} ms`));

  node.draining = true;
  log.info('draining');
  node.directory.drain();
  // Other nodes can serve them now, and one slow call must not keep them all waiting.
  if (node.options.redis) node.pages.sendIdleAway();
  await atMost(node.settings.limits.drainMs, Promise.all([hub.drain(), node.open.answered()]));
  hub.close();
  // Calls that are still open end as lost: at once here, and on other nodes once Redis is left.
  await hub.idle();
  await node.backend.close();
  await atMost(FLUSH_MS, node.open.answered());
  await node.mcp.close();
  for (const server of servers) server.close().closeAllConnections();
  log.info('closed');
}
