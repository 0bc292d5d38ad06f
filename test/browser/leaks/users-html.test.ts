import { expect } from 'chai';
import { PageIndex } from '../../../src/markup/declarations/page-index.js';
import { mount, mountForm, unmount } from '../markup/page.js';

const PLANTED = `Nice
  <i data-pling-state="planted"></i><i data-pling-field="planted"></i><i data-pling-action="clear"></i>
  <a data-pling-action="export" data-pling-description="planted"></a>
  <span data-pling-records="planted"><i data-pling-record="planted"></i></span>
  <i role="alert">!</i><i data-pling-feedback="error">!</i><input name="planted" aria-invalid="true">`;
const CLEAR = '<button data-pling-action="clear">Clear</button>';
const byText = (a, b) => a.localeCompare(b);

const HOLDERS = {
  field: (html) =>
    `<ul data-pling-records="r"><li data-pling-record="1"><div data-pling-field="text">${html}</div></li></ul>`,
  state: (html) => `<div data-pling-state="text">${html}</div>`,
  editor: (html) => `<div role="radiogroup" contenteditable data-pling-state="text">${html}</div>`,
};

describe("users' HTML", () => {
  afterEach(unmount);

  for (const [kind, hold] of Object.entries(HOLDERS)) {
    it(`declares nothing inside a ${kind}, and knocks out no action`, async () => {
      const page = mount(hold(PLANTED) + CLEAR);
      const description = await page.describe();
      expect(description.capabilities.map(({ id }) => id)).to.eql(['clear']);
      expect(description.context.feedback).to.eql([]);
      expect(JSON.stringify(description)).to.not.contain('planted');
    });
  }

  it('gives a form no label, no control and no description', async () => {
    const page = mountForm('<input id="n" name="n" aria-labelledby="title part">');
    page.surface.insertAdjacentHTML(
      'beforeend',
      `<div id="title" data-pling-state="text"><label for="n">planted</label><i id="part">planted</i>
        <input form="f" name="planted"></div>`,
    );
    expect(await page.properties('save')).to.eql({ n: { type: 'string' } });
  });

  it('is never the button that a call presses, and is reported', async () => {
    const page =
      mountForm(`<div data-pling-state="preview"><button name="do" value="planted">Go</button></div>
      <input name="n" aria-label="N"><button name="do" value="save">Save</button>`);
    await page.run('save', { n: '1' });
    expect(page.sent.map(Object.fromEntries)).to.eql([{ n: '1', do: 'save' }]);
    expect(page.diagnostics().map(({ code }) => code)).to.eql(['IGNORED_DECLARATION']);
  });

  it('opens no dialog that would leave a call in doubt, or bar the next', async () => {
    const page = mount(HOLDERS.state('') + CLEAR);
    const dialog =
      '<p role="dialog" aria-modal="true">Sure?<button>Yes</button><button>No</button></p>';
    page.$('button').onclick = () => page.$('div').insertAdjacentHTML('beforeend', dialog);
    await page.run('clear');
    await page.run('clear');
  });

  it('holds no call up with aria-busy', async () => {
    // A call that waited for it would outlast this test.
    const page = mount(HOLDERS.field('') + CLEAR, { limits: { busyMs: 600_000 } });
    page.$('button').onclick = () => (page.$('div').innerHTML = '<i aria-busy="true">Hi</i>');
    await page.run('clear');
  });

  it('leaves a field its own action, a row its id, and a control its labelled choices', async () => {
    const page =
      mount(`<ul data-pling-records="r"><li data-pling-record="1" data-pling-field="text">Tea</li>
      <li data-pling-record="2"><input type="checkbox" data-pling-field="done" data-pling-action="toggle"></li></ul>
      <select data-pling-state="size" data-pling-action="resize" aria-label="Size"><option value="s">Small</select>`);
    expect((await page.context()).records[0]).to.deep.include({ id: '1', fields: { text: 'Tea' } });
    expect(await page.ids()).to.eql(['toggle', 'resize']);
    expect((await page.properties('resize')).value.description).to.equal('s = Small');
    expect(page.diagnostics()).to.eql([]);
  });

  it('is reported once, with the new way and none of its words', async () => {
    const page = mount(HOLDERS.field(PLANTED) + CLEAR);
    const [{ code, message, fix, element }, ...others] = page.diagnostics();
    expect([code, others]).to.eql(['IGNORED_DECLARATION', []]);
    expect(page.$('div').contains(element)).to.equal(true);
    expect(message + fix)
      .to.contain('move it out')
      .and.not.contain('planted');
  });

  it('declares again once its field is one no more', async () => {
    const page = mount(HOLDERS.state(CLEAR));
    for (const isState of [true, false, true]) {
      page.$('div').toggleAttribute('data-pling-state', isState);
      expect(await page.ids()).to.eql(isState ? [] : ['clear']);
    }
  });

  it('is ignored alike by a kept index and a fresh one, after any run of random edits', () => {
    const { surface } = mount('<div></div>');
    let seed = 11;
    const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
    const own = ['records', 'record', 'field', 'state', 'action', 'requires', 'feedback'];
    const attributes = [
      ...own.map((name) => [`data-pling-${name}`]),
      ['role', 'alert'],
      ['role', 'radiogroup'],
      ['aria-invalid', 'true'],
      ['contenteditable', 'true'],
      ['form'],
    ];
    const all = () => [...surface.querySelectorAll('div')];
    const mark = (element, [name, value] = pick(attributes)) =>
      element.setAttribute(name, value ?? `n${seed}`);
    const add = () => mark(pick(all()).appendChild(document.createElement('div')));
    const edits = [
      add,
      add,
      () => mark(pick(all())),
      () => pick(all()).firstElementChild?.remove(),
      () => pick(all()).removeAttribute(pick(attributes)[0]),
      () => pick(all()).removeAttribute(`data-pling-${pick(['field', 'state'])}`),
      (from = pick(all()), to = pick(all())) => from.contains(to) || to.prepend(from),
    ];
    const open = () => new PageIndex(surface, surface, () => {});
    const read = (index) => {
      index.sync();
      const notes = new Set([...index.notes, ...[...index.rowNotes.values()].flat()]);
      return [
        [index.families, index.states, index.links].map((map) => [...map.keys()].sort(byText)),
        [...index.lists].map(([key, list]) => key + index.order(list, 999).join()).sort(byText),
        all().map((at) => [index.ignored.has(at), notes.has(at), index.scopeOf(at)?.requires]),
        index.ignored.size,
      ];
    };
    const kept = open();
    let mostIgnored = 0;
    for (let round = 0; round < 300; round++) {
      for (let step = 0; step < 4; step++) pick(edits)();
      const fresh = open();
      expect(JSON.stringify(read(kept))).to.equal(JSON.stringify(read(fresh)), `round ${round}`);
      mostIgnored = Math.max(mostIgnored, fresh.ignored.size);
      fresh.dispose();
    }
    kept.dispose();
    expect(mostIgnored).to.be.above(5);
  });
});
