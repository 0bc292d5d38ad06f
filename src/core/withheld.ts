import { isObject } from './json.js';

// What the person entered in a handoff. A page may repeat it anywhere, so the page's text is masked
// as it leaves. Only digests are kept, since they go along to a page that the handoff loads.

const MAX_ENTRIES = 200;
const MAX_SPARED = 5000;
/** Shorter text is part of too much else. */
const SHORTEST = 3;
const LONGEST = 2000;
/** An entry keeps 20 of its digest's bits: enough to know it again, and too few to name a password. */
const DROPPED_BITS = 12;
const MAX_DEPTH = 16;
const MASK = '•••';

/** A number, a word, or any other character. Pages group a code with spaces and hyphens. */
const PIECES = /\p{N}+|\p{LC}+|[^\s-]/gu;

type Digest = readonly [length: number, hash: number];
const EMPTY: Digest = [0, 0x811c9dc5];

/** As plain JSON. */
export interface Withheld {
  readonly entries: readonly Digest[];
  readonly spared: readonly string[];
}

let entries: readonly Digest[] = [];
let spared = new Set<string>();

const isText = (value: unknown): value is string | number =>
  typeof value === 'string' || typeof value === 'number';

/** FNV-1a. */
function extend([length, hash]: Digest, piece: string): Digest {
  const text = piece.toLowerCase();
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193);
  return [length + text.length, hash];
}

const digestOf = (text: string): Digest => (text.match(PIECES) ?? []).reduce(extend, EMPTY);

/** Withholds a text until the function that it gives is called. */
export function withhold(text: string): (() => void) | undefined {
  const start = text.trim().slice(0, LONGEST);
  if (digestOf(start)[0] < SHORTEST) return undefined;
  // A path spells it in its own way. Half of a surrogate pair has no such spelling.
  const spellings = new Set([start, encodeURIComponent(start.replace(/\p{Cs}/gu, ''))]);
  const added = [...spellings]
    .map(digestOf)
    .map(([length, hash]): Digest => [length, hash >>> DROPPED_BITS]);
  restoreWithheld({ entries: added, spared: [] });
  return () => void (entries = entries.filter((entry) => !added.includes(entry)));
}

function textsIn(data: unknown, depth = 6): string[] {
  if (isText(data)) return [`${data}`];
  return data && depth ? Object.values(data).flatMap((item) => textsIn(item, depth - 1)) : [];
}

/**
 * Leaves these whole texts as they are from now on. They were there before the person entered
 * anything, so a mask in one would only garble it, and tell what they entered.
 */
export function spare(shown: unknown): void {
  const plain = textsIn(shown).filter((text) => !isWithheld(text));
  restoreWithheld({ entries: [], spared: plain.map((text) => digestOf(text).join()) });
}

/** An entry counts only as whole words and numbers: 123 is no part of 41235. */
export function masked(text: string): string {
  if (!entries.length || spared.has(digestOf(text).join())) return text;
  const pieces = [...text.matchAll(PIECES)];
  const longest = Math.max(...entries.map(([length]) => length));
  let result = '';
  let copied = 0;
  for (const [first, { index }] of pieces.entries()) {
    let digest = EMPTY;
    for (let last = first; pieces[last] && digest[0] < longest; last++) {
      const { 0: piece, index: at } = pieces[last]!;
      const [length, hash] = (digest = extend(digest, piece));
      if (!entries.some((one) => one[0] === length && one[1] === hash >>> DROPPED_BITS)) continue;
      if (index >= copied) result += text.slice(copied, index) + MASK;
      copied = Math.max(copied, at + piece.length);
    }
  }
  return result + text.slice(copied);
}

export const isWithheld = (text: string): boolean => masked(text) !== text;

/** Masks the text in plain data. A number that is withheld becomes the mask. */
export function maskedData<Data>(data: Data, depth = MAX_DEPTH): Data {
  if (!entries.length || !depth) return data;
  if (isText(data)) return isWithheld(`${data}`) ? (masked(`${data}`) as Data) : data;
  const inner = (item: unknown): unknown => maskedData(item, depth - 1);
  if (Array.isArray(data)) return data.map(inner) as Data;
  if (!isObject(data) || data instanceof Date) return data;
  return Object.fromEntries(Object.entries(data).map(([key, item]) => [key, inner(item)])) as Data;
}

export const allWithheld = (): Withheld | undefined =>
  entries.length ? { entries, spared: [...spared] } : undefined;

/** Adds to what is withheld. Past the bounds, the oldest is forgotten. */
export function restoreWithheld(more: Withheld): void {
  entries = [...entries, ...more.entries].slice(-MAX_ENTRIES);
  if (more.spared.length) spared = new Set([...spared, ...more.spared].slice(-MAX_SPARED));
}

export function forgetWithheld(): void {
  entries = [];
  spared.clear();
}
