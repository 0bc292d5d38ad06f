import { isWithheld, masked } from './withheld.js';

/** Depth, items of an array, keys of an object, characters of a string. */
export type Shape = readonly [depth: number, items: number, keys: number, chars: number];

export const STATE_SHAPE: Shape = [3, 5, 12, 200];
export const FIELDS_SHAPE: Shape = [2, 5, 12, 120];
export const VALUES_SHAPE: Shape = [2, 100, 200, 2000];
export const DATA_SHAPE: Shape = [3, 20, 20, 300];

/** Bounds the characters of one clipped value, which its shape alone would let multiply. */
const BUDGET = 32_768;
const CUT = '…';

export function clipText(text: string, chars: number): string {
  // Half of a surrogate pair is not text.
  return text.length > chars ? text.slice(0, chars).replace(/[\ud800-\udbff]$/, '') + CUT : text;
}

/**
 * Clips the page's own text, and masks what the person entered in a handoff. Do not use it on an
 * agent's words: a mask there would confirm a guess.
 */
export const clipShown = (text: string, chars: number): string => clipText(masked(text), chars);

/** A bounded JSON copy of any value, with each cut marked. */
export function clip(root: unknown, [depth, items, keys, chars]: Shape): unknown {
  let budget = BUDGET;
  function copy(given: unknown, level: number, cut = clipShown): unknown {
    const value = given instanceof Date ? given.toJSON() : given;
    const isMasked = typeof value === 'number' && isWithheld(`${value}`);
    if (typeof value === 'string' || typeof value === 'bigint' || isMasked) {
      const text = cut(String(value), Math.max(0, Math.min(chars, budget)));
      budget -= text.length;
      return text;
    }
    if (typeof value === 'boolean' || Number.isFinite(value)) return value;
    if (!value || typeof value !== 'object') return null;
    if (level >= depth || budget < 0) return CUT;
    if (Array.isArray(value)) {
      const kept = value.slice(0, items).map((item) => copy(item, level + 1));
      return value.length > items ? [...kept, `${CUT} ${value.length - items} more`] : kept;
    }
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    const kept = entries
      .slice(0, keys)
      .map(
        ([key, item]) => [copy(key, level, clipText), copy(item, level + 1)] as [string, unknown],
      );
    if (entries.length > keys) kept.push([CUT, `${entries.length - keys} more`]);
    return Object.fromEntries(kept);
  }
  return copy(root, 0);
}
