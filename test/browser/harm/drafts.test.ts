import { closeApps, form, input, openApp } from './app.js';
import { expect } from 'chai';
import { itComposes, person } from './person.js';

afterEach(() => person.stopComposing().then(closeApps));

const ASK = 'data-pling-confirm="always"';
const NOTE = input('to') + input('note');

describe("a draft stays the person's", () => {
  for (const [when, setUp] of Object.entries({
    'the server refuses their own save': (page) => (page.saving = { status: 500 }),
    'it refuses one sent by XHR': (page) =>
      (page.$('form').onsubmit = (event) => {
        event.preventDefault();
        const request = new XMLHttpRequest();
        request.open('POST', page.url({ status: 500 }), false);
        request.send();
      }),
    "the app's script refuses it": (page) =>
      (page.$('form').onsubmit = (event) => event.preventDefault()),
  })) {
    it(`when ${when}`, async () => {
      const page = openApp(form(NOTE));
      await page.describe();
      setUp(page);
      await person.typeInto(page.field('note'), 'Private');
      await person.press('Enter');
      expect((await page.invoke('save', { to: 'Ann' })).error.code).to.equal('PERSON_EDITING');
    });
  }

  for (const [when, setUp] of Object.entries({
    'a timer formats it'(note) {
      note.oninput = () =>
        setTimeout(() => (note.value = `${note.value.replace(/ €$/, '')} €`), 500);
    },
    'a mask takes the keys'(note) {
      note.onkeypress = (event) => (event.preventDefault(), (note.value += event.key));
    },
    'its control is drawn anew'(note) {
      const redraw = () => note.replaceWith(note.cloneNode());
      note.oninput = () => note.value === '1250' && setTimeout(redraw);
    },
  })) {
    it(`when ${when}`, async () => {
      const page = openApp(form(NOTE));
      setUp(page.field('note'));
      await person.typeInto(page.field('note'), '1250');
      await page.refuses('PERSON_EDITING', 'save', { to: 'Ann' });
    });
  }

  it('when another action in its form, or a form that loads a page, is called', async () => {
    const page = openApp(`<form>${NOTE}
      <button type="button" data-pling-action="publish" data-post="all">Publish</button></form>
      <form method="post" data-pling-action="archive"><button>Archive</button></form>`);
    await person.typeInto(page.field('note'), 'Private');
    for (const id of ['publish', 'archive']) await page.refuses('PERSON_EDITING', id);
  });

  it('until an app with no server shows that it has taken it', async () => {
    const page = openApp(`${form(NOTE)}<b data-pling-state="saves">0</b>`);
    page.$('form').onsubmit = (event) => (event.preventDefault(), ++page.$('b').textContent);
    await page.describe();
    await person.typeInto(page.field('note'), 'Done');
    await person.press('Enter');
    await page.run('save', { to: 'Ann' });
    expect(page.prompts).to.eql([]);
  });
});

describe('keys that are held during a save', () => {
  async function duringSave(act) {
    const page = openApp(form(input('to') + input('city', 'value="Oslo"')));
    page.saving = { hold: true };
    const saving = page.run('save', { to: 'Ann' });
    await page.received();
    await person.click(page.field('city'));
    await act(page.field('city'));
    await Promise.all([page.release(), saving]);
    return page.field('city').value;
  }

  it('replace what the person had selected', async () => {
    expect(await duringSave((city) => (city.select(), person.type('Rome')))).to.equal('Rome');
  });

  itComposes('come once, in order with a word that an input method composed', async () => {
    const value = await duringSave(async () => {
      await person.type('ab');
      await person.compose('にほん');
      await person.commit('日本');
    });
    expect(value).to.equal('Osloab日本');
  });
});

describe('a save that goes on to the next record', () => {
  const QUEUE = `<ul data-pling-records="tickets"><li data-pling-record="101"><li data-pling-record="102"></ul>`;
  for (const [how, controls, beside, advance] of [
    [
      'a number in a state',
      '',
      `${QUEUE}<b data-pling-state="ticket">101</b>`,
      (page) => (page.$('b').textContent = 102),
    ],
    [
      'a hidden ticket_id',
      '<input type="hidden" name="ticket_id" value="101">',
      '',
      (page) => (page.field('ticket_id').value = 102),
    ],
  ] as const) {
    it(`takes no draft along, where ${how} names it`, async () => {
      const page = openApp(form(controls + NOTE) + beside);
      page.onSaved = (saved) => (saved.reset(), advance(page));
      page.answers.push(true);
      await person.typeInto(page.field('note'), 'About 101');
      await page.run('save', { to: 'Ann' });
      expect(page.field('note').value).to.equal('');
    });
  }

  it('is not seen in an id that a field picks', async () => {
    const page = openApp(form(`<input type="hidden" name="to_id">${NOTE}`));
    page.field('to').oninput = () => (page.field('to_id').value = 7);
    await page.sends(['to_id=7&to=Ann&note=Hi'], 'save', { to: 'Ann', note: 'Hi' });
  });
});

describe('undoing a failed call', () => {
  it('stops when the form moves to another record between two fields', async () => {
    const page = openApp(
      form(`<input type="hidden" name="id" value="1">${input('name', 'value="Ann"')}
        ${input('city', 'value="Oslo"')}${input('code', `oninput="value = ''"`)}`),
    );
    const showNext = () => {
      page.field('id').value = '2';
      page.field('city').value = 'Bern';
    };
    page.field('name').onchange = ({ target }) =>
      target.value === 'Ann' && queueMicrotask(showNext);
    await page.refuses('VALUE_REJECTED', 'save', { name: 'Eve', code: 'x' });
    expect(page.field('city').value).to.equal('Bern');
  });
});

describe('a form that no submit button sends', () => {
  it('does not load its own page when nothing handles its submit', async () => {
    const page = openApp(form(NOTE, 'target="_self"', '<button type="button">Save</button>'));
    await page.refuses('ACTION_UNAVAILABLE', 'save', { to: 'Ann' });
  });

  it('saves no total that the person has not seen, as it is filled or undone', async () => {
    const page = openApp(
      form(input('count', 'value="1"') + input('total', 'readonly value="5"'), ASK, ''),
    );
    page.field('count').oninput = ({ target }) => (page.field('total').value = target.value * 5);
    page.$('form').onchange = () => page.post(page.field('total').value).catch(() => {});
    page.answers.push(true);
    await page.refuses('PERMISSION_DENIED', 'save', { count: '90' });
  });
});

describe('a button under another layer', () => {
  const GO = (style = '') =>
    `<button data-pling-action="go" data-post="go" style="${style}">Go</button>`;
  const COVER = 'position: fixed; inset: 0';

  it("is out of reach when it takes no click, or a dialog's backdrop covers it", async () => {
    await openApp(GO('pointer-events: none')).refuses('ACTION_UNAVAILABLE', 'go');
    const page = openApp(
      `${GO()}<div style="${COVER}"></div><div role="dialog" style="position: fixed; inset: 30%">Wait</div>`,
    );
    await page.refuses('ACTION_UNAVAILABLE', 'go');
  });

  it('is in reach beside a modal that is faded out or emptied', async () => {
    const modal = (style, inner) =>
      `<div role="dialog" aria-modal="true" style="${style}">${inner}</div>`;
    const closed =
      modal(`${COVER}; opacity: 0; pointer-events: none`, 'Hi') + modal('', '<p hidden>Hi</p>');
    await openApp(GO() + closed).sends(['go'], 'go');
  });
});
