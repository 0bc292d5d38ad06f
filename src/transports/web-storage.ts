const FORMAT = 1;

type Area = 'localStorage' | 'sessionStorage';

/** Blocked storage, a damaged entry and one of another format all read as absent. */
export function readStored(area: Area, key: string): string | undefined {
  try {
    const text = window[area].getItem(key) ?? '{}';
    const { format, value } = JSON.parse(text) as Record<string, unknown>;
    return format === FORMAT && typeof value === 'string' ? value : undefined;
  } catch {
    return undefined;
  }
}

/** `undefined` removes the entry. */
export function writeStored(area: Area, key: string, value: string | undefined): void {
  try {
    if (value) window[area].setItem(key, JSON.stringify({ format: FORMAT, value }));
    else window[area].removeItem(key);
  } catch {
    // With storage blocked or full, the value lasts as long as its owner holds it.
  }
}

/** Each key that begins with `prefix`, with the length of what it holds. */
export function storedSizes(area: Area, prefix: string): [key: string, chars: number][] {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(prefix));
    return keys.map((key) => [key, window[area].getItem(key)?.length ?? 0]);
  } catch {
    // Storage that is blocked holds nothing.
    return [];
  }
}

/** Removes every entry whose key begins with `prefix`. */
export function removeStored(area: Area, prefix: string): void {
  for (const [key] of storedSizes(area, prefix)) writeStored(area, key, undefined);
}
