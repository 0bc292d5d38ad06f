import { dereference, validate, type Schema } from '@cfworker/json-schema';
import { coreError, type CallError } from './call-error.js';
import { clipText } from './clip.js';
import { isObject, type JsonObject, type JsonSchema } from './json.js';

const compiled = new WeakMap<JsonSchema, [Schema, Record<string, Schema | boolean>]>();

/** Keywords whose errors only say that something below them failed. */
const WRAPPERS = ['properties', 'items', 'prefixItems', 'allOf', 'if', '$ref', 'false'];

export function refusal(faults: readonly (readonly [field: string, message: string])[]): CallError {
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
