import type { Allows } from '../core/session.js';
import type { RecordList } from '../core/source.js';
import type { ListSummary } from '../protocol/envelopes.js';

/** What a description says of a list on the page. `served` is its server's records, or its error. */
export function summarise(
  list: RecordList,
  allows: Allows,
  served?: RecordList | string,
): ListSummary | [] {
  const { name, description, whole, isFiltered, total: shown } = list;
  const search = list.search && allows(list.search) && { search: list.search };
  const part = typeof served !== 'object' &&
    (whole ?? (isFiltered || served)) && {
      partial: true as const,
      shown,
      ...(whole?.total !== undefined && { total: whole.total }),
      ...(isFiltered && { filtered: true as const }),
      ...(served && { error: served }),
    };
  if (!description && !part && !search) return [];
  return { name, ...(description && { description }), ...part, ...search };
}
