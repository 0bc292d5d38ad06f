import type { TraceBuffer } from '../../src/trace/buffer.js';
import type { TraceEvent } from '../../src/trace/event.js';
import { readTrace, writeTrace } from '../../src/trace/file.js';

/** A trace file in the tab's storage. It is there only while the person wants the trace kept. */
const KEY = 'pling.devtools.trace';

// Storage is small, and the page's own.
const MAX_EVENTS = 3000;
const MAX_CHARACTERS = 1024 * 1024;

export function loadKeptTrace(): TraceEvent[] | undefined {
  try {
    const text = sessionStorage.getItem(KEY);
    return text === null ? undefined : readTrace(text);
  } catch {
    return undefined;
  }
}

/** Stores the newest events of `buffer`, or nothing without one. Returns whether they are kept. */
export function keepTrace(buffer: TraceBuffer | undefined): boolean {
  try {
    sessionStorage.removeItem(KEY);
    if (!buffer) return false;
    const events = buffer.tail(MAX_EVENTS, MAX_CHARACTERS);
    sessionStorage.setItem(KEY, writeTrace(events, { arguments: true, fields: true }));
    return true;
  } catch {
    return false;
  }
}
