import { expect } from 'chai';
import { combobox, COUNTRIES, option, searchOf } from './choices.js';
import { closeWidgets, EITHER_REFUSAL, mountWidgets, namedBy } from './page.js';

afterEach(closeWidgets);

const mountCountry = (settings = {}) =>
  mountWidgets({ country: combobox({ value: 'PE', ...settings }) });

for (const [kind, settings] of Object.entries({
  'a select-only combobox': {},
  'a select-only combobox that takes only keys': { pointer: false },
  'a select-only combobox that takes only clicks': { keys: false },
  'a combobox that opens on mousedown, into a portal': {
    opensOn: 'mousedown',
    portal: true,
    keys: false,
  },
  'a button with a listbox popup': { tag: 'button', portal: true },
  'an editable combobox': { tag: 'input' },
  'an editable combobox that takes only keys': { tag: 'input', pointer: false, portal: true },
  'an editable combobox that picks on mousedown': {
    tag: 'input',
    keys: false,
    picksOn: 'mousedown',
  },
  'a combobox that searches a server': { tag: 'input', portal: true, search: searchOf(COUNTRIES) },
})) {
  describe(kind, () => {
    it('takes the whole label, and not a longer one that holds it', async () => {
      const page = mountCountry(settings);
      await page.saves({ country: 'Guinea' }, { country: 'GN' });
      await page.saves({ country: 'Norway' }, { country: 'NO' });
    });

    it('takes a label in another case, without its accents', () =>
      mountCountry(settings).saves({ country: 'REUNION' }, { country: 'RE' }));

    it('keeps the choice that it already holds', () =>
      mountCountry(settings).saves({ country: 'Peru' }, { country: 'PE' }));

    it('refuses a part of a label, and lists what was shown', async () => {
      const error = await mountCountry(settings).refuses({ country: 'Guin' }, 'INVALID_PARAMS');
      expect(error).to.include('Guinea-Bissau').and.include('Equatorial Guinea');
    });

    it('refuses text that is no option', () =>
      mountCountry(settings).refuses({ country: 'Atlantis' }, 'INVALID_PARAMS'));

    it('refuses a disabled option', () =>
      mountCountry(settings).refuses({ country: 'Narnia' }, 'INVALID_PARAMS'));
  });
}

describe('a choice', () => {
  it('may be given by its value', () =>
    mountCountry({ showsValues: true }).saves({ country: 'GN' }));

  it('stays when it is left out', () => mountCountry().saves({}, { country: 'PE' }));

  it('fills a combobox that was empty', () =>
    mountCountry({ value: null }).saves({ country: 'Norway' }, { country: 'NO' }));

  it('is not taken from the only option that is left', () =>
    mountCountry({ tag: 'input' }).refuses({ country: 'Norw' }, 'INVALID_PARAMS'));

  for (const tag of ['div', 'input']) {
    it(`is refused where two options of a ${tag} have its label`, () => {
      const options = [option('Salem', 'or'), option('Salem', 'ma'), option('Boston')];
      return mountWidgets({ city: combobox({ tag, options, value: 'Boston' }) }).refuses(
        { city: 'Salem' },
        'INVALID_PARAMS',
      );
    });

    it(`is cleared from a ${tag} by an empty string`, () =>
      mountCountry({ tag, clearable: true }).saves({ country: '' }, { country: null }));

    it(`is not said to be cleared from a ${tag} that cannot be`, () =>
      mountCountry({ tag }).refuses({ country: '' }, ...EITHER_REFUSAL));

    for (const naming of ['control', 'input'] as const) {
      it(`reaches a ${tag} that is named by its ${naming === 'input' ? 'hidden input' : 'own attribute'}`, () =>
        mountWidgets({ country: namedBy(naming, combobox({ tag, value: 'PE' })) }).saves(
          { country: 'Guinea' },
          { country: 'GN' },
        ));
    }
  }

  it('prefers the label with the very accents that were given', () => {
    const options = [option('Leon'), option('León')];
    return mountWidgets({ city: combobox({ options }) }).saves({ city: 'León' });
  });
});

describe('a virtual list of 1,000 options', () => {
  const options = Array.from({ length: 1000 }, (_, at) => option(`Room ${at + 1}`, at + 1));
  const mountRooms = (settings) =>
    mountWidgets({
      room: combobox({
        label: 'Room',
        options,
        value: 2,
        virtual: true,
        portal: true,
        ...settings,
      }),
    });

  for (const [how, settings] of Object.entries({
    typing: { tag: 'input' },
    'keys alone': { pointer: false },
    'scrolling alone': { keys: false },
  })) {
    it(`gives up an option far down by ${how}`, () =>
      mountRooms(settings).saves({ room: 'Room 870' }, { room: 870 }));
  }

  it('gives up an option above the one that is chosen', () =>
    mountRooms({ value: 900 }).saves({ room: 'Room 9' }, { room: 9 }));

  it('refuses an option that it lacks, in a short message', async () => {
    const error = await mountRooms({}).refuses({ room: 'Room 1001' }, 'INVALID_PARAMS');
    expect(error.length).to.be.below(4000);
  });
});

for (const [kind, settings] of Object.entries({
  'an editable combobox with chips': { tag: 'input', portal: true },
  'an editable combobox with chips that takes only keys': { tag: 'input', pointer: false },
  'a select-only combobox with chips': { keys: false },
})) {
  describe(kind, () => {
    const mountChips = () => mountCountry({ multiple: true, value: ['PE', 'NO'], ...settings });

    it('is offered as an array', async () => {
      expect((await mountChips().properties('save')).country?.type).to.equal('array');
    });

    it('replaces the set', () =>
      mountChips().saves({ country: ['Guinea', 'Réunion'] }, { country: ['GN', 'RE'] }));

    it('keeps a choice that is given again', () =>
      mountChips().saves({ country: ['Norway', 'Guinea'] }, { country: ['NO', 'GN'] }));

    it('is cleared by an empty array', () => mountChips().saves({ country: [] }));

    it('has its old set back when one choice is wrong', () =>
      mountChips().refuses({ country: ['Guinea', 'Atlantis'] }, 'INVALID_PARAMS'));
  });
}

describe('a combobox that takes free text', () => {
  const mountFree = () => mountCountry({ tag: 'input', freeText: true });

  it('keeps text that is no option', () => mountFree().saves({ country: 'Atlantis' }));

  it('keeps text that only begins an option', () => mountFree().saves({ country: 'Norw' }));

  it('picks the option that the text names', () =>
    mountFree().saves({ country: 'Guinea' }, { country: 'GN' }));
});

describe('a combobox that depends on an earlier one', () => {
  const CITIES = { NO: [option('Oslo'), option('Bergen')], PE: [option('Lima'), option('Cusco')] };

  function mountPair(load) {
    const city = combobox({ label: 'City', options: [], portal: true });
    async function onChange(code) {
      city.setOptions([]);
      city.setOptions(await load(CITIES[code] ?? []));
    }
    return mountWidgets({ country: combobox({ onChange, clearable: true }), city });
  }

  const loadLate = (cities) => searchOf(cities)('');

  it('is filled in the same call, whatever the order of the arguments', () =>
    mountPair((cities) => cities).saves(
      { city: 'Bergen', country: 'Norway' },
      { country: 'NO', city: 'Bergen' },
    ));

  it('is filled once its options have loaded', () =>
    mountPair(loadLate).saves(
      { country: 'Peru', city: 'Cusco' },
      { country: 'PE', city: 'Cusco' },
    ));

  it('refuses an option of another list, and names those of its own', async () => {
    const error = await mountPair(loadLate).refuses(
      { country: 'Peru', city: 'Oslo' },
      'INVALID_PARAMS',
    );
    expect(error).to.include('Lima').and.include('Cusco');
  });
});
