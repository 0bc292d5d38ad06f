import { LRUCache } from 'lru-cache';
import { revokes } from '../../../bridge/revocation.js';
import type { Revocation } from '../../directory.js';
import { revocationKey, type Credential, type Revocations } from './revocations.js';

const MAX_PER_USER = 64;
const MAX_TOTAL = 50_000;

export interface Aliased {
  /** The ids that a JWT states itself: `sub`, and `sid` or `jti`. `revoke()` takes these too. */
  readonly alias?: Pick<Revocation, 'userId' | 'sessionId'>;
}

interface Seen {
  readonly own: Revocation;
  readonly alias: Revocation;
}

/** The credential under each name by which it may have been revoked. */
export function namesOf(credential: Credential & Aliased): Credential[] {
  return credential.alias ? [credential, { ...credential, ...credential.alias }] : [credential];
}

/**
 * A host may revoke by the ids in a JWT, but pages, streams and open calls are known by the ids
 * that the gateway derives. So a revocation by an alias is repeated under the gateway's ids, for
 * each token that this node has lately seen. That also covers the token's later refreshes.
 */
export class Aliases {
  readonly #revocations: Revocations;
  readonly #restate: (revocation: Revocation, at: number) => void;
  /** Sized by count, as `max` would allocate every slot at once. */
  readonly #users = new LRUCache<string, Seen[]>({
    maxSize: MAX_TOTAL,
    sizeCalculation: (seen) => seen.length,
  });

  constructor(revocations: Revocations, restate: (revocation: Revocation, at: number) => void) {
    this.#revocations = revocations;
    this.#restate = restate;
  }

  onToken({ userId, agentId, sessionId, alias }: Credential & Aliased): void {
    if (!alias) return;
    const latest = { own: { userId, agentId, sessionId }, alias: { ...alias, agentId } };
    if (this.#hasEnded(latest.alias) && !this.#hasEnded(latest.own)) {
      this.#restate(latest.own, Date.now());
    }
    const seen = this.#users.get(alias.userId) ?? [];
    const isSame = (other: Seen): boolean =>
      other.own.userId === userId &&
      other.own.sessionId === sessionId &&
      other.alias.sessionId === alias.sessionId;
    if (!seen.some(isSame))
      this.#users.set(alias.userId, [...seen.slice(1 - MAX_PER_USER), latest]);
  }

  onRevocation(revocation: Revocation, at: number): void {
    const stated = new Set([revocationKey(revocation)]);
    for (const { own, alias } of this.#users.peek(revocation.userId) ?? []) {
      if (!revokes(revocation, alias)) continue;
      const same = revocation.sessionId === undefined ? { ...revocation, userId: own.userId } : own;
      if (stated.has(revocationKey(same))) continue;
      stated.add(revocationKey(same));
      this.#restate(same, at);
    }
  }

  /** Only the revocation of a session covers the tokens that are still to be issued. */
  #hasEnded(session: Revocation): boolean {
    return this.#revocations.covers({ ...session, issuedAt: Infinity });
  }
}
