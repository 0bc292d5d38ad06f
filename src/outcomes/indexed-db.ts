const NAME = 'pling-outcomes';
const VERSION = 1;

/** A transaction gets two of these in a row, so that one stall of the page cannot time it out. */
const HALF_WAIT_MS = 1500;

export type Tables = readonly [keyed: IDBObjectStore, unkeyed: IDBObjectStore];

/**
 * Runs `work` in one transaction. Once that commits, resolves to what the returned function gives.
 * Past the wait it rejects, and the work is rolled back or never begins.
 */
export type Transact = <Result>(
  mode: IDBTransactionMode,
  work: (tables: Tables) => () => Result,
) => Promise<Result>;

/** Checks without opening, which would create it for every visitor who never had an agent. */
export async function hasOutcomeDatabase(name = NAME): Promise<boolean> {
  return 'indexedDB' in window && (await indexedDB.databases()).some((one) => one.name === name);
}

/** The connection opens at first use, and again after the browser or another tab closed it. */
export function outcomeDatabase(name = NAME): Transact {
  let connection: Promise<IDBDatabase> | undefined;

  const connect = (): Promise<IDBDatabase> =>
    new Promise((resolve, reject) => {
      const request = indexedDB.open(name, VERSION);
      request.onupgradeneeded = () => {
        for (const table of ['keyed', 'unkeyed']) {
          request.result
            .createObjectStore(table, { keyPath: 'id' })
            .createIndex('expiresAt', 'expiresAt');
        }
      };
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        const database = request.result;
        database.onclose = database.onversionchange = () => {
          connection = undefined;
          database.close();
        };
        resolve(database);
      };
    });

  return <Result>(mode: IDBTransactionMode, work: (tables: Tables) => () => Result) => {
    let transaction: IDBTransaction | undefined;
    let late = false;
    let timer: ReturnType<typeof setTimeout>;

    return new Promise<Result>((resolve, reject) => {
      const giveUp = (): void => {
        late = true;
        reject(new Error('IndexedDB did not answer in time.'));
        try {
          transaction?.abort();
        } catch {
          // It is committing. A claim that lands now reads as unknown, and never runs twice.
        }
      };
      timer = setTimeout(() => (timer = setTimeout(giveUp, HALF_WAIT_MS)), HALF_WAIT_MS);

      (connection ??= connect())
        .then((database) => {
          if (late) return;
          const begun = (transaction = database.transaction(['keyed', 'unkeyed'], mode));
          const result = work([begun.objectStore('keyed'), begun.objectStore('unkeyed')]);
          begun.oncomplete = () => resolve(result());
          begun.onabort = () => reject(begun.error);
        })
        .catch((error: unknown) => {
          if (!transaction) connection = undefined;
          reject(error);
        });
    }).finally(() => clearTimeout(timer));
  };
}
