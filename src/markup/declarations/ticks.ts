import type { Ticks } from '../../core/proposal.js';
import { attribute, matches, own, Walk } from '../dom.js';
import type { Control } from '../drivers/driver.js';
import type { PageIndex } from './page-index.js';
import { toRecord, type Row } from './records.js';

/** How many ticked rows a prompt lists. */
const MAX_LISTED = 100;

/**
 * The rows that are selected, or hold a ticked control other than those in `except`. It visits
 * every row, and gives every field, so it is for the person's prompt alone.
 */
export function ticksOf(page: PageIndex, except: readonly Element[] = []): Ticks {
  const holdsTick = (row: Row): boolean => {
    const walk = new Walk();
    for (let at: Element | undefined = row.element; at; at = walk.next()) {
      if (at !== row.element && page.rowAt(at)) continue;
      const isTicked = own(at as Control, 'checked') === true || matches(at, '[aria-checked=true]');
      if (!isTicked) walk.enter(at);
      else if (!except.includes(at)) return true;
    }
    return false;
  };
  const rows = [...page.lists.values()]
    .flatMap((list) => [...list.rows.values()].flat())
    .filter((row) => attribute(row.element, 'aria-selected') === 'true' || holdsTick(row));
  if (!rows.length) return {};
  const records = rows.slice(0, MAX_LISTED).map((row) => toRecord(row, () => true));
  return { selection: { records, total: rows.length }, ticked: rows.map(({ id }) => id).sort() };
}
