import { whyUnavailable, type Declarations } from './declarations.js';
import type { JsonObject } from './json.js';
import type { Changed, Evidence } from './receipt.js';
import { changedKeys } from './script-list.js';
import type { Allows } from './session.js';
import type { Feedback, RowChange } from './change.js';
import type { Watch } from './source.js';
import {
  clipFeedback,
  clipRecord,
  clipState,
  visibleLists,
  visibleState,
  type Viewer,
} from './view.js';

export const LISTED = 5;
/** The most rows that are reported as moved up: as many as one batch can remove. */
const MOVED_UP = 100;
const RECORDS_AFTER = 12;

/** All of the page that is small enough to compare whole. Rows come from a `Watch` instead. */
export interface Snapshot {
  readonly path: string | undefined;
  /** The rows on the page. */
  readonly total: number;
  /** Present if its lists have more: how many, as far as the page tells. */
  readonly whole?: number;
  /** The lists that show a part of their records, or would if they were searched. */
  readonly windows?: readonly string[];
  /** One of those shows only what matches its search. */
  readonly isFiltered?: boolean;
  readonly actions: readonly string[];
  readonly state: JsonObject;
  readonly feedback: readonly Feedback[];
}

/** Two moments of a page, in full. */
export interface Delta {
  readonly before: Snapshot;
  readonly after: Snapshot;
  readonly rows: readonly RowChange[];
  readonly reordered: boolean;
  /** Present when `rows` are the first that a window shows: how many more it does. */
  readonly unlisted?: number;
  /** Rows that filled the gap which others left in a page of a longer list. */
  readonly movedUp?: readonly RowChange[];
}

/** A delta as the caller is told it, cut short. */
export interface Difference {
  readonly changed: Changed;
  readonly evidence: Evidence;
}

export function takeSnapshot(page: Declarations, allows: Viewer): Snapshot {
  page.sync();
  const lists = visibleLists(page, allows);
  const wholes = lists.map(({ whole }) => whole);
  return {
    path: page.page?.().path,
    total: lists.reduce((sum, list) => sum + list.total, 0),
    ...(wholes.some(Boolean) && {
      whole: lists.reduce((sum, list, at) => sum + (wholes[at]?.total ?? list.total), 0),
    }),
    windows: lists.flatMap(({ name, search }, at) => ((wholes[at] ?? search) ? name : [])),
    isFiltered: lists.some(({ isFiltered }) => isFiltered),
    actions: page
      .bindings()
      .filter((binding) => allows(binding.id, true) && whyUnavailable(binding) === undefined)
      .map(({ id }) => id),
    state: visibleState(page, allows),
    feedback: page.feedback().map(clipFeedback),
  };
}

/** Cuts each list short, and counts what was cut. Gives nothing if all are empty. */
function listed<Lists extends Record<string, unknown[]>>(
  lists: Lists,
  always = false,
): (Lists & { omitted: Record<keyof Lists, number> }) | undefined {
  const entries = Object.entries(lists);
  if (!always && entries.every(([, list]) => !list.length)) return undefined;
  const each = (of: (list: unknown[]) => unknown): object =>
    Object.fromEntries(entries.map(([name, list]) => [name, of(list)]));
  return {
    ...(each((list) => list.slice(0, LISTED)) as Lists),
    omitted: each((list) => Math.max(0, list.length - LISTED)) as Record<keyof Lists, number>,
  };
}

export const sizeOf = ({ whole, total }: Snapshot): number => whole ?? total;

function recordChanges(delta: Delta): Changed['records'] {
  const { before: old, after: now, rows, reordered, unlisted, movedUp = [] } = delta;
  const isCounted = sizeOf(old) !== sizeOf(now) || unlisted !== undefined;
  const [from, to] = [sizeOf(old), sizeOf(now)];
  const lists = listed(
    {
      added: rows.filter((row) => !row.before).map(({ id }) => id),
      removed: rows.filter((row) => !row.after).map(({ id }) => id),
      updated: rows.flatMap(({ id, before, after }) =>
        before && after ? { id, fields: changedKeys(before, after) } : [],
      ),
    },
    reordered || isCounted,
  );
  if (lists) lists.omitted.added += unlisted ?? 0;
  return (
    lists && {
      ...lists,
      reordered,
      ...(isCounted && { total: { from, to } }),
      ...(now.whole !== undefined && { partial: true }),
      // A call that made the search itself (`unlisted` is set) need not be told of the filter.
      ...(isCounted && now.isFiltered && unlisted === undefined && { filtered: true }),
      ...(movedUp.length > 0 && { movedUp: movedUp.slice(0, MOVED_UP).map(({ id }) => id) }),
    }
  );
}

function feedbackChanges(
  before: readonly Feedback[],
  after: readonly Feedback[],
): Changed['feedback'] {
  const earlier = new Map(before.map(({ id, message }) => [id, message]));
  return listed({
    added: after.filter(({ id }) => !earlier.has(id)),
    removed: before.filter(({ id }) => !after.some((other) => other.id === id)),
    changed: after.filter(({ id, message }) => earlier.has(id) && earlier.get(id) !== message),
  });
}

/** How the page differs now from `before`, as far as `allows` lets the caller see. */
export function compare(page: Declarations, allows: Allows, before: Snapshot, watch: Watch): Delta {
  const after = takeSnapshot(page, allows);
  return { before, after, rows: watch.rows(allows), reordered: watch.reordered() };
}

export function toDifference(delta: Delta): Difference {
  const { before, after, rows } = delta;
  const keys = changedKeys(before.state, after.state);
  const parts = {
    page:
      before.path === after.path
        ? undefined
        : { changed: ['path'], from: before.path, to: after.path },
    records: recordChanges(delta),
    actions: listed({
      added: after.actions.filter((id) => !before.actions.includes(id)),
      removed: before.actions.filter((id) => !after.actions.includes(id)),
    }),
    state: keys.length
      ? { changed: keys.slice(0, LISTED), omitted: Math.max(0, keys.length - LISTED) }
      : undefined,
    feedback: feedbackChanges(before.feedback, after.feedback),
  };
  const present = Object.entries(parts).filter(([, part]) => part);
  const standing = [...rows.filter((row) => row.after), ...(delta.movedUp ?? [])];
  return {
    changed: { observed: present.length > 0, ...Object.fromEntries(present) },
    evidence: {
      rows,
      records: standing
        .slice(0, RECORDS_AFTER)
        .map(({ id, after: fields = {} }) => clipRecord({ id, fields })),
      recordsOmitted: Math.max(0, standing.length - RECORDS_AFTER),
      actions: after.actions.filter((id) => !before.actions.includes(id)),
      state: keys.length ? clipState(after.state) : undefined,
      stateBefore: keys.length ? before.state : undefined,
    },
  };
}
