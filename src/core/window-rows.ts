import type { RowChange } from './change.js';
import type { Declarations } from './declarations.js';
import { LISTED, type Delta } from './evidence.js';
import type { Allows } from './session.js';
import { visibleLists } from './view.js';

/**
 * After a read that searched or paged a partly shown list, reports the rows that show now. A plain
 * difference would omit the matches that showed before, and call rows that went out of sight
 * removed.
 */
export function withWindowRows(
  delta: Delta,
  page: Declarations,
  allows: Allows,
  { isSearch, limit = LISTED }: { readonly isSearch?: boolean; readonly limit?: number },
): Delta {
  const { before, after, rows, reordered } = delta;
  const moved = [...(before.windows ?? []), ...(after.windows ?? [])].filter(
    (name) => isSearch || reordered || rows.some(({ list }) => list === name),
  );
  if (!moved.length) return delta;
  const lists = visibleLists(page, allows).filter(({ name }) => moved.includes(name));
  const shown = lists.flatMap((list) =>
    list
      .ids(0, Math.min(limit, LISTED))
      .map((id): RowChange => ({ list: list.name, id, after: list.get(id, allows)?.fields ?? {} })),
  );
  return {
    ...delta,
    rows: [...shown, ...rows.filter(({ list }) => !moved.includes(list))],
    unlisted: lists.reduce((sum, { total }) => sum + total, 0) - shown.length,
  };
}
