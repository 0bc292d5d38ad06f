import { isObject } from '../../src/core/json.js';
import { maskedData } from '../../src/core/withheld.js';
import { readStored, storedSizes, writeStored } from '../../src/transports/web-storage.js';
import { OUTCOMES, type Entry } from './entry.js';

// Each entry has a key of its own, so that two tabs never write over each other's.

/** Set once a page of this origin has had a `<pling-activity>`. Until then no entry is stored. */
export const ACTIVITY = 'pling.activity';
const ENTRY = `${ACTIVITY}:`;
const VERSION = 1;

export const MAX_ENTRIES = 200;
const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;
/** The most that all entries together may take, since the app needs its storage too. */
const MAX_CHARS = 500_000;
/** The most that is stored for one Undo. A larger one lasts only until the page unloads. */
const UNDO_CHARS = 16_000;

/** Whether JSON gives it back as it is. */
function isPlain(value: unknown, depth = 16): boolean {
  if (typeof value !== 'object' || !value) {
    return value == null || /^(string|boolean)$/.test(typeof value) || Number.isFinite(value);
  }
  const isBare = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return depth > 0 && isBare && Object.values(value).every((item) => isPlain(item, depth - 1));
}

/** A copy, since a handler may give an object that the app goes on changing. */
export function storableUndo(undo: Entry['undo']): Entry['undo'] {
  try {
    const text = JSON.stringify(undo) ?? '';
    const fits = text && text.length <= UNDO_CHARS && isPlain(undo);
    // What the person entered in a handoff is never stored.
    return fits && text === JSON.stringify(maskedData(undo))
      ? (JSON.parse(text) as Entry['undo'])
      : undefined;
  } catch {
    return undefined;
  }
}

const isList = (list: unknown): list is Record<string, unknown>[] =>
  Array.isArray(list) && list.every(isObject);

function isEntry(value: unknown): value is Entry {
  if (!isObject(value) || value.version !== VERSION) return false;
  const { id, at, app, description, outcome, targets, records, form, values } = value;
  return (
    [id, app, description].every((text) => typeof text === 'string') &&
    !Number.isNaN(new Date(at as number).getTime()) &&
    OUTCOMES.some((known) => known === outcome) &&
    Array.isArray(targets) &&
    isList(records) &&
    [form, values, ...records.map((record) => record.values)].every(isList)
  );
}

/** A damaged entry, and one of a later version, read as absent. */
export function readEntry(id: string): Entry | undefined {
  try {
    const entry: unknown = JSON.parse(readStored('localStorage', ENTRY + id) ?? '');
    return isEntry(entry) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** Gives whether it was stored. A running call is stored as unknown, in case the page dies. */
export function writeEntry(entry: Entry): boolean {
  const outcome = entry.outcome === 'running' ? 'unknown' : entry.outcome;
  const text = JSON.stringify({ ...entry, outcome, version: VERSION });
  writeStored('localStorage', ENTRY + entry.id, text);
  return readStored('localStorage', ENTRY + entry.id) === text;
}

export const removeEntry = (id: string): void => writeStored('localStorage', ENTRY + id, undefined);

/** Removes the entries past the bounds, and gives the ids of the rest. */
export function storedIds(): string[] {
  const ids: string[] = [];
  let chars = 0;
  for (const [key, size] of storedSizes('localStorage', ENTRY).sort(([a], [b]) =>
    a < b ? 1 : -1,
  )) {
    const id = key.slice(ENTRY.length);
    const isOld = Date.now() - parseInt(id, 10) > MAX_AGE_MS;
    if (isOld || ids.length >= MAX_ENTRIES || (chars += size) > MAX_CHARS) removeEntry(id);
    else ids.push(id);
  }
  return ids;
}
