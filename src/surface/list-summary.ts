import type { Allows } from '../core/session.js';
import type { RecordList } from '../core/source.js';
import type { ListSummary } from '../protocol/envelopes.js';

/** What a description says of a list on the page, beside its records. `error` is its server's. */
export function summarise(list: RecordList, allows: Allows, error?: string): ListSummary | [] {
  const { name, description, whole, isFiltered, total: shown } = list;
  const search = list.search && allows(list.search) && { search: list.search };
  const part = (whole ?? (isFiltered || error)) && {
    partial: true as const,
    shown,
    ...(whole?.total !== undefined && { total: whole.total }),
    ...(isFiltered && { filtered: true as const }),
    ...(error && { error }),
  };
  if (!description && !part && !search) return [];
  return { name, ...(description && { description }), ...part, ...search };
}
