import { isBlank } from '../../protocol/tool-call.js';
import { isObject, type JsonObject } from '../../core/json.js';

const MAX_TEXT = 2048;

/** An argument that the gateway itself reads is unusable. The page checks all the others. */
export class ArgumentError extends Error {
  override readonly name = 'ArgumentError';
}

export function optionalText(value: unknown, name: string): string | undefined {
  if (isBlank(value)) return undefined;
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string' && value.length <= MAX_TEXT) return value.trim();
  throw new ArgumentError(`\`${name}\` must be a string of at most ${MAX_TEXT} characters.`);
}

export function requiredText(value: unknown, name: string): string {
  const text = optionalText(value, name);
  if (text === undefined) throw new ArgumentError(`\`${name}\` is required.`);
  return text;
}

/** Some clients send a nested object as JSON text. */
export function optionalObject(value: unknown, name: string): JsonObject | undefined {
  if (isBlank(value)) return undefined;
  try {
    const parsed: unknown = typeof value === 'string' ? JSON.parse(value) : value;
    if (isObject(parsed)) return parsed;
  } catch {
    // Reported below, like any other value that is no object.
  }
  throw new ArgumentError(`\`${name}\` must be an object.`);
}

/** A misplaced argument must not pass unnoticed: the call would run without it. */
export function refuseOthers(others: JsonObject, advice: string): void {
  const [name] = Object.keys(others);
  if (name !== undefined) {
    throw new ArgumentError(`\`${name.slice(0, 64)}\` is not an argument of this tool. ${advice}`);
  }
}
