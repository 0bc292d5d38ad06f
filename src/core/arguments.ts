import { boundedWait } from './bounded-wait.js';
import { coreError } from './call-error.js';
import { clipText } from './clip.js';
import type { Diagnostic } from './diagnostic.js';
import { isObject, type JsonObject, type JsonSchema } from './json.js';
import { checkSchema, refusal } from './schema-check.js';
import type { Allows } from './session.js';
import type { Binding } from './source.js';

/** A Standard Schema may be asynchronous. */
const VALIDATION_MS = 10_000;

export function parseArguments(json: string | undefined): JsonObject {
  try {
    const value: unknown = JSON.parse(json?.trim() || '{}');
    if (isObject(value)) return value;
  } catch {
    // Refused below, like any other text that holds no object.
  }
  throw coreError('INVALID_ARGS', 'The arguments must be a JSON object, as text.');
}

/** A schema with no keyword that could take an argument. */
function takesNone(schema: JsonSchema | undefined): boolean {
  if (!schema) return true;
  const { properties, ...rest } = schema;
  const isBare = Object.keys(rest).every((key) => /^(type|title|description|\$schema)$/.test(key));
  return isBare && isObject(properties) && !Object.keys(properties).length;
}

/** Gives the input as the action's schema reads it, or throws an error that names the field. */
export async function checkArguments(
  binding: Binding,
  input: JsonObject,
  record: string | undefined,
  allows: Allows,
  report?: (diagnostic: Diagnostic) => void,
): Promise<JsonObject> {
  const { id, standard } = binding;

  // An argument that is dropped may be the one that named the target.
  function refuseStray(names: string[]): void {
    if (!names.length) return;
    report?.({
      code: 'STRAY_ARGUMENT',
      message: `${id} was refused, since it was given an argument that it does not take.`,
      fix:
        binding.derived && !binding.steps
          ? 'To act on one row, put the action inside its data-pling-record.'
          : 'If it reads arguments, declare them in `input`.',
      capability: id,
    });
    throw refusal(names.map((name) => [clipText(name, 100), `${id} takes no such argument.`]));
  }

  if (!standard) {
    // Models send `null` for what they leave out, and no control holds it.
    const given = Object.entries(input).filter(([, value]) => value !== null || !binding.derived);
    const read = Object.fromEntries(given);
    if (binding.hasControls?.(record)) return read;
    const schema = binding.schema(record, allows);
    if (takesNone(schema)) refuseStray(Object.keys(read));
    else checkSchema(schema!, read);
    return read;
  }
  const { value, issues } = await boundedWait(
    standard['~standard'].validate(input),
    VALIDATION_MS,
    () =>
      coreError('INVALID_SCHEMA', `The page's schema took over ${VALIDATION_MS} ms. Call again.`),
  );
  if (issues) {
    throw refusal(
      issues.map(({ path = [], message }) => [
        path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.'),
        `${message}.`,
      ]),
    );
  }
  // Such a library strips what it does not know. A name that it renames is among its properties.
  const schema = binding.schema(record, allows);
  const known = isObject(schema?.properties) && { ...schema.properties, ...(value as object) };
  if (known) refuseStray(Object.keys(input).filter((name) => !Object.hasOwn(known, name)));
  return value as JsonObject;
}
