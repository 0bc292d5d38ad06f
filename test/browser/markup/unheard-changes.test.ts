import { expect } from 'chai';
import { mount, unmount } from './page.js';

const note = (text) => `<button data-pling-action="go">Go</button>
  <p data-pling-record="1"><span data-pling-field="text">${text}</span></p>`;

/** Runs `work` in a task that cannot be traced, once the call is waiting. */
function untraced(work) {
  AbortSignal.timeout(100).onabort = work;
}

const SWAPS = {
  'at once': (old, next) => old.replaceWith(next),
  later: (old, next) => (old.remove(), untraced(() => document.body.append(next))),
};

/** A page, and the surface that is to take its place. */
function mountPair(html) {
  const next = mount(html).surface;
  next.remove();
  return { ...mount(note('old')), next };
}

describe('a change that no mutation tells of, on a page with a fast clock', () => {
  let clock;
  let onTick;
  beforeEach(() => {
    onTick = undefined;
    clock = setInterval(() => onTick?.());
  });
  afterEach(() => (clearInterval(clock), unmount()));

  it("is the call's when work that cannot be traced makes it in script", async () => {
    const page = mount(note('old'));
    const rows = [];
    page.surface.records('log', () => rows);
    page.$('button').onclick = () => untraced(() => rows.push({ id: `n${rows.length}` }));
    for (const id of ['n0', 'n1', 'n2']) {
      expect((await page.run('go')).changed.records.added).to.eql([id]);
    }
  });

  for (const [when, swap] of Object.entries(SWAPS)) {
    it(`is the call's when it swaps the surface for one that comes ${when}`, async () => {
      const page = mountPair(note('new'));
      page.$('button').onclick = () => swap(page.surface, page.next);
      expect((await page.run('go')).after.records).to.eql([{ id: '1', fields: { text: 'new' } }]);
    });

    it(`fails an accepted save when the surface that comes ${when} shows an error`, async () => {
      const page = mountPair(`${note('old')}<p data-pling-feedback="error">Out of stock</p>`);
      page.$('button').onclick = async () => {
        await fetch('/answer/200', { method: 'POST' });
        swap(page.surface, page.next);
      };
      const { error } = await page.invoke('go');
      expect(error?.code).to.equal('PAGE_REFUSED');
      expect(error.message).to.contain('Out of stock');
    });

    it(`is not the call's when the clock swaps the surface for one that comes ${when}`, async () => {
      const page = mountPair(note('new'));
      page.$('button').onclick = () => {
        onTick = () => (clearInterval(clock), swap(page.surface, page.next));
      };
      const { error } = await page.invoke('go');
      expect([error?.code, error?.unknown]).to.eql(['NO_OUTCOME', true]);
      expect(error.message).to.contain('A record was updated');
    });
  }
});
