import type { Fields } from '../../src/core/action.js';
import type { RowChange } from '../../src/core/change.js';
import { clip, clipShown, type Shape } from '../../src/core/clip.js';
import type { Offer } from '../../src/core/proposal.js';
import type { Execution } from '../../src/core/receipt.js';
import { changedKeys } from '../../src/core/script-list.js';
import { clipState } from '../../src/core/view.js';
import { masked } from '../../src/core/withheld.js';
import type { Entry, FormChange, RecordChange, ValueChange } from './entry.js';

// The before and after of an entry. A handler's arguments may hold secrets, and are left out.

const MAX_RECORDS = 10;
const MAX_VALUES = 12;
export const TEXT_CHARS = 200;
/**
 * A value is clipped to one level and five items, so that no entry crowds the rest out of storage.
 */
const VALUE_SHAPE: Shape = [1, 5, 5, TEXT_CHARS];
/** What is kept of a long text ahead of its first difference. */
const LEAD_CHARS = 40;

/** Starts two long texts near their first difference, which clipping would otherwise cut off. */
function fromDifference(before: unknown, after: unknown): unknown[] {
  if (typeof before !== 'string' || typeof after !== 'string') return [before, after];
  // Mask before cutting: a secret that is cut in two would no longer be recognised.
  const [old, now] = [masked(before), masked(after)];
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  const isFar = same > TEXT_CHARS - LEAD_CHARS;
  return [old, now].map((text) => (isFar ? `…${text.slice(same - LEAD_CHARS)}` : text));
}

const shown = (value: unknown): unknown =>
  value === undefined ? undefined : clip(value, VALUE_SHAPE);

function toValueChange(label: string, old: unknown, now: unknown): ValueChange {
  const [before, after] = fromDifference(old, now).map(shown);
  return { label: clipShown(label, TEXT_CHARS), before, after };
}

/** `dueDate` and `due_date` read as "Due date". */
function labelOf(name: string): string {
  const words = name.replace(
    /(\p{Ll})(\p{Lu})(?=\p{Ll})|_/gu,
    (_, last = '', first = '') => `${last as string} ${(first as string).toLowerCase()}`,
  );
  return words.trim().replace(/^./u, (first) => first.toUpperCase()) || name;
}

function fieldChanges(before: Fields | undefined, after: Fields | undefined): ValueChange[] {
  return changedKeys(before ?? {}, after ?? {})
    .slice(0, MAX_VALUES)
    .map((key) =>
      toValueChange(labelOf(key), before && (before[key] ?? ''), after && (after[key] ?? '')),
    );
}

function toRecordChange({ id, before, after }: RowChange): RecordChange {
  const kind = before ? (after ? 'updated' : 'removed') : 'added';
  const kept = Object.keys((before && after) ?? {}).map(
    (key) => before![key] === after![key] && after![key],
  );
  const name = kept.find((value) => typeof value === 'string' && /\p{L}/u.test(value));
  return {
    kind,
    id: clipShown(id, TEXT_CHARS),
    name: name ? clipShown(name as string, TEXT_CHARS) : undefined,
    values: fieldChanges(before, after),
  };
}

/** Call it before the first gesture, while the form still holds its old values. */
export function formChanges(offer: Offer | undefined): FormChange[] {
  return [...(offer?.word?.() ?? [])]
    .filter(([, { was }]) => was !== undefined)
    .slice(0, MAX_VALUES)
    .map(([name, { label, was, choice }]) => {
      const value = offer!.args[name] ?? '';
      // What the person had typed there was never the saved value.
      const before = offer!.edits?.includes(name) ? undefined : was;
      return {
        ...toValueChange(label ?? labelOf(name), before, choice ?? value),
        sent: shown(value),
      };
    });
}

const isSameText = (one: unknown, other: unknown): boolean =>
  JSON.stringify([one].flat().map(String)) === JSON.stringify([other].flat().map(String));

/** Where a row holds a choice's code, shows the caption that the form had for that choice. */
function withCaptions(record: RecordChange, form: readonly FormChange[]): RecordChange {
  const values = record.values.map((value) => {
    const coded = form.find(
      ({ sent, after }) => isSameText(sent, value.after) && !isSameText(sent, after),
    );
    return coded
      ? {
          ...value,
          before: value.before === undefined ? undefined : coded.before,
          after: coded.after,
        }
      : value;
  });
  return { ...record, values };
}

/** What an entry shows of a call that has ended. */
export function changesOf(
  execution: Execution,
  { form: filled, targets }: Entry,
): Pick<Entry, 'records' | 'more' | 'values'> {
  const { rows: all = [], state, stateBefore } = execution.evidence ?? {};
  const done = 'result' in execution ? execution.result : undefined;
  const hasMoved = !!('result' in execution ? execution.result : execution.error).changed?.page;
  // Rows also come and go with a change of screen, or with the error page for a refused form. So an
  // added or removed row counts only on the same screen, and after a failure only if the call named
  // it.
  const rows = all.filter(
    ({ id, before, after }) => (before && after) ?? (!hasMoved && (done ?? targets.includes(id))),
  );
  // In a handoff the person may have changed what the call filled in.
  const form = done && !done.handoff ? filled : [];
  const records = rows.slice(0, MAX_RECORDS).map((row) => withCaptions(toRecordChange(row), form));
  const isTold = ({ after }: FormChange): boolean =>
    records.some(
      ({ kind, values }) =>
        kind !== 'updated' || values.some((value) => isSameText(value.after, after)),
    );
  return {
    records,
    more: rows.length - records.length,
    values: [
      ...form.filter((change) => !isTold(change)),
      ...(stateBefore && !hasMoved ? fieldChanges(clipState(stateBefore), state) : []),
    ],
  };
}
