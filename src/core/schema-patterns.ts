import type { Schema } from '@cfworker/json-schema';
import { isObject } from './json.js';
import { withoutNestedRepeats } from './nested-repeats.js';

// The validator tries a pattern on a text that it has already found too long, and a pattern that
// backtracks can freeze the page on 30 characters. So each pattern is given a first alternative,
// which takes any such text at once and leaves it to `maxLength` to refuse.

/** The schemas that a `$ref` can name, by address. */
export type Lookup = Record<string, Schema | boolean>;

/** Keywords whose schemas meet the same value as the schema that holds them. */
const IN_PLACE = /^(allOf|anyOf|oneOf|not|if|then|else)$/;
/** Keywords whose schemas meet its parts. */
const ON_PARTS =
  /^(items|contains|propertyNames|prefixItems|(additional|unevaluated)(Items|Properties))$/;
const BY_NAME = /^(properties|patternProperties|dependentSchemas|dependencies)$/;

const guarded = (pattern: string, limit: number): string =>
  limit < Infinity ? `^[^]{${limit + 1}}|${pattern}` : pattern;

/** As its author wrote it. */
export const patternOf = (schema: Schema): string | undefined =>
  (schema.writtenPattern as string | undefined) ?? schema.pattern;

/** The length past which a schema takes no text. */
function limitOf(schema: unknown, lookup: Lookup, seen = new Set<unknown>()): number {
  if (!isObject(schema) || seen.has(schema)) return Infinity;
  seen.add(schema);
  const { maxLength = -1, allOf = [], __absolute_ref__: address } = schema as Schema;
  return Math.min(
    Number.isSafeInteger(maxLength) && maxLength >= 0 ? maxLength : Infinity,
    ...[allOf, lookup[address!]].flat().map((part) => limitOf(part, lookup, seen)),
  );
}

/** A copy that takes the same values, with each keyword where it was. It adds to `lookup`. */
export function guardPatterns(root: Schema, lookup: Lookup): Schema {
  /** Schemas with different limits may refer to the same one, so each limit has its own copy. */
  function refer(address: string | undefined, limit: number): string | undefined {
    if (!address || !isObject(lookup[address])) return address;
    const copied = `${address} ${limit}`;
    if (!lookup[copied]) {
      // Set first, since a schema may refer to itself.
      lookup[copied] = true;
      lookup[copied] = guard(lookup[address], limit) as Schema;
    }
    return copied;
  }

  function guard(given: unknown, outer = Infinity): unknown {
    if (Array.isArray(given)) return given.map((one) => guard(one, outer));
    if (!isObject(given)) return given;
    const schema = given as Schema;
    // An anchor also meets values further in, for which the outer limit does not hold.
    const limit = Math.min(schema.$recursiveAnchor ? Infinity : outer, limitOf(schema, lookup));
    const copy: Schema = {
      ...schema,
      __absolute_ref__: refer(schema.__absolute_ref__, limit),
      __absolute_recursive_ref__: refer(schema.__absolute_recursive_ref__, Infinity),
    };
    for (const [keyword, value] of Object.entries<unknown>(schema)) {
      if (keyword === 'pattern' && typeof value === 'string')
        Object.assign(copy, {
          pattern: guarded(withoutNestedRepeats(value), limit),
          writtenPattern: value,
        });
      else if (IN_PLACE.test(keyword)) copy[keyword] = guard(value, limit);
      else if (ON_PARTS.test(keyword)) copy[keyword] = guard(value);
      else if (BY_NAME.test(keyword) && isObject(value)) {
        const names = limitOf(keyword === 'patternProperties' && schema.propertyNames, lookup);
        copy[keyword] = Object.fromEntries(
          Object.entries(value).map(([name, part]) => [guarded(name, names), guard(part)]),
        );
      }
    }
    return copy;
  }

  return guard(root) as Schema;
}
