import { expect } from 'chai';
import { mount, unmount } from '../markup/page.js';
import { codesOf, declare, mountOrders, orderTable, recordsOf } from './rules.js';

afterEach(unmount);

const GO = '<button data-pling-action="go">Go</button>';

describe('where rules hold', () => {
  it('is their own surface, of two', async () => {
    const one = mount(`${declare('button', 'action="one"')}<button>One</button>`);
    const two = mount(
      `${declare('b', 'state="two"')}<button>Two</button><b>2</b><a href="#" data-pling-action="go">Go</a>`,
    );
    one.surface.insertAdjacentHTML('beforeend', '<b>1</b>');
    expect([await one.ids(), await two.ids()]).to.eql([['one'], ['go']]);
    expect([(await one.context()).state, (await two.context()).state]).to.eql([{}, { two: '2' }]);
    one.surface.remove();
    expect((await two.context()).state).to.eql({ two: '2' });
  });

  it('is not a surface inside theirs', async () => {
    const outer = mount(`${declare('button', 'action="outer"')}<button>Outer</button>`);
    const inner = mount('<button>Inner</button>');
    outer.surface.append(inner.surface);
    expect([await outer.ids(), await inner.ids()]).to.eql([['outer'], []]);
  });

  it('includes a part of theirs that another surface has as its root', async () => {
    const outer = mount(
      `${declare('.pay', 'ignore')}${GO}<p id="panel"><b class="pay" data-pling-state="pay">9</b></p>`,
    );
    await mount('', { root: '#panel' }).describe();
    expect((await outer.context()).state).to.eql({});
  });

  it('is the subtree that root names', async () => {
    const app = document.createElement('main');
    app.innerHTML = `<div id="app">${orderTable(1)}</div>${orderTable(2)}`;
    document.body.append(app);
    try {
      const page = mountOrders(3, declare('main.private .item', 'ignore'), { root: '#app' });
      expect(await recordsOf(page)).to.eql({ 1: { item: 'Item 1' } });
      app.className = 'private';
      expect(await recordsOf(page)).to.eql({ 1: {} });
    } finally {
      app.remove();
    }
  });

  it('includes open shadow roots', async () => {
    const page = mount(`${declare('.on > button', 'action="go"')}<div></div>`);
    const shadow = page.$('div').attachShadow({ mode: 'open' });
    shadow.innerHTML = '<p class="on"><button>Go</button></p>';
    expect(await page.ids()).to.eql(['go']);
    shadow.firstChild.className = '';
    expect(await page.ids()).to.eql([]);
  });

  it("is not a user's HTML inside a field", async () => {
    const page = mountOrders(1, declare('.balance', 'state="balance"'));
    page.$('.item').innerHTML =
      `<table><tr data-id="2"><td class="item"><button class="ship"></button><b class="balance">9</b></table>` +
      declare('table', 'ignore');
    page.$('tr > td:last-child:not(.item)').replaceChildren();
    page.surface.insertAdjacentHTML('beforeend', GO);
    expect(await recordsOf(page)).to.eql({ 1: { item: '9' } });
    expect([await page.ids(), (await page.context()).state]).to.eql([['go'], {}]);
  });

  it('is nowhere for one that is no child of the surface', async () => {
    const page = mount(`<div>${declare('button', 'action="go"')}</div><button>Go</button>`);
    expect([await page.ids(), codesOf(page)]).to.eql([[], ['IGNORED_DECLARATION']]);
    page.surface.append(page.$('pling-declare'));
    expect([await page.ids(), codesOf(page)]).to.eql([['go'], []]);
  });
});

describe("a rule's mistakes", () => {
  const BAD =
    `|b >|b,|##b|b:not(.a|b)|b[title|b[title='a|b\\|b /*|b::before|:is(b, ##a)|b:hover|b:checked
    |:scope > b|& b|b:contains('1')|b:has(+ i)|b:nth-child(1 of b)`.split(/\s*\|/);

  it('a selector that cannot be followed declares nothing, and spoils no other', async () => {
    for (const select of BAD) {
      const page = mount(
        `${declare(select, 'state="bad"')}${declare('i', 'state="good"')}<b>1</b><i>2</i>${GO}`,
      );
      expect(codesOf(page), select).to.eql(['INVALID_SELECTOR']);
      expect((await page.context()).state, select).to.eql({ good: '2' });
      unmount();
    }
  });

  it('what only looks like syntax is none', async () => {
    for (const select of ['.sm\\:hover\\:x', "[title=':focus (a + [b]']", '#\\31 a', ' I , B\n']) {
      const page = mount(
        `${declare(select, 'state="n"')}<b id="1a" class="sm:hover:x" title=":focus (a + [b]">1</b>${GO}`,
      );
      expect([codesOf(page), (await page.context()).state], select).to.eql([[], { n: '1' }]);
      unmount();
    }
  });

  for (const guard of [
    'ignore',
    'requires="admin"',
    'data-pling-requires="admin"',
    'effect="destructive"',
    'confirm="always"',
  ]) {
    it(`a bad selector for ${guard} withholds the page until it is mended`, async () => {
      const page = mountOrders(1, declare('.card[', guard), { expose: ['ship'] });
      expect([await page.ids(), await recordsOf(page)]).to.eql([[], {}]);
      expect(page.diagnostics()[0].message).to.contain('nothing of the page is read');
      page.$('pling-declare:last-of-type').setAttribute('select', '.card');
      expect(await page.ids()).to.eql(['ship']);
    });
  }

  it('one that has matched nothing is reported until it does', async () => {
    const page = mount(declare('.late', 'state="n"') + declare('.menu', 'step="pick"'));
    const inspector = await page.surface.inspect(() => {});
    const unmatched = () => inspector.diagnostics().filter(({ code }) => /UNMATCHED/.test(code));
    expect(unmatched().map(({ message }) => message)).to.eql([
      '<pling-declare select=".late"> has matched nothing so far.',
    ]);
    page.surface.insertAdjacentHTML('beforeend', '<b class="late"></b>');
    expect(unmatched()).to.eql([]);
    page.$('b').remove();
    page.surface.insertAdjacentHTML('beforeend', declare('pling-surface', 'debounce="1"'));
    expect(unmatched()).to.eql([]);
  });

  it('so is one whose rows give no id', () => {
    for (const id of ['record="@data-key"', 'record-text=".key"'])
      expect(codesOf(mount(declare('tr', id) + orderTable(1))), id).to.eql(['UNMATCHED_SELECTOR']);
  });

  it("an unknown attribute is reported, and a framework's own is not", () => {
    const codes = (attributes) =>
      codesOf(mount(`${declare('b', `state="n" ${attributes}`)}<b></b>`));
    for (const name of ['feild', 'data-pling-feild', 'record-txt', 'recordText'])
      expect(codes(name), name).to.eql(['UNKNOWN_ATTRIBUTE']);
    expect(
      codes(`data-v-7ba5bd90 _ngcontent-ng-c123 ng-reflect-select class="svelte-1x" id="a" key="k"
        v-cloak x-cloak aria-hidden="true" data-aria-hidden inert title="Rows" slot="a" style=""`),
    ).to.eql([]);
  });

  it('one that was left open is reported', () => {
    const page = mount('<pling-declare select="b" state="n" /><b>1</b>');
    expect(page.diagnostics().at(-1).fix).to.contain('</pling-declare>');
  });

  it('no selector reaches an agent', async () => {
    const page = mount(
      `<pling-action name="flow" description="Flow" steps="first second"></pling-action>` +
        declare('.zq-first', 'step="first"') +
        declare('.zq-second', 'step="second"') +
        declare('.zq-off', 'action="off"') +
        declare('.zq-bad[', 'action="bad"') +
        '<button class="zq-first">First</button><button class="zq-off" disabled></button>',
      { limits: { quietMs: 20, expectMs: 20 } },
    );
    const answers = [await page.describe()];
    for (const id of ['flow', 'off', 'bad']) answers.push(await page.invoke(id));
    expect(answers[1].error.code).to.equal('STEP_FAILED');
    expect(JSON.stringify(answers)).not.to.contain('zq');
  });
});
