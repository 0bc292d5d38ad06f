export type JsonObject = Record<string, unknown>;

/** A JSON Schema (draft 2020-12). */
export type JsonSchema = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON with sorted keys, so that values compare equal however their keys were ordered. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_key, item: unknown) =>
    isObject(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

/** The form in which people's text is compared: letter case and Unicode composition aside. */
export function foldText(text: string): string {
  return text.toLowerCase().toUpperCase().normalize('NFC');
}

export function sameValue(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === 'object' && canonicalJson(a) === canonicalJson(b));
}
