import { expect } from 'chai';
import { closeApps, input, openForm } from '../forms/page.js';
import { mount } from '../markup/page.js';
import { combobox } from './choices.js';
import { calendarInput, checkMenu, strictCombobox, stubborn, tagsInput } from './entries.js';
import {
  closeWidgets,
  EITHER_REFUSAL,
  eventsAt,
  mountWidgets,
  namedBy,
  openPopups,
} from './page.js';
import { editor, slider } from './values.js';

afterEach(() => (closeApps(), closeWidgets()));

/** Fills a widget and then fails, which must leave its model as it was. */
const undoes = (widget, value) =>
  mountWidgets({ widget, code: stubborn() }).refuses(
    { widget: value, code: 'x' },
    'VALUE_REJECTED',
  );

for (const [kind, caption] of Object.entries({ 'an icon': '', 'a fixed caption': 'Labels' })) {
  describe(`a menu of checkboxes whose button shows only ${kind}`, () => {
    const menu = () => checkMenu(['Bug', 'Docs'], caption);

    it('has its set replaced, and cleared', async () => {
      const page = mountWidgets({ labels: menu() });
      await page.saves({ labels: ['Docs', 'Urgent'] });
      await page.saves({ labels: [] });
    });

    it('has its old set back after a later field fails', () => undoes(menu(), ['Urgent']));
  });
}

describe('a combobox that takes other text back on change', () => {
  it('takes an option, and refuses other text with its choices', async () => {
    const page = mountWidgets({ country: strictCombobox({ takesBack: true }) });
    await page.saves({ country: 'Guinea' });
    expect(await page.refuses({ country: 'Atlantis' }, 'INVALID_PARAMS')).to.include('Peru');
  });
});

describe('a combobox that leaves text standing which it has not taken', () => {
  for (const [what, country] of Object.entries({
    'is no option': 'Atlantis',
    'only begins its old choice': 'Nor',
  })) {
    it(`has its save stopped, and its choices listed, where the text ${what}`, async () => {
      const page = openForm('');
      const { root, control, model } = strictCombobox();
      root.dataset.plingName = 'country';
      page.$('form').prepend(root);
      page.$('form').onsubmit = (event) => {
        event.preventDefault();
        page.post(JSON.stringify({ country: model() })).catch(() => {});
      };
      const { error } = await page.invoke('save', { country });
      expect(await page.writes()).to.eql([]);
      expect(error?.code).to.be.oneOf(EITHER_REFUSAL);
      expect(error.message).to.include('Peru');
      expect([control.value, openPopups().length]).to.eql(['Norway', 0]);
    });
  }
});

describe('a combobox that turns autofill off with autocomplete="new-password"', () => {
  it('is filled like any other', () => {
    const country = combobox({ tag: 'input' });
    country.control.autocomplete = 'new-password';
    return mountWidgets({ country }).saves({ country: 'Peru' }, { country: 'PE' });
  });
});

describe('an editable combobox that is an action by itself, with another choice active', () => {
  function mountAlone() {
    const page = mount('<b data-pling-state="held">–</b>');
    const widget = strictCombobox({ activatesFirst: true });
    Object.assign(widget.control.dataset, { plingAction: 'set', plingDescription: 'Set it' });
    widget.root.onclick = () => (page.$('b').textContent = widget.model());
    page.surface.append(widget.root);
    return { widget, page };
  }

  it('picks the option that the text names', async () => {
    const { widget, page } = mountAlone();
    await page.run('set', { value: 'Guinea' });
    expect([widget.model(), openPopups().length]).to.eql(['Guinea', 0]);
  });

  it('refuses text that names none, and lists what was shown', async () => {
    const { widget, page } = mountAlone();
    const { error } = await page.invoke('set', { value: 'Guin' });
    expect(error?.message).to.include('Guinea-Bissau');
    expect([widget.model(), widget.control.value]).to.eql(['Norway', 'Norway']);
    expect(openPopups().length).to.equal(0);
  });
});

describe('an input for tags that has no role', () => {
  const tags = () => tagsInput(['red']);

  it('has its tags replaced', () => mountWidgets({ tags: tags() }).saves({ tags: ['green'] }));

  it('is cleared by an empty array', () => mountWidgets({ tags: tags() }).saves({ tags: [] }));

  it('has its old tags back after a later field fails', () => undoes(tags(), []));
});

describe('two thumbs with their own names, each of which bounds the other', () => {
  it('take a range above the old one, then one below, and refuse one that crosses', async () => {
    const range = namedBy('none', slider({ value: [20, 30] }));
    const [low, high] = range.root.children;
    [low.dataset.plingName, high.dataset.plingName] = ['low', 'high'];
    const page = mountWidgets({ range });
    await page.saves({ low: 35, high: 40 }, { range: [35, 40] });
    await page.saves({ low: 25, high: 28 }, { range: [25, 28] });
    await page.refuses({ low: 27, high: 26 }, ...EITHER_REFUSAL);
  });
});

describe('a read-only input whose calendar has no roles', () => {
  for (const [shown, lang, format] of [
    ['English', 'en'],
    ['Polish, which inflects its months', 'pl'],
    ['Japanese', 'ja'],
    ['digits that can be read in two ways', 'en-GB', { dateStyle: 'short' }],
    [
      'Spanish, where Tuesday is short for March too',
      'es',
      { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' },
    ],
  ] as const) {
    it(`takes an ISO date in the next year, and one before, in ${shown}`, async () => {
      const page = mountWidgets({ arrival: calendarInput('2030-12-05', lang, format) });
      await page.saves({ arrival: '2031-02-03' });
      await page.saves({ arrival: '2030-11-12' });
    });
  }

  it('has its old date back after a later field fails', () =>
    undoes(calendarInput('2030-12-05', 'en-GB', { dateStyle: 'short' }), '2031-01-20'));
});

describe('an editor', () => {
  it('has its formatting back after a later field fails', async () => {
    const notes = editor();
    const html = '<p>Read <b>this</b> <a href="#terms">first</a></p><ul><li>Then pay</li></ul>';
    notes.control.innerHTML = html;
    notes.control.oninput();
    await undoes(notes, 'Plain');
    expect(notes.control.innerHTML).to.equal(html);
  });

  it('loses a picture that is all it holds, when it is emptied', async () => {
    const notes = editor({ value: '' });
    notes.control.innerHTML = '<img alt="Plan" width="20" height="20">';
    await mountWidgets({ notes }).saves({ notes: '' });
    expect(notes.control.querySelectorAll('img').length).to.equal(0);
  });
});

describe('a plain native input', () => {
  it('is not clicked in search of a calendar when its text is an ISO date', async () => {
    const page = openForm(input('reference'));
    const heard = eventsAt(page.field('reference'));
    await page.saves({ reference: '2031-03-04' }, 'reference=2031-03-04');
    expect(heard).not.to.include('click');
  });

  it('refuses 40 kB of digits that are no number', () =>
    openForm(input('count', 'type="number"')).fails({ count: `${'1'.repeat(40_000)}x` }));
});
