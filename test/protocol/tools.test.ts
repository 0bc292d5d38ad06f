import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { toTools } from '../../src/protocol/tools.js';

const capability = (id, more = {}) => ({ id, description: 'Do it', effect: 'write', ...more });
const namesOf = (...ids) =>
  toTools(ids.map((id) => capability(id))).map((tool) => tool.definition.name);
const toolFor = (inputSchema, more = {}) =>
  toTools([capability('a.b', { inputSchema, ...more })])[0];
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const text = { type: 'string' };
const PORTABLE_NAME = /^[a-z][\w-]{0,39}$/i;

describe('names', () => {
  test('a dotted id, its twin and a long id get distinct portable names', () => {
    const ids = ['todo_add', 'todo.add', `orders.${'x'.repeat(83)}`];
    const tools = toTools(ids.map((id) => capability(id)));
    expect(tools.map((tool) => tool.capability.id)).toEqual(ids);
    expect(tools.map((tool) => tool.definition.name)).toEqual([
      expect.stringMatching(/^todo_add_\w{6}$/),
      'todo_add',
      expect.stringMatching(/^orders_x{26}_\w{6}$/),
    ]);
  });

  test('drop accents, lead with a letter, and never take a fixed name', () => {
    expect(namesOf('tâche.créer', '2fa.reset', 'pling.invoke')).toEqual([
      'tache_creer',
      'x2fa_reset',
      expect.stringMatching(/^pling_invoke_\w{6}$/),
    ]);
  });

  test('in another script do not depend on their neighbours', () => {
    const [add, remove] = namesOf('todo.追加', 'todo.削除');
    expect([add, remove]).toEqual([...namesOf('todo.追加'), ...namesOf('todo.削除')]);
    expect(add).not.toBe(remove);
  });

  test('are portable, unique and independent of order, for any ids', () => {
    const id = fc.oneof(fc.stringMatching(/^[ab._:-]{1,4}$/), fc.string({ unit: 'binary' }));
    fc.assert(
      fc.property(fc.uniqueArray(id, { maxLength: 30 }), (ids) => {
        const names = namesOf(...ids);
        for (const name of names) expect(name).toMatch(PORTABLE_NAME);
        expect(new Set(names).size).toBe(ids.length);
        expect(namesOf(...ids.toReversed())).toEqual(names.toReversed());
      }),
      { seed: 1 },
    );
  });
});

describe('arguments', () => {
  test('bracketed keys are aliased and mapped back', () => {
    const tool = toolFor(
      object(
        { 'tags[]': { type: 'array', items: text }, 'user[email]': text, user_email: text },
        { required: ['tags[]'] },
      ),
    );
    const { properties, required } = tool.definition.inputSchema;
    const [tags, email, plain] = Object.keys(properties);
    expect([tags, plain]).toEqual(['tags', 'user_email']);
    expect(email).toMatch(/^user_email_\w{6}$/);
    expect(required).toEqual(['tags']);
    expect(tool.toCall({ tags: ['a'], [email]: 'b', user_email: 'c' })).toEqual({
      input: { 'tags[]': ['a'], 'user[email]': 'b', user_email: 'c' },
    });
  });

  test('any keys come back as they were', () => {
    const key = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('__proto__', 'key[]'));
    fc.assert(
      fc.property(fc.uniqueArray(key), (keys) => {
        const schema = object(Object.fromEntries(keys.map((name) => [name, { const: name }])));
        const tool = toolFor(schema);
        const args = Object.entries(tool.definition.inputSchema.properties)
          .filter(([, property]) => property.enum)
          .map(([alias, property]) => [alias, property.enum[0]]);
        for (const [alias] of args) expect(alias).toMatch(/^[\w.-]{1,64}$/);
        expect(new Map(Object.entries(tool.toCall(Object.fromEntries(args)).input))).toEqual(
          new Map(keys.map((name) => [name, name])),
        );
      }),
      { seed: 1 },
    );
  });

  test('a write takes `key` and `surface`, and a read only `surface`', () => {
    const write = toolFor(object({ text }));
    expect(write.definition.inputSchema).toEqual(object({ text, key: text, surface: text }));
    expect(write.toCall({ text: 'a', key: 'k', surface: 's' })).toEqual({
      input: { text: 'a' },
      key: 'k',
      surface: 's',
    });
    expect(toolFor(undefined, { effect: 'read' }).definition.inputSchema).toEqual(
      object({ surface: text }),
    );
  });

  test("the page's own `key` and `surface` stay the page's", () => {
    const tool = toolFor(object({ key: { type: 'integer' }, surface: text }));
    expect(tool.definition.inputSchema.properties.key).toEqual({ type: 'integer' });
    expect(tool.toCall({ key: 1, surface: 'clay' })).toEqual({
      input: { key: 1, surface: 'clay' },
    });
  });

  test('a row action that writes takes `record` or `records`', () => {
    const tool = toolFor(object({ text }), { record: { param: 'record', total: 3 } });
    const { properties, required } = tool.definition.inputSchema;
    expect(properties).toMatchObject({ record: { type: 'string' }, records: { type: 'array' } });
    expect(required).toBeUndefined();
    expect(tool.toCall({ records: ['t1', 't2'] }).input).toEqual({ records: ['t1', 't2'] });
  });

  test('a row action that only reads requires `record`', () => {
    const tool = toolFor(object({ text }), {
      effect: 'read',
      record: { param: 'record', total: 3 },
    });
    expect(tool.definition.inputSchema.required).toEqual(['record']);
    expect(tool.toCall({ record: 't1', text: 'a' }).input).toEqual({ record: 't1', text: 'a' });
  });
});

describe('schemas', () => {
  const property = (schema, more) =>
    toolFor(object({ value: schema }, more)).definition.inputSchema.properties.value;

  test('a union at the root is wrapped, and unwrapped for the page', () => {
    const union = z.toJSONSchema(
      z.union([z.object({ id: z.number() }), z.object({ key: z.string() })]),
    );
    const tool = toolFor(union, { record: { param: 'record', total: 1 } });
    const { inputSchema } = tool.definition;
    expect(Object.keys(inputSchema)).toEqual(['type', 'properties', 'required']);
    expect(inputSchema.required).toEqual(['input']);
    expect(inputSchema.properties.input.anyOf).toHaveLength(2);
    expect(tool.toCall({ record: 'r', input: { key: 'own' }, key: 'retry' })).toEqual({
      input: { record: 'r', key: 'own' },
      key: 'retry',
    });
  });

  test.each([
    ['const', { const: 'a' }, { type: 'string', enum: ['a'] }],
    ['a type list', { type: ['string', 'null'] }, { anyOf: [text, { type: 'null' }] }],
    ['oneOf', { oneOf: [text] }, { anyOf: [text] }],
    [
      'a tuple',
      { type: 'array', prefixItems: [text] },
      { type: 'array', items: { anyOf: [text] } },
    ],
    ['unknown keywords', { ...text, 'x-mcp-header': 'A b', minLength: '1' }, text],
  ])('rewrites %s', (_name, given, expected) => {
    expect(property(given)).toEqual(expected);
  });

  test('keeps what guides the agent', () => {
    const schema = { ...text, description: 'Due', format: 'date', maxLength: 10, default: '' };
    expect(property(schema)).toEqual(schema);
  });

  test('inlines references and cuts recursion', () => {
    const node = object({ name: text, next: { $ref: '#/$defs/a~1b' } });
    expect(
      property({ $ref: '#/$defs/a~1b', description: 'Head' }, { $defs: { 'a/b': node } }),
    ).toEqual(object({ name: text, next: { type: 'object' } }, { description: 'Head' }));
  });

  test('a schema that would explode costs only its own detail', () => {
    const $defs = Object.fromEntries(
      Array.from({ length: 40 }, (_, i) => {
        const next = { $ref: `#/$defs/d${i + 1}` };
        return [`d${i}`, object({ a: next, b: next, c: next, d: next })];
      }),
    );
    const [bomb, plain] = toTools([
      capability('bomb', { inputSchema: { $ref: '#/$defs/d0', $defs } }),
      capability('plain', { inputSchema: object({ text }) }),
    ]);
    expect(bomb.definition.inputSchema.properties.input.type).toBe('object');
    expect(bomb.toCall({ input: { a: {} } }).input).toEqual({ a: {} });
    expect(plain.definition.inputSchema.properties.text).toEqual(text);
  });

  test('any JSON in place of a schema gives an object schema with no reference', () => {
    const keyword = fc.constantFrom(
      ...'type properties items required anyOf allOf oneOf $ref enum const additionalProperties a'.split(
        ' ',
      ),
    );
    const { node } = fc.letrec((tie) => ({
      node: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom('object', 'array', 'string', '#', '#/%', 'a', 1, true, false, null),
        fc.array(tie('node'), { maxLength: 3 }),
        fc.dictionary(keyword, tie('node'), { maxKeys: 4 }),
      ),
    }));
    fc.assert(
      fc.property(node, (schema) => {
        const { inputSchema } = toolFor(schema).definition;
        expect(inputSchema.type).toBe('object');
        expect(['type', 'properties', 'required']).toEqual(
          expect.arrayContaining(Object.keys(inputSchema)),
        );
        for (const name of inputSchema.required ?? []) {
          expect(inputSchema.properties).toHaveProperty([name]);
        }
        expect(() => new Validator(inputSchema).validate({ a: 1, input: {} })).not.toThrow();
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

test('annotations follow the effect', () => {
  const hints = (effect) => toolFor(undefined, { effect }).definition.annotations;
  expect(hints('read')).toEqual({ readOnlyHint: true });
  expect(hints('write')).toEqual({ readOnlyHint: false, destructiveHint: false });
  expect(hints('destructive')).toEqual({ readOnlyHint: false, destructiveHint: true });
});
