import { begin, ends, enter, ERROR, open, payForm, PIN, useHandoffs } from './stage.js';
import { expect } from 'chai';
import { button } from '../approval/gestures.js';
import { input } from '../harm/app.js';
import { person } from '../harm/person.js';

useHandoffs();

const row = (id, text) =>
  `<li data-pling-record="${id}"><span data-pling-field="text">${text}</span></li>`;
const list = (...rows) => `<ul data-pling-records="log">${rows.join('')}</ul>`;

describe('what the person enters reaches no agent', () => {
  for (const [kind, attributes, secret] of [
    ['a password', 'type="password"', 'Zq7+x!k'],
    ['a one-time code', 'autocomplete="one-time-code"', 'QZ4938'],
    ['a code in a plain input', 'data-pling-state="code"', 'qz4938'],
  ]) {
    it(`${kind}, wherever the page repeats it`, async () => {
      const page = open(`${payForm(input('code', attributes), 'data-pling-values')}${list()}
        <b data-pling-state="typed"></b><p role="alert"></p>
        <form data-pling-action="copy" aria-label="Copy" data-pling-values>${input('copy')}<button>Go</button></form>
        <button data-pling-action="undo">Undo</button>`);
      const told = [];
      page.surface.addEventListener('pling-audit', ({ detail }) => told.push(detail));
      page.onClose((await page.surface.inspect((event) => told.push(event))).stop);
      page.field('code').oninput = () => (page.$('b').textContent = page.field('code').value);
      page.onSaved = () => {
        page.$('ul').innerHTML = row('new', `Used ${secret.toUpperCase()}.`);
        page.$('p').textContent = `"${secret}" was accepted`;
        page.field('copy').value = secret;
        button('Undo').textContent = `Undo ${secret}`;
      };
      const { answer } = await begin(page);
      await person.type(secret);
      told.push(await page.describe());
      await person.press('Enter');
      const writes = [`amount=40&${new URLSearchParams({ code: secret })}`];
      const receipt = await ends(page, answer, 'done', writes);
      const { capabilities, context } = await page.describe();
      expect(
        JSON.stringify([told, receipt, capabilities, context]).match(/.{0,200}(zq7|qz4).{0,50}/gi),
      ).to.equal(null);
      expect(receipt.after.records[0].fields.text).to.equal('Used •••.');
      expect(capabilities.map(({ values }) => values)).to.eql([{ amount: '40' }, {}, undefined]);
      expect((await page.context({ query: secret.slice(0, 3) })).records).to.eql([]);
    });
  }

  it('nor does a wrong code that they have since replaced', async () => {
    const page = open(payForm(input('code')) + ERROR + list());
    page.$('form').onsubmit = (event) => {
      const { value } = page.field('code');
      if (value === '2222') return;
      event.preventDefault();
      page.$('p').textContent = `${value} is wrong`;
      page.field('code').value = '';
    };
    const { answer } = await begin(page);
    await enter('8351');
    await enter('2222');
    await ends(page, answer, 'done', ['amount=40&code=2222']);
    expect((await page.context()).feedback[0].message).to.equal('••• is wrong');
  });

  it('nor what they go on typing after Cancel, which a second call leaves in place', async () => {
    const page = open(payForm(input('code'), 'data-pling-values'));
    const told = [];
    page.onClose((await page.surface.inspect((event) => told.push(event))).stop);
    const first = await begin(page);
    await person.type('QZ');
    await person.click(button('Cancel'));
    await first.answer;
    await person.typeInto(page.field('code'), '49');
    expect((await page.capability('save')).values).to.eql({ amount: '' });
    page.answers.push(true);
    const { answer } = await begin(page);
    await person.click(button('Save'));
    told.push(await ends(page, answer, 'done', ['amount=40&code=QZ49']));
    expect(JSON.stringify(told)).not.to.contain('QZ4');
  });
});

it('text that only resembles an entry stays as it is', async () => {
  const page = open(payForm(PIN) + list(row('2024', 'Report 2024')));
  page.onSaved = () => page.$('ul').insertAdjacentHTML('beforeend', row('b', '920245 and 20.24'));
  const { answer } = await begin(page);
  await enter('2024');
  await ends(page, answer, 'done', ['amount=40&pin=2024']);
  const { records } = await page.context();
  expect(records.map(({ id, fields }) => [id, fields.text])).to.eql([
    ['2024', 'Report 2024'],
    ['b', '920245 and 20.24'],
  ]);
  // A refusal that masked the agent's own words would confirm a guess.
  expect((await page.invoke('save', { 2024: '' })).error.message).to.contain('2024');
});
