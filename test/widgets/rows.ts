import {
  click,
  type Gesture,
  pick,
  press,
  retype,
  role,
  scroll,
  steps,
  text,
  type,
} from './gestures.js';
import type { Library, Row } from './stage.js';

const COMBOBOX = role('combobox');
const INPUT = 'form input';
const EDITOR = '[contenteditable=true]';

/** A kind of row, for any widget. The apps start from the same values, which no row saves. */
const kind =
  (shows: string, input: Row['input'], saves = input) =>
  (widget: string, person: Gesture): Row => ({ widget, shows, input, saves, person });

const byLabel = kind('takes a label', { country: 'Guinea' }, { country: 'gn' });
const byValue = kind('takes a value', { country: 'gn' });
const several = kind(
  'keeps, drops and adds choices',
  { markets: ['France', 'Germany', 'Guinea'] },
  { markets: ['fr', 'de', 'gn'] },
);
const suggested = kind('takes a suggestion', { country: 'Guinea' });
const freeText = kind('takes text that is only part of a suggestion', { country: 'Guin' });
const loaded = kind('takes a choice that a request loads', { city: 'York' }, { city: 'c6' });
const plan = kind('takes a label', { plan: 'Team' }, { plan: 'p3' });
const planByValue = kind('takes a value', { plan: 'p3' });
const date = kind('takes an ISO date', { due: '2025-03-04' });
const volume = kind('takes a number', { volume: 65 });
const quantity = kind('takes a number', { quantity: 42 });
const price = kind('takes a number with decimals', { price: 1234.56 });
const wholePrice = kind('takes a whole number', { price: 2500 });
const phone = kind('takes plain digits', { phone: '4155550123' });
const title = kind('takes text', { title: 'New title' });
const on = kind('turns on', { alerts: true });
const off = kind('turns off', { newsletter: false });

const noSuch = (widget: string, input: Row['input'], lists: string[]): Row => ({
  widget,
  shows: 'refuses what is no choice, and lists the choices',
  input,
  lists,
});
const noCountry = (widget: string) => noSuch(widget, { country: 'Atlantis' }, ['Germany', 'Spain']);
const noMarket = (widget: string) =>
  noSuch(widget, { markets: ['Germany', 'Atlantis'] }, ['Guinea-Bissau']);
const noPlan = (widget: string) => noSuch(widget, { plan: 'Gold' }, ['Free', 'Team Plus']);
const partOfLabel = (widget: string): Row => ({
  widget,
  shows: 'refuses part of a label',
  input: { country: 'Bissau' },
  lists: ['Guinea-Bissau'],
});

const ONE_LINE = 'New text';
const LINES = 'Dear Ada,\n\nIs 1 < 2 & 3 > 2?\nYours';
const write = (widget: string, shows: string, notes: string, saved: unknown): Row => ({
  widget,
  shows,
  input: { notes },
  saves: { notes: saved },
  person: retype(EDITOR, notes),
});
const oneLine = (widget: string, saved: unknown) =>
  write(widget, 'replaces its text with one line', ONE_LINE, saved);
const lines = (widget: string, saved: unknown) =>
  write(widget, 'replaces its text with several lines', LINES, saved);

const choose = (trigger = COMBOBOX) => steps(click(trigger), pick('Guinea'));
const chooseSeveral = (trigger = COMBOBOX) =>
  steps(click(trigger), pick('Spain', 'Germany', 'Guinea'), press('Escape'));
const search = (label: string) => steps(retype(COMBOBOX, label), pick(label));
const slide = steps(press('Tab'), press('ArrowRight', 9));
const clickTeam = click(text('Team'));

// Ant's elements with the role of an option have no size, and serve screen readers only.
const antOption = (label: string) => `.ant-select-item-option[title="${label}"]`;
const ANT_OPTION_HEIGHT = 32;
const antPick = (...labels: string[]) => steps(...labels.map((label) => click(antOption(label))));
const calendar = steps(
  click(INPUT),
  click('.flatpickr-next-month'),
  click('.flatpickr-next-month'),
  retype('.cur-year', '2025'),
  press('Enter'),
  click('[aria-label="March 4, 2025"]'),
);

export const LIBRARIES: Library[] = [
  {
    name: 'MUI',
    app: 'mui',
    rows: [
      byLabel('Select', choose()),
      byValue('Select', choose()),
      noCountry('Select'),
      several('multiple Select', chooseSeveral()),
      noMarket('multiple Select'),
      byLabel('Autocomplete', search('Guinea')),
      noCountry('Autocomplete'),
      partOfLabel('Autocomplete'),
      several(
        'multiple Autocomplete',
        steps(click(COMBOBOX), press('Backspace'), search('Germany'), search('Guinea')),
      ),
      suggested('freeSolo Autocomplete', search('Guinea')),
      // Only Enter commits the text, and it submits the form too.
      {
        ...freeText('freeSolo Autocomplete', steps(retype(COMBOBOX, 'Guin'), press('Enter'))),
        submits: true,
      },
      loaded('remote Autocomplete', search('York')),
      date('DatePicker', steps(click(role('spinbutton', 'Month')), type('03042025'))),
      volume('Slider', slide),
      on('Switch', click(text('Alerts'))),
      off('Checkbox', click(text('Newsletter'))),
      plan('RadioGroup', clickTeam),
      planByValue('RadioGroup', clickTeam),
    ],
  },
  {
    name: 'Ant Design',
    app: 'antd',
    popup: '.ant-select-dropdown, .ant-picker-dropdown',
    rows: [
      title('Input', retype(INPUT, 'New title')),
      byLabel('Select', steps(click(COMBOBOX), antPick('Guinea'))),
      byValue('Select', steps(click(COMBOBOX), antPick('Guinea'))),
      noCountry('Select'),
      byLabel('searchable Select', steps(retype(COMBOBOX, 'Guinea'), antPick('Guinea'))),
      partOfLabel('searchable Select'),
      several(
        'multiple Select',
        steps(click('.ant-select'), antPick('Spain', 'Germany', 'Guinea'), press('Escape')),
      ),
      kind(
        'takes a label far down its list',
        { room: 'Room 437' },
        { room: 'r437' },
      )(
        'virtualised Select',
        steps(
          click(COMBOBOX),
          scroll(antOption('Room 2'), 434 * ANT_OPTION_HEIGHT),
          antPick('Room 437'),
        ),
      ),
      suggested('AutoComplete', steps(retype(COMBOBOX, 'Guin'), antPick('Guinea'))),
      freeText('AutoComplete', steps(retype(COMBOBOX, 'Guin'), press('Escape'))),
      date('DatePicker', steps(retype(INPUT, '2025-03-04'), press('Tab'))),
      quantity('InputNumber', retype(INPUT, '42')),
      volume('Slider', slide),
      on('Switch', click(role('switch'))),
      plan('Radio.Group', clickTeam),
    ],
  },
  {
    name: 'Radix',
    app: 'radix',
    rows: [
      byLabel('Select', choose()),
      byValue('Select', choose()),
      noCountry('Select'),
      volume('Slider', slide),
      on('Switch', click(role('switch'))),
      off('Checkbox', click(role('checkbox'))),
      plan('RadioGroup', clickTeam),
      planByValue('RadioGroup', clickTeam),
      noPlan('RadioGroup'),
    ],
  },
  {
    name: 'Headless UI',
    app: 'headless-ui',
    rows: [
      byLabel('Listbox', choose('[aria-haspopup]')),
      noCountry('Listbox'),
      several('multiple Listbox', chooseSeveral('[aria-haspopup]')),
      byLabel('Combobox', search('Guinea')),
      partOfLabel('Combobox'),
      on('Switch', click(role('switch'))),
      plan('RadioGroup', clickTeam),
    ],
  },
  {
    name: 'react-select',
    app: 'react-select',
    rows: [
      byLabel('Select', search('Guinea')),
      noCountry('Select'),
      kind(
        'replaces its choices',
        { markets: ['Germany', 'Guinea'] },
        { markets: ['de', 'gn'] },
      )(
        'multiple Select',
        steps(
          click(role('button', 'Remove France')),
          click(role('button', 'Remove Spain')),
          search('Germany'),
          search('Guinea'),
        ),
      ),
      noMarket('multiple Select'),
      loaded('AsyncSelect', search('York')),
      byLabel('CreatableSelect', search('Guinea')),
      kind('creates a choice', { country: 'Atlantis' })(
        'CreatableSelect',
        steps(retype(COMBOBOX, 'Atlantis'), pick('Create "Atlantis"')),
      ),
    ],
  },
  {
    name: 'Vuetify',
    app: 'vuetify',
    rows: [
      byLabel('v-select', choose('.v-field')),
      noCountry('v-select'),
      several('multiple v-select', chooseSeveral('.v-field')),
      byLabel('v-autocomplete', steps(retype('input[type=text]', 'Guinea'), pick('Guinea'))),
      partOfLabel('v-autocomplete'),
      suggested('v-combobox', steps(retype('input[type=text]', 'Guin'), pick('Guinea'))),
      freeText('v-combobox', steps(retype('input[type=text]', 'Guin'), press('Tab'))),
      volume('v-slider', slide),
      on('v-switch', click(text('Alerts'))),
      plan('v-radio-group', clickTeam),
      quantity('v-number-input', retype(INPUT, '42')),
    ],
  },
  {
    name: 'Bits UI',
    app: 'bits-ui',
    rows: [
      byLabel('Select', choose('[aria-haspopup]')),
      byValue('Select', choose('[aria-haspopup]')),
      noCountry('Select'),
      byLabel('Combobox', search('Guinea')),
      volume('Slider', slide),
      on('Switch', click(role('switch'))),
      plan('RadioGroup', clickTeam),
      date('DateField', steps(click('[data-segment=month]'), type('03042025'))),
    ],
  },
  {
    name: 'Shoelace',
    app: 'shoelace',
    rows: [
      byLabel('sl-select', choose('sl-select')),
      byValue('sl-select', choose('sl-select')),
      noCountry('sl-select'),
      several('multiple sl-select', chooseSeveral('sl-select')),
      volume('sl-range', slide),
      on('sl-switch', click('sl-switch')),
      plan('sl-radio-group', clickTeam),
      title('sl-input', retype(INPUT, 'New title')),
    ],
  },
  {
    name: 'IMask',
    app: 'imask',
    rows: [
      phone('phone mask', retype(INPUT, '4155550123')),
      price('number mask', retype(INPUT, '1234,56')),
      date('date mask', retype(INPUT, '04032025')),
    ],
  },
  {
    name: 'react-number-format',
    app: 'react-number-format',
    rows: [
      price('dollar NumericFormat', retype(INPUT, '1234.56')),
      price('euro NumericFormat', retype(INPUT, '1234,56')),
      phone('PatternFormat', retype(INPUT, '4155550123')),
    ],
  },
  {
    name: 'AutoNumeric',
    app: 'autonumeric',
    rows: [
      price('dollar field', retype(INPUT, '1234.56')),
      price('euro field', retype(INPUT, '1234,56')),
      wholePrice('euro field', retype(INPUT, '2500')),
    ],
  },
  {
    name: 'flatpickr',
    app: 'flatpickr',
    popup: '.flatpickr-calendar',
    rows: [
      date('default picker', calendar),
      date('altInput picker', calendar),
      date('allowInput picker', steps(retype(INPUT, '04/03/2025'), click('html'))),
    ],
  },
  {
    name: 'TipTap',
    app: 'tiptap',
    rows: [
      oneLine('editor', '<p>New text</p>'),
      lines('editor', '<p>Dear Ada,</p><p></p><p>Is 1 &lt; 2 &amp; 3 &gt; 2?</p><p>Yours</p>'),
    ],
  },
  {
    name: 'Quill',
    app: 'quill',
    rows: [
      oneLine('editor', [{ insert: `${ONE_LINE}\n` }]),
      lines('editor', [{ insert: `${LINES}\n` }]),
    ],
  },
  {
    name: 'CodeMirror',
    app: 'codemirror',
    rows: [
      oneLine('editor', ONE_LINE),
      lines('editor', LINES),
      lines('editor with a parent', LINES),
      lines('editor for a textarea', LINES),
    ],
  },
  {
    name: 'CodeMirror 5',
    app: 'codemirror-5',
    rows: ['editor', 'editor for a textarea'].map((widget) => ({
      ...lines(widget, LINES),
      person: retype('.CodeMirror', LINES),
    })),
  },
  {
    name: 'react-hook-form',
    app: 'react-hook-form',
    rows: [
      {
        widget: 'input',
        shows: 'is not done when its error shows in a plain paragraph',
        input: { username: 'al' },
        person: retype(INPUT, 'al'),
        rejects: 'Use at least 3 characters',
      },
    ],
  },
];
