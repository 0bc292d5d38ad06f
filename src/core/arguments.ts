import { dereference, validate, type Schema } from '@cfworker/json-schema';
import { boundedWait } from './bounded-wait.js';
import { coreError, type CallError } from './call-error.js';
import { clipText } from './clip.js';
import { isObject, type JsonObject, type JsonSchema } from './json.js';
import type { Binding } from './source.js';

/** A Standard Schema may be asynchronous. */
const VALIDATION_MS = 10_000;

const compiled = new WeakMap<JsonSchema, [Schema, Record<string, Schema | boolean>]>();

/** Keywords whose errors only say that something below them failed. */
const WRAPPERS = ['properties', 'items', 'prefixItems', 'allOf', 'if', '$ref', 'false'];

export function parseArguments(json: string | undefined): JsonObject {
  try {
    const value: unknown = JSON.parse(json?.trim() || '{}');
    if (isObject(value)) return value;
  } catch {
    // Refused below, like any other text that holds no object.
  }
  throw coreError('INVALID_ARGS', 'The arguments must be a JSON object, as text.');
}

function refusal(faults: readonly (readonly [field: string, message: string])[]): CallError {
  const named = faults.slice(0, 5).map(([field, text]) => (field ? `${field}: ${text}` : text));
  return coreError(
    'INVALID_PARAMS',
    `${clipText(named.join(' '), 1000)} Correct the input and call again.`,
  );
}

/** The validator asks `key in object`, which every object answers for `constructor`. */
function bare(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(bare);
  if (!isObject(value)) return value;
  const copy = Object.create(null) as JsonObject;
  for (const key of Object.keys(value)) copy[key.replace(/\p{Cs}/gu, '\ufffd')] = bare(value[key]);
  return copy;
}

function compile(schema: JsonSchema): [Schema, Record<string, Schema | boolean>] {
  if (!compiled.has(schema)) {
    // The validator writes on its schema, and passes over `$dynamicRef` without checking it.
    const text = JSON.stringify(schema);
    if (text.includes('"$dynamicRef"')) throw new Error('$dynamicRef is not supported');
    const copy = JSON.parse(text) as Schema;
    compiled.set(schema, [copy, dereference(copy)]);
  }
  return compiled.get(schema)!;
}

export function checkSchema(schema: JsonSchema, input: JsonObject): void {
  let errors;
  try {
    const [root, lookup] = compile(schema);
    errors = validate(bare(input), root, '2020-12', lookup, true).errors;
  } catch (error) {
    throw coreError(
      'INVALID_SCHEMA',
      `The page's schema is unusable (${clipText(String(error), 200)}). Its author must mend it.`,
    );
  }
  if (!errors.length) return;
  const causes = errors.filter(({ keyword }) => !WRAPPERS.includes(keyword));
  throw refusal(
    (causes.length ? causes : errors).map(({ instanceLocation, error }) => [
      decodeURI(instanceLocation.slice(2)).replaceAll('/', '.'),
      error.replace('does not match additional properties schema', 'is not accepted'),
    ]),
  );
}

/** Gives the input as the action's schema reads it, or throws an error that names the field. */
export async function checkArguments(
  binding: Binding,
  input: JsonObject,
  record: string | undefined,
): Promise<JsonObject> {
  if (!binding.standard) {
    const schema = binding.schema(record);
    if (schema) checkSchema(schema, input);
    return input;
  }
  const { value, issues } = await boundedWait(
    binding.standard['~standard'].validate(input),
    VALIDATION_MS,
    () =>
      coreError('INVALID_SCHEMA', `The page's schema took over ${VALIDATION_MS} ms. Call again.`),
  );
  if (!issues) return value as JsonObject;
  throw refusal(
    issues.map(({ path = [], message }) => [
      path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.'),
      `${message}.`,
    ]),
  );
}
