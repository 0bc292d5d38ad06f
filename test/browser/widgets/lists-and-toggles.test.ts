import { expect } from 'chai';
import { listbox, radioGroup, toggle } from './choices.js';
import { closeWidgets, mountWidgets, namedBy } from './page.js';

afterEach(closeWidgets);

for (const [takes, ways] of Object.entries({ keys: { pointer: false }, clicks: { keys: false } })) {
  describe(`a listbox that takes only ${takes}`, () => {
    const mountList = () => mountWidgets({ country: listbox({ value: ['NO'], ...ways }) });

    it('takes a whole label, above or below its choice', async () => {
      const page = mountList();
      await page.saves({ country: 'Guinea' }, { country: 'GN' });
      await page.saves({ country: 'peru' }, { country: 'PE' });
    });

    it('refuses a wrong choice, and lists its own', async () => {
      expect(await mountList().refuses({ country: 'Atlantis' }, 'INVALID_PARAMS')).to.include(
        'Peru',
      );
    });

    it('refuses a disabled option', () =>
      mountList().refuses({ country: 'Narnia' }, 'INVALID_PARAMS'));
  });

  describe(`a listbox of several choices that takes only ${takes}`, () => {
    const mountList = () =>
      mountWidgets({ countries: listbox({ multiple: true, value: ['GW', 'NO'], ...ways }) });

    it('replaces the set', () =>
      mountList().saves({ countries: ['Norway', 'Guinea'] }, { countries: ['GN', 'NO'] }));

    it('is cleared by an empty array', () => mountList().saves({ countries: [] }));

    it('keeps its set when one choice is wrong', () =>
      mountList().refuses({ countries: ['Peru', 'Atlantis'] }, 'INVALID_PARAMS'));
  });

  for (const role of ['switch', 'checkbox']) {
    describe(`a ${role} that takes only ${takes}`, () => {
      it('is turned on, left on, and turned off', async () => {
        const page = mountWidgets({ alerts: namedBy('control', toggle(role, ways)) });
        for (const alerts of [true, true, false]) await page.saves({ alerts });
      });
    });
  }

  describe(`a radio group that takes only ${takes}`, () => {
    const mountSizes = () => mountWidgets({ size: radioGroup(ways) });

    it('takes a label', () => mountSizes().saves({ size: 'Large' }, { size: 'l' }));

    it('refuses a wrong choice, and lists its own', async () => {
      expect(await mountSizes().refuses({ size: 'Tiny' }, 'INVALID_PARAMS')).to.include('Medium');
    });

    it('refuses a disabled radio', () =>
      mountSizes().refuses({ size: 'Extra large' }, 'INVALID_PARAMS'));
  });
}

describe('widgets that keep their names on hidden inputs', () => {
  const mountAll = () =>
    mountWidgets({
      country: namedBy('input', listbox()),
      alerts: namedBy('input', toggle('switch')),
      size: namedBy('input', radioGroup()),
    });

  it('are offered under those names, with their labels', async () => {
    const properties = await mountAll().properties('save');
    expect(properties).to.have.keys('country', 'alerts', 'size');
    expect(properties.alerts.type).to.equal('boolean');
    expect(properties.size.description).to.include('Size');
  });

  it('are filled through the widgets, which set the inputs', async () => {
    const page = mountAll();
    await page.saves(
      { country: 'Peru', alerts: true, size: 'Medium' },
      { country: 'PE', alerts: true, size: 'm' },
    );
    expect(Object.fromEntries(page.sent[0])).to.eql({ country: 'PE', alerts: 'true', size: 'm' });
  });
});
