import { expect } from 'chai';
import { closeWidgets, EITHER_REFUSAL, mountWidgets, namedBy } from './page.js';
import { dateText, segments, slider, spinbutton } from './values.js';

afterEach(closeWidgets);

describe('a slider', () => {
  const mountSlider = (settings = {}) => mountWidgets({ volume: slider(settings) });

  it('is offered as a number with its bounds', async () => {
    const { volume } = await mountSlider().properties('save');
    expect(volume).to.include({ minimum: 0, maximum: 100 });
    expect(volume.type).to.be.oneOf(['number', 'integer']);
  });

  it('goes up, down and to both ends by the arrow keys alone', async () => {
    const page = mountSlider();
    for (const volume of [35, 7, 100, 0]) await page.saves({ volume });
  });

  it('crosses a large range', () =>
    mountSlider({ max: 100_000, page: 1000 }).saves({ volume: 73_421 }));

  it('crosses thousands of steps with no Page Up', () =>
    mountSlider({ max: 5000 }).saves({ volume: 3210 }));

  it('takes fractions below zero', () =>
    mountSlider({ value: 0.5, min: -1, max: 1, step: 0.1 }).saves({ volume: -0.3 }));

  it('refuses a value between two steps, and goes back', () =>
    mountSlider({ step: 5 }).refuses({ volume: 42 }, ...EITHER_REFUSAL));

  it('refuses a value beyond its bounds', () =>
    mountSlider().refuses({ volume: 101 }, 'INVALID_PARAMS'));

  it('goes by its number, where its words hold another', () =>
    mountSlider({
      value: 30,
      max: 240,
      step: 15,
      words: (minutes) => `${minutes / 60} hours`,
    }).saves({ volume: 90 }));

  it('may be named by a hidden input', () =>
    mountWidgets({ volume: namedBy('input', slider()) }).saves({ volume: 25 }));
});

describe('a slider with two thumbs', () => {
  const mountRange = () => mountWidgets({ price: slider({ value: [40, 60], step: 5 }) });

  it('is offered as one array', async () => {
    const properties = await mountRange().properties('save');
    expect(properties).to.have.keys('price');
    expect(properties.price.type).to.equal('array');
  });

  for (const [where, price] of Object.entries({
    around: [10, 90],
    above: [70, 85],
    below: [5, 25],
  })) {
    it(`takes a range ${where} the old one`, () => mountRange().saves({ price }));
  }

  it('has both thumbs back when the second cannot reach its value', () =>
    mountRange().refuses({ price: [10, 93] }, ...EITHER_REFUSAL));
});

for (const [kind, tag] of Object.entries({
  'a spinbutton that is an input': 'input',
  'a spinbutton that takes only arrow keys': 'div',
})) {
  describe(kind, () => {
    const mountGuests = () => mountWidgets({ guests: namedBy('control', spinbutton(tag)) });

    it('goes up and down', async () => {
      const page = mountGuests();
      for (const guests of [17, 1]) await page.saves({ guests });
    });

    it('refuses a value that it would clamp', () =>
      mountGuests().refuses({ guests: 41 }, ...EITHER_REFUSAL));

    it('refuses a value that it would round', () =>
      mountGuests().refuses({ guests: 3.5 }, ...EITHER_REFUSAL));
  });
}

for (const order of [
  ['day', 'month', 'year'],
  ['month', 'day', 'year'],
]) {
  describe(`a date in segments of ${order.join(', ')}`, () => {
    const mountDate = (settings = {}) => mountWidgets({ arrival: segments(order, settings) });

    it('is offered as one date', async () => {
      const properties = await mountDate().properties('save');
      expect(properties).to.have.keys('arrival');
      expect(properties.arrival).to.include({ type: 'string', format: 'date' });
    });

    it('takes an ISO date while empty', () => mountDate().saves({ arrival: '2031-03-04' }));

    it('replaces a date', () =>
      mountDate({ value: '2029-12-31' }).saves({ arrival: '2031-01-02' }));

    it('takes a date by the arrow keys alone', () =>
      mountDate({ takesDigits: false }).saves({ arrival: '2027-11-28' }));

    it('refuses a day that the month lacks', () =>
      mountDate({ value: '2029-12-31' }).refuses({ arrival: '2031-02-30' }, ...EITHER_REFUSAL));
  });
}

describe('a time in segments', () => {
  const mountTime = () => mountWidgets({ start: segments(['hour', 'minute'], { value: '09:30' }) });

  it('takes an afternoon, and midnight', async () => {
    const page = mountTime();
    for (const start of ['14:05', '00:00']) await page.saves({ start });
  });

  it('refuses an hour that no day has', () =>
    mountTime().refuses({ start: '25:00' }, ...EITHER_REFUSAL));
});

describe("a text input with a date's format as its placeholder", () => {
  for (const [placeholder, text] of Object.entries({
    'DD/MM/YYYY': '04/03/2031',
    'MM/DD/YYYY': '03/04/2031',
    'DD.MM.YYYY': '04.03.2031',
  })) {
    it(`gets an ISO date as ${placeholder}`, async () => {
      const arrival = namedBy('control', dateText(placeholder));
      await mountWidgets({ arrival }).saves({ arrival: '2031-03-04' });
      expect(arrival.control.value).to.equal(text);
    });
  }
});
