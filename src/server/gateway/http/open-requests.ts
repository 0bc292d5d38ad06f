import type { ServerResponse } from 'node:http';
import type { Budgets } from '../../budgets/budgets.js';
import { Hold } from '../../budgets/memory-budget.js';
import { COST, costOfWeight } from '../../budgets/pace.js';
import { DirectoryError, refusalError, tenantOf, type Agent } from '../../directory.js';
import { LONGEST_TIMER_MS } from '../../within.js';
import type { GatewayAgent } from '../auth/credentials.js';
import type { Limits } from '../limits.js';

/** The memory of one open request: its headers, its socket, and the state of its call or stream. */
const REQUEST_BYTES = 2 ** 15;

/** A stream is ended gracefully when its token expires. A client that does not read is then cut off. */
const END_GRACE_MS = 5000;

interface OpenRequest {
  readonly agent: GatewayAgent;
  readonly response: ServerResponse;
  /** It only listens for notices, so it has no end of its own. */
  stream: boolean;
}

/** The requests that agents hold open on this node. */
export class OpenRequests {
  readonly #users = new Map<string, Set<OpenRequest>>();
  /** Each request has an agent object of its own. */
  readonly #holds = new WeakMap<Agent, Hold>();
  readonly #limits: Limits;
  readonly #budgets: Budgets;

  constructor(limits: Limits, budgets: Budgets) {
    this.#limits = limits;
    this.#budgets = budgets;
  }

  /** Resolves when the calls that are open now have been answered. */
  async answered(): Promise<void> {
    const calls = [...this.#users.values()].flatMap((own) => [...own]).filter((r) => !r.stream);
    await Promise.all(
      calls.map(({ response }) => new Promise((end) => response.once('close', end))),
    );
  }

  /** Holds a place until the response closes. Call the result if it turns out to be a stream. */
  add(agent: GatewayAgent, response: ServerResponse, cost: number): () => void {
    const { memory, pace } = this.#budgets;
    const own = this.#users.get(agent.userId) ?? new Set();
    if (own.size >= this.#limits.maxOpenRequestsPerUser) {
      throw new DirectoryError(
        'TOO_MANY_REQUESTS',
        `${own.size} requests are open (limit maxOpenRequestsPerUser). Wait for some to end.`,
      );
    }
    const hold = new Hold(memory, tenantOf(agent));
    const refusal = hold.take(REQUEST_BYTES);
    if (refusal) throw refusalError(refusal);
    // A large body costs time too. It is charged as it arrives, so that the next request waits.
    hold.onTake = (bytes) => pace.work('agents', hold.tenant, costOfWeight(bytes));
    this.#holds.set(agent, hold);
    const unload = pace.begin(hold.tenant, cost);
    const request: OpenRequest = { agent, response, stream: false };
    let expiry: NodeJS.Timeout | undefined;
    this.#users.set(agent.userId, own.add(request));
    // The whole answer is written. What the socket did not take at once waits for its reader.
    response.once('prefinish', () => {
      if (response.writableLength === 0 || !own.has(request)) return;
      clearTimeout(expiry);
      expiry = setTimeout(() => response.destroy(), this.#limits.bodyTimeoutMs).unref();
    });
    response.once('close', () => {
      clearTimeout(expiry);
      if (!request.stream) unload();
      hold.release();
      own.delete(request);
      if (own.size === 0) this.#users.delete(agent.userId);
    });
    return () => {
      if (!own.has(request)) return;
      request.stream = true;
      unload();
      const left = Math.min(agent.expiresAt - Date.now(), LONGEST_TIMER_MS);
      expiry = setTimeout(() => {
        expiry = setTimeout(() => response.destroy(), END_GRACE_MS).unref();
      }, left).unref();
    };
  }

  /** What the request of this agent holds, once it has been added. */
  holdOf(agent: Agent): Hold {
    return this.#holds.get(agent)!;
  }

  /** The request was refused, or its call failed. Either invites a retry. */
  noteFailure(agent: Agent): void {
    this.#budgets.pace.spend('agents', tenantOf(agent), COST.refusal);
  }

  /** Calls are left to end by themselves, with the page's answer. */
  endStreams(userId: string, matches: (agent: GatewayAgent) => boolean): void {
    for (const { agent, response, stream } of this.#users.get(userId) ?? []) {
      if (stream && matches(agent)) response.destroy();
    }
  }
}
