import type { CallError } from '../core/call-error.js';
import { codedError } from '../protocol/coded-error.js';
import { canonicalJson } from '../core/json.js';
import type { Session } from '../core/session.js';
import { erased } from './erase.js';
import {
  OUTCOME_FORMAT,
  OUTCOME_LIFETIME_MS,
  type OutcomeStore,
  type StoredOutcome,
} from './store.js';
import { SURFACE_PROTOCOL, type InvokeResponse } from '../protocol/envelopes.js';

/** How an agent names a call: by its key, or by its request id. */
export type CallName = { readonly key: string } | { readonly request: string };

/** Stored, so part of the outcome format. */
export function outcomeId(
  app: string | undefined,
  session: Session | undefined,
  name: CallName,
): string {
  const own = 'key' in name ? `k${name.key}` : `r${name.request}`;
  return JSON.stringify([app, session?.userId, session?.agentId, own]);
}

/**
 * Tells a retry from another call under the same key, without storing the arguments.
 * Stored, so part of the outcome format. It is no secret and guards none: the key's owner could
 * only fool itself with a collision.
 */
export function fingerprint(id: string, args: string): string {
  const text = id + canonicalJson(JSON.parse(args));
  let low = 0x811c9dc5;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul((high << 5) ^ (high >>> 27) ^ low, 0x9e3779b1);
  }
  return `${(low >>> 0).toString(36)}-${(high >>> 0).toString(36)}`;
}

export function keyConflict(): CallError {
  return codedError(
    'KEY_CONFLICT',
    'This key was used for another capability or other arguments. Use a new key for a new call.',
  );
}

const unreadable = (): never => {
  throw codedError(
    'OUTCOME_RECORD_UNAVAILABLE',
    'The page cannot reach its record of outcomes, so it started nothing now. Call again with the same key.',
  );
};

/** What a stored outcome tells a later request. */
export function recall({ response }: StoredOutcome): InvokeResponse {
  if (response) return response.ok ? { ...response, replayed: true } : response;
  const message =
    'The call started, but its end was not recorded. Check the page before you repeat it.';
  return {
    protocol: SURFACE_PROTOCOL,
    id: '',
    ok: true,
    result: { error: { code: 'OUTCOME_UNKNOWN', message, started: true, unknown: true } },
  };
}

/** The outcome record's rules, over whichever store holds it. */
export class OutcomeRecord {
  readonly #store: OutcomeStore;

  constructor(store: OutcomeStore) {
    this.#store = store;
  }

  /** The outcome that holds this id, for which a retry must not run. */
  standing(id: string): Promise<StoredOutcome | undefined> {
    return this.#store.get(id).catch(unreadable);
  }

  /** Also finds an attempt that never started, and so left its key free. */
  async find(id: string): Promise<StoredOutcome | undefined> {
    return (await this.standing(id)) ?? this.standing(`${id}!`);
  }

  entry(id: string, keyed: boolean, capability: string, digest: string): StoredOutcome {
    const expiresAt = Date.now() + OUTCOME_LIFETIME_MS;
    return { format: OUTCOME_FORMAT, id, keyed, capability, fingerprint: digest, expiresAt };
  }

  /** Claims the entry's key. If another call holds the key already, gives that call's entry. */
  async claim(entry: StoredOutcome): Promise<StoredOutcome | undefined> {
    const answer = await this.#store.claim(entry).catch(unreadable);
    if (answer !== 'full') return answer === 'claimed' ? undefined : answer;
    throw codedError(
      'OUTCOME_RECORD_FULL',
      "The page's record of outcomes is full, so nothing ran. Keys free up 24 hours after their use.",
    );
  }

  keep(entry: StoredOutcome, response: InvokeResponse): void {
    const outcome = { ...entry, response };
    this.#store.put(entry.erased ? erased(outcome) : outcome);
  }

  erase(until: number): Promise<void> {
    return this.#store.erase(until);
  }

  /** Records an attempt that never started, leaving its key free for another. */
  async keepAttempt(
    entry: StoredOutcome,
    response: InvokeResponse,
    claimed: boolean,
  ): Promise<void> {
    this.keep({ ...entry, id: `${entry.id}!`, keyed: false }, response);
    // If this fails the key stays taken, and a retry is told `unknown`, which is safe.
    if (claimed) await this.#store.release(entry.id).catch(() => {});
  }
}
