import { alike } from '../drivers/controls.js';

/** A larger body is a file, or a whole document, and is not searched. */
const MAX_BODY_CHARS = 1_000_000;

type Entry = readonly [key: string, value: unknown];

function leavesOf(value: unknown, key: string): Entry[] {
  if (typeof value !== 'object' || !value) return [[key, value ?? '']];
  return Object.entries(value).flatMap(([name, item]) =>
    leavesOf(item, Array.isArray(value) ? key : name),
  );
}

function entriesOf(body: unknown): Entry[] {
  if (typeof body !== 'string') return [...((body as FormData | undefined)?.entries?.() ?? [])];
  if (body.length > MAX_BODY_CHARS) return [];
  try {
    return leavesOf(JSON.parse(body), '');
  } catch {
    return [...new URLSearchParams(body)];
  }
}

/**
 * Whether a request's body has a field's old value under its name, and its new value nowhere.
 * That is an app whose own state had not caught up with its form.
 */
export function sendsOldValue(body: unknown, name: string, old: unknown, value: unknown): boolean {
  if (typeof value === 'boolean') {
    const sent = entriesOf(body).flatMap(([key, one]) => (key === name ? [one] : []));
    return sent.includes(!value) && !sent.includes(value);
  }
  const isScalar = (one: unknown): boolean => /string|number/.test(typeof one);
  if (!isScalar(value) || !isScalar(old ?? '') || alike(old, value)) return false;
  const entries = entriesOf(body).filter(([, sent]) => isScalar(sent));
  return (
    entries.some(([key, sent]) => key === name && alike(sent, old)) &&
    !entries.some(([, sent]) => alike(sent, value))
  );
}

/** Whether a body that can be read has none of this text, or of these texts. */
export function omitsValue(body: unknown, value: unknown): boolean {
  const sent = entriesOf(body).map(([, one]) => one);
  // A list may be sent as one text.
  const isSent = (text: unknown): boolean =>
    sent.some((one) =>
      [one, ...(typeof one === 'string' ? one.split(',') : [])].some((part) => alike(part, text)),
    );
  return sent.length > 0 && ![value].flat().some(isSent);
}
