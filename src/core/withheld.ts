import { setBounded } from './bounded-map.js';

// What the person entered in a handoff. A page may repeat it anywhere, so all text that leaves is
// masked for as long as this document lasts.

const MAX_ENTRIES = 200;
/** Shorter text is part of too much else. */
const SHORTEST = 3;
const LONGEST = 2000;
const MASK = '•••';

const entries = new Map<unknown, string>();
let pattern: RegExp | undefined;

function sourceOf(text: string): string {
  const source = text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s*');
  return text.length > SHORTEST ? source : `(?<![\\p{L}\\p{N}])${source}(?![\\p{L}\\p{N}])`;
}

/** Withholds a text from now on, in place of the last one under this key. */
export function withhold(key: unknown, entered: string): void {
  const text = entered.trim().slice(0, LONGEST);
  if (text.length < SHORTEST || entries.get(key) === text) return;
  setBounded(entries, key, text, MAX_ENTRIES);
  const longestFirst = [...new Set(entries.values())].sort((a, b) => b.length - a.length);
  pattern = new RegExp(longestFirst.map(sourceOf).join('|'), 'giu');
}

export const masked = (text: string): string => (pattern ? text.replace(pattern, MASK) : text);
