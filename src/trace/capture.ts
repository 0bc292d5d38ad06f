import type { Payload } from './event.js';

export const MASK = '(masked)';

/** The characters kept of one envelope or frame. */
export const MAX_BODY = 256 * 1024;

const CLIPPED_TEXT = 500;
const CLIPPED_ITEMS = 100;
const SECRET_KEY = /(token|nonce|secret|password|authorization|cookie|api[-_]?key)$/i;

const encoder = new TextEncoder();

// Only text is masked, so that the schema of an argument named `token` stays readable.
function mask(key: string, value: unknown): unknown {
  return typeof value === 'string' && SECRET_KEY.test(key) ? MASK : value;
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
export function withheld(reason: string, original = ''): Payload {
  const bytes = encoder.encode(original).length;
  return { body: JSON.stringify(`(${reason})`), bytes, clipped: true };
}

/** The only way into a trace: a copy of `value` that is masked and bounded. It never throws. */
export function capture(value: unknown): Payload {
  try {
    const original = JSON.stringify(value) ?? 'null';
    const bytes = encoder.encode(original).length;
    const body = JSON.stringify(value, mask) ?? 'null';
    if (body.length <= MAX_BODY) return { body, bytes };
    const clipped = JSON.stringify(JSON.parse(body), clip);
    return clipped.length <= MAX_BODY
      ? { body: clipped, bytes, clipped: true }
      : withheld('too large to keep', original);
  } catch {
    return withheld('not JSON');
  }
}
