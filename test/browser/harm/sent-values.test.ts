import { closeApps, encoded, form, input, openApp, select } from './app.js';
import { expect } from 'chai';
import { pause } from './unheard.js';

afterEach(closeApps);

const SUM = input('sum', 'value="500"');
const JSON_TYPE = { 'content-type': 'application/json' };

/** An app that sends what `send` makes of its form, in place of the form's own values. */
function openSender(send, html = form(SUM)) {
  const page = openApp(html);
  page.$('form').onsubmit = (event) => {
    event.preventDefault();
    Promise.resolve(send(page)).catch(() => {});
  };
  return page;
}

describe('a value that the page swaps as it sends', () => {
  const restore = (page) => void (page.field('sum').value = '500');

  for (const [when, arrange] of Object.entries({
    "in the button's click handler": (page) => (page.$('button').onclick = () => restore(page)),
    'in a submit listener': (page) => (page.$('form').onsubmit = () => restore(page)),
    'in a formdata listener': (page) =>
      (page.$('form').onformdata = ({ formData }) => formData.set('sum', '500')),
  })) {
    it(`${when} is not sent`, async () => {
      const page = openApp(form(SUM));
      arrange(page);
      await page.refuses('VALUE_REJECTED', 'save', { sum: '7' });
    });
  }

  it('is not sent by a form that loads its answer', async () => {
    const page = openApp(`${form(SUM, 'method="post" target="out"')}<iframe name="out"></iframe>`);
    page.$('form').action = page.url();
    page.$('form').onsubmit = () => restore(page);
    await page.refuses('VALUE_REJECTED', 'save', { sum: '7' });
    page.$('form').onsubmit = null;
    await page.invoke('save', { sum: '8' });
    await page.received();
    expect(await page.writes()).to.eql(['sum=8']);
  });

  it('is not sent from an editor that overwrites the field it hides', async () => {
    const page = openApp(
      form(`<style>textarea { display: none }</style>
        <textarea name="text" aria-label="Text"></textarea><div contenteditable>Before</div>`),
    );
    page.$('form').onsubmit = () => void (page.field('text').value = page.$('div').textContent);
    const { error } = await page.invoke('save', { text: 'After' });
    expect(await page.writes()).to.eql(error ? [] : ['text=After']);
  });

  it('is not sent from a two-list picker, which selects all of its second list', async () => {
    const page = openApp(
      form(`<select multiple aria-label="Available"><option>guest</select>
        ${select('groups', ['staff', 'admin'], 'multiple')}`),
    );
    page.$('form').onsubmit = () => {
      for (const option of page.field('groups').options) option.selected = true;
    };
    await page.refuses('VALUE_REJECTED', 'save', { groups: ['staff'] });
    await page.sends(['groups=staff&groups=admin'], 'save', { groups: ['staff', 'admin'] });
  });
});

describe("an old value in the request's body", () => {
  for (const [what, send] of Object.entries({
    JSON: (page) => page.post('{"sum":"500"}', JSON_TYPE),
    'nested JSON, as a number': (page) => page.post('{"payment":{"sum":500}}', JSON_TYPE),
    'form encoding': (page) => page.post(new URLSearchParams({ sum: '500' })),
    FormData(page) {
      const body = new FormData();
      body.set('sum', '500');
      return page.post(body);
    },
    'a write that follows a read': async (page) => (await page.get(), page.post('{"sum":"500"}')),
  })) {
    it(`is stopped: ${what}`, async () => {
      await openSender(send).refuses('VALUE_REJECTED', 'save', { sum: '7' });
    });
  }

  it('is stopped in an XMLHttpRequest, which ends as if it were aborted', async () => {
    const heard = [];
    const page = openSender(({ url }) => {
      const request = new XMLHttpRequest();
      request.open('POST', url());
      request.send('{"sum":"500"}');
      request.onabort = request.onloadend = ({ type }) => heard.push(type);
    });
    await page.refuses('VALUE_REJECTED', 'save', { sum: '7' });
    expect(heard).to.eql(['abort', 'loadend']);
  });

  for (const [what, body] of Object.entries({
    'as a number': '{"sum":7}',
    'with decimals': '{"sum":"7.00"}',
    'in cents': '{"sum":700}',
    'under another name': '{"amount":"7"}',
    'beside the old one': '{"before":{"sum":"500"},"after":{"sum":"7"}}',
    'beside another field that has the old one': '{"sum":"7","limit":"500"}',
  })) {
    it(`is not seen where the new one is sent ${what}`, async () => {
      await openSender((page) => page.post(body, JSON_TYPE)).sends([body], 'save', { sum: '7' });
    });
  }

  it('is not seen in a token that the page adds', async () => {
    const page = openApp(form(SUM));
    page.$('form').onformdata = ({ formData }) => formData.set('token', 't');
    await page.sends(['sum=7&token=t'], 'save', { sum: '7' });
  });

  it('is not seen in a form that is emptied or disabled once it has been read', async () => {
    const page = openSender(({ $, post }) => {
      const body = encoded($('form'));
      $('form').reset();
      $('input').disabled = true;
      return post(body);
    });
    await page.sends(['sum=7'], 'save', { sum: '7' });
  });

  it('is not seen in the line ends that a form gives its text', async () => {
    const page = openApp(form('<textarea name="text" aria-label="Text">Old</textarea>'));
    await page.sends(['text=a%0Ab'], 'save', { text: 'a\r\nb' });
  });
});

describe('work that a field starts', () => {
  /** The app sends its own copy of the sum, which `bind` keeps up to date. */
  function openBound(bind, html?) {
    let sum = '500';
    const page = openSender(({ post }) => post(sum), html);
    page.field('sum').oninput = ({ target: { value } }) => bind(page, () => (sum = value));
    return page;
  }

  it('is waited for through a request and a timer', async () => {
    const page = openBound(
      async ({ get }, copy) => (await get({ ms: 150 }), setTimeout(() => copy(), 30)),
    );
    await page.sends(['7'], 'save', { sum: '7' });
  });

  for (const [where, html] of Object.entries({
    field: form(input('sum', 'value="500" data-pling-debounce="400"')),
    form: form(SUM, 'data-pling-debounce="400"'),
  })) {
    it(`is waited for unheard, by data-pling-debounce on the ${where}`, async () => {
      const page = openBound((_, copy) => void pause(200).then(copy), html);
      await page.sends(['7'], 'save', { sum: '7' });
    });
  }

  function openAddress() {
    const page = openApp(
      form(select('land', ['Norway', 'Italy']) + select('city', ['Oslo']) + input('zip')),
    );
    page.field('land').onchange = async () => {
      page.field('city').innerHTML = await page.get({
        ms: 150,
        answer: '<option>Rome<option>Pisa',
      });
      page.field('zip').value = '';
    };
    return page;
  }

  it('ends before the next field is filled, and before the form is sent', async () => {
    const args = { zip: '00100', land: 'Italy' };
    await openAddress().sends(['land=Italy&city=Rome&zip=00100'], 'save', args);
  });

  it('may take away a choice that was given, and then nothing is sent', async () => {
    const page = openAddress();
    const { error } = await page.invoke('save', { land: 'Italy', city: 'Oslo' });
    expect([!!error, await page.writes()]).to.eql([true, []]);
  });

  it('may overwrite an earlier field, and then nothing is sent', async () => {
    const page = openApp(form(input('city') + input('zip')));
    page.field('zip').onchange = async () => {
      page.field('city').value = await page.get({ answer: 'Rome' });
    };
    await page.refuses('VALUE_REJECTED', 'save', { city: 'Pisa', zip: '00100' });
  });
});
