import { closeApps, input, list, openForm, options } from './page.js';
import { expect } from 'chai';

const BELOW = {
  no: { vl: 'Vestland', tr: 'Troms' },
  se: { sk: 'Scania', nb: 'Norrbotten' },
  sk: { lund: 'Lund', ystad: 'Ystad' },
};

/** Required lists, each of which the server fills for the choice above it. */
function openAddress(names, waiting = 'disabled') {
  const [first, ...rest] = names;
  const page = openForm(
    list(first, { '': 'Choose', no: 'Norway', se: 'Sweden' }, 'required') +
      rest.map((name) => list(name, {}, `required ${waiting}`)).join(''),
  );
  rest.forEach((name, at) => {
    page.field(names[at]).onchange = async ({ target }) => {
      const below = page.field(name);
      Object.assign(below, { innerHTML: '', disabled: !!waiting });
      if (!target.value) return;
      const answer = options({ '': 'Choose', ...BELOW[target.value] });
      Object.assign(below, { innerHTML: await page.get({ answer, ms: 60 }), disabled: false });
    };
  });
  return page;
}

afterEach(closeApps);

describe('a required list that another loads by request', () => {
  for (const waiting of ['disabled', '']) {
    it(`is filled in the same call, when it starts ${waiting || 'enabled and empty'}`, async () => {
      await openAddress(['land', 'county'], waiting).saves(
        { land: 'se', county: 'nb' },
        'land=se&county=nb',
      );
    });
  }

  it('is filled three levels deep, by labels given in any order', async () => {
    const page = openAddress(['land', 'county', 'town']);
    await page.saves(
      { town: 'Ystad', county: 'Scania', land: 'Sweden' },
      'land=se&county=sk&town=ystad',
    );
  });

  it('refuses a wrong choice with the choices that it then showed', async () => {
    const page = openAddress(['land', 'county']);
    const call = page.invoke('save', { land: 'se', county: 'Troms' });
    await page.expectRefused('INVALID_PARAMS', call);
    const { message } = (await call).error;
    for (const word of ['county', 'Scania', 'Norrbotten']) expect(message).to.contain(word);
    expect(message).not.to.contain('Vestland');
  });

  it('is named when it is left out', async () => {
    const page = openAddress(['land', 'county']);
    const call = page.invoke('save', { land: 'se' });
    await page.expectRefused('INVALID_PARAMS', call);
    expect((await call).error.message).to.contain('county');
  });
});

describe('options that load late', () => {
  it('are awaited after a timer and then a request', async () => {
    const page = openForm(input('zip') + list('street', {}, 'required'));
    const load = async () => {
      page.field('street').innerHTML = await page.get({
        answer: options({ a: 'Ash Road', e: 'Elm Road' }),
      });
    };
    page.field('zip').oninput = () => setTimeout(load, 80);
    await page.saves({ zip: '5003', street: 'Elm Road' }, 'zip=5003&street=e');
  });

  it('are awaited when the list loads them as it gets the focus', async () => {
    const page = openForm(list('owner', { '': 'Choose' }));
    const load = async () => {
      page.field('owner').innerHTML += await page.get({ answer: options({ u1: 'Ann', u2: 'Bo' }) });
    };
    page.field('owner').addEventListener('focus', load, { once: true });
    await page.saves({ owner: 'u2' }, 'owner=u2');
  });
});

describe('a field that a choice reveals', () => {
  const number = input('number', 'required');
  for (const [how, before, show] of [
    ['was hidden', `<p hidden>${input('number')}</p>`, (box, on) => (box.hidden = !on)],
    [
      'was hidden by a style',
      `<p style="display:none">${input('number')}</p>`,
      (box, on) => (box.style.display = on ? '' : 'none'),
    ],
    ['was not in the page', '<p></p>', (box, on) => (box.innerHTML = on ? number : '')],
    [
      'arrives by request',
      '<p></p>',
      async (box, on, page) => (box.innerHTML = on ? await page.get({ answer: number }) : ''),
    ],
  ] as const) {
    function open() {
      const page = openForm(
        list('via', { post: 'Post', phone: 'Phone', none: 'None' }) + before + input('note'),
      );
      page.field('via').onchange = ({ target }) =>
        show(page.$('form p'), target.value === 'phone', page);
      return page;
    }

    it(`is filled in the same call, if it ${how}`, async () => {
      await open().saves({ note: 'x', number: '555', via: 'phone' }, 'via=phone&number=555&note=x');
    });

    it(`is refused beside another choice, if it ${how}`, async () => {
      expect((await open().fails({ via: 'none', number: '555' })).message).to.contain('number');
    });
  }
});

describe('an unknown argument', () => {
  const open = () =>
    openForm(list('size', { s: 'Small', l: 'Large' }) + input('note', 'value="old"'));

  it('is named with the known ones, and the form is as it was', async () => {
    const { message } = await open().fails({ size: 'l', note: 'new', colour: 'red' });
    for (const word of ['colour', 'size', 'note']) expect(message).to.contain(word);
  });

  it('touches nothing when it is the only one', () => open().failsUntouched({ colour: 'red' }));

  it('is never saved by a form that submits itself as it changes', async () => {
    const page = open();
    page.field('size').onchange = () => page.$('form').requestSubmit();
    await page.fails({ size: 'l', colour: 'red' });
  });

  it('is never saved by a field that sends its own request', async () => {
    const page = open();
    page.field('size').onchange = ({ target }) => page.post(`size=${target.value}`).catch(() => {});
    await page.fails({ size: 'l', colour: 'red' });
  });
});

describe('a required field that a call fills', () => {
  afterEach(closeApps);

  it('stays required while the call runs, so the tool list does not change with each call', async () => {
    const page = openForm(input('title', 'required'));
    let during: Promise<any>;
    page.field('title').onchange = () => (during = page.capability('save'));
    await page.saves({ title: 'Trip' }, 'title=Trip');
    expect((await during).inputSchema.required).to.eql(['title']);
  });
});
