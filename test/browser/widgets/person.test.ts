import { expect } from 'chai';
import { closeApps, form, input, openPage } from '../forms/page.js';
import { person } from '../harm/person.js';
import { until } from '../harm/unheard.js';
import { combobox } from './choices.js';
import { closeWidgets, h } from './page.js';
import { editor } from './values.js';

afterEach(() => (closeApps(), closeWidgets()));

const FORMLESS = `<div data-pling-action="save" data-pling-description="Save">${input('title')}
  <button type="button" data-pling-submit>Save</button></div>`;

/** An app whose Save posts the model of one widget, which is named `entry`. */
async function openWith(widget, html = form(input('title'))) {
  const page = openPage(html);
  const save = page.$('button');
  widget.root.dataset.plingName = 'entry';
  save.before(widget.root);
  const post = (event) => (event.preventDefault(), void page.post(widget.model()));
  if (html === FORMLESS) save.onclick = post;
  else page.$('form').onsubmit = post;
  await page.describe();
  return { ...page, save };
}

const optionNamed = (label) =>
  [...document.querySelectorAll('[role=option]')].find((one) => one.textContent === label);

describe("the person's pick in a widget", () => {
  for (const [where, html] of Object.entries({ 'a form': undefined, 'a wrapper': FORMLESS })) {
    it(`stops a call on ${where} until they have saved it`, async () => {
      const country = combobox({ portal: true });
      const page = await openWith(country, html);
      await person.click(country.control);
      await person.click(optionNamed('Peru'));
      await page.refuses('PERSON_EDITING', 'save', { title: 'Trip' });
      expect([page.prompts.map(({ edits }) => edits), country.model()]).to.eql([[['entry']], 'PE']);
      await person.click(page.save);
      await page.writes();
      await page.sends(['PE', 'NO'], 'save', { entry: 'Norway' });
      expect(page.prompts.length).to.equal(1);
    });
  }

  it("is not a call's choice, after they only looked at the list and later click elsewhere", async () => {
    const country = combobox();
    const page = await openWith(country);
    const outside = document.body.appendChild(h('p', {}, 'Footer'));
    page.onClose(() => outside.remove());
    await person.click(country.control);
    await person.click(country.control);
    await page.run('save', { entry: 'Norway' });
    await person.click(outside);
    await page.sends(['NO', 'PE'], 'save', { entry: 'Peru' });
  });
});

describe("the person's half-typed text in another field", () => {
  /** They press one more key while the call waits for a request that `startsOn` begins. */
  async function typeDuringCall(widget, entry, startsOn, hasFocus) {
    const page = await openWith(widget);
    const chat = page.surface.appendChild(h('input', { 'aria-label': 'Chat' }));
    const heard = [];
    let request;
    for (const type of ['blur', 'focusout', 'change'])
      chat.addEventListener(type, () => heard.push(type));
    widget.root.addEventListener(startsOn, () => (request ??= page.get({ hold: 1 })), true);
    await person.typeInto(chat, 'Hel');
    const call = page.invoke('save', { entry });
    await until(() => !!request && hasFocus === (document.activeElement === widget.control));
    await person.press('l');
    await page.release();
    const { error } = await call;
    expect(chat.value).to.equal('Hell');
    expect([heard.join(), document.activeElement === chat]).to.eql(['', true]);
    expect(await page.writes()).to.eql([widget.model()], error?.message);
    await person.click(page.field('title'));
    expect(heard.filter((type) => type === 'change').length).to.equal(1, 'changes as they leave');
  }

  it('is not left, and gets a key that they press once a combobox has closed', async () => {
    const country = combobox({
      tag: 'input',
      onChange: () => country.root.dispatchEvent(new Event('pick')),
    });
    await typeDuringCall(country, 'Peru', 'pick', false);
    expect(country.model()).to.equal('PE');
  });

  it('is not left, and gets a key that they press while an editor has the focus', async () => {
    const notes = editor();
    await typeDuringCall(notes, 'Ring twice', 'focus', true);
    expect(notes.model()).to.equal('Ring twice');
  });
});
