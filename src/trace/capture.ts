import type { Payload } from './event.js';

export const MASK = '(masked)';

/** The characters kept of one envelope or frame. */
export const MAX_BODY = 256 * 1024;

const CLIPPED_TEXT = 500;
const CLIPPED_ITEMS = 100;
const SECRET_KEY =
  /pass(word|wd|phrase|code)|(token|nonce|secret|authorization|cookie|api[-_]?key|(^|[^a-z])(pin|otp|pwd|cv[cv]))[^a-z]*$/i;

const encoder = new TextEncoder();

/** A replacer that masks whatever lies under a secret's key, but for the schema of such an argument. */
function masking(): (this: object, key: string, value: unknown) => unknown {
  const schemaMaps = new Set<unknown>();
  return function (key, value) {
    if (key === 'properties') schemaMaps.add(value);
    if (value == null || typeof value === 'boolean') return value;
    const isSchema = schemaMaps.has(this) && typeof value === 'object' && !Array.isArray(value);
    return !isSchema && SECRET_KEY.test(key.replace(/(?<=[a-z])(?=Pin|Otp|Pwd|Cv)/, '_'))
      ? MASK
      : value;
  };
}

function clip(_key: string, value: unknown): unknown {
  if (typeof value === 'string' && value.length > CLIPPED_TEXT) {
    return `${value.slice(0, CLIPPED_TEXT)}… (${value.length} characters)`;
  }
  if (Array.isArray(value) && value.length > CLIPPED_ITEMS) {
    return [...(value as unknown[]).slice(0, CLIPPED_ITEMS), `… (${value.length} items)`];
  }
  return value;
}

/** A payload of which only the size is kept, with the reason in its place. */
function withheld(reason: string, original = ''): Payload {
  const bytes = encoder.encode(original).length;
  return { body: JSON.stringify(`(${reason})`), bytes, clipped: true };
}

/** The only way into a trace: a copy of `value` that is masked and bounded. It never throws. */
export function capture(value: unknown): Payload {
  try {
    const original = JSON.stringify(value) ?? 'null';
    const bytes = encoder.encode(original).length;
    const body = JSON.stringify(value, masking()) ?? 'null';
    if (body.length <= MAX_BODY) return { body, bytes };
    const clipped = JSON.stringify(JSON.parse(body), clip);
    return clipped.length <= MAX_BODY
      ? { body: clipped, bytes, clipped: true }
      : withheld('too large to keep', original);
  } catch {
    return withheld('not JSON');
  }
}
