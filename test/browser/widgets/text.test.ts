import { expect } from 'chai';
import { closeWidgets, EITHER_REFUSAL, mountWidgets, namedBy } from './page.js';
import { editor, moneyMask, phoneMask } from './values.js';

afterEach(closeWidgets);

describe('a contenteditable', () => {
  const mountNotes = (settings = {}) => mountWidgets({ notes: editor(settings) });

  it('has its one line replaced', () =>
    mountNotes({ multiline: false }).saves({ notes: 'Ring twice' }));

  it('is filled while empty', () => mountNotes({ value: '' }).saves({ notes: 'Ring twice' }));

  it('takes several lines, and then fewer', async () => {
    const page = mountNotes();
    await page.saves({ notes: 'Dear Ana,\n\nIt has shipped.\nBo' });
    await page.saves({ notes: 'Thanks' });
  });

  it('keeps markup as text', async () => {
    const page = mountNotes();
    await page.saves({ notes: '1 < 2 && <b>bold</b> &amp; more' });
    expect(page.$('[contenteditable] b')).to.equal(null);
  });

  it('is emptied by an empty string', () => mountNotes().saves({ notes: '' }));
});

describe('an editor that stands in for a hidden textarea', () => {
  const mountBody = () => mountWidgets({ body: namedBy('none', editor({ textarea: 'body' })) });

  it("is offered under the textarea's name", async () => {
    expect(await mountBody().properties('save')).to.have.keys('body');
  });

  it('is filled, and fills the textarea', async () => {
    const page = mountBody();
    await page.saves({ body: 'First\nSecond' });
    expect(page.$('textarea').value).to.equal('First\nSecond');
  });
});

for (const hears of ['keydown', 'keypress', 'beforeinput']) {
  describe(`a mask that takes each key at ${hears}`, () => {
    const mountPhone = (digits?) =>
      mountWidgets({ phone: namedBy('control', phoneMask(hears, digits)) });

    it('takes bare digits', () => mountPhone().saves({ phone: '2025550143' }));

    it('has its old digits replaced by text in its own format', () =>
      mountPhone('2025550100').saves({ phone: '(303) 555-0177' }, { phone: '3035550177' }));

    it('refuses more digits than it keeps', () =>
      mountPhone('2025550100').refuses({ phone: '303555017799' }, ...EITHER_REFUSAL));
  });
}

for (const hears of ['keydown', 'beforeinput']) {
  describe(`a money mask that fills from the right at ${hears}`, () => {
    const mountPrice = () => mountWidgets({ price: namedBy('control', moneyMask(hears)) });

    it('takes an amount with both decimals', () => mountPrice().saves({ price: '12.50' }));

    for (const [price, amount] of [
      [12.5, '12.50'],
      ['12.5', '12.50'],
      ['1250', '1250.00'],
    ]) {
      it(`saves ${JSON.stringify(price)} as ${amount}, or refuses it`, async () => {
        const page = mountPrice();
        expect(await page.properties('save')).to.have.keys('price');
        const { error } = await page.attempt({ price });
        expect(page.saved).to.eql(error ? [] : [{ price: amount }]);
      });
    }
  });
}
