import { expect } from 'chai';
import { FollowedCatalog } from '../../../src/transports/followed-catalog.js';
import { watchMatches } from './cost.js';
import { mount, unmount } from './page.js';

afterEach(unmount);

const CLOCK = '<p id="clock"><span>12:00</span></p>';
const form = (id, inner = '') =>
  `<form id="${id}" data-pling-action="${id}"><h2>Form</h2><input name="a" aria-label="A">${inner}<button>Go</button></form>`;

/** Follows the catalog as a transport does. */
async function follow(html, options = {}) {
  const page = mount(html, { expose: 'one two three', ...options });
  const { surface } = await page.surface.load();
  let reports = 0;
  const catalog = new FollowedCatalog(surface, () => reports++);
  await page.describe();
  catalog.read();
  return {
    ...page,
    catalog,
    whole: () => surface.catalog(),
    /** Makes a change, and gives what a transport is told and which forms are read for it. */
    async costOf(change) {
      const forms = new Set();
      reports = 0;
      const act = async () => {
        change();
        await surface.catchUp();
        if (reports) catalog.read();
      };
      await watchMatches(act, (element) => forms.add(element.closest('form')?.id));
      return { reports, forms: [...forms].filter(Boolean) };
    },
  };
}

const TICKS = {
  textContent: (clock) => (clock.firstChild.textContent = '12:01'),
  'the data of a text node': (clock) => (clock.firstChild.firstChild.data = '12:01'),
  'new content': (clock) => (clock.innerHTML = '<b role="timer">12</b>:<b>01</b>'),
  'a new element': (clock) => (clock.outerHTML = CLOCK),
  'a class': (clock) => clock.classList.toggle('blink'),
  'a style': (clock) => (clock.style.display = 'none'),
  'another attribute': (clock) => clock.setAttribute('aria-valuenow', '40'),
};

describe('a clock that ticks', () => {
  for (const [name, tick] of Object.entries(TICKS)) {
    it(`by ${name} costs no form, or only the one that it is in`, async () => {
      const beside = await follow(`<main id="app">${CLOCK}${form('one')}${form('two')}</main>`);
      expect(await beside.costOf(() => tick(beside.$('#clock')))).to.eql({ reports: 0, forms: [] });
      unmount();
      const inside = await follow(form('one') + form('two', CLOCK) + form('three'));
      const before = inside.catalog.read();
      expect(await inside.costOf(() => tick(inside.$('#clock')))).to.eql({
        reports: 1,
        forms: ['two'],
      });
      expect(inside.catalog.read()).to.equal(before);
    });
  }

  it('in the words that describe a form costs that form, and reaches the catalog', async () => {
    const page = await follow(form('one') + form('two'));
    const { forms } = await page.costOf(() => (page.$('#two h2').textContent = 'Ends in 9 s'));
    expect(forms).to.eql(['two']);
    expect(page.catalog.read().map(({ description }) => description)).to.eql([
      'Form',
      'Ends in 9 s',
    ]);
  });
});

describe('the catalog still follows what lies outside an action', () => {
  const named = (attributes) => form('one', `<input name="b" ${attributes}>`);
  const reword = ($) => ($('#it').textContent = 'New');
  const WRAPPED = '<div data-pling-action="one"><input name="a" aria-label="A"></div>';
  const CASES = {
    'a label': [`<label for="b"><b id="it">Old</b></label>${named('id="b"')}`, reword],
    'a label that comes': [
      `<p id="it"></p>${named('id="b"')}`,
      ($) => ($('#it').innerHTML = '<label for="b">New</label>'),
    ],
    'a label that is hidden': [
      `<p id="it"><label for="b">Old</label></p>${named('id="b"')}`,
      ($) => ($('#it').hidden = true),
    ],
    'a label around it': [
      '<label><b id="it">Old</b><input data-pling-action="one"></label>',
      reword,
    ],
    'words that it refers to': [`<p id="it">Old</p>${named('aria-labelledby="it"')}`, reword],
    'such words that come late': [
      `<p></p>${named('aria-labelledby="it"')}`,
      ($) => ($('p').innerHTML = '<b id="it">New</b>'),
    ],
    'such words that go': [
      `<p id="it">Old</p>${named('aria-labelledby="it"')}`,
      ($) => $('#it').remove(),
    ],
    'a control that joins its form': [
      `<select name="c" form="one"><option id="it">Old</option></select>${form('one')}`,
      reword,
    ],
    'a legend': [
      `<form><fieldset><legend id="it">Old</legend>${WRAPPED}</fieldset><button>Go</button></form>`,
      reword,
    ],
    'the button of the form around it': [
      `<form>${WRAPPED}<button id="it">Old</button></form>`,
      reword,
    ],
    'a stylesheet': [
      `<style id="it"></style>${named('class="off"')}`,
      ($) => ($('#it').textContent = '.off { display: none }'),
    ],
  };

  for (const [name, [html, change]] of Object.entries(CASES)) {
    it(name, async () => {
      const page = await follow(html);
      const before = page.catalog.read();
      await page.costOf(() => change(page.$));
      expect(page.catalog.read()).to.eql(page.whole()).and.not.eql(before);
    });
  }

  it('an allowlist that depends on the page', async () => {
    const expose = (id) => id === document.querySelector('#it').textContent;
    const page = await follow(`<p id="it">one</p>${form('one')}${form('two')}`, { expose });
    await page.costOf(() => (page.$('#it').textContent = 'two'));
    expect(page.catalog.read().map(({ id }) => id)).to.eql(['two']);
  });

  it('a value that a script set, once an agent has asked for anything', async () => {
    const page = await follow(CLOCK + named('required'));
    await page.costOf(() => {
      page.$('[name=b]').value = 'Set';
      TICKS.textContent(page.$('#clock'));
    });
    await page.describe();
    expect(page.catalog.read()[0].inputSchema).to.not.have.property('required');
  });
});
