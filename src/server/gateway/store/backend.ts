import { join } from 'node:path';
import envPaths from 'env-paths';
import { namesIn, type Authorities } from '../auth/authorities.js';
import { createMemoryBackend, type Backend, type LocalNode } from '../backend.js';
import { shuttingDown } from '../errors.js';
import type { Limits } from '../limits.js';
import type { Log } from '../telemetry.js';
import { storedCancellations, sweepCancellations } from './cancellations.js';
import { storedRows, sweepRows } from './rows.js';
import { Store, type StoreUser } from './store.js';
import { StoredRevocations } from './stored-revocations.js';

/** How soon another gateway's revocation reaches open prompts, pages and streams. */
const POLL_MS = 200;
const SWEEP_MS = 600_000;

/** For one node, with what must outlive it kept in a folder. Resolves even if that cannot be done. */
export async function createStoreBackend(
  { dataDir = userDataFolder(), authorities }: { dataDir?: string; authorities: Authorities },
  node: LocalNode,
  limits: Limits,
  log: Log,
): Promise<Backend> {
  const store = await Store.at(dataDir);
  const revocations = new StoredRevocations(
    store,
    node,
    namesIn(authorities),
    limits.maxSessionTtlMs,
  );
  const user: StoreUser = {
    lastLook: (database) => revocations.pull(database),
    onFault: (path, reason) =>
      log.error(
        { path, reason },
        'Revocations cannot be kept, so tokens from before each start are refused. ' +
          'Set dataDir to a folder that can be written, or delete a damaged store.',
      ),
  };
  const sweep = async (): Promise<void> => {
    const database = await store.current();
    if (!database) return;
    await Promise.allSettled([sweepCancellations(database), sweepRows(database)]);
  };
  await store.join(user);
  await revocations.keepUp();
  await sweep();
  const timers = [
    setInterval(() => void revocations.keepUp(), POLL_MS).unref(),
    setInterval(() => void sweep(), SWEEP_MS).unref(),
  ];
  let closed = false;

  return {
    ...createMemoryBackend(node, limits),
    cancellations: storedCancellations(store, log),
    rows: storedRows(store, authorities.oauth, log),
    async refreshRevocations() {
      await revocations.refresh();
    },
    async shareRevocation(revocation, at) {
      if (closed) throw shuttingDown();
      await revocations.share(revocation, at);
    },
    wholeSince: (authority) => revocations.wholeSince(authority),
    async close() {
      closed = true;
      timers.forEach(clearInterval);
      await revocations.keepUp();
      await store.leave(user);
    },
  };
}

function userDataFolder(): string {
  // env-paths reads XDG_DATA_HOME on Linux only.
  const { XDG_DATA_HOME } = process.env;
  return XDG_DATA_HOME ? join(XDG_DATA_HOME, 'pling') : envPaths('pling', { suffix: '' }).data;
}
