import { expect } from 'chai';
import { person } from '../harm/person.js';
import { mount } from '../markup/page.js';
import { combobox, listbox, radioGroup, toggle } from './choices.js';
import {
  closeWidgets,
  EITHER_REFUSAL,
  eventsAt,
  h,
  mountWidgets,
  namedBy,
  openPopups,
} from './page.js';
import { canvasPicker, editor, phoneMask, segments, slider, spinbutton, tree } from './values.js';

afterEach(closeWidgets);

const oneOfEach = () => ({
  country: combobox({ portal: true }),
  origin: combobox({ tag: 'input' }),
  stops: combobox({ tag: 'input', multiple: true }),
  transit: combobox({ tag: 'button' }),
  home: listbox(),
  alerts: toggle('switch'),
  size: radioGroup(),
  volume: slider(),
  guests: spinbutton('input'),
  arrival: segments(['day', 'month', 'year']),
  notes: editor(),
  phone: phoneMask('keydown'),
});

const AS_GIVEN = {
  alerts: true,
  volume: 24,
  guests: 5,
  arrival: '2031-03-04',
  notes: 'One\nTwo',
  phone: '2025550143',
};
const GIVEN = {
  ...AS_GIVEN,
  country: 'Peru',
  origin: 'Norway',
  stops: ['Guinea'],
  transit: 'Réunion',
  home: 'Peru',
  size: 'Large',
};
const SAVED = {
  ...AS_GIVEN,
  country: 'PE',
  origin: 'NO',
  stops: ['GN'],
  transit: 'RE',
  home: 'PE',
  size: 'l',
};

describe('a form with a widget of each kind', () => {
  it('is described with no event at a widget, and no change to one', async () => {
    const page = mountWidgets(oneOfEach(), { attributes: 'data-pling-values' });
    const heard = eventsAt(page.form);
    const html = page.form.innerHTML;
    expect(await page.properties('save')).to.have.keys(Object.keys(GIVEN));
    expect(heard).to.eql([]);
    expect(page.form.innerHTML).to.equal(html);
    expect(openPopups().length).to.equal(0);
  });

  it('is submitted once, when all are filled', () => mountWidgets(oneOfEach()).saves(GIVEN, SAVED));

  it('prompts once where every call needs approval', async () => {
    const page = mountWidgets(oneOfEach(), { attributes: 'data-pling-confirm="always"' });
    await page.saves(GIVEN, SAVED);
    expect(page.prompts.length).to.equal(1);
  });

  it('is untouched by a call that the person denies', async () => {
    const page = mountWidgets(oneOfEach(), { attributes: 'data-pling-confirm="always"' });
    let prompts = 0;
    page.surface.confirm = () => !++prompts;
    const heard = eventsAt(page.form);
    await page.attempt(GIVEN);
    expect([prompts, heard, page.saved]).to.eql([1, [], []]);
  });
});

describe('a widget with a hidden input, in a form that needs approval', () => {
  it('prompts once, though the input gets a value that was not the argument', async () => {
    const page = mountWidgets(
      { country: namedBy('input', combobox()) },
      { attributes: 'data-pling-confirm="always"' },
    );
    await page.saves({ country: 'Norway' }, { country: 'NO' });
    expect(page.prompts.length).to.equal(1);
  });
});

for (const [kind, make] of Object.entries({ 'a tree': tree, 'a canvas picker': canvasPicker })) {
  describe(`${kind}, which no driver can operate`, () => {
    const mountIt = () => {
      const widget = namedBy('control', make());
      return {
        widget,
        page: mountWidgets({ pick: widget }, { more: '<input name="title" aria-label="Title">' }),
      };
    };

    it('is not offered, and is left untouched', async () => {
      const { widget, page } = mountIt();
      const heard = eventsAt(widget.root);
      expect(await page.properties('save')).to.have.keys('title');
      expect((await page.attempt({ pick: 'Archive' })).error?.code).to.equal('INVALID_PARAMS');
      await page.saves({ title: 'Plan' }, page.models());
      expect(heard).to.eql([]);
    });

    it('gets a diagnostic with a fix', () => {
      const { widget, page } = mountIt();
      const found = page.diagnostics().filter(({ code }) => code === 'UNUSABLE_CONTROL');
      expect(found.length).to.equal(1);
      expect(found[0].element === widget.control).to.equal(true);
      expect(found[0].fix).to.include('plingAdapter');
    });
  });
}

describe('widgets with no name', () => {
  it("stay the person's", async () => {
    const widgets = oneOfEach();
    const heard = Object.values(widgets).map((widget) => eventsAt(namedBy('none', widget).root));
    const page = mountWidgets(widgets, { more: '<input name="title" aria-label="Title">' });
    expect(await page.properties('save')).to.have.keys('title');
    expect((await page.attempt({ Country: 'Peru' })).error?.code).to.equal('INVALID_PARAMS');
    await page.saves({ title: 'Plan' }, page.models());
    expect(heard.flat()).to.eql([]);
  });
});

describe('a widget that takes a choice, and then holds another', () => {
  for (const [when, later] of Object.entries({
    'at once': (swap) => swap(),
    'after a timer': (swap) => setTimeout(() => swap(), 30),
    'after a request': (swap) => fetch('/store/widgets/api').then(swap),
  })) {
    for (const tag of ['div', 'input']) {
      it(`fails the call, where a ${tag} does so ${when}`, () => {
        const country = combobox({
          tag,
          value: 'PE',
          onChange: (value) => value === 'GN' && later(() => country.set('GW')),
        });
        return mountWidgets({ country }).refuses({ country: 'Guinea' }, 'VALUE_REJECTED');
      });
    }
  }

  it('fails the call, where a later field changes it', async () => {
    const country = combobox({ value: 'PE' });
    const alerts = toggle('switch', { onChange: () => country.set('PE') });
    const page = mountWidgets({ country, alerts });
    const { error } = await page.attempt({ country: 'Norway', alerts: true });
    if (error) expect(error.code).to.equal('VALUE_REJECTED');
    else expect(page.saved).to.eql([{ country: 'NO', alerts: true }]);
  });
});

describe('a widget whose Enter submits the form', () => {
  function mountEager(settings) {
    const country = combobox({ tag: 'input', pointer: false, ...settings });
    const page = mountWidgets({ country, volume: slider() });
    page.form.addEventListener(
      'keydown',
      (event) => event.key === 'Enter' && page.form.requestSubmit(),
    );
    return page;
  }

  it('sends once, after the fields that follow it', () =>
    mountEager({}).saves({ country: 'Norway', volume: 22 }, { country: 'NO', volume: 22 }));

  it('sends free text once, after the fields that follow it', () =>
    mountEager({ freeText: true }).saves({ country: 'Atlantis', volume: 22 }));

  it('sends nothing when a field that follows it is refused', () =>
    mountEager({ clearable: true }).refuses(
      { country: 'Norway', volume: 22.5 },
      ...EITHER_REFUSAL,
    ));
});

describe("the person's focus", () => {
  async function focusElsewhere(page) {
    const search = page.surface.appendChild(h('input', { 'aria-label': 'Search', value: 'lamps' }));
    await person.click(search);
    search.setSelectionRange(1, 3);
    return () => [
      document.activeElement === search,
      search.value,
      search.selectionStart,
      search.selectionEnd,
    ];
  }

  it('is back after a call', async () => {
    const page = mountWidgets(oneOfEach());
    const place = await focusElsewhere(page);
    await page.saves(GIVEN, SAVED);
    expect(place()).to.eql([true, 'lamps', 1, 3]);
  });

  it('is back after a refusal', async () => {
    const page = mountWidgets({ country: combobox({ tag: 'button', portal: true }) });
    const place = await focusElsewhere(page);
    await page.refuses({ country: 'Atlantis' }, 'INVALID_PARAMS');
    expect(place()).to.eql([true, 'lamps', 1, 3]);
  });
});

for (const [kind, settings] of Object.entries({
  'a select-only combobox': {},
  'an editable combobox': { tag: 'input' },
  'a combobox that takes only clicks': { keys: false },
  'a combobox that lets Escape through': { tag: 'input', leaksEscape: true },
})) {
  describe(`a modal dialog that closes on Escape, around ${kind}`, () => {
    function mountDialog() {
      const page = mountWidgets({ country: combobox({ value: 'PE', ...settings }) });
      const dialog = page.surface.appendChild(h('dialog', {}, ...page.surface.children));
      dialog.addEventListener('keydown', (event) => event.key === 'Escape' && dialog.close());
      dialog.showModal();
      return { dialog, page };
    }

    it('is open after a choice', async () => {
      const { dialog, page } = mountDialog();
      await page.saves({ country: 'Norway' }, { country: 'NO' });
      expect(dialog.open).to.equal(true);
    });

    it('is open after a refusal', async () => {
      const { dialog, page } = mountDialog();
      await page.refuses({ country: 'Atlantis' }, 'INVALID_PARAMS');
      expect(dialog.open).to.equal(true);
    });
  });
}

describe('a widget that is an action by itself', () => {
  function mountAlone(make) {
    const page = mount('<b data-pling-state="held">–</b>');
    const widget = make({ onChange: () => (page.$('b').textContent = widget.model()) });
    Object.assign(widget.control.dataset, { plingAction: 'set', plingDescription: 'Set it' });
    page.surface.append(widget.root);
    return { widget, page };
  }

  for (const [kind, make, value, held] of [
    ['a switch', (settings) => toggle('switch', settings), true, true],
    ['a slider', slider, 26, 26],
    [
      'a select-only combobox',
      (settings) => combobox({ portal: true, ...settings }),
      'Guinea',
      'GN',
    ],
  ] as const) {
    it(`takes a value as ${kind}, and keeps it when it is given again`, async () => {
      const { widget, page } = mountAlone(make);
      expect(await page.properties('set')).to.have.keys('value');
      await page.run('set', { value });
      expect(widget.model()).to.equal(held);
      await page.invoke('set', { value });
      expect(widget.model()).to.equal(held);
      expect(openPopups().length).to.equal(0);
    });
  }

  it('refuses a wrong choice, and lists its own', async () => {
    const { widget, page } = mountAlone((settings) => combobox({ value: 'PE', ...settings }));
    const { error } = await page.invoke('set', { value: 'Atlantis' });
    expect(error?.code).to.equal('INVALID_PARAMS');
    expect(JSON.stringify(error)).to.include('Norway');
    expect([widget.model(), openPopups().length]).to.eql(['PE', 0]);
  });
});
