import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import type { PageDirectory } from '../directory.js';
import type { BridgeVerifiedSession } from '../bridge/handshake.js';
import {
  createPageHub,
  type PageConnection,
  type PageHub,
  type PageHubOptions,
} from '../bridge/hub.js';
import type { Budgets } from '../budgets/budgets.js';
import { COST } from '../budgets/pace.js';
import { REPLACED, SHUTTING_DOWN } from '../refusal.js';
import type { PageClaim } from './backend.js';
import type { Limits } from './limits.js';
import { MeteredChannel } from './metered-channel.js';
import type { PageIdentity, VerifyContext } from './options.js';
import { refusalOf, tooFast } from './errors.js';
import type { Telemetry } from './telemetry.js';

/** A result up to this many times the message limit is refused with a code, on a live socket. */
const OVERSIZE_FACTOR = 16;
const LEAST_PAYLOAD_BYTES = 2 ** 24;
/**
 * Even a one-byte WebSocket fragment takes over 100 bytes of memory. So a message may have one
 * fragment for each KiB of its size limit, and at least this many.
 */
const LEAST_FRAGMENTS = 1024;

/** What the audit says about a connection. */
export interface Arrival {
  readonly origin: string;
  readonly address: string;
  readonly correlationId: string;
}

/** Checks a page's token. It awaits `turn` before it looks for a revocation, so that none is missed. */
type Admit = (
  token: string,
  context: VerifyContext,
  turn?: (userId: string) => Promise<void>,
) => Promise<PageIdentity>;

interface Verified {
  readonly connection: PageConnection;
  readonly at: number;
  /** Open calls, if `countingCalls` is in use. */
  calls: number;
}

/** The WebSockets of this node's pages, and the hub that speaks to them. */
export class PageSockets {
  readonly hub: PageHub;
  /** Told of each verified connection. */
  onClaim: (claim: PageClaim) => void = () => {};
  readonly #server: WebSocketServer;
  readonly #admit: Admit;
  readonly #budgets: Budgets;
  readonly #telemetry: Telemetry;
  readonly #byUser = new Map<string, Set<Verified>>();
  #leaving = false;

  constructor(
    admit: Admit,
    hooks: Pick<PageHubOptions, 'isRevoked' | 'findWithdrawn' | 'onDisconnected'>,
    limits: Limits,
    telemetry: Telemetry,
    budgets: Budgets,
  ) {
    this.#budgets = budgets;
    this.#admit = admit;
    this.#telemetry = telemetry;
    this.hub = createPageHub({
      ...limits,
      ...hooks,
      catalogs: budgets.catalogs,
      onPageLeft: (userId, { id, origin }) =>
        telemetry.audit?.({ event: 'page-closed', userId, pageId: id, origin }),
      onBridgeDiagnostic: (diagnostic) => telemetry.log.debug(diagnostic, 'bridge diagnostic'),
    });
    this.#server = new WebSocketServer({
      noServer: true,
      clientTracking: false,
      autoPong: false,
      maxFragments: Math.max(Math.ceil(limits.maxMessageBytes / 1024), LEAST_FRAGMENTS),
      maxPayload: Math.max(OVERSIZE_FACTOR * limits.maxMessageBytes, LEAST_PAYLOAD_BYTES),
    });
  }

  accept(request: IncomingMessage, socket: Duplex, head: Buffer, arrival: Arrival): void {
    // Only these parts are kept for the life of the connection, so that the request can be freed.
    const context = { headers: request.headers, origin: arrival.origin };
    this.#server.handleUpgrade(request, socket, head, (ws) => {
      const channel = new MeteredChannel(ws, socket, this.#budgets);
      const connection: PageConnection = this.hub.accept(channel, {
        origin: arrival.origin,
        meter: channel,
        verify: (token) =>
          connection.id() === undefined
            ? this.#verifyHello(token, context, arrival, connection, channel)
            : this.#verify(token, context, arrival),
        onWelcome: (userId, pageId) => this.#track(ws, connection, { userId, pageId }, arrival),
      });
      channel.connection = connection;
    });
  }

  /** The hub as a directory that knows which pages are busy, for `sendIdleAway`. */
  countingCalls(): PageDirectory {
    const call: PageDirectory['call'] = async (agent, pageId, request, options) => {
      const own = [...(this.#byUser.get(agent.userId) ?? [])];
      const page = own.findLast(({ connection }) => connection.id() === pageId);
      if (page) page.calls++;
      const delivery = await this.hub.call(agent, pageId, request, options);
      if (page && --page.calls === 0 && this.#leaving) page.connection.refuse(SHUTTING_DOWN);
      return delivery;
    };
    return { ...this.hub, call };
  }

  /** Tells each page to connect again, as soon as it has no open call. */
  sendIdleAway(): void {
    this.#leaving = true;
    for (const own of this.#byUser.values()) {
      for (const page of own) if (page.calls === 0) page.connection.refuse(SHUTTING_DOWN);
    }
  }

  /** The page has connected to another node, so what is left of it here is stale. */
  yieldTo({ userId, pageId, at }: PageClaim): void {
    for (const own of this.#byUser.get(userId) ?? []) {
      if (own.connection.id() === pageId && own.at < at) {
        own.connection.refuse(REPLACED);
      }
    }
    this.hub.movedAway(userId, pageId);
  }

  /** A page that dials in a loop is kept waiting, whether it is then welcomed or refused. */
  async #verifyHello(
    token: string,
    context: VerifyContext,
    arrival: Arrival,
    connection: PageConnection,
    channel: MeteredChannel,
  ): Promise<BridgeVerifiedSession> {
    const { pace } = this.#budgets;
    const turn = async (userId: string): Promise<void> => {
      if (pace.isBehind('pages', userId)) connection.markSlowed();
      if (!(await pace.turn('pages', userId))) throw tooFast();
    };
    const session = await this.#verify(token, context, arrival, turn).catch(
      async (error: unknown) => {
        const { code } = refusalOf(error);
        connection.markSlowed();
        if (code !== 'RATE_LIMITED') await pace.slowRefusal(`page ${code} ${arrival.address}`);
        throw error;
      },
    );
    pace.spend('pages', session.identity, COST.connection);
    channel.open(session.identity);
    return session;
  }

  async #verify(
    token: string,
    context: VerifyContext,
    arrival: Arrival,
    turn?: (userId: string) => Promise<void>,
  ): Promise<BridgeVerifiedSession> {
    try {
      const page = await this.#admit(token, context, turn);
      return { identity: page.userId, expiresAt: page.expiresAt, token: page.token };
    } catch (error) {
      const { code } = refusalOf(error);
      this.#telemetry.audit?.({ event: 'page-refused', ...arrival, code });
      throw error;
    }
  }

  #track(
    ws: WebSocket,
    connection: PageConnection,
    { userId, pageId }: Omit<PageClaim, 'at'>,
    arrival: Arrival,
  ): void {
    if (ws.readyState !== ws.OPEN) return;
    const verified = { connection, at: Date.now(), calls: 0 };
    const own = this.#byUser.get(userId) ?? new Set();
    this.#byUser.set(userId, own.add(verified));
    ws.once('close', () => {
      own.delete(verified);
      if (own.size === 0) this.#byUser.delete(userId);
    });
    this.#telemetry.audit?.({ event: 'page-connected', ...arrival, userId, pageId });
    this.onClaim({ userId, pageId, at: verified.at, origin: arrival.origin });
  }
}
