import { expect } from 'chai';
import { createMarkupSource } from '../../../src/markup/source.js';
import { mount, unmount } from '../markup/page.js';
import { declare, mountOrders, orderRow, recordsOf } from './rules.js';

afterEach(() => {
  unmount();
  document.body.className = '';
});

describe('rules', () => {
  it('may be added, changed and removed late', async () => {
    const page = mount('<button>Go</button><a href="#">Out</a>');
    expect(await page.ids()).to.eql([]);
    page.surface.insertAdjacentHTML('beforeend', declare('button', 'action="go"'));
    expect(await page.ids()).to.eql(['go']);
    page.$('pling-declare').setAttribute('action', 'leave');
    page.$('pling-declare').setAttribute('select', 'a');
    expect((await page.describe()).capabilities).to.have.length(1);
    expect(await page.capability('leave')).to.include({ description: 'Out' });
    page.$('pling-declare').remove();
    expect(await page.ids()).to.eql([]);
  });

  for (const [where, select, find] of [
    ['the element', 'button.on', (page) => page.$('button')],
    ['an ancestor', '.on button', (page) => page.$('div')],
    ['the surface', '.on button', (page) => page.surface],
    ['the body', 'body.on button', () => document.body],
    ['an ancestor, inside :is()', 'button:is(.on *)', (page) => page.$('div')],
    ['the sibling before', '.on + button', (page) => page.$('i')],
    ['a descendant', 'div:has(.on) > button', (page) => page.$('i')],
  ] as const) {
    it(`follow a class on ${where}, and say so unasked`, async () => {
      const page = mount(`${declare(select, 'action="go"')}<div><i></i><button>Go</button></div>`);
      const { surface } = await page.surface.load();
      expect(await page.ids()).to.eql([]);
      await new Promise((resolve) => {
        surface.onCatalogChange(resolve);
        find(page).classList.add('on');
      });
      expect(await page.ids()).to.eql(['go']);
      find(page).classList.remove('on');
      expect(await page.ids()).to.eql([]);
    });
  }

  it('follow what lies beside the surface', async () => {
    const page = mountOrders(1, declare('body:has(> aside) .item', 'ignore'));
    expect(await recordsOf(page)).to.eql({ 1: { item: 'Item 1' } });
    const aside = document.body.appendChild(document.createElement('aside'));
    const hidden = await recordsOf(page).finally(() => aside.remove());
    expect(hidden).to.eql({ 1: {} });
    expect(await recordsOf(page)).to.eql({ 1: { item: 'Item 1' } });
  });

  it('follow a position that is far from the change', async () => {
    const page = mountOrders(99, declare('tr:nth-child(50)', 'ignore'));
    expect(await recordsOf(page)).not.to.have.property('50');
    page.$('tbody').insertAdjacentHTML('afterbegin', orderRow(0));
    const records = await recordsOf(page);
    expect([49, 50].map((id) => id in records)).to.eql([false, true]);
  });

  it('follow a disabled fieldset', async () => {
    const page = mount(
      `${declare('button:enabled', 'action="go"')}<fieldset disabled><button>Go</button></fieldset>`,
    );
    expect(await page.ids()).to.eql([]);
    page.$('fieldset').disabled = false;
    expect(await page.ids()).to.eql(['go']);
  });
});

const SELECTORS =
  `.a|.a.b|p|li|.a .b|.a > p|body.a .c|.b:not(.a)|li:not(.a *)|:is(.a, .b) > .c|[data-k="1"]
  |[title~="a + b"] p|.a + .b|.a + * + li|.a ~ .c|.b ~ div p|li:first-child|.a > :last-child|p:only-child
  |:nth-child(2)|li:nth-child(odd)|.c:nth-last-child(-n + 2)|p:nth-of-type(2)|li:last-of-type .a
  |div:not(:first-child) > .b|li:has(.c)|div:has(> .a + .b) p|.a:has(p) + *|p:empty|div:not(:has(.b))
  |.a, li > .b|.md\\:a .b`.split(/\s*\|/);
const GIFTS =
  `records="list"|record="@data-k"|record-text=".c"|field="text"|field="@data-k"|state="@data-k"
  |action="go"|action="@title"|step="next"|description="@data-k"|effect="destructive"|total="@data-k"
  |feedback="error"|requires="admin"|ignore`.split(/\s*\|/);

/** All that a source holds, in no order that depends on when it was indexed. */
function contentsOf(source, numberOf) {
  source.sync();
  const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();
  const allows = () => true;
  const twice = source.diagnostics().filter(({ code }) => /DUPLICATE_(RECORD|STATE)/.test(code));
  return {
    actions: sorted(
      [...source.bindings()].map(({ id, effect, rows }) => [
        [id, effect, rows?.total],
        rows ? 0 : numberOf(source.elementOf(id)),
      ]),
    ),
    lists: sorted(
      [...source.lists()].map((list) => [
        [list.name, list.requires, list.total, list.ids(0, 100)],
        twice.length ? 0 : list.ids(0, 100).map((id) => list.get(id, allows)),
      ]),
    ),
    states: sorted([...source.states()].map((one) => [one.key, twice.length ? 0 : one.read()])),
    feedback: sorted(source.feedback().map(({ message, severity }) => [message, severity])),
    twice: sorted(twice.map(({ message }) => message)),
  };
}

function mutateAtRandom(seed) {
  const below = (count) => (seed = (seed * 48_271) % 2_147_483_647) % count;
  const pick = (items) => items[below(items.length)];
  const host = document.body.appendChild(document.createElement('div'));
  const all = () => [...host.querySelectorAll('main *')];
  const any = () => pick([...all(), host.lastChild]);
  const inner = () => pick(all()) ?? create();
  let made = 0;
  function create(depth = 0) {
    const element = document.createElement(pick(['div', 'li', 'p']));
    element.className = pick(['', 'a', 'b', 'c', 'a b', 'md:a']);
    element.dataset.k = ++made;
    element.append(pick(['', `t${made}`]));
    for (let left = depth && below(4); left > 0; left--) element.append(create(depth - 1));
    return element;
  }
  const rule = () => declare(pick(SELECTORS).replaceAll('"', '&quot;'), pick(GIFTS));
  const mutations = [
    () => inner().classList.toggle(pick(['a', 'b', 'c'])),
    () => any().classList.toggle(pick(['a', 'b', 'c'])),
    () => (inner().dataset.k = pick([1, ++made, ++made])),
    () => (inner().title = pick(['', 'a + b', `x${++made}`])),
    () => any()[pick(['append', 'prepend'])](create(1)),
    () => inner().after(create(), create()),
    () => inner().remove(),
    () => {
      const [moved, target] = [inner(), inner()];
      if (!moved.contains(target)) target[pick(['before', 'append'])](moved);
    },
    () => {
      const text = inner().firstChild;
      if (text?.nodeType === 3) text.data = pick(['', `t${++made}`]);
    },
    () => below(4) || document.body.classList.toggle('a'),
    () =>
      below(4) ||
      pick(host.querySelectorAll('pling-declare')).setAttribute('select', pick(SELECTORS)),
  ];
  host.innerHTML = `${Array.from({ length: 5 }, rule).join('')}<main></main>`;
  host.lastChild.append(create(2), create(2), create(2));
  return { host, step: () => Array.from({ length: 1 + below(3) }, () => pick(mutations)()) };
}

it('after any mutations, the index is that of a fresh surface on the same markup', () => {
  const open = (host) => createMarkupSource({ root: host, host });
  for (let seed = 1; seed <= 40; seed++) {
    const { host, step } = mutateAtRandom(seed * 7919);
    const numberOf = (element) => [...host.querySelectorAll('*')].indexOf(element);
    const source = open(host);
    try {
      source.sync();
      for (let round = 0; round < 12; round++) {
        step();
        const kept = contentsOf(source, numberOf);
        const fresh = open(host);
        const expected = contentsOf(fresh, numberOf);
        fresh.dispose();
        expect(kept, `seed ${seed}, round ${round}: ${host.innerHTML}`).to.eql(expected);
      }
    } finally {
      source.dispose();
      host.remove();
    }
  }
});
