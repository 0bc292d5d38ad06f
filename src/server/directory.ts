import type { BridgeUnsentMessage, VerifiedAgent } from '../bridge/frames.js';
import type { Capability, SurfaceRequest, SurfaceResponse } from '../protocol/envelopes.js';
import { scopeAllows, scopeOffersRows } from '../core/scope.js';
import type { Code } from '../protocol/codes.js';
import type { Refusal } from './refusal.js';

/** A verified agent, with what only the server needs to know about it. */
export interface Agent extends VerifiedAgent {
  /** Shares the per-tenant caps. Default: `userId`. */
  readonly tenant?: string;
  /** It reaches only pages from these origins. Absent: every page of its user. */
  readonly origins?: readonly string[];
}

export interface PageSummary {
  readonly id: string;
  readonly app: string;
  readonly title: string;
  readonly origin: string;
  /** The path of its address, with no query or fragment. */
  readonly path?: string;
  /**
   * Unix milliseconds at which the person last used it. In a cached list these times may be old,
   * but their order is right.
   */
  readonly usedAt?: number;
  /** Within the agent's scope. */
  readonly capabilities: readonly Capability[];
  /** A call is loading the page's next document. The rest describes the one that has gone. */
  readonly loading?: true;
}

/** A page that the person has disconnected. */
export interface DisconnectedPage extends Pick<PageSummary, 'id' | 'app' | 'origin'> {
  /** It has forgotten its pairing, and so needs a new link. */
  readonly unpaired: boolean;
}

/** What became of a request. Only `lost` leaves it open whether the page acted on it. */
export type Delivery =
  { readonly kind: 'answered'; readonly response: SurfaceResponse } | Undelivered;

export type Undelivered = ({ readonly kind: 'not-sent' } | { readonly kind: 'lost' }) & {
  readonly code: Code;
  readonly message: string;
  /** The page left because a call loads its next document, so it is expected back. */
  readonly loading?: true;
};

export const NO_SUCH_PAGE: Undelivered = {
  kind: 'not-sent',
  code: 'NO_SURFACE',
  message: 'No page with that id is connected.',
};

export interface CallOptions {
  /** Cancels the call on the page. The delivery still reports what the page then says. */
  readonly signal?: AbortSignal;
  /** Nobody will hear the answer. The call goes on, and the page is told that its answer is lost. */
  readonly abandoned?: AbortSignal;
  /** `replayed`: the request is a retry, which joined an earlier one's call. */
  readonly onPending?: (stage: string, replayed?: boolean) => void;
  /** The agent chose the request's id, so it may send that id again. */
  readonly repeatableId?: true;
}

/** A request that was refused before any page was asked. */
export type Unsent = Omit<BridgeUnsentMessage, 'type' | 'agentName' | 'skipped'>;

/** Names a user's pages and agents, or only one agent or one session of that user. */
export interface Revocation {
  readonly userId: string;
  readonly agentId?: string;
  readonly sessionId?: string;
}

/** The pages that agents can reach: in this process, in a sibling process, or on other nodes. */
export interface PageDirectory {
  /** Rejects with `DirectoryError` when it cannot know. */
  list(agent: Agent): Promise<readonly PageSummary[]>;
  /** Those of the agent's pages that the person has disconnected, newest first. */
  disconnected?(agent: Agent): Promise<readonly DisconnectedPage[]>;
  /** Never rejects. A page that the agent may not reach is `NO_SURFACE`, like an absent one. */
  call(
    agent: Agent,
    pageId: string,
    request: SurfaceRequest,
    options?: CallOptions,
  ): Promise<Delivery>;
  /** Tells those of these pages that the agent may reach, for their devtools. It may be lost. */
  tellUnsent(agent: Agent, pageIds: readonly string[], unsent: Unsent): void;
  /** Shows the agent on its user's pages until the returned function is called. */
  announce(agent: Agent): () => void;
  /** Tells the user's pages to withdraw matching calls; with only `userId`, refuses the pages. */
  withdraw(revocation: Revocation): Promise<void>;
  /** Reports that a user's pages or their catalogs changed. */
  onChange(listener: (userId: string) => void): () => void;
}

export class DirectoryError extends Error {
  override readonly name = 'DirectoryError';
  readonly code: Code;

  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }
}

export function refusalError({ code, message }: Refusal): DirectoryError {
  return new DirectoryError(code, message);
}

export function tenantOf({ tenant, userId }: Agent): string {
  return tenant ?? userId;
}

export function reaches(agent: Agent, origin: string): boolean {
  return agent.origins?.includes(origin) ?? true;
}

/** One of the user's pages as an agent may see it, if at all. */
export function visibleTo(agent: Agent, page: PageSummary): PageSummary | undefined {
  if (!reaches(agent, page.origin)) return undefined;
  const { scope } = agent;
  if (!scope) return page;
  const allows = ({ id, record }: Capability): boolean =>
    (record ? scopeOffersRows : scopeAllows)(scope, id);
  return { ...page, capabilities: page.capabilities.filter(allows) };
}
