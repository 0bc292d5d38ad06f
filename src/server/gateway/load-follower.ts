import type { SurfaceRequest } from '../../protocol/envelopes.js';
import { revokes } from '../../bridge/revocation.js';
import { followLoads, NOT_BACK, PAGE_RETURN_MS, WAIT_CANCELLED } from '../bridge/page-loads.js';
import { Slots } from '../bridge/slots.js';
import {
  tenantOf,
  type Agent,
  type CallOptions,
  type Delivery,
  type PageDirectory,
  type Revocation,
} from '../directory.js';
import { AGENT_REVOKED, type Refusal } from '../refusal.js';
import type { Limits } from './limits.js';

/** A list that failed, as while Redis reconnects, is asked for again after this long. */
const RELIST_MS = 250;

const DRAINING: Refusal = {
  code: 'SHUTTING_DOWN',
  message: 'The gateway began to shut down while a page was loading.',
};

const CROWDED: Refusal = {
  code: 'BRIDGE_OVERLOADED',
  message: 'A page is loading, and too many calls wait for pages already. Try again shortly.',
};

interface Followed {
  readonly agent: Agent;
  readonly pageId: string;
  readonly signal: AbortSignal | undefined;
  revoked?: true;
  /** Ends its wait for the page, if it is in one. */
  stop?: (cause: Refusal) => void;
}

/** Follows this node's calls across page loads, to whichever node the page comes back on. */
export class LoadFollower {
  readonly #directory: PageDirectory;
  readonly #calls = new Set<Followed>();
  /** A call that waits holds no slot of a hub's, so the same caps are applied here. */
  readonly #waiting: Slots;
  #draining = false;

  constructor(directory: PageDirectory, limits: Limits) {
    this.#directory = directory;
    this.#waiting = new Slots(
      limits.maxInFlightBridgeCalls,
      limits.maxInFlightBridgeCallsPerTenant,
    );
  }

  async call(
    agent: Agent,
    pageId: string,
    request: SurfaceRequest,
    options?: CallOptions,
  ): Promise<Delivery> {
    const call: Followed = { agent, pageId, signal: options?.signal };
    this.#calls.add(call);
    try {
      return await followLoads(
        {
          send: (next, nextOptions) => this.#directory.call(agent, pageId, next, nextOptions),
          awaitReturn: (ownLoad) => this.#awaitReturn(call, ownLoad),
        },
        request,
        options,
      );
    } finally {
      this.#calls.delete(call);
    }
  }

  revoke(revocation: Revocation): void {
    for (const call of this.#calls) {
      if (call.agent.userId !== revocation.userId || !revokes(revocation, call.agent)) continue;
      call.revoked = true;
      call.stop?.(AGENT_REVOKED);
    }
  }

  drain(): void {
    this.#draining = true;
    for (const call of this.#calls) call.stop?.(DRAINING);
  }

  async #awaitReturn(call: Followed, ownLoad: boolean): Promise<Refusal | undefined> {
    const { agent, pageId, signal } = call;
    const tenant = tenantOf(agent);
    if (call.revoked) return AGENT_REVOKED;
    if (signal?.aborted) return WAIT_CANCELLED;
    if (this.#draining) return DRAINING;
    if (!this.#waiting.take(tenant)) return CROWDED;

    let stop!: (cause: Refusal | undefined) => void;
    const stopped = new Promise<Refusal | undefined>((resolve) => (stop = resolve));
    let relist: NodeJS.Timeout | undefined;
    const look = async (): Promise<void> => {
      try {
        const page = (await this.#directory.list(agent)).find(({ id }) => id === pageId);
        if (page && !page.loading) stop(undefined);
        // An unlisted page is still awaited if this call is loading it: the node that listed it as
        // loading may have died.
        else if (!page && !ownLoad) stop(NOT_BACK);
      } catch {
        clearTimeout(relist);
        if (call.stop === stop) relist = setTimeout(() => void look(), RELIST_MS);
      }
    };
    const cancel = (): void => stop(WAIT_CANCELLED);
    const timer = setTimeout(stop, PAGE_RETURN_MS, NOT_BACK);
    const unwatch = this.#directory.onChange((userId) => userId === agent.userId && void look());
    signal?.addEventListener('abort', cancel);
    call.stop = stop;
    void look();
    try {
      return await stopped;
    } finally {
      call.stop = undefined;
      clearTimeout(timer);
      clearTimeout(relist);
      unwatch();
      signal?.removeEventListener('abort', cancel);
      this.#waiting.release(tenant);
    }
  }
}
