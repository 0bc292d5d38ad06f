import { isObject, type JsonObject } from '../../src/core/json.js';
import type { FieldValue, Field } from './fields.js';

/** The arguments of one capability, as the person has them so far. */
export interface TypedInput {
  readonly entries: ReadonlyMap<string, FieldValue>;
  /** Present while they are edited as raw JSON, which then stands in for the entries. */
  readonly json?: string;
  /** The console chose its `record`, and the person has not touched that. */
  readonly hasOurRecord?: boolean;
}

const isId = (id: unknown): boolean => typeof id === 'string' && /^[^\s,]+$/.test(id);

/** A value that its field cannot hold, or that has no field, is kept as JSON. */
function fieldValueOf(value: unknown, { kind, choices }: Partial<Field> = {}): FieldValue {
  const text = JSON.stringify(value);
  if (choices?.includes(text)) return { kind: 'choice', text };
  if (kind === 'string' && typeof value === 'string' && /^.+$/.test(value))
    return { kind, text: value };
  if (kind === 'ids' && Array.isArray(value) && value.length && value.every(isId))
    return { kind, text: value.join(', ') };
  return { kind: kind === 'number' && typeof value === 'number' ? kind : 'json', text };
}

export function typedInputOf(input: JsonObject, fields: readonly Field[] = []): TypedInput {
  const fieldOf = (name: string): Field | undefined => fields.find((one) => one.name === name);
  const entries = Object.entries(input).map(
    ([name, value]) => [name, fieldValueOf(value, fieldOf(name))] as const,
  );
  return { entries: new Map(entries) };
}

export function edited(typed: TypedInput, name: string, entry: FieldValue | undefined): TypedInput {
  const entries = new Map(typed.entries);
  if (entry) entries.set(name, entry);
  else entries.delete(name);
  // A call takes one record or a batch.
  if (typed.hasOurRecord && entry?.kind === 'ids') entries.delete('record');
  return { entries, hasOurRecord: typed.hasOurRecord && name !== 'record' };
}

/** Text that cannot be read stays as it was typed. */
function toJson({ kind, text }: FieldValue): string {
  if (kind === 'string') return JSON.stringify(text);
  if (kind === 'ids') return JSON.stringify(text.split(',').flatMap((id) => id.trim() || []));
  return kind === 'number' && isNumber(text) ? JSON.stringify(+text) : text;
}

const isNumber = (text: string): boolean => !!text.trim() && Number.isFinite(+text);

/** A blank field is left out. */
const filled = ({ entries }: TypedInput): [string, FieldValue][] =>
  [...entries].filter(([, { text }]) => text);

export function jsonOf(typed: TypedInput): string {
  const lines = filled(typed).map(([name, entry]) => `  ${JSON.stringify(name)}: ${toJson(entry)}`);
  return typed.json ?? (lines.length ? `{\n${lines.join(',\n')}\n}` : '');
}

function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new Error(`${name} is not JSON: ${(error as Error).message}`);
  }
}

/** Throws on text that it cannot read. */
export function inputOf(typed: TypedInput): unknown {
  if (typed.json !== undefined) return parseJson(typed.json.trim() || '{}', 'Input');
  return Object.fromEntries(
    filled(typed).map(([name, entry]) => {
      if (entry.kind === 'number' && !isNumber(entry.text))
        throw new Error(`${name} is not a number.`);
      return [name, parseJson(toJson(entry), name)];
    }),
  );
}

/** Moves between fields and raw JSON, and loses nothing. Throws if the JSON can fill no fields. */
export function toggled(typed: TypedInput, fields: readonly Field[] | undefined): TypedInput {
  if (typed.json === undefined) return { ...typed, json: jsonOf(typed) };
  const input = inputOf(typed);
  if (!isObject(input)) throw new Error('Input is not a JSON object.');
  return typedInputOf(input, fields);
}
