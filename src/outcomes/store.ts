import type { InvokeResponse } from '../protocol/envelopes.js';

/** Format 2 added `record` and `needs`. A release that ignored them would tell too much. */
export const OUTCOME_FORMAT = 2;

export const OUTCOME_LIFETIME_MS = 86_400_000;

/** Keyed outcomes that a store holds before it refuses. It never drops one before its time. */
export const MAX_KEYED_OUTCOMES = 50_000;

/** Unkeyed outcomes only serve look-ups, so past this number the oldest give way. */
export const MAX_UNKEYED_OUTCOMES = 1000;

export interface StoredOutcome {
  readonly format: 1 | typeof OUTCOME_FORMAT;
  /** App, user, agent, and the key or request id. */
  readonly id: string;
  readonly keyed: boolean;
  readonly capability: string;
  /** The row of a row action. */
  readonly record?: string;
  /** The capability ids in the caller's scope that unlocked restricted context. Not in format 1. */
  readonly needs?: readonly string[];
  /** A digest of the capability and its arguments. */
  readonly fingerprint: string;
  /** Unix milliseconds. From then on the store treats the entry as absent. */
  readonly expiresAt: number;
  /** It ended on another page, which need not expose its capability to answer for it. */
  readonly crossed?: true;
  /** Its user has signed out, so it holds nothing that was read from the page. */
  readonly erased?: true;
  /** Absent while the handler runs, and for good if the page died meanwhile. */
  readonly response?: InvokeResponse;
}

/** Where outcomes outlive a call. A rejection fails a keyed call closed. */
export interface OutcomeStore {
  get(id: string): Promise<StoredOutcome | undefined>;
  /** Stores a keyed entry unless one stands, atomically among all who share the store. */
  claim(entry: StoredOutcome): Promise<'claimed' | 'full' | StoredOutcome>;
  /** Stores or replaces. The write may trail, but this store's own `get` sees it at once. */
  put(entry: StoredOutcome): void;
  /** Frees the key of a call that never started. */
  release(id: string): Promise<void>;
  /** Leaves only the key and the status of each outcome that was filed up to that time. */
  erase(until: number): Promise<void>;
}
