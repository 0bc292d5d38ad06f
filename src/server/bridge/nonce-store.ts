import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';

export interface BridgeNonce {
  readonly nonce: string;
  /** Unix milliseconds. */
  readonly expiresAt: number;
}

export interface BridgeNonceStore {
  /** `ttlMs` defaults to 30,000. */
  issue(ttlMs: number | undefined, connectionId: string): BridgeNonce;
  /** True once, before expiry, and only for the connection that the nonce was issued to. */
  consume(value: unknown, connectionId: string): boolean;
}

/** Keeps the newest 65,536 unspent nonces. */
export function createBridgeNonceStore(): BridgeNonceStore {
  const issued = new LRUCache<string, { connectionId: string; expiresAt: number }>({
    maxSize: 65_536,
    sizeCalculation: () => 1,
  });
  return {
    issue(ttlMs = 30_000, connectionId) {
      if (!Number.isFinite(ttlMs) || ttlMs <= 0) {
        throw new RangeError(`A nonce's ttlMs must be a positive number, not ${ttlMs}.`);
      }
      const nonce = randomUUID();
      const expiresAt = Date.now() + ttlMs;
      issued.set(nonce, { connectionId, expiresAt });
      return { nonce, expiresAt };
    },
    consume(value, connectionId) {
      if (typeof value !== 'string') return false;
      const entry = issued.peek(value);
      if (!entry || entry.connectionId !== connectionId) return false;
      issued.delete(value);
      return Date.now() < entry.expiresAt;
    },
  };
}
