import type { BridgeChannel } from '../../bridge/channel.js';
import type { Agent, PageDirectory, PageSummary } from '../directory.js';
import type { BridgeBinding, BridgeHostOptions, Reauthorization } from './bridge-host.js';
import type { CatalogLimits } from './catalog.js';
import type { BridgeSessionVerifier } from './handshake.js';

/** What the host learnt at the upgrade. The verifier gets it whole, with any fields added. */
export interface PagePeer {
  readonly origin: string;
}

export interface PageLimits extends CatalogLimits {
  /** Default 20,000. */
  readonly maxPages: number;
  /** Default 100. */
  readonly maxPagesPerUser: number;
}

export interface PageHubOptions<Peer extends PagePeer = PagePeer>
  extends BridgeHostOptions, Partial<PageLimits> {
  /** Without it no page is accepted. `identity` is the user's id; `pageId` is the hello's own. */
  readonly verifyBridgeSession?: BridgeSessionVerifier<Peer & { readonly pageId?: string }>;
  /** The last check before the page, as a revocation may overtake a request that was let in. */
  readonly isRevoked?: (agent: Agent) => boolean;
  /** Asked before and after each call, if given. It must return the same identity and grant. */
  readonly reauthorizeBridgeInvoke?: (
    binding: BridgeBinding & { readonly agent: Agent },
  ) => Reauthorization | Promise<Reauthorization>;
}

/** A listed page, before any agent's scope. */
export interface UserPage {
  readonly userId: string;
  readonly page: PageSummary;
}

/** A reload is no event, unless it changes the catalog. */
export interface PageEvent extends UserPage {
  readonly type: 'joined' | 'changed' | 'left';
}

export interface PageHubCounts {
  readonly pages: number;
  readonly users: number;
  readonly unverified: number;
  readonly calls: number;
}

export interface PageConnection {
  /** The page's id as `list()` gives it, once the connection is verified. */
  id(): string | undefined;
  /** Ends this connection, and no later one of the same page. */
  refuse(code: string, message: string, retry?: boolean): void;
}

/** The pages that are connected to this process. */
export interface PageHub<Peer extends PagePeer = PagePeer> extends PageDirectory {
  /** Takes a connection whose origin the host has allowed. The hub closes it when it is done. */
  accept(channel: BridgeChannel, peer: Peer): PageConnection;
  /** The page has connected to another process, so its place here need not be kept much longer. */
  movedAway(userId: string, pageId: string): void;
  /** Unlike `withdraw`, this also refuses the identity or grant for `bridgeRevocationTtlMs`. */
  revokeBridgeSession(identity: string, scope?: { readonly grantVersion: string }): void;
  pages(): UserPage[];
  onPage(listener: (event: PageEvent) => void): () => void;
  counts(): PageHubCounts;
  /** Resolves when no call is open. */
  idle(): Promise<void>;
  /** Refuses new calls and connections with `SHUTTING_DOWN`, and resolves when idle. */
  drain(): Promise<void>;
  /** Ends every connection, telling its page to come back. Open calls are `lost`. */
  close(): void;
}
