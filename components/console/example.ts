import type { Schema } from '@cfworker/json-schema';
import { isObject, type JsonObject, type JsonSchema } from '../../src/core/json.js';
import { checkSchema } from '../../src/core/schema-check.js';
import { sampleOf } from './pattern-sample.js';

/** The most subschemas that are visited, since a schema may refer to itself. */
const MAX_VISITS = 200;
/** The most items in an example list, and the most values tried for one subschema. */
const MAX_VALUES = 30;
const MAX_TEXT = 1000;

/** A sample of each common string format. The first that fits the schema is used. */
const TEXTS =
  'Example,name@example.com,https://example.com/,2027-01-31,09:30:00Z,2027-01-31T09:30:00Z,00000000-0000-4000-8000-000000000000,192.0.2.1,2001:db8::1,P1D';

/** A form's schema gives the limits and the shape of a date or a time in its description. */
const MOMENTS = /\d{4}-W?\d\d[\d:T-]*|\d\d:\d\d/g;

const merge = (one: Schema, other: Schema): Schema => ({
  ...one,
  ...other,
  properties: { ...one.properties, ...other.properties },
  required: [...(one.required ?? []), ...(other.required ?? [])],
});

function texts({ description, pattern, minLength = 1, maxLength }: Schema): string[] {
  const length = Math.min(minLength, MAX_TEXT);
  return [
    ...(String(description).match(MOMENTS) ?? []),
    ...TEXTS.split(','),
    'Example'.padEnd(length, 'x').slice(0, maxLength),
    ...(pattern ? [1, length].map((stretch) => sampleOf(pattern, stretch)) : []),
  ];
}

function numbers(schema: Schema): number[] {
  const { multipleOf: step = 1 } = schema;
  const low = Number(schema.minimum ?? schema.exclusiveMinimum);
  const high = Number(schema.maximum ?? schema.exclusiveMaximum);
  const steps = [Math.ceil(low / step), Math.floor(low / step) + 1, Math.ceil(high / step) - 1];
  return [1, step, ...steps.map((count) => count * step), low, high, (low + high) / 2].filter(
    Number.isFinite,
  );
}

function fits(schema: JsonSchema, input: JsonObject): boolean {
  try {
    checkSchema(schema, input);
    return true;
  } catch {
    return false;
  }
}

/** Arguments that fit a schema, with only those that it requires. Nothing if none are found. */
export function exampleOf(root: JsonSchema = {}): JsonObject | undefined {
  let visits = 0;

  /** A schema with the keywords of its `$ref` and its `allOf` as its own. */
  function flat(given: unknown): Schema {
    if (!isObject(given) || ++visits > MAX_VISITS) return {};
    const { $ref, allOf = [], ...own } = given as Schema;
    const target = $ref
      ?.split('/')
      .slice(1)
      .reduce<unknown>((at, key) => (at as JsonObject | undefined)?.[key], root);
    return [target, ...allOf].map(flat).reduce(merge, own);
  }

  function lists({ prefixItems = [], items, minItems = 1 }: Schema): unknown[][] {
    const head = prefixItems.map((item) => valuesOf(item)[0]);
    const values = valuesOf(items);
    const length = values.length && Math.min(minItems - head.length, MAX_VALUES);
    // The items differ where they can, in case the schema has `uniqueItems`.
    return [[...head, ...Array.from({ length }, (_, at) => values[at % values.length])], []];
  }

  function objects({ required = [], properties = {}, minProperties = 0 }: Schema): JsonObject[] {
    const needed = new Set(required);
    const names = [...new Set([...needed, ...Object.keys(properties)])];
    const entries = names
      .slice(0, Math.max(needed.size, minProperties))
      .map((name) => [name, valuesOf(properties[name])[0]] as const);
    return entries.some(([, value]) => value === undefined) ? [] : [Object.fromEntries(entries)];
  }

  function guesses({ anyOf, oneOf, ...schema }: Schema): unknown[] {
    const union = anyOf ?? oneOf;
    if (visits > MAX_VISITS) return [];
    if (union) return union.flatMap((branch) => guesses(merge(schema, flat(branch))));
    const byType: Record<string, (schema: Schema) => unknown[]> = {
      string: texts,
      number: numbers,
      integer: numbers,
      boolean: () => [true, false],
      null: () => [null],
      array: lists,
      object: objects,
    };
    const types = [schema.type ?? (schema.required?.length ? 'object' : 'string')].flat();
    const offered: unknown[] = [schema.const, schema.default].concat(schema.examples, schema.enum);
    // A select's first choice is often a blank one.
    return [
      ...offered.filter((value) => value !== undefined && value !== ''),
      ...types.flatMap((type) => byType[type]?.(schema) ?? []),
      '',
    ];
  }

  function valuesOf(schema: unknown = {}): unknown[] {
    const { $defs, definitions } = root;
    const holder = { $defs, definitions, properties: { value: schema } };
    const tried = [...new Set(guesses(flat(schema)))].slice(0, MAX_VALUES);
    return tried.filter((value) => fits(holder, { value }));
  }

  try {
    return guesses({ ...flat(root), type: 'object' })
      .filter(isObject)
      .find((input) => fits(root, input));
  } catch {
    // The schema is malformed, which a call will report.
    return undefined;
  }
}
