import type { DataRecord } from './action.js';
import { clip, clipShown, FIELDS_SHAPE, STATE_SHAPE, type Shape } from './clip.js';
import type { Declarations } from './declarations.js';
import type { JsonObject } from './json.js';
import { shownTo, type Allows } from './session.js';
import type { Feedback } from './change.js';
import type { RecordList } from './source.js';

// What one caller may see of the page. `describe` and evidence both read through here.

/**
 * What a call may see. Each id that it allows is noted, since a later caller needs that id in scope
 * to be told the whole answer. With `toName` it is not noted, as the answer will only name the id.
 */
export type Viewer = (id: string, toName?: true) => boolean;

export function visibleLists(page: Declarations, allows: Allows): RecordList[] {
  return [...page.lists()].filter(shownTo(allows));
}

/** Unclipped, so that a change past a cut is still a change. */
export function visibleState(page: Declarations, allows: Allows): JsonObject {
  const entries = [...page.states()].filter(shownTo(allows)).map((entry) => {
    try {
      return [entry.key, JSON.parse(JSON.stringify(entry.read() ?? null))] as [string, unknown];
    } catch {
      // One faulty reader must not hide the rest, nor fail a write that has run.
      return [entry.key, null] as [string, unknown];
    }
  });
  return Object.fromEntries(entries);
}

export function clipState(state: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(state).map(([key, value]) => [key, clip(value, STATE_SHAPE)]),
  );
}

export function clipRecord(record: DataRecord, shape: Shape = FIELDS_SHAPE): DataRecord {
  const { id, label, fields } = record;
  return {
    id,
    ...(label ? { label: clipShown(String(label), shape[3]) } : {}),
    fields: clip(fields, shape) as JsonObject,
  };
}

export function clipFeedback(feedback: Feedback): Feedback {
  return { ...feedback, message: clipShown(feedback.message, 160) };
}
