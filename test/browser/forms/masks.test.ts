import { closeApps, input, openForm } from './page.js';
import { expect } from 'chai';

const digits = (text) => text.replace(/\D/g, '');
const thousands = (text) =>
  text.replaceAll(',', '').replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));

function openMasked(mask, value = '') {
  const page = openForm(input('note', 'value="old"') + input('entry', `value="${value}"`));
  page.field('entry').oninput = ({ target }) => (target.value = mask(target.value));
  return page;
}

describe('a mask', () => {
  afterEach(closeApps);

  for (const [what, mask, entry, sent] of [
    [
      'groups an account number',
      (text) => digits(text).replace(/\d{4}\B/g, '$& '),
      '8601111794',
      '8601 1117 94',
    ],
    ['takes the spaces out', digits, '8601 1117 94', '8601111794'],
    ['changes to upper case', (text) => text.toUpperCase(), 'no93abc', 'NO93ABC'],
    [
      'brackets a phone number',
      (text) => digits(text).replace(/^(\d{3})(\d{3})(\d+)/, '($1) $2-$3'),
      '2025550143',
      '(202) 555-0143',
    ],
    [
      'reads digits as cents, once it is given those too',
      (text) => (text.length > 1 ? (digits(text) / 100).toFixed(2) : text),
      '1250',
      '1250.00',
    ],
    ['separates thousands', thousands, '1234567.50', '1,234,567.50'],
    ['separates the thousands of a negative amount', thousands, '-1234', '-1,234'],
  ] as const) {
    it(`is accepted if it ${what}`, () =>
      openMasked(mask).saves({ entry }, `note=old&entry=${sent}`));
  }

  for (const [what, mask, entry] of [
    ['drops the decimal point', digits, '12.50'],
    ['drops a decimal comma', digits, '12,50'],
    ['drops the minus', digits, '-40'],
    ['cuts the end off', (text) => text.slice(0, 4), '123456'],
    ['drops letters', digits, '12B'],
    ['rounds', (text) => String(Math.round(text)), '12.5'],
  ] as const) {
    it(`is refused if it ${what}, and the old values are back`, async () => {
      const { message } = await openMasked(mask, '7').fails(
        { note: 'new', entry },
        'VALUE_REJECTED',
      );
      expect(message).to.contain('entry');
    });
  }
});
