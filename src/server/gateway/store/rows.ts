import { DirectoryError } from '../../directory.js';
import { shuttingDown } from '../errors.js';
import type { RowStore } from '../oauth/table.js';
import type { Log } from '../telemetry.js';
import type { Database } from './database.js';
import type { Key, Reader, Records } from './records.js';
import type { Store } from './store.js';

interface Stored {
  readonly text: string;
  readonly until: number;
  readonly group: string;
}

const LAPSES: Key = ['oauth-lapse'];
const MAX_SWEPT_PER_WRITE = 500;

const rowKey = (key: string): Key => ['oauth-row', key];
const groupKey = (group: string): Key => ['oauth-group', group];
/** A row is also listed in its group and among all rows, each in the order in which they lapse. */
const indexKeys = (key: string, { until, group }: Stored): Key[] => [
  [...groupKey(group), until, key],
  [...LAPSES, until, key],
];

function textOf(records: Reader, key: string): string | undefined {
  const stored = records.get<Stored>(rowKey(key));
  return stored && stored.until > Date.now() ? stored.text : undefined;
}

function remove(records: Records, key: string): void {
  const stored = records.get<Stored>(rowKey(key));
  if (stored) for (const each of [rowKey(key), ...indexKeys(key, stored)]) records.remove(each);
}

/** The keys of an index's first rows, for as long as `wanted` holds. */
function keysIn(
  records: Reader,
  index: Key,
  wanted: (count: number, until: number) => boolean = () => true,
): string[] {
  const keys: string[] = [];
  for (const [entry] of records.range(index)) {
    if (!wanted(keys.length + 1, entry.at(-2) as number)) break;
    keys.push(entry.at(-1) as string);
  }
  return keys;
}

/** Unrelated gateways may share a folder, so each sees only the rows of its own `authority`. */
export function storedRows(store: Store, authority: string | undefined, log: Log): RowStore {
  const own = (name: string): string => `${authority} ${name}`;

  async function using<Result>(
    work: (database: Database) => Result | Promise<Result>,
  ): Promise<Result> {
    const database = await store.current();
    if (!database && !store.fault) throw shuttingDown();
    try {
      if (!database) throw new Error(store.fault);
      return await work(database);
    } catch (error) {
      log.error({ path: store.path, reason: String(error) }, 'Grants cannot be kept in dataDir');
      throw new DirectoryError(
        'BACKEND_UNAVAILABLE',
        'The gateway cannot use its data folder, and its log has the cause. Try again later.',
      );
    }
  }

  return {
    get: (key) => using((database) => database.read((records) => textOf(records, own(key)))),
    list: (group) =>
      using((database) =>
        database.read((records) =>
          keysIn(records, groupKey(own(group))).flatMap((key) => textOf(records, key) ?? []),
        ),
      ),
    delete: (key) => using((database) => database.write((records) => remove(records, own(key)))),
    async put(name, text, { until, group, max }, expected) {
      const [key, stored] = [own(name), { text, until, group: own(group) }];
      let written = false;
      await using((database) =>
        database.write((records) => {
          written = expected === undefined || expected === (textOf(records, key) ?? null);
          if (!written) return;
          remove(records, key);
          records.put(rowKey(key), stored);
          for (const index of indexKeys(key, stored)) records.put(index, 0);
          const excess = records.count(groupKey(stored.group)) - max;
          const evicted = keysIn(records, groupKey(stored.group), (count) => count <= excess);
          for (const other of evicted) remove(records, other);
        }),
      );
      return written;
    },
  };
}

/** Clears away the rows that have lapsed, whichever gateway wrote them. */
export async function sweepRows(database: Database): Promise<void> {
  const lapsed = (records: Reader): string[] =>
    keysIn(records, LAPSES, (count, until) => count <= MAX_SWEPT_PER_WRITE && until <= Date.now());
  while (database.read(lapsed).length > 0) {
    await database.write((records) => lapsed(records).forEach((key) => remove(records, key)));
  }
}
