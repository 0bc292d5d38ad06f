import { closeApps, form, input, invoices, openApp, select } from './app.js';
import { expect } from 'chai';
import { press } from '../approval/gestures.js';
import { person } from './person.js';

afterEach(closeApps);

describe('an input that saves on change', () => {
  function openNotes() {
    const page = openApp(
      `<input aria-label="Note" data-pling-action="note">
      <button data-pling-action="wipe" data-pling-effect="destructive" data-post="wipe">Wipe</button>
      <pling-approval></pling-approval>`,
      { confirm: undefined },
    );
    page.$('input').onchange = ({ target }) => (void page.post(target.value), (target.value = ''));
    return page;
  }

  it('saves no half sentence when a prompt takes the focus, and saves it on Enter', async () => {
    const page = openNotes();
    await person.typeInto(page.$('input'), 'Call Ann');
    await Promise.all([page.sends(['wipe'], 'wipe'), press('Approve')]);
    await person.press('Enter');
    expect(await page.writes()).to.eql(['wipe', 'Call Ann']);
  });

  for (const [rest, saved] of [
    ['', 'Call'],
    [' Ann', 'Call Ann'],
  ]) {
    it(`saves "${saved}" once when the person leaves text that a call put back`, async () => {
      const page = openNotes();
      await person.typeInto(page.$('input'), 'Call');
      await page.sends(['Pay rent'], 'note', { value: 'Pay rent' });
      if (rest) await person.type(rest);
      await person.press('Tab');
      expect(await page.writes()).to.eql(['Pay rent', saved]);
    });
  }
});

describe('a lone select that submits its form', () => {
  const BY = select(
    'by',
    ['post', 'courier'],
    'data-pling-action="by" onchange="form.requestSubmit()"',
  );

  it('does not run the action of that form', async () => {
    const page = openApp(form(BY), { limits: { expectMs: 100 } });
    const codes = [];
    page.surface.addEventListener('pling-diagnostic', ({ detail }) => codes.push(detail.code));
    await page.refuses('NO_OUTCOME', 'by', { value: 'courier' });
    expect(codes).to.contain('SUBMIT_WITHHELD');
  });

  it('sends a form that is no action', async () => {
    await openApp(`<form>${BY}</form>`).sends(['by=courier'], 'by', { value: 'courier' });
  });
});

describe('an approval for a handler', () => {
  function openList() {
    const page = openApp(invoices((id) => `<input type="checkbox" id="${id}" aria-label="Tick">`));
    const ticked = () => [...page.surface.querySelectorAll(':checked')].map(({ id }) => id).join();
    const run = () => page.post(ticked()).then(() => {});
    page.surface.register({ id: 'void', description: 'Void', effect: 'destructive', run });
    page.$('#i1').checked = true;
    return page;
  }

  it('names the ticked rows', async () => {
    const page = openList();
    page.answers.push(true);
    await page.sends(['i1'], 'void');
    expect(page.prompts[0].selection.records.map(({ id }) => id)).to.eql(['i1']);
  });

  it('lapses when another row is ticked', async () => {
    const page = openList();
    page.answers.push(() => (page.$('#i2').checked = true));
    await page.refuses('APPROVAL_STALE', 'void');
  });
});

describe("the person's unsent edits", () => {
  it('are not left behind by a link unasked', async () => {
    const page = openApp(
      `${form(input('title'))}<a href="/away" data-pling-action="leave" data-post="left">Away</a>`,
    );
    page.$('a').onclick = (event) => event.preventDefault();
    await person.typeInto(page.field('title'), 'Draft');
    await page.refuses('PERSON_EDITING', 'leave');
    expect(page.prompts[0].edits).to.eql(['title']);
  });

  it('are none once their form has left the page', async () => {
    const page = openApp(
      `${form(input('title'))}<a href="/away" data-pling-action="leave" data-post="left">Away</a>`,
    );
    page.$('a').onclick = (event) => event.preventDefault();
    await person.typeInto(page.field('title'), 'Draft');
    page.$('form').remove();
    await page.sends(['left'], 'leave');
    expect(page.prompts).to.eql([]);
  });

  it('are none once a tick is taken back', async () => {
    const page = openApp(form(input('title') + input('urgent', 'type="checkbox"')));
    for (const _ of [1, 2]) await person.click(page.field('urgent'));
    await page.sends(['title=Rent'], 'save', { title: 'Rent' });
  });
});
