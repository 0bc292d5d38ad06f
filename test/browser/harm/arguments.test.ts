import { closeApps, form, input, invoices, openApp, openReactApp } from './app.js';
import { expect } from 'chai';
import { person } from './person.js';
import { until } from './unheard.js';

afterEach(closeApps);

describe('an argument that nothing takes', () => {
  const PURGE = '<button data-pling-action="purge" data-post="purged">Purge</button>';

  for (const args of [{ record: 'i2' }, { dryRun: true }]) {
    it(`is refused by a button: ${JSON.stringify(args)}`, async () => {
      await openApp(PURGE).refuses('INVALID_PARAMS', 'purge', args);
    });

    it(`is refused by an action in script with no input: ${JSON.stringify(args)}`, async () => {
      const page = openApp('');
      page.surface.register({ id: 'purge', description: 'Purge', run: () => void page.post('') });
      await page.refuses('INVALID_PARAMS', 'purge', args);
    });
  }

  it('is not seen in an empty object, or in no input at all', async () => {
    const page = openApp(PURGE);
    const run = () => page.post('swept').then(() => {});
    page.surface.register({ id: 'sweep', description: 'Sweep', run });
    for (const id of ['purge', 'sweep'])
      for (const args of [{}, undefined]) await page.run(id, args);
    expect(await page.writes()).to.eql(['purged', 'purged', 'swept', 'swept']);
  });

  it('is refused before the person is asked', async () => {
    const page = openApp(PURGE.replace('>', ' data-pling-effect="destructive">'));
    await page.refuses('INVALID_PARAMS', 'purge', { only: 'drafts' });
    expect(page.prompts).to.eql([]);
  });

  it("is refused by a row's button, which takes only its record", async () => {
    const page = openApp(
      invoices((id) => `<button data-pling-action="refund" data-post="${id}">Refund</button>`),
    );
    await page.refuses('INVALID_PARAMS', 'refund', { record: 'i2', amount: 5 });
    await page.sends(['i2'], 'refund', { record: 'i2' });
  });

  it('is refused by a lone control', async () => {
    const page = openApp(input('on', 'type="checkbox" data-pling-action="alerts" data-post="on"'));
    await page.refuses('INVALID_PARAMS', 'alerts', { value: true, record: 'i2' });
  });

  for (const [what, html] of Object.entries({
    'no such field': '',
    'a hidden input': '<input type="hidden" name="price" value="9">',
    'a read-only field': input('price', 'readonly value="9"'),
    'a field that stays disabled': input('price', 'disabled value="9"'),
  })) {
    it(`is refused by a form with ${what}`, async () => {
      const page = openApp(form(input('item') + html));
      await page.refuses('INVALID_PARAMS', 'save', { item: 'Lamp', price: '1' });
      expect(page.field('item').value).to.equal('');
    });
  }

  it('is refused by a menu in a portal, which is open for another row', async () => {
    const page = await openReactApp('RowMenu');
    await person.click(page.$('#i1'));
    await until(() => page.$('[role=menuitem]'));
    await page.refuses('INVALID_PARAMS', 'remove', { record: 'i2' });
    await page.sends(['remove i1'], 'remove');
  });
});

describe('an argument of a form', () => {
  const openProfile = () =>
    openApp(
      form(
        input('city', 'value="Oslo"') +
          input('age', 'type="number" value="30"') +
          input('news', 'type="checkbox"'),
      ),
    );

  it('is sent as it was meant, up to the largest exact integer', async () => {
    await openProfile().sends(['city=&age=9007199254740991'], 'save', {
      city: '',
      age: 2 ** 53 - 1,
    });
  });

  for (const [what, args] of Object.entries({
    'a number that JSON has rounded': JSON.parse('{ "age": 12345678901234567891 }'),
    'text that is no number': { age: '3 years' },
    'text that is neither true nor false': { news: 'maybe' },
  })) {
    it(`is refused as ${what}`, async () => {
      await openProfile().refuses('INVALID_PARAMS', 'save', args);
    });
  }
});

describe("MUI's Select", () => {
  const shown = (page) => page.$('[role=combobox]')?.textContent;

  it('takes one value', async () => {
    const page = await openReactApp('MuiSelect');
    await page.sends(['{"colour":"blue"}'], 'save', { colour: 'blue' });
    expect(shown(page)).to.equal('Sky');
  });

  it('takes several, with commas between them, and leaves the page usable', async () => {
    const page = await openReactApp('MuiSelect', { multiple: true });
    await page.sends(['{"colour":["green","blue"]}'], 'save', { colour: 'green,blue' });
    expect(shown(page)).to.equal('green and blue');
    await page.run('save', { colour: 'blue' });
    expect((await page.writes())[1]).to.equal('{"colour":["blue"]}');
  });

  for (const [multiple, colour] of [
    [false, 'pink'],
    [true, 'green,pink'],
  ] as const) {
    it(`is left as it was when it has no such choice: ${colour}`, async () => {
      const page = await openReactApp('MuiSelect', { multiple });
      const before = shown(page);
      const { error } = await page.invoke('save', { colour });
      expect([!!error, shown(page), await page.writes()]).to.eql([true, before, []]);
      await until(() => !document.querySelector('[role=listbox]'));
    });
  }
});
