import type { Fields } from './action.js';
import type { Declarations } from './declarations.js';
import { takeSnapshot, type Delta, type Snapshot } from './evidence.js';
import { changedKeys } from './script-list.js';
import type { Allows } from './session.js';
import { UNSEEN, type RowChange } from './change.js';
import { visibleLists } from './view.js';

/** Of a longer page, only the first rows are compared. */
const MAX_ROWS = 200;

export const CONCEALED = 'The new page shows this caller nothing.';

/** A page as JSON, to compare with the one that replaces it, where no mutation tells what changed. */
export interface Picture {
  readonly snapshot: Snapshot;
  readonly lists: readonly string[];
  readonly rows: readonly { list: string; id: string; fields: Fields }[];
}

export function takePicture(page: Declarations, allows: Allows): Picture {
  const snapshot = takeSnapshot(page, allows);
  const rows: Picture['rows'][number][] = [];
  const lists = visibleLists(page, allows);
  for (const list of lists) {
    for (const id of list.ids(0, MAX_ROWS - rows.length)) {
      rows.push({ list: list.name, id, fields: list.get(id, allows)?.fields ?? {} });
    }
  }
  return { snapshot, lists: lists.map(({ name }) => name), rows };
}

/** What the page says, as far as a picture of it goes. */
export function textsOf(page: Declarations): unknown {
  const { snapshot, rows } = takePicture(page, () => true);
  const descriptions = page.bindings().map(({ description }) => description);
  return [
    snapshot.state,
    snapshot.feedback,
    rows.map(({ fields }) => fields),
    page.page?.(),
    descriptions,
  ];
}

/** All the new page's feedback counts as new. */
export function comparePictures(old: Picture, now: Picture): Delta {
  const byKey = ({ rows }: Picture): Map<string, Picture['rows'][number]> =>
    new Map(rows.map((row) => [`${row.list}\0${row.id}`, row]));
  const [before, after] = [byKey(old), byKey(now)];
  // A row that is missing from a picture that was cut short may just lie past the cut.
  const isWhole = ({ rows, snapshot }: Picture): boolean => rows.length >= snapshot.total;
  const rows: RowChange[] = [];
  for (const [key, { list, id, fields }] of after) {
    const was = before.get(key)?.fields;
    const wasSeen = (name: string): boolean => !JSON.stringify([was![name]]).includes(UNSEEN);
    if (was ? changedKeys(was, fields).some(wasSeen) : isWhole(old)) {
      rows.push({ list, id, before: was, after: fields });
    }
  }
  for (const [key, { list, id, fields }] of isWhole(now) ? before : []) {
    if (!after.has(key)) rows.push({ list, id, before: fields });
  }
  return { before: { ...old.snapshot, feedback: [] }, after: now.snapshot, rows, reordered: false };
}

/** For a new page that the caller may not see: only the kinds of its feedback are kept. */
export function concealed({ before, after }: Delta): Delta {
  const feedback = after.feedback.map(({ id, severity }) => ({ id, severity, message: CONCEALED }));
  return { before, after: { ...before, feedback }, rows: [], reordered: false };
}
