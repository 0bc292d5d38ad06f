import { closeApps, input, list, openForm, openPage } from './page.js';
import { expect } from 'chai';

const SIZES = { '': 'Choose', s: 'Small', l: 'Large' };
const boxes = (type, name, labels, more = '') =>
  Object.entries(labels)
    .map(
      ([value, label]) =>
        `<label><input type="${type}" name="${name}" value="${value}" ${more}>${label as string}</label>`,
    )
    .join('');

afterEach(closeApps);

describe('a required field', () => {
  const open = () =>
    openForm(input('owner', 'required value="ann"') + input('title', 'required') + input('note'));

  it('is required of the agent only while it is empty', async () => {
    const page = open();
    expect((await page.schema()).required).to.eql(['title']);
    page.field('owner').value = '';
    page.field('title').value = 'Plan';
    expect((await page.schema()).required).to.eql(['owner']);
  });

  it('keeps its value when it is omitted', async () => {
    await open().saves({ title: 'Plan' }, 'owner=ann&title=Plan&note=');
  });

  it('counts as filled by a choice or a tick, and not by a placeholder', async () => {
    const page = openForm(
      list('size', SIZES, 'required') +
        list('unit', { kg: 'Kilos' }, 'required') +
        boxes('radio', 'side', { left: 'Left' }, 'required checked') +
        input('terms', 'type="checkbox" required checked'),
    );
    expect((await page.schema()).required).to.eql(['size']);
    await page.saves({ size: 'l' }, 'size=l&unit=kg&side=left&terms=on');
  });

  for (const [how, args, name] of [
    ['is empty and omitted', { note: 'x' }, 'title'],
    ['is empty and given null', { title: null, note: 'x' }, 'title'],
    ['would be cleared', { owner: '', title: 'Plan' }, 'owner'],
  ] as const) {
    it(`is named, with nothing touched, if it ${how}`, async () => {
      const { message } = await open().failsUntouched(args);
      expect(message).to.contain(name).and.not.contain('Instance');
    });
  }

  const buttons =
    '<button name="step" value="publish">Publish</button><button name="step" value="keep" formnovalidate>Keep</button>';

  it('may stay empty for a formnovalidate button', async () => {
    const page = openForm(input('title', 'required') + input('note'), '', buttons);
    await page.saves({ note: 'x', step: 'keep' }, 'title=&note=x&step=keep');
  });

  it('is still needed by the button beside that one', async () => {
    const page = openForm(input('title', 'required') + input('note'), '', buttons);
    expect((await page.fails({ note: 'x', step: 'publish' })).message).to.contain('title');
    await page.fails({ note: 'x' });
  });
});

describe('empty text', () => {
  for (const [what, control] of Object.entries({
    'a date': input('a', 'type="date" value="2027-03-04"'),
    'a time': input('a', 'type="time" value="09:30"'),
    'text with a pattern': input('a', 'pattern="[A-Z]{3}" value="NOK"'),
    'text with a least length': input('a', 'minlength="3" value="abc"'),
    'an e-mail address': input('a', 'type="email" value="ann@example.org"'),
    'a number': input('a', 'type="number" min="1" value="7"'),
    'a select': '<select name="a"><option value="">None<option selected>red</select>',
  })) {
    it(`clears ${what}`, () => openForm(control).saves({ a: '' }, 'a='));

    it(`is refused for ${what} that is required`, async () => {
      await openForm(control.replace('name=', 'required name=')).failsUntouched({ a: '' });
    });
  }

  it('is refused by a select that has no empty choice', async () => {
    await openForm(list('a', { s: 'Small', l: 'Large' })).failsUntouched({ a: '' });
  });
});

describe('an argument of another type', () => {
  const count = input('a', 'type="number" value="1"');
  const ticked = input('a', 'type="checkbox" checked') + input('b', 'value="x"');
  for (const [title, controls, a, sent] of [
    ['null leaves a number', count, null, 'a=1'],
    ['null leaves text', input('a', 'value="kept"'), null, 'a=kept'],
    ['null leaves a tick', ticked, null, 'a=on&b=x'],
    ['digits are a number', count, '3', 'a=3'],
    ['digits among spaces are a number', count, ' 3 ', 'a=3'],
    [
      'a negative fraction as text is a number',
      input('a', 'type="number" step="any"'),
      '-2.5',
      'a=-2.5',
    ],
    ['digits above 2^53 are sent whole', count, '12345678901234567891', 'a=12345678901234567891'],
    ['"true" ticks', input('a', 'type="checkbox"'), 'true', 'a=on'],
    ['"False" unticks', ticked, 'False', 'b=x'],
    ['"true" is a word to a text field', input('a'), 'true', 'a=true'],
    ['digits keep their zeros in a text field', input('a'), '007', 'a=007'],
    ['a number is text', input('a'), 42, 'a=42'],
    ["a number is a select's value", list('a', { 10: 'Ten', 20: 'Twenty' }), 20, 'a=20'],
    ['one string is a list of one', list('a', { s: 'Small', l: 'Large' }, 'multiple'), 'l', 'a=l'],
  ] as const) {
    it(title, () => openForm(controls).saves({ a }, sent));
  }

  for (const [title, controls, a] of [
    ['words are no number', count, '3 boxes'],
    ['hexadecimal is no number', count, '0x10'],
    ['digits obey the bounds', input('a', 'type="number" max="9"'), '10'],
    ['other words neither tick nor untick', ticked, 'maybe'],
    ['a number above 2^53 has lost its digits', count, 2 ** 64],
    ['a number above 2^53 is no text either', input('a'), 2 ** 64],
    ['an object is no text', input('a'), { text: 'x' }],
  ] as const) {
    it(title, () => openForm(controls).failsUntouched({ a }));
  }
});

describe('a choice', () => {
  const TOWNS = { osl: 'Oslo', ny: 'New York', mal: 'Malm\u00f6', p1: 'Paris', p2: 'Paris' };

  for (const [how, town, sent] of [
    ['its label', 'New York', 'ny'],
    ['its label in another case', 'NEW york', 'ny'],
    ['its label with stray spaces', ' New  York ', 'ny'],
    ['its label with a decomposed accent', 'Malmo\u0308', 'mal'],
    ['its value, when it shares its label', 'p2', 'p2'],
  ] as const) {
    it(`is made by ${how}`, () => openForm(list('town', TOWNS)).saves({ town }, `town=${sent}`));
  }

  it("goes by value where that is another choice's label", async () => {
    await openForm(list('rank', { a: 'None', b: '1', c: 'b2', b2: 'Last' })).saves(
      { rank: 'b2' },
      'rank=b2',
    );
  });

  it('is made by label among radios, checkboxes and several options', async () => {
    const labels = { s: 'Small', l: 'Large' };
    const page = openForm(
      boxes('radio', 'a', labels) + boxes('checkbox', 'b', labels) + list('c', labels, 'multiple'),
    );
    await page.saves({ a: 'large', b: ['Small'], c: ['Small', 'l'] }, 'a=l&b=s&c=s&c=l');
  });

  for (const [what, town] of Object.entries({
    'the start of a label': 'New',
    'more than a label': 'New York City',
    'a label that two share': 'Paris',
    'a label that none has': 'Lima',
  })) {
    it(`is refused with the choices, given ${what}`, async () => {
      const { message } = await openForm(list('town', TOWNS)).failsUntouched({ town });
      for (const word of ['town', 'p1', 'p2', 'Paris']) expect(message).to.contain(word);
    });
  }

  it('is not made by the label of a disabled option', async () => {
    const page = openForm('<select name="a"><option>s<option value="l" disabled>Large</select>');
    await page.failsUntouched({ a: 'Large' });
  });
});

describe('what the browser accepts', () => {
  const mails = input('a', 'type="email" multiple pattern=".+@example\\.org"');
  for (const [what, control, a] of [
    ['a URL with accents', input('a', 'type="url"'), 'https://example.org/café?q=größe'],
    ['an e-mail address with no dot', input('a', 'type="email"'), 'a@b'],
    [
      'several addresses that each fit a pattern',
      mails.replace('.+', '[a-z]+'),
      'ann@example.org,bo@example.org',
    ],
    ['a time with milliseconds', input('a', 'type="time" step="0.001"'), '09:30:15.250'],
    [
      'a date and time with milliseconds',
      input('a', 'type="datetime-local" step="0.001"'),
      '2027-01-31T09:30:15.125',
    ],
    ['a price that floats would miscount', input('a', 'type="number" step="0.01"'), 19.99],
  ] as const) {
    it(`sends ${what}`, () => openForm(control).saves({ a }, `a=${a}`));
  }

  for (const [what, control, a] of [
    ['a URL with no scheme', input('a', 'type="url"'), 'example org'],
    ['an e-mail address with no @', input('a', 'type="email"'), 'ann'],
    ['several addresses if one misses the pattern', mails, 'ann@example.com,bo@example.org'],
    ['a price between two steps', input('a', 'type="number" step="0.01"'), 19.995],
  ] as const) {
    it(`does not send ${what}`, () => openForm(control).fails({ a }));
  }

  it("fills a control in a disabled fieldset's first legend, and no other", async () => {
    const page = openForm(
      `<fieldset disabled><legend>${input('a')}</legend><legend>${input('b')}</legend>${input('c')}</fieldset>`,
    );
    expect((await page.schema()).properties).to.have.all.keys('a');
    await page.saves({ a: 'x' }, 'a=x');
  });
});

describe('a description', () => {
  it('has no empty text among the choices of an optional select', async () => {
    expect((await openForm(list('size', SIZES)).properties('save')).size.enum).to.eql(['s', 'l']);
  });

  it('gives a fractional step in words, and a whole one as multipleOf', async () => {
    const page = openForm(
      input('price', 'type="number" step="0.05"') + input('eggs', 'type="number" step="6"'),
    );
    const { price, eggs } = await page.properties('save');
    expect(price).not.to.have.property('multipleOf');
    expect(price.description).to.contain('0.05');
    expect(eggs.multipleOf).to.equal(6);
  });

  it('gives each field the legend of its fieldset', async () => {
    const page = openForm(
      `<fieldset><legend>Delivery</legend>${input('street')}${list('size', SIZES)}</fieldset>${input('note')}`,
    );
    const { street, size, note } = await page.properties('save');
    expect(street.description).to.contain('Delivery').and.contain('street');
    expect(size.description).to.contain('Delivery');
    expect(note.description ?? '').not.to.contain('Delivery');
  });

  it("gives a row's number above 2^53 as its digits", async () => {
    const page = openPage(`<ul data-pling-records="parcels"><li data-pling-record="p1">
      <input type="number" data-pling-field="code" value="12345678901234567891">
      <input type="number" data-pling-field="weight" value="12">
      <button data-pling-action="ship" data-pling-description="Ship">Ship</button></li></ul>`);
    expect((await page.context()).records[0].fields).to.eql({
      code: '12345678901234567891',
      weight: 12,
    });
  });
});

// Nothing is timed: on these texts the pattern would take years.
describe('a text past maxlength never meets a pattern that backtracks', () => {
  const limits = 'pattern="(([a-z😀]+) ?)+" maxlength="60"';
  const letters = `${'a'.repeat(80)}!`;

  for (const [name, controls, text] of [
    ['in an input', input('name', limits), letters],
    ['when only the browser counts it as too long', input('name', limits), `${'😀'.repeat(58)}!`],
    ['in a combobox', input('name', `${limits} role="combobox" aria-expanded="false"`), letters],
  ]) {
    it(name, async () => {
      const { message } = await openForm(controls).failsUntouched({ name: text });
      expect(message).to.contain('too long');
    });
  }

  it('and one that fits is saved', async () => {
    await openForm(input('name', limits)).saves({ name: 'a'.repeat(60) }, `name=${'a'.repeat(60)}`);
  });
});

it('a repeat inside a repeated group does not backtrack, even within maxlength', async () => {
  const page = openForm(input('name', 'pattern="([a-z]+ ?)+" maxlength="200"'));
  const { message } = await page.failsUntouched({ name: `${'a'.repeat(150)}!` });
  expect(message).to.contain('([a-z]+ ?)+');
});
