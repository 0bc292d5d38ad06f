import { LRUCache } from 'lru-cache';
import { PAIRING_PREFIX } from '../../bridge/frames.js';
import { DirectoryError, type PageDirectory } from '../directory.js';
import type { PageIdentity } from '../gateway/options.js';
import { originToken, sameSecret } from './credentials.js';
import { createPairingCodes } from './pairing.js';
import {
  LOCAL_USER,
  type Participant,
  type PortReport,
  type RefusedPage,
  type Seat,
} from './seat.js';

const MAX_REFUSALS = 20;

/** The owner's record of who shares the port, which decides the pages that may connect. */
export class Roster {
  readonly #seated = new Map<Participant, string>();
  readonly #codes = createPairingCodes();
  readonly #refusals = new LRUCache<string, RefusedPage>({ max: MAX_REFUSALS });
  readonly #onRefusal: ((refusal: RefusedPage) => void) | undefined;

  /** `onRefusal` hears of each origin and cause once, however often the page retries. */
  constructor(onRefusal?: (refusal: RefusedPage) => void) {
    this.#onRefusal = onRefusal;
  }

  seat(participant: Participant, directory: PageDirectory): Seat {
    const agentId = participant.agentId ?? this.#freeAgentId(participant.name);
    this.#seated.set(participant, agentId);
    return {
      agentId,
      directory,
      links: async () => this.#links(participant),
      leave: async () => void this.#seated.delete(participant),
    };
  }

  origins(): string[] {
    return [...this.#seated.keys()].flatMap(({ origins }) => origins);
  }

  verifyPage(token: string, origin: string): PageIdentity {
    const identity = this.#identify(token, origin);
    // Whatever was wrong with this origin has been mended.
    for (const [key, refusal] of Array.from(this.#refusals)) {
      if (refusal.origin === origin) this.#refusals.delete(key);
    }
    return identity;
  }

  refused(origin: string, cause: RefusedPage['cause']): void {
    const refusal = { origin: origin.slice(0, 300), cause, at: Date.now() };
    const key = `${cause} ${refusal.origin}`;
    if (!this.#refusals.has(key)) this.#onRefusal?.(refusal);
    this.#refusals.set(key, refusal);
  }

  async report(directory: PageDirectory): Promise<PortReport> {
    const pages = await directory.list({
      agentId: 'doctor',
      sessionId: 'doctor',
      userId: LOCAL_USER,
      expiresAt: Date.now() + 60_000,
    });
    return {
      participants: [...this.#seated.keys()].map(({ kind, pid, origins }) => ({
        kind,
        pid,
        origins,
      })),
      pages: pages.map(({ origin, app, title, capabilities }) => ({
        origin,
        app,
        title,
        capabilities: capabilities.length,
      })),
      refusals: [...this.#refusals.values()],
    };
  }

  #identify(token: string, origin: string): PageIdentity {
    const pageTokens = this.#listing(origin).map(({ pageToken }) => pageToken);
    if (token.startsWith(PAIRING_PREFIX)) {
      const [pageToken] = pageTokens;
      if (pageToken && this.#codes.redeem(origin, token.slice(PAIRING_PREFIX.length))) {
        return { userId: LOCAL_USER, token: originToken(pageToken, origin) };
      }
      this.refused(origin, 'pairing');
      throw new DirectoryError(
        'PAIRING_EXPIRED',
        'This pairing link was used already, or has expired. Ask the agent for a new one.',
      );
    }
    const accepted = pageTokens.flatMap((pageToken) => [pageToken, originToken(pageToken, origin)]);
    if (accepted.some((expected) => sameSecret(token, expected))) return { userId: LOCAL_USER };
    this.refused(origin, 'token');
    throw new DirectoryError(
      'TOKEN_INVALID',
      "The gateway does not know this page's token. Ask the agent for a pairing link, or check PLING_PAGE_TOKEN.",
    );
  }

  #listing(origin: string): Participant[] {
    return [...this.#seated.keys()].filter(({ origins }) => origins.includes(origin));
  }

  #links({ origins }: Participant): string[] {
    const served = new Set([...this.#seated.keys()].flatMap((other) => other.served ?? []));
    // Served origins are spellings of one site, so the first stands for all.
    const site = origins.find((origin) => served.has(origin));
    const links = origins.filter((origin) => !served.has(origin)).map((to) => this.#codes.link(to));
    return site ? [`${site}/`, ...links] : links;
  }

  /** The lowest free number, so that a restarted process is the agent it was, and twins differ. */
  #freeAgentId(name: string): string {
    const taken = new Set(this.#seated.values());
    let number = 1;
    while (taken.has(`${name}-${number}`)) number++;
    return `${name}-${number}`;
  }
}
