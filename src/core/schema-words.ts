import type { Schema } from '@cfworker/json-schema';
import { clipText } from './clip.js';
import { isObject, type JsonSchema } from './json.js';
import { patternOf, type Lookup } from './schema-patterns.js';

const FORMATS: Record<string, string> = {
  date: 'a date, such as 2027-01-31',
  time: 'a time, such as 09:30:00Z',
  'date-time': 'a date and time, such as 2027-01-31T09:30:00Z',
  email: 'an e-mail address',
  uri: 'a URL, such as https://example.org/',
};

const quote = (value: unknown): string => clipText(JSON.stringify(value), 100);

/** Joins as many as fit in a few lines. */
export function listOf(words: string[]): string {
  let room = 300;
  const shown = words.filter((word, at) => (room -= word.length + 2) > 0 || !at);
  const more = words.length - shown.length;
  return shown.join(', ') + (more ? ` and ${more} more` : '');
}

export function noSuchArgument(known: string[]): string {
  const names = listOf(known);
  return `There is no such argument.${names && ` The arguments are: ${names}.`}`;
}

function span(min: number | undefined, max: number | undefined, unit: string): string {
  const count =
    max === undefined ? min && `at least ${min}` : min ? `${min} to ${max}` : `at most ${max}`;
  return count ? ` of ${min === max ? max : count} ${unit}${(max ?? min) === 1 ? '' : 's'}` : '';
}

/** A schema with the keywords of its `$ref` and its `allOf` as its own. */
const flat = (schema: Schema, lookup: Lookup): Schema =>
  Object.assign({}, lookup[schema.__absolute_ref__!], ...(schema.allOf ?? []), schema) as Schema;

/** What a schema takes, as the words after "It takes ". */
export function takes(schema: JsonSchema, lookup: Lookup = {}, depth = 0): string {
  const all: Schema & { description?: string } = flat(schema, lookup);
  const { format, minimum, maximum, items } = all;
  // A schema may refer to itself.
  const inner = (part: unknown): string =>
    takes(isObject(part) && depth < 3 ? part : {}, lookup, depth + 1);
  const say = (words: string, value: unknown, show: (value: unknown) => string = String): string =>
    value === undefined ? '' : words + show(value);

  if (all.const !== undefined) return quote(all.const);
  const labels = all.description ? ` (${clipText(all.description, 300)})` : '';
  if (all.enum) return `one of ${listOf(all.enum.map(quote))}${labels}`;

  const keys = Object.keys(all.properties ?? {});
  const bounds =
    say(maximum === undefined ? ' of at least ' : ' from ', minimum) +
    say(' above ', all.exclusiveMinimum) +
    say(minimum === undefined ? ' up to ' : ' to ', maximum) +
    say(' below ', all.exclusiveMaximum) +
    say(', a multiple of ', all.multipleOf);
  // Each type's name, and its limits.
  const types: Record<string, [string, string]> = {
    string: [
      FORMATS[format!] ?? `text${say(' in the format ', format)}`,
      span(all.minLength, all.maxLength, 'character') +
        (all.pattern ? ` that matches "${clipText(patternOf(all)!, 200)}"` : ''),
    ],
    number: ['a number', bounds],
    integer: ['a whole number', bounds],
    boolean: ['true or false', ''],
    array: [
      'a list',
      span(all.minItems, all.maxItems, 'item') +
        (all.uniqueItems ? ' with no repeats' : '') +
        say(', in the order: ', all.prefixItems && listOf(all.prefixItems.map(inner))) +
        (isObject(items) ? `, each ${inner(items)}${items.enum ? labels : ''}` : '') +
        say(
          `, with${span(all.minContains ?? 1, all.maxContains, 'item').slice(3)} being `,
          all.contains,
          inner,
        ),
    ],
    object: [
      'an object',
      span(all.minProperties, all.maxProperties, 'key') +
        say(' with ', listOf(all.required ?? keys) || undefined) +
        say(', each key being ', all.propertyNames, inner),
    ],
  };
  // A schema with no type is known by its limits.
  const named = [
    all.type ?? (format ? 'string' : Object.keys(types).find((type) => types[type]![1])) ?? [],
  ].flat();
  const union = all.anyOf ?? all.oneOf;
  const kinds =
    union?.map((part) =>
      inner({ type: all.type, maxLength: all.maxLength, ...flat(part, lookup) }),
    ) ?? named.map((type) => types[type]?.join('') ?? type);
  return (
    (clipText([...new Set(kinds)].join(', or '), 800) || 'any value') +
    say(', but not ', all.not, inner)
  );
}
