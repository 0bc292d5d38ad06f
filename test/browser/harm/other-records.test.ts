import { closeApps, form, input, invoices, openApp, openReactApp } from './app.js';
import { expect } from 'chai';
import { person } from './person.js';
import { until } from './unheard.js';

// A call waits out the person's pace over their last eight keys, so what they type here is longer
// than that: the gap since the test before then does not count.

afterEach(() => person.stopComposing().then(closeApps));

/** One form, whose values are swapped for those of the invoice that is opened. */
async function openSharedEditor() {
  const page = openApp(
    `${invoices((id) => `<button id="${id}" data-pling-action="open">Open</button>`)}
    <h2 data-pling-state="open"></h2>
    ${form(`<input type="hidden" name="id">${input('city')}${input('note')}`)}`,
  );
  function show(id) {
    page.$('h2').textContent = page.$('[type=hidden]').value = id;
    page.field('city').value = 'Oslo';
    page.field('note').value = '';
  }
  page.$('ul').onclick = ({ target }) => show(target.id);
  show('i1');
  return page;
}

/** The person opens another invoice while a call waits for its first field's look-up. */
async function moveOnWhileFilling(page) {
  let lookUp;
  page.field('city').addEventListener('input', () => (lookUp ??= page.get({ hold: true })));
  const call = page.invoke('save', { city: 'Rome', note: 'moved' });
  await until(() => !!lookUp);
  await person.click(page.$('#i2'));
  await page.release();
  return call;
}

for (const [editor, open] of Object.entries({
  'one form for every record': openSharedEditor,
  'a React form that is mounted anew': () => openReactApp('RemountedEditor'),
})) {
  describe(`moving to another record, with ${editor}`, () => {
    const shown = (page) => [page.field('city').value, page.field('note').value];

    it('takes nothing along after a call', async () => {
      const page = await open();
      page.answers.push(true);
      await person.typeInto(page.field('note'), 'pays-very-late');
      await page.run('save', { city: 'Rome' });
      await page.run('open', { record: 'i2' });
      await page.run('save', { city: 'Bern' });
      await person.click(page.$('#i3'));
      await person.click(page.$('form button'));
      expect(await page.writes()).to.eql([
        'id=i1&city=Rome&note=pays-very-late',
        'id=i2&city=Bern&note=',
        'id=i3&city=Oslo&note=',
      ]);
    });

    it('stops a call that waits for a pause in typing', async () => {
      const page = await open();
      page.answers.push(true);
      await person.typeInto(page.field('note'), 'pays-very-late');
      const call = page.invoke('save', { city: 'Rome' });
      await person.type('!!!', 60);
      await person.click(page.$('#i2'));
      const { error } = await call;
      expect([!!error, await page.writes(), shown(page)]).to.eql([true, [], ['Oslo', '']]);
    });

    it('stops a call that is filling the form', async () => {
      const page = await open();
      const { error } = await moveOnWhileFilling(page);
      expect([!!error, await page.writes(), shown(page)]).to.eql([true, [], ['Oslo', '']]);
    });

    for (const status of [200, 422]) {
      it(`puts nothing into it when a slow save ends with ${status}`, async () => {
        const page = await open();
        page.saving = { hold: true, status };
        page.answers.push(true);
        await person.typeInto(page.field('note'), 'pays-very-late');
        const call = page.invoke('save', { note: 'paid' });
        await page.received();
        await person.click(page.$('#i2'));
        await page.release();
        await call;
        expect([await page.writes(), shown(page)]).to.eql([
          ['id=i1&city=Oslo&note=paid'],
          ['Oslo', ''],
        ]);
      });
    }

    it('keeps what is typed there during the slow save', async () => {
      const page = await open();
      page.saving = { hold: true };
      const call = page.invoke('save', { note: 'paid' });
      await page.received();
      await person.click(page.$('#i2'));
      await person.typeInto(page.field('note'), 'for the second');
      await page.release();
      await call;
      expect(shown(page)).to.eql(['Oslo', 'for the second']);
    });
  });
}

describe('moving to another record, where nothing declared names the open one', () => {
  for (const [editor, open] of Object.entries({
    'one form for every record': async () => {
      const page = await openSharedEditor();
      page.$('h2').removeAttribute('data-pling-state');
      page.field('id').name = 'invoice';
      return page;
    },
    'a React form that is mounted anew': async () => {
      const page = await openReactApp('RemountedEditor');
      page.$('h2').removeAttribute('data-pling-state');
      return page;
    },
  })) {
    it(`stops a call that is filling ${editor}`, async () => {
      const page = await open();
      const { error } = await moveOnWhileFilling(page);
      expect([!!error, await page.writes(), page.field('note').value]).to.eql([true, [], '']);
    });

    it(`stops a call that waits to use ${editor}`, async () => {
      const page = await open();
      page.surface.insertAdjacentHTML('beforeend', input('search'));
      await person.typeInto(page.field('search'), 'Second invoice');
      const call = page.invoke('save', { city: 'Rome' });
      await person.type('!!!', 60);
      await person.click(page.$('#i2'));
      const { error } = await call;
      expect([!!error, await page.writes()]).to.eql([true, []]);
    });
  }
});
