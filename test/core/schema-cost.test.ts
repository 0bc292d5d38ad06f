import { format } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import { withoutNestedRepeats } from '../../src/core/nested-repeats.js';
import { checkSchema } from '../../src/core/schema-check.js';

// Nothing here is timed: an expression that backtracked on these texts would take years.

const library = { ...format };
const pattern = '^(([a-z]+) ?)+$';
const HOSTILE = `${'a'.repeat(80)}!`;

function refusalOf(a, value, $defs = {}): string | undefined {
  try {
    checkSchema({ properties: { a }, $defs }, { a: value });
    return undefined;
  } catch ({ code, message }) {
    expect(code).toBe('INVALID_PARAMS');
    return message;
  }
}

describe('a text past its maxLength meets no pattern', () => {
  const maxLength = 12;
  const $defs = { words: { pattern }, short: { maxLength } };
  const words = { $ref: '#/$defs/words' };
  const alone = (text) => text;
  const asKey = (text) => ({ [text]: 1 });

  it.each([
    ['beside it', { maxLength, pattern }, alone],
    ['in items', { items: { maxLength, pattern } }, (text) => [text]],
    ['in an alternative', { anyOf: [{ maxLength, pattern }, { type: 'number' }] }, alone],
    ['in alternatives under it', { maxLength, oneOf: [{ pattern }, { pattern: '^1' }] }, alone],
    ['in another part of allOf', { allOf: [{ pattern }, { maxLength }] }, alone],
    ['in a condition', { maxLength, if: { pattern }, else: false }, alone],
    ['under not', { maxLength, not: { not: { pattern } } }, alone],
    ['behind a reference', { maxLength, ...words }, alone],
    ['beside a reference to the limit', { pattern, $ref: '#/$defs/short' }, alone],
    ['for the names of properties', { propertyNames: { maxLength, pattern } }, asKey],
    [
      'in patternProperties',
      {
        propertyNames: { maxLength },
        patternProperties: { [pattern]: true },
        additionalProperties: false,
      },
      asKey,
    ],
  ])('%s', (_, schema, wrap) => {
    expect(refusalOf(schema, wrap(HOSTILE), $defs)).toContain('at most 12 characters');
    expect(refusalOf(schema, wrap('twelve chars'), $defs)).toBeUndefined();
    expect(refusalOf(schema, wrap('twelve char!'), $defs)).toBeDefined();
  });

  it('and the pattern still holds where a schema without the limit shares it', () => {
    const schema = { prefixItems: [{ maxLength: 2, ...words }, words] };
    expect(refusalOf(schema, ['ab', 'longer'], $defs)).toBeUndefined();
    expect(refusalOf(schema, ['ab', 'longer!'], $defs)).toContain(`matches "${pattern}"`);
  });

  it('and its length is counted in characters', () => {
    const schema = { maxLength: 2, pattern: '^a' };
    expect(refusalOf(schema, 'a😀')).toBeUndefined();
    expect(refusalOf(schema, '😀😀')).toContain('at most 2 characters that matches "^a"');
  });
});

describe('a repeat inside a repeated group', () => {
  it.each(['^([a-z]+ ?)+$', '^(\\w+\\s*)*$', '^(?:[\\w.-]+)+@\\w+$', '^(-?\\p{L}+)+$'])(
    'in %s is refused or taken at any length, in the author’s words',
    (written) => {
      const schema = { pattern: written };
      const letters = 'a'.repeat(5000);
      expect(refusalOf(schema, `${letters}!`)).toContain(`matches "${written}"`);
      expect(refusalOf(schema, written.includes('@') ? `${letters}@b` : letters)).toBeUndefined();
    },
  );

  it('is taken out only where the pattern then takes the same texts', () => {
    const atom = fc.constantFrom('a', 'b', '[ab]', '[(a+)+]', '\\(', '\\+', '.', '\\b', '|', '\\1');
    const repeated = fc.tuple(atom, fc.constantFrom('', '+', '+', '?', '*', '+?', '{2}'));
    const parts = fc.array(repeated, { maxLength: 3 });
    const opener = fc.constantFrom('(', '(', '(?:', '(?=', '\\(');
    const closer = fc.constantFrom(')+', ')*', ')+?', ')?', '){2}', ')', '\\)+');
    const patterns = fc.sample(fc.tuple(parts, opener, parts, closer, parts), {
      numRuns: 20_000,
      seed: 1,
    });
    const letters = fc.array(fc.constantFrom(...'aaabb(+)'.split('')), { maxLength: 5 });
    const texts = fc.sample(letters, { numRuns: 300, seed: 1 }).map((text) => text.join(''));
    let rewritten = 0;
    for (const pieces of patterns) {
      const written = `^(?:${pieces.flat(2).join('')})$`;
      const simpler = withoutNestedRepeats(written);
      if (simpler === written) continue;
      const isValid = library.regex(written);
      expect(library.regex(simpler), written).toBe(isValid);
      if (!isValid) continue;
      rewritten++;
      const [before, after] = [written, simpler].map((source) => RegExp(source, 'u'));
      expect(
        texts.filter((text) => before.test(text) !== after.test(text)),
        written,
      ).toEqual([]);
    }
    expect(rewritten).toBeGreaterThan(100);
  });
});

describe('a format', () => {
  it.each(Object.keys(library))('%s refuses the longest hostile texts', (name) => {
    const starts = ['http://', 'a@', '#/', '{', 'P'];
    for (const [at, unit] of ['a', 'a.a-', 'a:@a.bc/', '1', '\\p{L}'].entries()) {
      for (const start of new Set(['http://', starts[at]])) {
        const text = `${start}${unit.repeat(DEFAULT_LIMITS.messageBytes / unit.length)} ~(`;
        expect(refusalOf({ format: name }, text)).toBeDefined();
      }
    }
  });

  it.each([
    [
      'url',
      ['http://', 'FTP://', 'https://a.', 'http://u:p@', 'http://8.8.', 'http://10.0.', 'x://'],
      ['a', 'é', 'bc', '.de', '.', '-', '@', '/', ':', ':80', '8.8', '255', '?', ' ', '😀'],
    ],
    [
      'regex',
      [''],
      ['\\p{L}', '\\P{Lu}', '\\p{No such}', '\\', 'p{L}', '\\p{', '[', ']', '-', 'a', '+', '}'],
    ],
  ])('%s takes what the validator’s own test takes', (name, starts, pieces) => {
    const texts = fc
      .tuple(fc.constantFrom(...starts), fc.array(fc.constantFrom(...pieces), { maxLength: 6 }))
      .map(([start, rest]) => start + rest.join(''));
    const schema = { format: name };
    refusalOf(schema, '');
    expect(format[name]).not.toBe(library[name]);
    const samples = fc.sample(texts, { numRuns: 20_000, seed: 1 });
    const valid = samples.filter(library[name]);
    expect(valid.length).toBeGreaterThan(100);
    expect(samples.filter(format[name])).toEqual(valid);
  });
});
