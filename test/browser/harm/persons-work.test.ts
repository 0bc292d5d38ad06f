import { closeApps, form, input, invoices, openApp } from './app.js';
import { expect } from 'chai';
import { itComposes, person } from './person.js';
import { pause, until } from './unheard.js';

// A call waits out the person's pace over their last eight keys, so what they type here is longer
// than that: the gap since the test before then does not count.

afterEach(() => person.stopComposing().then(closeApps));

const LETTER = form(`${input('to')}<textarea name="body" aria-label="Body"></textarea>`);

/** A form that is emptied once it is saved. */
function openComposer(options?) {
  const page = openApp(form(input('text')), options);
  page.onSaved = (saved) => saved.reset();
  return page;
}

/** The person's caret is in the field, and the server holds the call's save. */
async function beginSlowSave() {
  const page = openComposer();
  page.saving = { hold: true };
  await person.click(page.field('text'));
  const call = page.sends(['text=Milk'], 'save', { text: 'Milk' });
  await page.received();
  return { page, call };
}

/** Goes quickly through an input method's offers, which sets a fast pace, and takes the last. */
async function finishWord() {
  for (const text of 'にほん 二本 にほん 二本 にほん 二本 にほん 日本'.split(' ')) {
    await person.compose(text);
  }
  await person.commit('日本');
}

describe('a call that comes while the person types', () => {
  it('waits for the end of the sentence, and gives it back with the caret', async () => {
    const page = openComposer();
    page.answers.push(true);
    await person.typeInto(page.field('text'), 'Call the ');
    const call = page.sends(['text=Milk'], 'save', { text: 'Milk' });
    await person.type('plumber', 60);
    await person.press('ArrowLeft');
    await call;
    await person.type('!');
    expect(page.field('text').value).to.equal('Call the plumbe!r');
  });

  itComposes('waits for an input method, however long the person takes to choose', async () => {
    const page = openComposer();
    page.answers.push(true);
    await person.typeInto(page.field('text'), 'A trip to ');
    await person.compose('にほ');
    const call = page.sends(['text=Milk'], 'save', { text: 'Milk' });
    await pause(1400);
    expect([page.prompts, await page.writes()]).to.eql([[], []]);
    await finishWord();
    await call;
    expect(page.field('text').value).to.equal('A trip to 日本');
  });

  itComposes('gives up after 30 s, and has touched nothing', async () => {
    const page = openComposer();
    await person.click(page.field('text'));
    await person.compose('にほ');
    // The clock runs a hundred times as fast for that one wait.
    const real = Object.getOwnPropertyDescriptor(window, 'setTimeout');
    window.setTimeout = (run, ms, ...rest) =>
      real.value.call(window, run, ms === 30_000 ? 300 : ms, ...rest);
    page.onClose(() => Object.defineProperty(window, 'setTimeout', real));
    const { error } = await page.invoke('save', { text: 'Milk' });
    await finishWord();
    expect([error?.code, page.prompts, await page.writes()]).to.eql(['PERSON_EDITING', [], []]);
    expect(page.field('text').value).to.equal('日本');
  });

  it('waits for a rich-text editor too, and leaves the focus there', async () => {
    const page = openApp(`<div contenteditable style="min-height: 2em"></div>${LETTER}`);
    await person.typeInto(page.$('div'), 'Minutes of');
    const call = page.sends(['to=Ann&body='], 'save', { to: 'Ann' });
    await person.type(' May', 60);
    expect(await page.writes()).to.eql([]);
    await call;
    await person.type('.');
    expect([page.$('div').textContent, page.prompts]).to.eql(['Minutes of May.', []]);
  });

  it('waits for a slow typist', async () => {
    const page = openApp(`${input('search')}${LETTER}`);
    await person.typeInto(page.field('search'), 'Quarterly');
    await person.type(' t', 700);
    const call = page.sends(['to=Ann&body='], 'save', { to: 'Ann' });
    await pause(1200);
    expect(await page.writes()).to.eql([]);
    await person.type('axes and duties');
    await call;
    expect(page.field('search').value).to.equal('Quarterly taxes and duties');
  });
});

describe("a form with the person's unsent edits", () => {
  it('is sent only once they agree, and then they are asked no more', async () => {
    const page = openApp(LETTER);
    await person.typeInto(page.field('body'), 'not-ready-yet');
    await page.refuses('PERSON_EDITING', 'save', { to: 'Ann' });
    expect([page.field('to').value, page.field('body').value]).to.eql(['', 'not-ready-yet']);

    page.answers.push(true);
    await page.sends(['to=Ann&body=not-ready-yet'], 'save', { to: 'Ann' });
    expect(page.prompts[1]).to.deep.include({
      edits: ['body'],
      args: { to: 'Ann', body: 'not-ready-yet' },
    });
    await page.run('save', { to: 'Bo' });
    expect(page.prompts).to.have.length(2);
  });

  it('is refused when there is no way to ask, also for a tick', async () => {
    const page = openApp(form(input('to') + input('urgent', 'type="checkbox"')), {
      confirm: undefined,
    });
    await person.click(page.field('urgent'));
    await page.refuses('PERSON_EDITING', 'save', { to: 'Ann' });
    expect(page.field('urgent').checked).to.equal(true);
  });

  it('is free again once they have sent it themselves', async () => {
    const page = openApp(form(input('to') + input('urgent', 'type="checkbox"')));
    await person.click(page.field('urgent'));
    await person.click(page.$('button'));
    await page.writes();
    await page.sends(['to=&urgent=on', 'to=Ann&urgent=on'], 'save', { to: 'Ann' });
  });

  it('is still theirs after a press of its button that a call held back', async () => {
    const page = openApp(LETTER);
    page.saving = { hold: true, status: 422 };
    page.answers.push(true);
    await person.typeInto(page.field('body'), 'not-ready-yet');
    const call = page.invoke('save', { to: 'Ann' });
    await page.received();
    await person.click(page.$('button'));
    await page.release();
    await call;
    const { error } = await page.invoke('save', { to: 'Bo' });
    expect([error.code, (await page.writes()).length]).to.eql(['PERSON_EDITING', 1]);
  });

  it('is free again once it is reset', async () => {
    const page = openApp(
      form(`${input('to')}${input('urgent', 'type="checkbox"')}<input type="reset">`),
    );
    await person.click(page.field('urgent'));
    await person.click(page.$('[type=reset]'));
    await page.sends(['to=Ann'], 'save', { to: 'Ann' });
  });

  it('holds up no other form', async () => {
    const page = openApp(`<form>${input('urgent', 'type="checkbox"')}</form>${LETTER}`);
    await person.click(page.field('urgent'));
    await page.sends(['to=Ann&body='], 'save', { to: 'Ann' });
  });
});

describe('what the person typed', () => {
  it('comes back into a lone input, with no prompt, and is not sent', async () => {
    const page = openApp(input('todo', 'data-pling-action="add"'));
    const todo = page.field('todo');
    todo.onkeydown = ({ key }) => {
      if (key === 'Enter') void page.post(todo.value).then(() => (todo.value = ''));
    };
    await person.typeInto(todo, 'Half a thought');
    await page.sends(['Milk'], 'add', { value: 'Milk' });
    expect([todo.value, page.prompts]).to.eql(['Half a thought', []]);
  });

  it('during a slow save is neither sent nor lost', async () => {
    const { page, call } = await beginSlowSave();
    await person.type('Feed the cats');
    await person.press('Backspace');
    await page.release();
    await call;
    expect(page.field('text').value).to.equal('Feed the cat');
  });

  itComposes('through an input method during a slow save arrives whole, and once', async () => {
    const { page, call } = await beginSlowSave();
    await person.compose('にほ');
    await finishWord();
    await page.release();
    await call;
    expect(page.field('text').value).to.equal('日本');
  });

  itComposes(
    'by an input method is whole, though the save empties the form in mid-word',
    async () => {
      const { page, call } = await beginSlowSave();
      await person.compose('に');
      await page.release();
      await until(() => !page.field('text').value);
      await person.compose('にほ');
      await person.commit('日本');
      await call;
      expect(page.field('text').value).to.equal('日本');
    },
  );

  it('comes back into a form that adds records, though they open one during the save', async () => {
    const page = openApp(
      `${invoices((id) => `<button id="${id}">Open</button>`)}
      <h2 data-pling-state="open">i1</h2>${form(input('text'))}`,
    );
    page.$('ul').onclick = ({ target }) => (page.$('h2').textContent = target.id);
    page.onSaved = (saved) => saved.reset();
    page.saving = { hold: true };
    page.answers.push(true);
    await person.typeInto(page.field('text'), 'Half a thought');
    const call = page.sends(['text=Milk'], 'save', { text: 'Milk' });
    await page.received();
    await person.type(', then');
    await person.click(page.$('#i2'));
    await person.typeInto(page.field('text'), ' the rest');
    await page.release();
    await call;
    expect(page.field('text').value).to.equal('Half a thought, then the rest');
  });

  it('while a call fills the form is neither sent nor lost', async () => {
    const page = openApp(LETTER);
    let lookUp;
    page.field('to').onchange = () => (lookUp = page.get({ hold: true }));
    const call = page.sends(['to=Ann&body='], 'save', { to: 'Ann' });
    await until(() => !!lookUp);
    await person.typeInto(page.field('body'), 'Between us');
    await page.release();
    await call;
    expect(page.field('body').value).to.equal('Between us');
  });

  itComposes('by an input method stops a call that is filling the form, and stays', async () => {
    const page = openApp(LETTER);
    let lookUp;
    page.field('to').onchange = () => (lookUp ??= page.get({ hold: true }));
    const call = page.invoke('save', { to: 'Ann' });
    await until(() => !!lookUp);
    await person.click(page.field('body'));
    await person.compose('にほ');
    await person.commit('日本');
    await page.release();
    await page.expectRefused('PERSON_EDITING', call);
    expect(page.field('body').value).to.equal('日本');
  });

  it('comes back after a save that the server refuses, and only once', async () => {
    const page = openComposer();
    page.saving = { status: 422 };
    page.answers.push(true);
    await person.typeInto(page.field('text'), 'Half a thought');
    const { error } = await page.invoke('save', { text: 'Milk' });
    expect([error.code, page.field('text').value]).to.eql(['REQUEST_FAILED', 'Half a thought']);

    page.$('form').reset();
    page.saving = {};
    await page.sends(['text=Milk', 'text=Tea'], 'save', { text: 'Tea' });
    expect(page.field('text').value).to.equal('');
  });
});

describe('a call that does not succeed', () => {
  it('puts back every kind of choice', async () => {
    const group = (name, type) =>
      ['a', 'b', 'c']
        .map((value) =>
          input(name, `type="${type}" value="${value}" ${value === 'c' ? 'checked' : ''}`),
        )
        .join('');
    const page = openApp(
      form(
        `${group('days', 'checkbox')}${group('room', 'radio')}
        <select name="meals" aria-label="Meals" multiple><option>a<option selected>c</select>
        ${input('pin', `oninput="value = ''"`)}`,
      ),
    );
    const args = { days: ['a', 'b'], room: 'a', meals: ['a'], pin: '1' };
    await page.refuses('VALUE_REJECTED', 'save', args);
    await person.click(page.$('button'));
    expect(await page.writes()).to.eql(['days=c&room=c&meals=c&pin=']);
  });

  it("does not bring back what the person's own save has cleared meanwhile", async () => {
    const page = openApp(LETTER);
    page.onSaved = (saved) => saved.reset();
    page.saving = { hold: true };
    await person.typeInto(page.field('body'), 'Sent already');
    await person.click(page.$('button'));
    // Their save is answered while the call waits for a slow look-up.
    page
      .field('to')
      .addEventListener(
        'change',
        () => void Promise.all([page.get({ ms: 1500 }), page.release()]),
        { once: true },
      );
    const { error } = await page.invoke('save', { to: 'Ann' });
    expect([error.code, page.field('body').value]).to.eql(['VALUE_REJECTED', '']);
  });

  it('undoes nothing while its outcome is unknown', async () => {
    const page = openApp(form(input('city', 'value="Oslo"')));
    page.saving = { status: 504 };
    const { error } = await page.invoke('save', { city: 'Rome' });
    expect([error.unknown, page.field('city').value]).to.eql([true, 'Rome']);
  });
});
