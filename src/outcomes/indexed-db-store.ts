import {
  MAX_KEYED_OUTCOMES,
  MAX_UNKEYED_OUTCOMES,
  OUTCOME_FORMAT,
  type OutcomeStore,
  type StoredOutcome,
} from './store.js';
import { awaitsErasing, erased, eraseIn } from './erase.js';
import { hasOutcomeDatabase, outcomeDatabase, type Transact } from './indexed-db.js';

const FLUSH_DELAY_MS = 250;

/** Counting is a scan, so it is done once in this many additions. */
const ADDITIONS_PER_SWEEP = 500;
/** A full store looks for room at most this often. */
const FULL_SWEEP_MS = 1000;
/** These keep one transaction short, however much there is to do, so that calls get their turn. */
const MAX_SWEPT = 2000;
const MAX_ERASED = 200;

export interface StoredOutcomesOptions {
  readonly name?: string;
  readonly maxKeyed?: number;
  readonly maxUnkeyed?: number;
}

/** Outcomes in IndexedDB, shared by an origin's tabs. What has expired there goes at once. */
export function createStoredOutcomes({
  name,
  maxKeyed = MAX_KEYED_OUTCOMES,
  maxUnkeyed = MAX_UNKEYED_OUTCOMES,
}: StoredOutcomesOptions = {}): OutcomeStore {
  const database = outcomeDatabase(name);
  let isInUse = false;
  const transact: Transact = (mode, work) => ((isInUse = true), database(mode, work));
  /** Entries that have not committed yet, oldest first. */
  const unwritten = new Map<string, StoredOutcome>();
  const sent = new WeakSet<StoredOutcome>();
  let flushTimer: ReturnType<typeof setTimeout> | undefined;
  /** Keyed entries at the last sweep, plus this tab's since. */
  let keyedCount = 0;
  let additions = Infinity;
  let sweptAt = 0;

  /** Drops expired and surplus entries, and counts the keyed ones before any later transaction. */
  function sweep(): void {
    additions = 0;
    sweptAt = Date.now();
    transact('readwrite', ([keyed, unkeyed]) => {
      const expired = IDBKeyRange.upperBound(sweptAt);
      let hasMore = false;
      dropOldest(keyed, expired, MAX_SWEPT, (dropped) => {
        hasMore = dropped === MAX_SWEPT;
        const count = keyed.count();
        count.onsuccess = () => (keyedCount = count.result);
      });
      dropOldest(unkeyed, expired, MAX_SWEPT, () => {
        const count = unkeyed.count();
        count.onsuccess = () => {
          if (count.result > maxUnkeyed) dropOldest(unkeyed, null, count.result - maxUnkeyed);
        };
      });
      return () => hasMore && sweep();
    }).catch(() => (additions = Infinity));
  }

  function flush(): void {
    clearTimeout(flushTimer);
    flushTimer = undefined;
    removeEventListener('pagehide', flush);
    const batch = [...unwritten.values()].filter((entry) => !sent.has(entry));
    for (const entry of batch) sent.add(entry);

    transact('readwrite', ([keyed, unkeyed]) => {
      for (const entry of batch) {
        // As JSON, which is what the agent got: a handler's data may not survive cloning.
        try {
          (entry.keyed ? keyed : unkeyed).put(JSON.parse(JSON.stringify(entry)));
        } catch {
          // Its claim stands, so after a reload the call reads as unknown.
        }
      }
      // A page that is leaving would not get to the automatic commit.
      keyed.transaction.commit();
      return () => {
        for (const entry of batch)
          if (unwritten.get(entry.id) === entry) unwritten.delete(entry.id);
        if (additions >= ADDITIONS_PER_SWEEP) sweep();
      };
    }).catch(() => batch.forEach((entry) => sent.delete(entry)));
  }

  /**
   * Erases a batch from each table, after the id given for it, and resolves to the ids from which
   * to go on. A sign-out often leaves the page next, so most records are done in one exchange with
   * the database.
   */
  function eraseAfter(ids: readonly (string | undefined)[], until: number): Promise<typeof ids> {
    return transact('readwrite', (tables) => {
      const reads = tables.map((table, at) =>
        ids[at] === undefined
          ? undefined
          : table.getAll(IDBKeyRange.lowerBound(ids[at], true), MAX_ERASED),
      );
      const batches = (): StoredOutcome[][] =>
        reads.map((read) => (read?.result ?? []) as StoredOutcome[]);
      reads.findLast(Boolean)!.onsuccess = () => {
        batches().forEach((batch, at) => {
          for (const entry of batch) {
            if (awaitsErasing(entry, until)) tables[at]!.put(erased(readable(entry)));
          }
        });
        tables[0].transaction.commit();
      };
      return () => batches().map((batch) => batch[MAX_ERASED - 1]?.id);
    });
  }

  // A failure is ignored here: the next use of the database meets it too, and reports it.
  hasOutcomeDatabase(name).then(
    (exists) => exists && !sweptAt && sweep(),
    () => {},
  );

  return {
    async get(id) {
      return (
        standing(unwritten.get(id)) ??
        standing(
          await transact('readonly', ([keyed, unkeyed]) => {
            const [first, second] = [keyed.get(id), unkeyed.get(id)];
            return (): unknown => first.result ?? second.result;
          }),
        )
      );
    },

    async claim(entry) {
      const known = standing(unwritten.get(entry.id));
      if (known) return known;
      const mayHaveRoom = keyedCount >= maxKeyed && Date.now() - sweptAt > FULL_SWEEP_MS;
      if (additions >= ADDITIONS_PER_SWEEP || mayHaveRoom) sweep();

      return transact('readwrite', ([keyed]) => {
        let answer: 'claimed' | 'full' | StoredOutcome;
        const found = keyed.get(entry.id);
        found.onsuccess = () => {
          const isFull = !found.result && keyedCount >= maxKeyed;
          answer = standing(found.result) ?? (isFull ? 'full' : 'claimed');
          if (answer !== 'claimed') return;
          if (!found.result) keyedCount++;
          additions++;
          keyed.put(entry);
          keyed.transaction.commit();
        };
        return () => answer;
      });
    },

    put(entry) {
      unwritten.delete(entry.id);
      unwritten.set(entry.id, entry);
      if (unwritten.size > MAX_UNKEYED_OUTCOMES) unwritten.delete(unwritten.keys().next().value!);
      if (!entry.keyed) additions++;
      // A hidden tab may be frozen or discarded before a timer fires.
      if (entry.keyed || document.hidden) return flush();
      if (flushTimer) return;
      flushTimer = setTimeout(flush, FLUSH_DELAY_MS);
      addEventListener('pagehide', flush);
    },

    async release(id) {
      unwritten.delete(id);
      await transact('readwrite', ([keyed]) => {
        keyed.delete(id);
        keyed.transaction.commit();
        return () => keyedCount--;
      });
    },

    async erase(until) {
      eraseIn(unwritten, until);
      if (unwritten.size) flush();
      if (!isInUse && !(await hasOutcomeDatabase(name))) return;
      let ids: readonly (string | undefined)[] = ['', ''];
      do ids = await eraseAfter(ids, until);
      while (ids.some(Boolean));
    },
  };
}

/** An entry of a later format still holds its key, but its contents are not trusted. */
function readable(entry: StoredOutcome): StoredOutcome {
  return entry.format <= OUTCOME_FORMAT ? entry : { ...entry, response: undefined };
}

function standing(stored: unknown): StoredOutcome | undefined {
  const entry = stored as StoredOutcome | undefined;
  return entry && entry.expiresAt > Date.now() ? readable(entry) : undefined;
}

function dropOldest(
  table: IDBObjectStore,
  range: IDBKeyRange | null,
  limit: number,
  then?: (dropped: number) => void,
): void {
  const keys = table.index('expiresAt').getAllKeys(range, limit);
  keys.onsuccess = () => {
    for (const key of keys.result) table.delete(key);
    then?.(keys.result.length);
  };
}
