import { expect } from 'chai';
import { toAgentDescription } from '../../../src/protocol/agent-result.js';
import { mount, row, rows, unmount } from '../markup/page.js';
import { codesOf } from './rules.js';

afterEach(unmount);

const FIND = '<input aria-label="Find" data-pling-action="find" data-pling-effect="read">';
const list = (attributes, inner = rows(3)) =>
  `<ul data-pling-records="todo" ${attributes}>${inner}</ul>`;
const told = async (page, input?) => toAgentDescription(await page.describe(input), input);

/** The total that an agent is told of a part, `more` if it is told none, or `whole`. */
async function extentOf(html, options?) {
  const { partial, total } = await told(mount(FIND + html, options));
  unmount();
  return partial ? (total ?? 'more') : 'whole';
}

describe('a list that is longer than the page', () => {
  it('has its total as people write it', async () => {
    for (const total of ['1234', ' 1234\n', '1,234', '1.234', '1 234', '1\u202f234', '1’234'])
      expect(await extentOf(list(`data-pling-total="${total}"`)), total).to.equal(1234);
    expect(await extentOf(list('data-pling-total="1,23,456"'))).to.equal(123_456);
  });

  it('may have a total that is unknown, and one that is no count is reported', async () => {
    for (const total of ['', '-1', '500+', '1.5', '1.2k', '{{ total }}', 'undefined']) {
      const html = list(`data-pling-total="${total}"`);
      const isReported = codesOf(mount(html)).includes('INVALID_ATTRIBUTE');
      expect([await extentOf(html), isReported], total).to.eql(['more', !/^(-1)?$/.test(total)]);
    }
  });

  it('is whole when the page shows as many as its total', async () => {
    for (const total of [3, 0])
      expect(await extentOf(list(`data-pling-total="${total}"`))).to.equal('whole');
  });

  it("adds up a board's columns, and claims no total that a column leaves out", async () => {
    const column = (attributes, ids) => list(attributes, ids.map((id) => row(id)).join(''));
    const first = column('data-pling-total="3"', ['a']);
    expect(await extentOf(first + column('data-pling-total="2"', ['b', 'c']))).to.equal(5);
    expect(await extentOf(first + column('', ['b', 'c']))).to.equal('more');
  });

  it('counts restricted rows once, and is not partial for want of them', async () => {
    const inner = row('a') + row('b').replace('<li', '<li data-pling-requires="admin"');
    const narrow = { expose: ['find'] };
    expect(await extentOf(list('data-pling-total="2"', inner), narrow)).to.equal('whole');
    expect(await extentOf(list('data-pling-total="2"', inner))).to.equal('whole');
    expect(await extentOf(list('data-pling-total="50"', inner))).to.equal(50);
  });

  const BODY =
    '<tr data-pling-record="a"><th scope="row">A</tr><tr data-pling-record="b"><td>B</tr>';
  const cells = (role, record = '') =>
    `<div role="row" ${record}><div role="${role}">A</div></div>`;
  for (const [kind, others, html] of [
    ['no header', 0, `<table COUNT>${BODY}</table>`],
    [
      'a head and a foot',
      3,
      `<table COUNT><thead><tr><th><tr><td><tbody>${BODY}<tfoot><tr><td></table>`,
    ],
    ['a header among its rows', 1, `<table COUNT><tr><th>Name</tr>${BODY}</table>`],
    [
      'ARIA roles',
      2,
      `<div role="grid" COUNT><div role="rowgroup">${cells('columnheader').repeat(2)}</div>
        <div role="rowgroup">${['a', 'b'].map((id) => cells('gridcell', `data-pling-record="${id}"`)).join('')}</div></div>`,
    ],
  ] as const) {
    it(`is counted by aria-rowcount in a table with ${kind}`, async () => {
      const at = (count) => extentOf(html.replace('COUNT', `aria-rowcount="${count}"`));
      expect([await at(2 + others), await at(3 + others), await at(-1)]).to.eql([
        'whole',
        3,
        'more',
      ]);
    });
  }

  it('is whole in a table whose other rows head its groups', async () => {
    const html = `<table aria-rowcount="4"><thead><tr><th><tbody><tr><td>Group</tr>${BODY}</table>`;
    expect(await extentOf(html)).to.equal('whole');
  });

  it('is counted by aria-setsize', async () => {
    const at = (size) =>
      extentOf(list('', rows(3).replaceAll('<li', `<li aria-setsize="${size}"`)));
    expect([await at(3), await at(80), await at(-1)]).to.eql(['whole', 80, 'more']);
  });

  it('is not given as the whole while its search holds text', async () => {
    const page = mount(FIND + list('data-pling-total="3" data-pling-search="find"'));
    expect(await told(page))
      .to.include({ total: 3 })
      .and.not.have.property('partial');
    page.$('input').value = 't';
    const { lists, total } = await told(page);
    expect(total).to.equal(undefined);
    expect(lists).to.eql([
      { name: 'todo', partial: true, shown: 3, filtered: true, search: 'find' },
    ]);
  });

  it('never answers that there is none, and names the search', async () => {
    const page = mount(FIND + list('data-pling-total="500" data-pling-search="find"'));
    for (const input of [{ query: 't400' }, { record: 't400' }]) {
      const answer = await told(page, input);
      expect(answer).to.deep.include({ records: [], partial: true });
      expect(answer.total).not.to.equal(0);
      expect(answer.message).to.contain('find');
      expect(answer.lists[0]).to.include({ total: 500, shown: 3 });
    }
    const { error } = await page.invoke('remove', { record: 't400' });
    expect(error.message).to.match(/only a part.* with find/);
  });

  it('names no search that is out of scope', async () => {
    const html = FIND + list('data-pling-total="500" data-pling-search="find"');
    const page = mount(html, { expose: ['remove'] });
    const answers = [
      await page.describe(),
      await told(page, { query: 't400' }),
      await page.invoke('remove', { record: 't400' }),
    ];
    expect(answers[1].partial).to.equal(true);
    expect(JSON.stringify(answers)).not.to.contain('find');
  });

  for (const [total, after] of [
    ['500', '499'],
    ['-1', '-1'],
  ]) {
    it(`does not call a row that moves up after a delete added, of ${total}`, async () => {
      const page = mount(list(`data-pling-total="${total}"`));
      page.$('ul').onclick = ({ target, currentTarget }) => {
        target.closest('li').remove();
        currentTarget.insertAdjacentHTML('beforeend', row('t3'));
        currentTarget.dataset.plingTotal = after;
      };
      const { changed } = await page.run('remove', { record: 't1' });
      expect(changed.records).to.deep.include({ added: [], removed: ['t1'], partial: true });
    });
  }
});

describe('a list that lives on a server', () => {
  it('takes the place of its part on the page, and keeps its search and its requirements', async () => {
    const page = mount(FIND + list('data-pling-total="500" data-pling-search="find"'));
    let asked = 0;
    const records = [{ id: 't400', fields: { text: 'Far' } }];
    page.surface.records('todo', { search: () => (asked++, { records, total: 1 }) });
    expect(await told(page, { query: 'far' })).to.eql({ records, total: 1 });
    expect((await told(page)).lists).to.eql([{ name: 'todo', search: 'find' }]);
    page.$('ul').dataset.plingRequires = 'admin';
    page.surface.expose = ['find'];
    expect([(await told(page)).records, asked]).to.eql([[], 2]);
  });

  it('is stood in for by its part on the page when it fails, ahead of the next list', async () => {
    const page = mount(FIND + list('data-pling-total="500"'));
    const users = ['u0', 'u1'].map((id) => ({ id, fields: {} }));
    page.surface.records('todo', { search: () => Promise.reject(new Error('Down')) });
    page.surface.records('users', {
      search: ({ offset, limit }) => ({ records: users.slice(offset, offset + limit), total: 2 }),
    });
    const { records, lists, next } = await told(page, { offset: 2, limit: 2 });
    expect([records.map(({ id }) => id), next]).to.eql([['t2', 'u0'], 4]);
    expect(lists[0]).to.include({ name: 'todo', partial: true, error: 'Its search failed.' });
  });

  it('decides no running call by its requests', async () => {
    const page = mount('<button data-pling-action="save">Save</button>');
    page.surface.records('parts', {
      async search() {
        await fetch('/answer/200');
        await fetch('/answer/500', { method: 'POST' });
        return { records: [], total: 0 };
      },
    });
    page.$('button').onclick = () =>
      page.surface.waitUntil(page.describe().then(() => fetch('/answer/200', { method: 'POST' })));
    await page.run('save');
  });
});
