import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import {
  SURFACE_PROTOCOL,
  type InvokeRequest,
  type SurfaceRequest,
} from '../../protocol/envelopes.js';
import {
  NO_SUCH_PAGE,
  type Agent,
  type CallOptions,
  type Delivery,
  type PageDirectory,
  type PageSummary,
} from '../directory.js';
import type { Backend } from './backend.js';
import { notSent } from './errors.js';

/** The pages whose app is remembered. For any other, the guard lists the pages again. */
const MAX_REMEMBERED_PAGES = 10_000;

/**
 * A page knows the ids and keys that it has seen, but not those of the same app's page on another
 * device. So a retry goes to another page only if that page has the first call's outcome.
 */
export class ReplayGuard {
  readonly #backend: Backend;
  readonly #send: PageDirectory['call'];
  /** Sized by count, as `max` would allocate every slot at once. */
  readonly #apps = new LRUCache<string, string>({
    maxSize: MAX_REMEMBERED_PAGES,
    sizeCalculation: () => 1,
  });

  constructor(backend: Backend, send: PageDirectory['call']) {
    this.#backend = backend;
    this.#send = send;
  }

  /** An agent lists before it calls, which tells the guard each page's app at no further cost. */
  async list(agent: Agent): Promise<readonly PageSummary[]> {
    const pages = await this.#backend.directory.list(agent);
    // Apps without a name are told apart by where they are served.
    for (const { id, app, origin } of pages) this.#apps.set(pageKey(agent, id), app || origin);
    return pages;
  }

  call(
    agent: Agent,
    pageId: string,
    request: SurfaceRequest,
    options?: CallOptions,
  ): Promise<Delivery> {
    return request.method === 'invoke' && (request.key !== undefined || options?.repeatableId)
      ? this.#invokeOnce(agent, pageId, request, options)
      : this.#send(agent, pageId, request, options);
  }

  async #invokeOnce(
    agent: Agent,
    pageId: string,
    request: InvokeRequest,
    options: CallOptions | undefined,
  ): Promise<Delivery> {
    const handle = request.key === undefined ? { request: request.id } : { key: request.key };
    const call = [agent.userId, agent.agentId, request.capability, handle];
    let name: string;
    let holder: string | undefined;
    try {
      if (!this.#apps.has(pageKey(agent, pageId))) await this.list(agent);
      const app = this.#apps.get(pageKey(agent, pageId));
      if (app === undefined) return NO_SUCH_PAGE;
      name = digest([...call, app]);
      holder = await this.#backend.reserve({ name, inAnyApp: digest(call) }, pageId);
    } catch (error) {
      return notSent(error);
    }
    if (holder !== undefined && holder !== pageId) {
      const lookUp = await this.#send(
        agent,
        pageId,
        {
          protocol: SURFACE_PROTOCOL,
          id: `${request.id}:look-up`,
          method: 'result',
          input: handle,
          wait: 0,
        },
        // The agent never sees this answer.
        { abandoned: AbortSignal.abort() },
      );
      if (lookUp.kind === 'not-sent') return lookUp;
      if (lookUp.kind !== 'answered' || !lookUp.response.ok) {
        // Not a plain failure: the first call may well have had its effect.
        const message =
          `This call was sent to page ${holder} before, and may have run there. ` +
          'Check the state, and use a new key or id to run it here.';
        return { kind: 'lost', code: 'REPLAY_DETECTED', message };
      }
    }
    const delivery = await this.#send(agent, pageId, request, options);
    if (holder === undefined && neverStarted(delivery)) {
      await this.#backend.release(name).catch(() => {});
    }
    return delivery;
  }
}

function pageKey({ userId }: Agent, pageId: string): string {
  return `${pageId} ${userId}`;
}

function digest(parts: readonly unknown[]): string {
  return hash('sha256', JSON.stringify(parts), 'base64url');
}

function neverStarted(delivery: Delivery): boolean {
  return delivery.kind === 'not-sent' || (delivery.kind === 'answered' && !delivery.response.ok);
}
