import { statusOnly } from '../protocol/status-only.js';
import { OUTCOME_LIFETIME_MS, type StoredOutcome } from './store.js';

const ERASED = 'The details were erased when the user signed out.';

/** The entry with only its key and its status left. Even a row's id goes, as it may be a name. */
export function erased({ response, ...entry }: StoredOutcome): StoredOutcome {
  return {
    ...entry,
    record: undefined,
    needs: [],
    erased: true,
    response: response && statusOnly(response, entry.capability, ERASED),
  };
}

export const awaitsErasing = (entry: StoredOutcome, until: number): boolean =>
  !entry.erased && entry.expiresAt - OUTCOME_LIFETIME_MS <= until;

export function eraseIn(entries: Map<string, StoredOutcome>, until: number): void {
  for (const [id, entry] of entries)
    if (awaitsErasing(entry, until)) entries.set(id, erased(entry));
}
