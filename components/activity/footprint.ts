import type { Declarations } from '../../src/core/declarations.js';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import { visibleState } from '../../src/core/view.js';
import { fingerprint } from '../../src/outcomes/record.js';
import { ServerSearch } from '../../src/surface/server-lists.js';
import type { Footprint } from './entry.js';

/** A change to a field that the agent could not see counts too. */
const everything = (): boolean => true;

function digestOf(page: Declarations, { rows, state }: Omit<Footprint, 'digest'>): string {
  page.sync();
  const lists = [...page.lists()];
  const records = rows.map(([name, id]) =>
    lists.flatMap((list) => (list.name === name && list.get(id, everything)?.fields) || []),
  );
  const values = state.length ? visibleState(page, everything) : {};
  return fingerprint('', JSON.stringify([records, state.map((key) => values[key])]));
}

/**
 * Digests the rows that a call changed or named. The state under `keys` counts only if the call
 * changed no row, since a total in the state moves whenever any row does.
 */
export function takeFootprint(
  page: Declarations,
  changed: Footprint['rows'],
  targets: readonly string[],
  keys: readonly string[],
): Footprint {
  const named = [...page.lists()].flatMap((list) =>
    targets.flatMap((id) => (list.get(id, everything) ? [[list.name, id] as const] : [])),
  );
  const rows = [...changed, ...named];
  const touched = { rows, state: changed.length ? [] : keys };
  return { ...touched, digest: digestOf(page, touched) };
}

/** Asks the lists that live on a server for these records. Gives nothing if one does not answer. */
export async function servedDigest(
  page: Declarations,
  ids: readonly string[],
): Promise<string | undefined> {
  const request = {
    ids,
    offset: 0,
    limit: ids.length,
    session: undefined,
    signal: new AbortController().signal,
  };
  const found = await new ServerSearch(page, DEFAULT_LIMITS, () => {}).search(
    page.serverLists(),
    request,
    [],
  );
  const records = [...found.values()].map(
    (list) => typeof list === 'object' && ids.map((id) => list.get(id, everything)?.fields),
  );
  return records.length && records.every(Boolean)
    ? fingerprint('', JSON.stringify(records))
    : undefined;
}

export const isAsLeft = (page: Declarations, footprint: Footprint): boolean =>
  digestOf(page, footprint) === footprint.digest;
