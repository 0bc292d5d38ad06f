import { describe, expect, it } from 'vitest';
import { checkSchema } from '../../src/core/schema-check.js';

const END = ' Correct the input and call again.';

function faults(schema, input): string {
  try {
    checkSchema(schema, input);
  } catch ({ code, message }) {
    expect([code, message.slice(-END.length)]).toEqual(['INVALID_PARAMS', END]);
    return message.slice(0, -END.length);
  }
  return '';
}

const text = { type: 'string' };
const line = { type: 'object', properties: { sku: text }, required: ['sku'] };
const pay = (kind, name) => ({
  properties: { kind: { const: kind }, [name]: text },
  required: ['kind', name],
});

describe('a refusal', () => {
  it.each([
    [{ ...text, minLength: 1, maxLength: 40 }, '', 'text of 1 to 40 characters'],
    [{ maxLength: 1 }, 'ab', 'text of at most 1 character'],
    [
      { minLength: 5, maxLength: 5, pattern: '^\\d+$' },
      'x',
      'text of 5 characters that matches "^\\d+$"',
    ],
    [{ format: 'date' }, 'soon', 'a date, such as 2027-01-31'],
    [{ ...text, format: 'uuid' }, 'x', 'text in the format uuid'],
    [{ type: 'integer', minimum: 1, maximum: 99 }, 0.5, 'a whole number from 1 to 99'],
    [{ exclusiveMinimum: 0, multipleOf: 5 }, -3, 'a number above 0, a multiple of 5'],
    [{ type: ['boolean', 'null'] }, 1, 'true or false, or null'],
    [{ const: true }, false, 'true'],
    [
      { enum: ['L', 'S'], description: 'State (L = Lead)' },
      'x',
      'one of "L", "S" (State (L = Lead))',
    ],
    [
      { type: 'array', items: text, minItems: 1, uniqueItems: true },
      [],
      'a list of at least 1 item with no repeats, each text',
    ],
    [
      { prefixItems: [text, { type: 'number' }], minItems: 2 },
      [],
      'a list of at least 2 items, in the order: text, a number',
    ],
    [{ contains: text }, [1], 'a list, with at least 1 item being text'],
    [{ contains: text, minContains: 2 }, [1, 'a'], 'a list, with at least 2 items being text'],
    [line, 3, 'an object with sku'],
    [{ maxProperties: 1 }, { a: 1, b: 2 }, 'an object of at most 1 key'],
    [
      { propertyNames: { maxLength: 2 } },
      { abc: 1 },
      'an object, each key being text of at most 2 characters',
    ],
    [{ ...text, not: { const: 'root' } }, 'root', 'text, but not "root"'],
    [
      { anyOf: [{ const: 'auto' }, { type: 'number', minimum: 1 }] },
      0,
      '"auto", or a number of at least 1',
    ],
    [{ oneOf: [{ $ref: '#/$defs/line' }, { type: 'null' }] }, 1, 'an object with sku, or null'],
    [{ allOf: [text, { minLength: 2 }] }, 'a', 'text of at least 2 characters'],
  ])('says once what %j takes', (schema, a, words) => {
    expect(faults({ properties: { a: schema }, $defs: { line } }, { a })).toBe(
      `a: It takes ${words}.`,
    );
  });

  it.each([
    [line, {}, 'sku: It is missing. It takes text.'],
    [{ required: ['to'] }, {}, 'to: It is missing.'],
    [
      { properties: { b: text }, dependentRequired: { a: ['b'] } },
      { a: 1 },
      'b: It is missing. It takes text.',
    ],
    [
      { properties: { b: text }, if: { required: ['a'] }, else: { required: ['b'] } },
      {},
      'b: It is missing. It takes text.',
    ],
    [
      { properties: { a: text, b: text }, additionalProperties: false },
      { c: 1 },
      'c: There is no such argument. The arguments are: a, b.',
    ],
    [{ unevaluatedProperties: false }, { c: 1 }, 'c: There is no such argument.'],
    [{ properties: { a: false } }, { a: 1 }, 'a: It is not accepted. Leave it out.'],
    [{ additionalProperties: text }, { 'a/b#ö': 1 }, 'a/b#ö: It takes text.'],
    [
      { properties: { items: { items: { $ref: '#/$defs/line' } } }, $defs: { line } },
      { items: [{ sku: 'a' }, {}] },
      'items.1.sku: It is missing. It takes text.',
    ],
    [
      { properties: { a: { items: { enum: ['L'] }, description: 'L = Lead' } } },
      { a: ['x'] },
      'a.0: It takes one of "L" (L = Lead).',
    ],
    [
      { properties: { a: { anyOf: [line, { type: 'null' }] } } },
      { a: { sku: 1 } },
      'a.sku: It takes text.',
    ],
    [
      { oneOf: [pay('card', 'number'), pay('bank', 'iban')] },
      { kind: 'bank' },
      'iban: It is missing. It takes text.',
    ],
    [
      { anyOf: [{ required: ['a'] }, { required: ['b'] }] },
      {},
      'The input takes an object with a, or an object with b.',
    ],
    [
      { oneOf: [{ required: ['a'] }, { required: ['b'] }] },
      { a: 1, b: 1 },
      'The input fits more than one alternative. It takes an object with a, or an object with b.',
    ],
  ])('names the field that %j refuses in %j', (schema, input, message) => {
    expect(faults(schema, input)).toBe(message);
  });

  it('cuts a long list of choices', () => {
    const a = { enum: Array.from({ length: 500 }, (_, at) => `choice ${at}`) };
    expect(faults({ properties: { a } }, { a: 'x' })).toMatch(
      /^a: It takes one of "choice 0", .{200,300} and 4\d\d more\.$/,
    );
  });

  it('stays bounded, whatever the input and however a schema refers to itself', () => {
    const input = Object.fromEntries(
      Array.from({ length: 2000 }, (_, at) => [`${at}`.repeat(60), 1]),
    );
    expect(faults({ additionalProperties: false }, input).length).toBeLessThan(1002);
    const tree = { type: 'array', items: { $ref: '#/properties/a' } };
    expect(faults({ properties: { a: tree } }, { a: 1 })).toMatch(
      /^a: It takes a list, each a list.{0,60}$/,
    );
  });
});
