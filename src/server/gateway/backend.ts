import { LRUCache } from 'lru-cache';
import type { Budgets } from '../budgets/budgets.js';
import type { DisconnectedPage, PageDirectory, Revocation } from '../directory.js';
import type { GatewayAgent } from './auth/credentials.js';
import { memoryCancellations, type Cancellations } from './cancellations.js';
import type { Limits } from './limits.js';
import type { RowStore } from './oauth/table.js';
import { memoryRateLimit, type RateLimit } from './rate-limit.js';
import type { Credential, Revocations } from './auth/revocations.js';

/** A page that was verified at `at`. Any older connection under its id is stale. */
export interface PageClaim {
  readonly userId: string;
  readonly pageId: string;
  readonly at: number;
  /** Absent from a node of the first release. */
  readonly origin?: string;
}

/** A notice of cancellation in MCP's 2025 revision. It may reach another node than its call did. */
export interface McpCancellation {
  readonly agent: GatewayAgent;
  readonly sessionId: string;
  readonly requestId: string | number;
}

/** What ties a key or a request id to a page. */
export interface Reservation {
  readonly name: string;
  /** The name without the app. Redis may hold one from the first release, which binds every app. */
  readonly inAnyApp: string;
}

/** This node, as a back end sees it. */
export interface LocalNode {
  /** Unix milliseconds. No token from before this node was created has this time or a later one. */
  readonly startedAt: number;
  readonly directory: PageDirectory;
  readonly budgets: Budgets;
  readonly revocations: Revocations;
  /** Records a revocation and, if it is news, ends what it names here. */
  applyRevocation(revocation: Revocation, at: number): void;
  onPageClaim(claim: PageClaim): void;
  onDisconnected(userId: string, page: DisconnectedPage): void;
  onMcpCancellation(cancellation: McpCancellation): void;
}

/** What nodes share. Each promise rejects with `BACKEND_UNAVAILABLE` while `up` is false. */
export interface Backend {
  readonly up: boolean;
  /** The pages of all nodes. */
  readonly directory: PageDirectory;
  readonly limitUser: RateLimit;
  readonly cancellations: Cancellations;
  /** For the authorization server. Absent where nothing outlives the process. */
  readonly rows?: RowStore;
  /** Brings this node's revocations of the credential up to date. */
  refreshRevocations(credential: Credential): Promise<void>;
  shareRevocation(revocation: Revocation, at: number): Promise<void>;
  /** The time from which no revocation of the authority's tokens has been lost. It never rises. */
  wholeSince(authority: string): number;
  /** Ties a name to a page for the replay window, or returns the page that it is tied to. */
  reserve(reservation: Reservation, pageId: string): Promise<string | undefined>;
  release(name: string): Promise<void>;
  sharePageClaim(claim: PageClaim): void;
  shareDisconnected(userId: string, page: DisconnectedPage): void;
  shareMcpCancellation(cancellation: McpCancellation): void;
  close(): Promise<void>;
}

/** Past this the oldest go. The page's own record of outcomes does not depend on them. */
const MAX_RESERVATIONS = 50_000;

/** For one node, which has nobody to share with and nothing to keep. */
export function createMemoryBackend(node: LocalNode, limits: Limits): Backend {
  // Sized by count, as `max` would allocate every slot at once.
  const reservations = new LRUCache<string, string>({
    maxSize: MAX_RESERVATIONS,
    sizeCalculation: () => 1,
    ttl: limits.replayWindowMs,
  });
  return {
    up: true,
    directory: node.directory,
    limitUser: memoryRateLimit('userRequestsPerMinute', limits.userRequestsPerMinute),
    cancellations: memoryCancellations(),
    async refreshRevocations() {},
    async shareRevocation() {},
    wholeSince: () => node.startedAt,
    async reserve({ name }, pageId) {
      const holder = reservations.get(name);
      if (holder === undefined) reservations.set(name, pageId);
      return holder;
    },
    async release(name) {
      reservations.delete(name);
    },
    sharePageClaim() {},
    shareDisconnected() {},
    shareMcpCancellation() {},
    async close() {},
  };
}
