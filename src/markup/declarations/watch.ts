import type { Fields } from '../../core/action.js';
import { UNSEEN, type RowChange } from '../../core/change.js';
import type { Watch } from '../../core/source.js';
import { meets, shownValue, toFields, type Cell } from './cells.js';
import { same } from '../drivers/controls.js';
import { matches, own } from '../dom.js';
import { first, toggle } from './multimap.js';
import type { Follower, PageIndex } from './page-index.js';
import { isStale, type List, type Row } from './records.js';
import { joinRuns, runsOf } from '../text.js';

/** How many rows are checked for values set by script, for a new order, and for hidden text. */
const SAMPLE = 16;

const unstyled = (cell: Cell): unknown => cell.value;

/** Finds the values that scripts set with no mutation or event, in a bounded sample of rows. */
function pollRows(page: PageIndex, target: Row | undefined): void {
  if (target && isStale(target)) page.reread(target);
  let stale = first(page.liveRows, SAMPLE).filter(isStale);
  // Several at once means something like "check all", where the page has visited every row too.
  if (stale.length > 1) stale = [...page.liveRows].filter(isStale);
  for (const row of stale) page.reread(row);
}

/**
 * What a cell showed before its row changed, if nobody looked then. Its old styles can no longer be
 * read, so we assume that they hid the same runs of text as the new cell's do. This gives the new
 * text if the two then match, and else `UNSEEN`: the old text is never quoted.
 */
function earlierValue({ name, value, runs }: Cell, now: readonly Cell[] = []): unknown {
  if (!runs) return value;
  for (const cell of now) {
    if (cell.name !== name || cell.driver) continue;
    const shown = runsOf(cell.element, true);
    const text = joinRuns(shown);
    const masked = runs.filter((_, at) => shown[at] === (cell.runs ?? shown)[at]);
    if (value === cell.value || value === text || joinRuns(masked) === text) return text;
  }
  return UNSEEN;
}

export function watchPage(
  page: PageIndex,
  findTarget: () => Row | undefined,
  onActivity: () => void,
): Watch {
  page.sync();
  pollRows(page, findTarget());

  // By key, since a list that is rendered again may be another object by the end.
  const before = new Map<string, { list: List; id: string; cells: readonly Cell[] | undefined }>();
  const orders = [...page.lists.values()].map(
    (list) => [list.key, page.order(list, SAMPLE)] as const,
  );
  const busy = new Set<Element>();
  const rowNow = (key: string, id: string): Row | undefined =>
    page.lists.get(key)?.rows.get(id)?.[0];
  const neighbour = (row = findTarget()): Row | undefined =>
    row && page.rowAt(own(row.element, 'previousElementSibling'));
  const oldNeighbour = neighbour();
  let placed = false;
  const sample = orders.flatMap(([key, order]) =>
    order.slice(0, SAMPLE).map((id) => rowNow(key, id)),
  );
  /** What the likeliest rows show now, since that cannot be asked once they have changed. */
  const seen = new Map<Cell, unknown>();
  for (const row of [findTarget(), ...sample]) {
    for (const cell of row?.cells ?? []) if (cell.runs) seen.set(cell, shownValue(cell));
  }

  const follower: Follower = {
    row(list, id, moved) {
      const key = `${list.key}\0${id}`;
      placed ||= moved;
      if (!before.has(key)) before.set(key, { list, id, cells: list.rows.get(id)?.[0]!.cells });
    },
    // Only what became busy during the call counts: a standing spinner would hold up every call.
    element: (element) => toggle(busy, element, matches(element, '[aria-busy=true i]')),
    activity: onActivity,
  };
  page.followers.add(follower);

  /** The row was there before the call, and still is. */
  const stayed = (key: string, id: string): boolean => {
    const old = before.get(`${key}\0${id}`);
    return !!rowNow(key, id) && (!old || !!old.cells);
  };

  return {
    rows(allows) {
      page.sync();
      pollRows(page, findTarget());
      const changes: RowChange[] = [];
      for (const { list, id, cells } of before.values()) {
        const now = rowNow(list.key, id)?.cells;
        if (!meets(list.requires, allows)) continue;
        const fields = (of: typeof cells, read?: (cell: Cell) => unknown): Fields | undefined =>
          of && toFields(of, allows, read);
        // A long list that is rendered again must not have its styles worked out.
        const isUnseen = !cells?.some((cell) => seen.has(cell));
        if (isUnseen && same(fields(cells, unstyled), fields(now, unstyled))) continue;
        const was = fields(cells, (cell) => seen.get(cell) ?? earlierValue(cell, now));
        const is = fields(now);
        if (same(was, is)) continue;
        changes.push({
          list: list.name,
          id,
          ...(was && { before: was }),
          ...(is && { after: is }),
        });
      }
      return changes;
    },
    reordered() {
      if (!placed) return false;
      const newNeighbour = neighbour();
      const kept = (row: Row | undefined): boolean => !!row && stayed(row.list.key, row.id);
      if (oldNeighbour?.id !== newNeighbour?.id && kept(oldNeighbour) && kept(newNeighbour))
        return true;
      return orders.some(([key, order]) => {
        const list = page.lists.get(key);
        if (!list || list.requires.length) return false;
        const start = (ids: readonly string[]): string[] =>
          ids.slice(0, SAMPLE).filter((id) => stayed(key, id));
        const was = start(order);
        return start(page.order(list, SAMPLE)).some((id, at) => at < was.length && id !== was[at]);
      });
    },
    busy: () =>
      [...busy].some((element) => matches(element, '[aria-busy=true i]') && page.scopeOf(element)),
    hidden: () => own(page.root, 'ownerDocument').visibilityState === 'hidden',
    stop: () => void page.followers.delete(follower),
  };
}
