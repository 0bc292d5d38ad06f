import { randomUUID } from 'node:crypto';
import { DirectoryError } from '../../directory.js';
import type { Credential } from '../auth/revocations.js';
import { hashOf, Table, type RowStore } from './table.js';

const MAX_PER_USER = 100;
/** For the client to redeem its code, or the person to answer a request for more scope. */
const BRIEFLY_MS = 600_000;
const LAST_USE_STEP_MS = 60_000;
/**
 * A client's requests take turns to refresh its token. A turn lasts this long from a 401 to the
 * refresh, and as long again from the refresh to the first answer under the new token.
 */
const TURN_MS = 3000;

/** An agent that its user has consented to, with all its sessions taken together. */
export interface ConnectedAgent {
  /** Its OAuth client id, which `revoke()` takes. */
  readonly agentId: string;
  /** What it calls itself. Show it as text. */
  readonly name: string;
  /** Where consent sent the person back to, such as `claude.ai`. It cannot choose this freely. */
  readonly host: string;
  /** Names from `scopes`, or `'*'` if the gateway had none. */
  readonly scope: readonly string[] | '*';
  /** Unix milliseconds, to within a minute. Absent before its first request. */
  readonly lastUsedAt?: number;
}

/** One consent. Its tokens are good only while it is there. */
export interface Grant extends ConnectedAgent {
  readonly userId: string;
  readonly sessionId: string;
  /** The address of `/mcp`, in each way that the client wrote it. */
  readonly resources: readonly string[];
  /** The time of consent. A revocation is compared with this, however new the token is. */
  readonly issuedAt: number;
  readonly until: number;
  /** When a call was last refused for its scope. */
  readonly scopeDeniedAt?: number;
  /** Until then, one refresh is refused. */
  readonly refuseRefreshUntil?: number;
  /** The client is taken to be refreshing, until then or until the token with this hash is answered. */
  readonly turn?: { readonly until: number; readonly token?: string };
}

export type Consent = Pick<Grant, 'userId' | 'agentId' | 'name' | 'host' | 'scope' | 'resources'>;

export function hasTurn({ turn }: Grant, token: string): boolean {
  return turn !== undefined && turn.token === hashOf(token);
}

export class Grants {
  readonly #table: Table<Grant>;
  readonly #idleMs: number;
  readonly #isRevoked: (credential: Credential) => Promise<boolean>;

  /**
   * `idleMs` must not exceed a revocation's life, or a revoked but undeleted grant would revive.
   */
  constructor(
    store: RowStore,
    idleMs: number,
    isRevoked: (credential: Credential) => Promise<boolean>,
  ) {
    this.#table = new Table(store, 'grant', ({ until, userId }) => ({
      until,
      group: userId,
      max: MAX_PER_USER,
    }));
    this.#idleMs = idleMs;
    this.#isRevoked = isRevoked;
  }

  async create(consent: Consent): Promise<Grant> {
    if ((await this.prune(consent.userId)).length >= MAX_PER_USER) {
      throw new DirectoryError(
        'TOO_MANY_REQUESTS',
        `An account can have ${MAX_PER_USER} connections to agents. Revoke an agent in the app, then connect again.`,
      );
    }
    const issuedAt = Date.now();
    const until = issuedAt + Math.min(BRIEFLY_MS, this.#idleMs);
    const grant = { ...consent, sessionId: randomUUID(), issuedAt, until };
    await this.#table.put(grant.sessionId, grant);
    return grant;
  }

  /** Revoked or not. */
  get(sessionId: string): Promise<Grant | undefined> {
    return this.#table.get(sessionId);
  }

  async standing(sessionId: string): Promise<Grant | undefined> {
    const grant = await this.get(sessionId);
    return grant && !(await this.#isRevoked(grant)) ? grant : undefined;
  }

  delete(sessionId: string): Promise<Grant | undefined> {
    return this.#table.delete(sessionId);
  }

  /** Deletes a user's revoked grants, and resolves to the others, oldest first. */
  async prune(userId: string): Promise<Grant[]> {
    const kept = await Promise.all(
      (await this.#table.list(userId)).map(async (grant) => {
        if (!(await this.#isRevoked(grant))) return [grant];
        await this.delete(grant.sessionId);
        return [];
      }),
    );
    return kept.flat().sort((a, b) => a.issuedAt - b.issuedAt);
  }

  /** For each access token that is issued, so that only an idle grant lapses. */
  async extend(sessionId: string, token: string): Promise<void> {
    await this.#table.update(sessionId, (grant) => ({
      ...grant,
      until: Date.now() + this.#idleMs,
      turn: { until: Date.now() + TURN_MS, token: hashOf(token) },
    }));
  }

  /** Resolves to false while another of the client's requests has the turn. */
  async takeRefreshTurn(sessionId: string): Promise<boolean> {
    let isTaken = false;
    await this.#table.update(sessionId, (grant) => {
      isTaken = (grant.turn?.until ?? 0) > Date.now();
      return isTaken ? undefined : { ...grant, turn: { until: Date.now() + TURN_MS } };
    });
    return !isTaken;
  }

  async endRefreshTurn(sessionId: string, token: string): Promise<void> {
    await this.#table.update(sessionId, (grant) =>
      hasTurn(grant, token) ? { ...grant, turn: undefined } : undefined,
    );
  }

  async noteUse(used: Grant): Promise<void> {
    const isDue = ({ lastUsedAt = 0 }: Grant): boolean =>
      Date.now() - lastUsedAt >= LAST_USE_STEP_MS;
    if (!isDue(used)) return;
    await this.#table.update(used.sessionId, (grant) =>
      isDue(grant) ? { ...grant, lastUsedAt: Date.now() } : undefined,
    );
  }

  /**
   * Notes a refusal for lack of scope. One refresh within `refuseRefreshMs` is then refused, for a
   * client that asks the person for more scope only after a refresh has failed.
   */
  async noteScopeDenied(sessionId: string, refuseRefreshMs: number): Promise<void> {
    const now = Date.now();
    const marks = { scopeDeniedAt: now, refuseRefreshUntil: now + refuseRefreshMs };
    await this.#table.update(sessionId, (grant) => ({ ...grant, ...marks }));
  }

  /** Whether this is the one refresh that `noteScopeDenied` asked to refuse. */
  refusesRefresh(sessionId: string): Promise<boolean> {
    return this.#table.update(sessionId, ({ refuseRefreshUntil = 0, ...grant }) =>
      refuseRefreshUntil > Date.now() ? grant : undefined,
    );
  }

  /**
   * The scope that an agent holds, if it has just been told to ask for more. Its new request may
   * name only the missing scope, and the consent page must tick both.
   */
  async heldAtStepUp(userId: string, agentId: string): Promise<readonly string[]> {
    return (await this.prune(userId))
      .filter((grant) => grant.agentId === agentId)
      .filter(({ scopeDeniedAt = 0 }) => Date.now() - scopeDeniedAt < BRIEFLY_MS)
      .flatMap(({ scope }) => (scope === '*' ? [] : scope));
  }

  async listAgents(userId: string): Promise<ConnectedAgent[]> {
    const agents = new Map<string, ConnectedAgent>();
    for (const { agentId, name, host, ...grant } of await this.prune(userId)) {
      const { scope: held = [], lastUsedAt: usedAt = 0 } = agents.get(agentId) ?? {};
      const scope =
        held === '*' || grant.scope === '*' ? '*' : [...new Set([...held, ...grant.scope])];
      const lastUsedAt = Math.max(usedAt, grant.lastUsedAt ?? 0);
      agents.set(agentId, { agentId, name, host, scope, ...(lastUsedAt > 0 && { lastUsedAt }) });
    }
    return [...agents.values()];
  }
}
