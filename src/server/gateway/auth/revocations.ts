import { DirectoryError, type Revocation } from '../../directory.js';
import { DAY_MS } from '../limits.js';

/** What a revocation is matched against: an agent, or a page, which has only a user. */
export interface Credential extends Revocation {
  readonly issuedAt?: number;
  /**
   * Who issued it. Absent for a token that a hook verified, which stays good if revocations are
   * lost.
   */
  readonly authority?: string;
}

const MAX_PER_USER = 1000;
const MAX_TOTAL = 100_000;

/** The stored form of a revocation, in memory, on disk and in Redis. */
export function revocationKey({ userId, agentId, sessionId }: Revocation): string {
  return JSON.stringify([userId, agentId ?? null, sessionId ?? null]);
}

export function parseRevocationKey(key: string): Revocation {
  const [userId, agentId, sessionId] = JSON.parse(key) as [string, string | null, string | null];
  return { userId, agentId: agentId ?? undefined, sessionId: sessionId ?? undefined };
}

/** Every revocation that would name the credential. */
export function revocationsNaming({ userId, agentId, sessionId }: Credential): Revocation[] {
  if (agentId === undefined) return [{ userId }];
  return [{ userId }, { userId, agentId }, { userId, sessionId }, { userId, agentId, sessionId }];
}

/** This node's copy of all revocations. It never drops one that could still matter. */
export class Revocations {
  readonly #users = new Map<string, Map<string, number>>();
  readonly #keepMs: number;
  #size = 0;

  constructor(keepMs: number) {
    this.#keepMs = keepMs;
  }

  /** Throws unless there is room. Revoking a whole user is not held to the user's share. */
  checkRoom(revocation: Revocation): void {
    const whole = revocation.agentId === undefined && revocation.sessionId === undefined;
    const fits = (): boolean => {
      const own = this.#users.get(revocation.userId);
      if (own?.has(revocationKey(revocation))) return true;
      return this.#size < MAX_TOTAL && (whole || (own?.size ?? 0) < MAX_PER_USER);
    };
    if (fits()) return;
    this.#forgetOld();
    if (fits()) return;
    throw new DirectoryError(
      'REVOCATION_STORE_FULL',
      `Not revoked: ${MAX_PER_USER} revocations are kept for a user, and ${MAX_TOTAL} in all. ` +
        'Revoke the whole user, or lower limits.maxSessionTtlMs.',
    );
  }

  /** Returns whether this is news. */
  add(revocation: Revocation, at: number): boolean {
    if (at < Date.now() - this.#keepMs) return false;
    const own = this.#users.get(revocation.userId) ?? new Map<string, number>();
    const key = revocationKey(revocation);
    const known = own.get(key);
    if (known !== undefined && known >= at) return false;
    if (known === undefined) this.#size++;
    this.#users.set(revocation.userId, own.set(key, at));
    return true;
  }

  covers(credential: Credential): boolean {
    const own = this.#users.get(credential.userId);
    if (!own) return false;
    return revocationsNaming(credential).some((revocation) => {
      const at = own.get(revocationKey(revocation));
      if (at === undefined) return false;
      const age = Date.now() - at;
      // A session stays revoked even if its token is refreshed.
      if (revocation.sessionId !== undefined) return age < this.#keepMs;
      // With no time of issue a new token looks like an old one, so all are refused for a while.
      if (credential.issuedAt === undefined) return age < Math.min(DAY_MS, this.#keepMs);
      return credential.issuedAt <= at;
    });
  }

  /** Each revocation's key, with its time. */
  entries(): [string, number][] {
    this.#forgetOld();
    return [...this.#users.values()].flatMap((own) => [...own]);
  }

  #forgetOld(): void {
    const oldest = Date.now() - this.#keepMs;
    for (const [userId, own] of this.#users) {
      for (const [key, at] of own) if (at < oldest && own.delete(key)) this.#size--;
      if (own.size === 0) this.#users.delete(userId);
    }
  }
}
