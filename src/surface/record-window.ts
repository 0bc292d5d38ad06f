import type { DataRecord } from '../core/action.js';
import { FIELDS_SHAPE, type Shape } from '../core/clip.js';
import { foldText } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import type { Allows } from '../core/session.js';
import type { RecordList } from '../core/source.js';
import { clipRecord } from '../core/view.js';
import { masked } from '../core/withheld.js';
import type { WindowRequest } from './envelope.js';
import type { Context } from '../protocol/envelopes.js';

/** A record asked for by id is how an agent reads what a window cut short. */
const NAMED_SHAPE: Shape = [4, 50, 100, 10_000];

type Window = Pick<
  Context,
  'records' | 'recordWindow' | 'recordIds' | 'recordIdsTotal' | 'recordsTotal'
>;

/** Reads across lists as if they were one. */
function span(lists: readonly RecordList[], offset: number, limit: number): [RecordList, string][] {
  const rows: [RecordList, string][] = [];
  let skip = offset;
  for (const list of lists) {
    if (skip < list.total && rows.length < limit) {
      const ids = list.ids(skip, limit - rows.length);
      for (const id of ids) rows.push([list, id]);
      // A server may give fewer than it was asked for, and the next window must begin at the rest.
      if (skip + ids.length < list.total) break;
    }
    skip = Math.max(0, skip - list.total);
  }
  return rows;
}

const searchable = (text: string): string => foldText(text).replace(/\s+/g, ' ');

function contains(value: unknown, needle: string, depth = 4): boolean {
  if (value == null || !depth) return false;
  if (typeof value !== 'object') {
    const text = String(value as string);
    // Masking costs more, and few texts match.
    return searchable(text).includes(needle) && searchable(masked(text)).includes(needle);
  }
  return Object.values(value).some((item) => contains(item, needle, depth - 1));
}

/** The one read that must visit every row. */
export function matching(list: RecordList, query: string | undefined, allows: Allows): RecordList {
  if (!query) return list;
  const needle = searchable(query.trim());
  const ids = list
    .ids(0, list.total)
    .filter((id) => contains(list.get(id, allows)?.fields, needle));
  return {
    name: list.name,
    total: ids.length,
    ids: (offset, limit) => ids.slice(offset, offset + limit),
    get: (id) => list.get(id, allows),
  };
}

export const sum = (lists: readonly RecordList[]): number =>
  lists.reduce((total, list) => total + list.total, 0);

/** `lists` hold only the records that match the request's query. */
export function recordWindow(
  lists: readonly RecordList[],
  allows: Allows,
  request: WindowRequest & { readonly limit: number },
  limits: Limits,
): Window {
  const { record, offset = 0 } = request;
  const limit = record?.length ?? request.limit;
  const total = sum(lists);
  const whole = lists.reduce((count, list) => count + (list.whole?.total ?? list.total), 0);
  const rows = record
    ? [...new Set(record)].flatMap((id) => lists.map((list) => [list, id] as const))
    : span(lists, offset, limit);

  const records: (DataRecord & { scope: string })[] = [];
  let chars = 0;
  for (const [list, id] of rows) {
    // A window ends early rather than grow past the limit, and `next` says where.
    if (chars > limits.resultChars && !record) break;
    const found = list.get(id, allows);
    if (!found) continue;
    const shape = record && chars <= limits.resultChars ? NAMED_SHAPE : FIELDS_SHAPE;
    records.push({ ...clipRecord(found, shape), scope: list.name });
    chars += JSON.stringify(records.at(-1)).length;
  }

  const returned = records.length;
  // A server that gave nothing for this window must not send its reader round in circles.
  const more = !record && offset + returned < total && (returned > 0 || !limit);
  return {
    records,
    ...((record || offset > 0 || more) && {
      recordWindow: { offset, limit, returned, total, ...(more && { next: offset + returned }) },
    }),
    recordIds: span(lists, 0, limits.recordIds).map(([, id]) => id),
    recordIdsTotal: total,
    recordsTotal: whole,
  };
}
