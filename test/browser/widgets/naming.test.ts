import { expect } from 'chai';
import { mountForm } from '../markup/page.js';
import { combobox, listbox, radioGroup, toggle } from './choices.js';
import { amountInput, calendarInput } from './entries.js';
import { closeWidgets, h, mountWidgets, namedBy } from './page.js';
import { dateText, editor, segments, slider } from './values.js';

afterEach(closeWidgets);

const TITLE = '<input name="title" aria-label="Title">';

describe('a formatted input with no name, whose hidden sibling has one', () => {
  for (const [state, old] of Object.entries({ empty: '', filled: '1200.00' })) {
    it(`takes an amount while ${state}`, async () => {
      const page = mountWidgets({ price: namedBy('input', amountInput(old)) });
      await page.saves({ price: '98765.4' }, { price: '98765.40' });
      expect(page.sent).to.eql([[['price', '98765.40']]]);
    });
  }

  it('takes an ISO date that it shows in words', async () => {
    const page = mountWidgets({ arrival: namedBy('input', calendarInput('2030-12-05')) });
    await page.saves({ arrival: '2031-01-20' });
    expect(page.sent).to.eql([[['arrival', '2031-01-20']]]);
  });
});

describe("a control with no name, beside a hidden input of the page's own", () => {
  const SWITCH = '<div role="switch" tabindex="0" aria-checked="false">Preview</div>';
  const typed = (value) => `<input aria-label="Scratch" value="${value}">`;
  for (const [what, control, name, value] of [
    ['an empty input and an empty token', typed(''), 'csrf_token', ''],
    ['an empty input and an empty id', typed(''), 'id', ''],
    ['an input and an id of the same digits', typed('7'), 'id', '7'],
    ['an empty input and a mode', typed(''), 'mode', 'edit'],
    ['an input with words and a mode', typed('Ring Ana'), 'mode', 'edit'],
    ['an input with words and a flag that is 0', typed('Ring Ana'), 'draft', '0'],
    ['a switch and a mode', SWITCH, 'mode', 'edit'],
  ]) {
    it(`stays the person's, for ${what}`, async () => {
      const page = mountForm(
        `${TITLE}${control}<input type="hidden" name="${name}" value="${value}"><button>Save</button>`,
        'data-pling-values',
      );
      expect((await page.capability('save')).values).to.eql({ title: '' });
    });
  }
});

describe('widgets and their hidden inputs as flat siblings', () => {
  for (const side of ['before', 'after']) {
    it(`are paired where each input comes ${side} its widget`, async () => {
      const page = mountForm(`${TITLE}<button>Save</button>`);
      const widgets = { from: combobox(), to: combobox({ value: 'PE' }), volume: slider() };
      for (const [name, { root, model }] of Object.entries(widgets)) {
        const input = h('input', { type: 'hidden', name, value: model() ?? '' });
        page.form.lastChild.before(root);
        root[side](input);
        new MutationObserver(() => (input.value = model() ?? '')).observe(root, {
          subtree: true,
          attributes: true,
        });
      }
      await page.run('save', { from: 'Norway', to: 'Guinea', volume: 22 });
      expect(page.sent.map(Object.fromEntries)).to.eql([
        { title: '', from: 'NO', to: 'GN', volume: '22' },
      ]);
    });
  }
});

describe("a widget's current value", () => {
  const labellings = {
    'a label lies around it'({ root, control }) {
      control.removeAttribute('aria-labelledby');
      control.removeAttribute('aria-label');
      root.querySelector('label')?.remove();
      root.append(h('label', {}, 'Caption ', ...root.children));
    },
    'its aria-labelledby names the widget too'({ root, control }) {
      root.prepend(h('span', { id: 'caption' }, 'Caption'));
      control.id ||= 'itself';
      control.setAttribute('aria-labelledby', `caption ${control.id}`);
    },
  };
  for (const [how, label] of Object.entries(labellings)) {
    for (const [kind, make] of Object.entries({
      'a select-only combobox': () => combobox({ value: 'PE' }),
      'a button with a list': () => combobox({ tag: 'button', value: 'PE' }),
      'a combobox with chips': () => combobox({ tag: 'input', multiple: true, value: ['PE'] }),
      'an editor': () => editor({ value: 'Peru' }),
    })) {
      it(`is not in the description of ${kind}, where ${how}`, async () => {
        const widget = make();
        label(widget);
        const described = JSON.stringify(await mountWidgets({ widget }).capability('save'));
        expect(described).to.include('Caption').and.not.to.include('Peru');
      });
    }
  }

  it('is told by data-pling-values, as an argument that changes nothing', async () => {
    const departure = dateText('DD.MM.YYYY');
    departure.control.value = '04.03.2031';
    departure.control.oninput();
    const page = mountWidgets(
      {
        country: namedBy('input', combobox({ value: 'PE' })),
        transit: combobox(),
        stops: combobox({ tag: 'input', multiple: true, value: ['GN', 'NO'] }),
        home: listbox({ value: ['NO'] }),
        size: radioGroup(),
        alerts: toggle('switch', { value: true }),
        volume: slider(),
        arrival: segments(['month', 'day', 'year'], { value: '2031-03-02' }),
        departure,
        paid: namedBy('input', calendarInput('2030-12-05')),
        notes: editor(),
      },
      { attributes: 'data-pling-values' },
    );
    const { transit, ...values } = (await page.capability('save')).values;
    expect(values).to.eql({
      country: 'Peru',
      stops: ['Guinea', 'Norway'],
      home: 'Norway',
      size: 'Small',
      alerts: true,
      volume: 20,
      arrival: '2031-03-02',
      departure: '2031-03-04',
      paid: '2030-12-05',
      notes: 'Old text',
    });
    await page.saves({ ...values, transit }, page.models());
  });

  it('is told as an ISO date where a picker shows it in words', async () => {
    const attributes = 'data-pling-values';
    const page = mountWidgets({ arrival: calendarInput('2030-12-05') }, { attributes });
    expect((await page.capability('save')).values).to.eql({ arrival: '2030-12-05' });
  });
});
