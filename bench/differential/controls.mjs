// Each kind of native control: the values that it takes, its HTML, and how a person enters a value.

export const OPTIONS = ['ash', 'birch', 'cedar', 'douglas'];
const WORDS = ['Lamp', 'two words', 'a&b=c+d', 'Åse Øye', '100%', ' padded ', '<i>"x"</i>', '007'];
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const escaped = (text) => String(text).replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const two = (number) => String(number).padStart(2, '0');
const word = (dice) => dice.pick(WORDS);
const month = (dice) => `${dice.between(2020, 2030)}-${two(dice.between(1, 12))}`;
const date = (dice) => `${month(dice)}-${two(dice.between(1, 28))}`;
const time = (dice) => `${two(dice.between(0, 23))}:${two(dice.between(0, 59))}`;
const some = (dice) => OPTIONS.filter(() => dice.chance(0.4));

const input = (type, more = '') => {
  return (attributes, value) =>
    `<input type="${type}" ${attributes} ${more} value="${escaped(value)}">`;
};

const boxes = (type) => (attributes, value) =>
  OPTIONS.map((option) => {
    const checked = [value].flat().includes(option) ? 'checked' : '';
    return `<label><input type="${type}" ${attributes} value="${option}" ${checked}>${option}</label>`;
  }).join('');

export const optionsHtml = (options, chosen) =>
  options
    .map((option) => `<option ${[chosen].flat().includes(option) ? 'selected' : ''}>${option}`)
    .join('');

const list = (more) => (attributes, value, options) =>
  `<select ${attributes} ${more}>${optionsHtml(options ?? OPTIONS, value)}</select>`;

async function retype(control, value) {
  if ((await control.inputValue()) === String(value)) return;
  const { keyboard } = control.page();
  await control.click();
  await keyboard.press('ControlOrMeta+a');
  await (value === '' ? keyboard.press('Delete') : keyboard.type(String(value)));
  await keyboard.press('Tab');
}

/** `keys` gives what to type into the parts of a date or a time, in American order. */
const inParts = (keys) => async (control, value) => {
  const { keyboard } = control.page();
  await control.click({ position: { x: 8, y: 10 } });
  for (const key of keys(...value.split(/[-T:W]+/))) await keyboard.press(key.replace('\t', 'Tab'));
};
const clock = (hour, minute) => `${two(hour % 12 || 12)}${minute}${hour < 12 ? 'A' : 'P'}`;

const typed = (type, value, more) => ({
  value,
  blank: '',
  html: input(type, more),
  enter: retype,
  isTyped: true,
});
const dated = (type, value, keys) => ({ ...typed(type, value), enter: inParts(keys) });

/** `blank` is the value with no default, where the kind has one. Only `isTyped` can be read-only. */
export const CONTROLS = {
  text: typed('text', (dice) => (dice.chance(0.15) ? '' : word(dice))),
  search: typed('search', word),
  tel: typed('tel', (dice) => `+47 ${dice.between(1000, 9999)}`),
  email: typed('email', (dice) => `${dice.pick(OPTIONS)}@example.com`),
  url: typed('url', (dice) => `https://example.com/${dice.pick(OPTIONS)}?a=1`),
  number: typed('number', (dice) => dice.between(-5, 500)),
  decimal: typed('number', (dice) => dice.between(0, 9999) / 100, 'step="0.01"'),
  textarea: {
    ...typed('', (dice) => `${word(dice)}\n${word(dice)}`),
    html: (attributes, value) => `<textarea ${attributes}>${escaped(value)}</textarea>`,
  },
  date: dated('date', date, (y, m, d) => m + d + y),
  time: dated('time', time, clock),
  month: dated('month', month, (y, m) => `${MONTHS[m - 1]}\t${y}`),
  week: dated(
    'week',
    (dice) => `2027-W${two(dice.between(1, 52))}`,
    (y, w) => w + y,
  ),
  'datetime-local': dated(
    'datetime-local',
    (dice) => `${date(dice)}T${time(dice)}`,
    (y, m, d, hour, minute) => `${m}${d}${y}\t${clock(hour, minute)}`,
  ),
  range: {
    value: (dice) => dice.between(0, 5) * 2,
    html: input('range', 'max="10" step="2"'),
    async enter(control, value) {
      await control.press('Home');
      for (let at = 0; at < value; at += 2) await control.press('ArrowRight');
    },
  },
  color: {
    value: (dice) => dice.pick(['#ff8800', '#0a0b0c', '#336699']),
    html: input('color'),
    // The picker is a window of the browser's, which Playwright cannot click.
    enter: (control, value) => control.fill(value),
  },
  checkbox: {
    value: (dice) => dice.chance(0.5),
    html: (attributes, value) => `<input type="checkbox" ${attributes} ${value ? 'checked' : ''}>`,
    async enter(control, value) {
      if ((await control.isChecked()) !== value) await control.click();
    },
  },
  radios: {
    value: (dice) => dice.pick(OPTIONS),
    blank: '',
    html: boxes('radio'),
    enter: (controls, value) => controls.nth(OPTIONS.indexOf(value)).click(),
  },
  checkboxes: {
    value: some,
    html: boxes('checkbox'),
    async enter(controls, values) {
      for (const [at, option] of OPTIONS.entries()) {
        await controls.nth(at).setChecked(values.includes(option));
      }
    },
  },
  select: {
    value: (dice) => dice.pick(OPTIONS),
    html: list(''),
    // The options of a list begin with different letters, so one key makes one change.
    enter: (control, value) => control.press(value[0]),
  },
  'select multiple': {
    value: some,
    html: list('multiple'),
    async enter(control, values) {
      for (const [at, name] of OPTIONS.entries()) {
        const option = control.locator('option').nth(at);
        const selected = await option.evaluate((element) => element.selected);
        if (selected !== values.includes(name))
          await option.click({ modifiers: ['ControlOrMeta'] });
      }
    },
  },
  'texts of one name': {
    value: (dice) => [word(dice), word(dice)],
    blank: ['', ''],
    html: (attributes, values) => values.map((value) => input('text')(attributes, value)).join(''),
    async enter(controls, values) {
      for (const [at, value] of values.entries()) await retype(controls.nth(at), value);
    },
  },
  // No job gives these a value, since a call may not. The form still sends them.
  hidden: { value: word, html: input('hidden') },
  password: { value: word, html: input('password') },
  file: { value: () => '', html: input('file') },
};
