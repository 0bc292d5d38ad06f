import { expect } from 'chai';
import { createMarkupSource } from '../../../src/markup/source.js';
import { contentsOf, eventually, mount, row, unmount } from './page.js';

const action = (id) => `<button data-pling-action="${id}">${id}</button>`;

function shadow(host, html) {
  host.attachShadow({ mode: 'open' }).innerHTML = html;
  return host.shadowRoot;
}

describe('live pages', () => {
  afterEach(unmount);

  it('discovers children and attributes that arrive later', async () => {
    const page = mount(action('a'));
    await page.describe();
    page.surface.insertAdjacentHTML('beforeend', '<form data-pling-action="b"></form><a>c</a>');
    await page.describe();
    page.$('form').innerHTML = '<input name="late">';
    page.$('a').dataset.plingAction = 'c';
    expect(await page.ids()).to.eql(['a', 'b', 'c']);
    expect(await page.properties('b')).to.have.keys('late');
  });

  it('drops what a partial swap removes, even with its prompt open', async () => {
    let runs = 0;
    const page = mount(
      `${action('a')}<main><i data-pling-state="user">Ann</i><a data-pling-action="pay" data-pling-confirm="always">Pay</a></main>`,
      {
        confirm: () => ((page.$('main').innerHTML = 'Signed out'), true),
      },
    );
    page.$('a').onclick = () => runs++;
    expect((await page.invoke('pay')).error.code).to.equal('ACTION_UNAVAILABLE');
    expect((await page.invoke('pay')).error.code).to.equal('CAPABILITY_NOT_EXPOSED');
    expect([runs, (await page.context()).state]).to.eql([0, {}]);
  });

  it('reads open shadow roots, and follows changes inside them', async () => {
    const page = mount('<div></div>');
    const root = shadow(page.$('div'), `<ul data-pling-records="todo"></ul>${action('add')}`);
    root.querySelector('button').onclick = () => (root.querySelector('ul').innerHTML = row('t1'));
    expect((await page.run('add')).changed.records.added).to.eql(['t1']);
  });

  it('finds elements that are upgraded, or given a shadow root, after the first index', async () => {
    const page = mount(
      '<late-shadow></late-shadow><p data-pling-record="1"><late-row></late-row></p>',
    );
    expect(await page.ids()).to.eql([]);
    shadow(page.$('late-shadow'), action('a'));
    customElements.define(
      'late-row',
      class extends HTMLElement {
        connectedCallback() {
          shadow(this, action('b'));
        }
      },
    );
    expect(await page.ids()).to.have.members(['a', 'b']);
  });

  it('places slotted content where the person sees it', async () => {
    const page = mount(
      `<div>${row('t1')}<p slot="private">${action('hidden')}</p><p slot="modal">${action('confirm')}</p></div>`,
    );
    await page.describe();
    const host = page.$('div');
    const root = shadow(
      host,
      `<ul data-pling-records="todo"><slot></slot></ul>
      <p data-pling-ignore><slot name="private"></slot></p><dialog><slot name="modal"></slot></dialog>`,
    );
    host.insertAdjacentHTML('afterbegin', row('t0'));
    expect(await page.ids()).to.have.members(['toggle', 'remove']);
    expect((await page.context()).records.map(({ id, scope }) => `${scope} ${id}`)).to.eql([
      'todo t0',
      'todo t1',
    ]);
    root.querySelector('dialog').show();
    expect(await page.ids()).to.contain('confirm');
  });

  it('reads what is slotted into a surface inside a shadow root', async () => {
    const { $ } = mount(`<div>${action('a')}</div>`);
    const host = shadow($('div'), '<section><slot></slot></section>').firstChild;
    const source = createMarkupSource({ root: host, host });
    source.sync();
    $('div').insertAdjacentHTML('beforeend', action('b'));
    source.sync();
    expect([...source.bindings()].map(({ id }) => id)).to.eql(['a', 'b']);
    source.dispose();
  });

  it('stops at a nested surface, and reads past its own when root is wider', async () => {
    const page = mount(`${action('a')}<pling-surface expose="b">${action('b')}</pling-surface>`);
    expect(await page.ids()).to.eql(['a']);
    const portal = document.body.appendChild(document.createElement('div'));
    portal.innerHTML = action('c');
    page.surface.root = 'body';
    await page.surface.updateComplete;
    expect(await page.ids()).to.eql(['a', 'c']);
    portal.remove();
  });

  it('follows data-pling-ignore as it comes and goes', async () => {
    const page = mount(`<div>${action('a')}</div>`);
    for (const ignored of [false, true, false]) {
      page.$('div').toggleAttribute('data-pling-ignore', ignored);
      expect(await page.ids()).to.eql(ignored ? [] : ['a']);
    }
  });

  it('announces a change without being asked, and nothing once disposed', async () => {
    const { surface, $ } = mount(action('a'));
    const source = createMarkupSource({ root: surface, host: surface });
    let changes = 0;
    source.sync();
    source.onChange(() => changes++);
    $('button').disabled = true;
    await eventually(() => changes);
    source.dispose();
    $('button').disabled = false;
    source.sync();
    expect([changes, [...source.bindings()]]).to.eql([1, []]);
  });

  it('agrees with a fresh index after any run of random edits', () => {
    const { surface } = mount('<div></div>');
    let seed = 7;
    const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
    const names = [
      'records',
      'record',
      'record',
      'field',
      'field',
      'action',
      'state',
      'ignore',
      'requires',
    ];
    const any = () => pick([...surface.querySelectorAll('div')]);
    const declare = (element) =>
      element.setAttribute(
        `data-pling-${pick(names)}`,
        pick('abcdefghijklmnopqrstuvwxyz'.split('')) + (seed % 997),
      );
    const add = () =>
      declare(
        any().appendChild(Object.assign(document.createElement('div'), { textContent: seed })),
      );
    const edits = [
      add,
      add,
      add,
      () => declare(any()),
      () => any().firstElementChild?.remove(),
      () => any().removeAttribute(`data-pling-${pick(names)}`),
      () => any().append('!'),
      (from = any(), to = any()) => from.contains(to) || to.prepend(from),
    ];
    const kept = createMarkupSource({ root: surface, host: surface });
    for (let round = 0; round < 400; round++) {
      for (let step = 0; step < 4; step++) pick(edits)();
      const fresh = createMarkupSource({ root: surface, host: surface });
      expect(contentsOf(kept)).to.eql(contentsOf(fresh), `round ${round}`);
      fresh.dispose();
    }
    kept.dispose();
  });
});
