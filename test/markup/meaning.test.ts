import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keepsMeaning } from '../../src/markup/drivers/operators/meaning.js';

const FORMATS = Object.entries({
  'en-US': 'USD',
  'en-IN': 'INR',
  'de-DE': 'EUR',
  'de-CH': 'CHF',
  'fr-FR': 'EUR',
  'nb-NO': 'NOK',
  'pt-BR': 'BRL',
}).flatMap(([locale, currency]) => [
  new Intl.NumberFormat(locale, { minimumFractionDigits: 2 }),
  new Intl.NumberFormat(locale, { style: 'currency', currency }),
]);

const cents = fc.oneof(fc.integer({ min: -99_999, max: 99_999 }), fc.integer());

/** Checks a claim about an amount in cents, as it is given and as any locale shows it. */
function forAmounts(claim: (amount: number, keeps: (shown: number) => boolean) => void) {
  const format = fc.constantFrom(...FORMATS);
  const property = fc.property(cents, format, fc.boolean(), (amount, locale, isPadded) => {
    const given = isPadded ? (amount / 100).toFixed(2) : `${amount / 100}`;
    claim(amount, (shown) => keepsMeaning(given, locale.format(shown / 100)));
  });
  fc.assert(property, { seed: 13, numRuns: 500 });
}

describe("an amount in a locale's format", () => {
  it('is accepted', () => forAmounts((amount, keeps) => expect(keeps(amount)).toBe(true)));

  it.each<[string, (amount: number) => number]>([
    ['is a cent off', (amount) => amount + 1],
    ['has the other sign', (amount) => -amount],
    ['has lost its cents', (amount) => amount - (amount % 100)],
    ['has lost its last digit', (amount) => Math.trunc(amount / 10)],
    ['has lost its first digit', (amount) => Number(`${amount}`.replace(/\d/, '0'))],
    ['has lost its point', (amount) => amount * 100],
    ['has gained a point', (amount) => Math.trunc(amount / 100)],
    ['is a thousand times as much', (amount) => amount * 1000],
  ])('is refused if it %s', (_, change) =>
    forAmounts((amount, keeps) => expect(keeps(change(amount))).toBe(change(amount) === amount)),
  );
});

describe('a formatted text', () => {
  it.each([
    ['1234567', '12,34,567'],
    ['1234.5', '1 234,50 kr'],
    ['1,234.50', '1.234,50'],
    ['.5', '0.50'],
    ['2025550143', '+1 (202) 555-0143'],
    ['no9386011117947', 'NO93 8601 1117 947'],
    ['', '+1 (___) ___-____'],
  ])('keeps %j as %j', (given, shown) => expect(keepsMeaning(given, shown)).toBe(true));

  it.each(
    Object.entries({
      'another amount': [
        ['1250', '12.50'],
        ['1.234', '1,234'],
        ['$5', '€5'],
        ['1-2', '12'],
      ],
      'another amount, where it was given with its unit or a plus': [
        ['1250 kr', '12.50 kr'],
        ['USD 1250', 'USD 12.50'],
        ['+1250', '+12.50'],
        ['1250 kr', '-1250 kr'],
      ],
      'a lost sign': [
        ['-5', '5'],
        ['-12345', '12 345'],
        ['-1250 kr', '1250 kr'],
      ],
      'a lost digit': [
        ['02134', '2134'],
        ['20255501439', '(202) 555-0143'],
        ['9007199254740993', '9,007,199,254,740,992'],
      ],
      'a mask that draws its blanks as lines': [
        ['202555', '(202) 555-____'],
        ['12', '12/__'],
      ],
      'a mask that draws its blanks in another way': [
        ['12', '12/YY'],
        ['123', '123 ###'],
        ['123', '123•••'],
      ],
      'a telephone number that was to be cleared': [
        ['', '+47 123 45 678'],
        ['', '+4712345678'],
      ],
    }),
  )('is never %s', (_, pairs) =>
    expect(pairs.filter(([given, shown]) => keepsMeaning(given, shown))).toEqual([]),
  );

  it.each([
    ['prose', 'It has shipped, so pay by day 30. '.repeat(1500)],
    ['digits', `1${'0'.repeat(50_000)}11`],
  ])('is refused where it is 50 kB of %s that the page has cut', (_, given) =>
    expect(keepsMeaning(given, given.slice(0, -2))).toBe(false),
  );
});
