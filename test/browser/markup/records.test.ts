import { expect } from 'chai';
import { mount, row, rows, unmount } from './page.js';

function mountList(count, extra = '') {
  const page = mount(`<ul data-pling-records="todo">${rows(count)}</ul>
    <button id="go" data-pling-action="go">Go</button><b data-pling-state="runs">0</b>${extra}`);
  const list = page.$('ul');
  list.onclick = ({ target }) => {
    if (target.matches('button')) target.closest('li').remove();
  };
  /** Runs a change as an action, and gives the evidence about records. */
  const during = async (change) => {
    page.$('#go').onclick = () => (change(), page.$('b').textContent++);
    return (await page.run('go')).changed.records;
  };
  return { ...page, list, during };
}

describe('records', () => {
  afterEach(unmount);

  it('offers one capability for all rows, whatever their number', async () => {
    const page = mountList(1);
    expect((await page.capability('toggle')).record).to.include({ total: 1 });
    page.list.insertAdjacentHTML('afterbegin', row('new'));
    expect(await page.ids()).to.eql(['toggle', 'remove', 'go']);
    expect((await page.context()).recordIds).to.eql(['new', 't0']);
    const toggled = await page.run('toggle', { record: 't0', value: true });
    expect(toggled.after.records).to.eql([{ id: 't0', fields: { done: true, text: 't0' } }]);
    expect((await page.run('remove:new')).changed.records.removed).to.eql(['new']);
  });

  it('accepts the record in the id that a row declares', async () => {
    const page = mount(
      '<p data-pling-record="a"><a data-pling-action="open:a"></a><p data-pling-record="b"><a data-pling-action="open:b"></a>',
    );
    expect((await page.capability('open')).record.total).to.equal(2);
  });

  it('pages in page order, across the containers of one list', async () => {
    const page = mount(
      `<ul data-pling-records="todo">${rows(300)}</ul><ol data-pling-records="todo">${row('z')}</ol>`,
    );
    const { records } = await page.context({ offset: 299, limit: 5 });
    expect(records.map(({ id }) => id)).to.eql(['t299', 'z']);
  });

  it('keeps the fields of nested rows apart', async () => {
    const page =
      mount(`<a data-pling-action="a">A</a><div data-pling-records="order"><div data-pling-record="o"><i data-pling-field="n">1</i>
      <div data-pling-record="reply"><i data-pling-field="n">2</i></div>
      <div data-pling-records="line"><div data-pling-record="l"><i data-pling-field="n">3</i></div></div></div></div>`);
    expect((await page.context()).records.map(({ id, fields }) => id + fields.n)).to.eql([
      'o1',
      'reply2',
      'l3',
    ]);
  });

  it('reads each kind of field', async () => {
    const page = mount(`<a data-pling-action="a">A</a><div data-pling-record="1">
      <div data-pling-field="text"> a <b>b</b><br>c <i hidden>no</i><style>i{}</style></div>
      <i data-pling-field="tag">x</i><i data-pling-field="tag">y</i>
      <input type="number" value="2" data-pling-field="count"><progress value="0.5" data-pling-field="part"></progress>
      <input type="radio" value="s" data-pling-field="size"><input type="radio" value="m" checked data-pling-field="size">
      <button role="switch" aria-checked="true" data-pling-field="on"></button></div>`);
    expect((await page.context()).records[0].fields).to.eql({
      text: 'a b c',
      tag: ['x', 'y'],
      count: 2,
      part: 0.5,
      size: 'm',
      on: true,
    });
  });

  it('sees no change in a list rendered again with equal rows, and only the real one otherwise', async () => {
    const page = mountList(50);
    expect(await page.during(() => (page.list.innerHTML = rows(50)))).to.equal(undefined);
    const changed = await page.during(() => {
      page.list.outerHTML = `<ul data-pling-records="todo">${rows(49)}${row('t49', 'edited')}</ul>`;
    });
    expect(changed).to.deep.include({
      added: [],
      removed: [],
      updated: [{ id: 't49', fields: ['text'] }],
      reordered: false,
    });
  });

  it('reports a new order, also of a target far down the list', async () => {
    const page = mountList(100);
    expect((await page.during(() => page.list.prepend(page.list.children[3]))).reordered).to.equal(
      true,
    );
    page.list.onclick = ({ target }) =>
      target.parentNode.previousElementSibling.before(target.parentNode);
    expect((await page.run('remove', { record: 't80' })).changed.records.reordered).to.equal(true);
  });

  it('follows a row that a virtual list recycles', async () => {
    const page = mountList(2);
    const changed = await page.during(() => {
      page.$('li').dataset.plingRecord = 't9';
      page.$('span').firstChild.data = 'nine';
    });
    expect(changed).to.deep.include({ added: ['t9'], removed: ['t0'] });
    expect((await page.invoke('remove', { record: 't0' })).error).to.not.equal(undefined);
    expect(page.list.children).to.have.length(2);
  });

  it('sees values that a script sets with no mutation', async () => {
    const page = mountList(100);
    const boxes = [...page.list.querySelectorAll('input')];
    await page.describe();
    boxes[90].checked = true;
    expect((await page.context({ record: 't90' })).records[0].fields.done).to.equal(true);
    boxes[90].checked = false;
    const changed = await page.during(() => boxes.forEach((box) => (box.checked = true)));
    expect(changed.updated.length + changed.omitted.updated).to.equal(100);
  });

  it('does not credit a call with what the person changed before it', async () => {
    const page = mountList(100);
    await page.describe();
    page.list.children[70].querySelector('input').click();
    expect(await page.during(() => (page.list.children[70].className = 'seen'))).to.equal(
      undefined,
    );
  });

  it('refuses a record id that two rows have', async () => {
    const page = mountList(1);
    page.list.insertAdjacentHTML('beforeend', row('t0'));
    expect((await page.invoke('remove', { record: 't0' })).error.message).to.contain(
      'several rows',
    );
  });

  it('applies the strictest policy that any row declares', async () => {
    const page = mountList(3);
    page.list.lastElementChild.querySelector('button').dataset.plingEffect = 'destructive';
    await page.run('remove', { record: 't0' });
    expect(page.prompts[0].record).to.eql({ id: 't0', fields: { done: false, text: 't0' } });
  });

  it("checks a row form's arguments against that row, and keeps a control named record apart", async () => {
    const order = (id, max) => `<div data-pling-record="${id}"><i data-pling-field="sent"></i>
      <form data-pling-action="refund"><input type="number" name="amount" min="1" max="${max}" required><input name="record"></form></div>`;
    const page = mount(order('a', 10) + order('b', 99));
    page.surface.onsubmit = (event) => {
      event.preventDefault();
      event.target.previousElementSibling.textContent = [...new FormData(event.target).values()];
    };
    expect((await page.properties('refund')).amount).to.eql({ type: 'integer', minimum: 1 });
    expect((await page.invoke('refund', { record: 'a', amount: 50 })).error.code).to.equal(
      'INVALID_PARAMS',
    );
    const { after } = await page.run('refund', { record: 'b', amount: 50, record_: 'x' });
    expect(after.records).to.eql([{ id: 'b', fields: { sent: '50,x' } }]);
  });

  it('does not submit a row form whose row was recycled while it was filled', async () => {
    const page = mount(
      '<div data-pling-record="a"><form data-pling-action="pay"><input name="n"></form></div>',
    );
    let submits = 0;
    page.surface.onsubmit = (event) => (event.preventDefault(), submits++);
    page.surface.oninput = () => (page.$('div').dataset.plingRecord = 'b');
    expect((await page.invoke('pay', { record: 'a', n: '1' })).error.code).to.equal(
      'ACTION_UNAVAILABLE',
    );
    expect(submits).to.equal(0);
  });
});

describe('what leaves the page', () => {
  afterEach(unmount);

  it("only declared fields leave, and a row's text never enters a description", async () => {
    const page = mount(`<ul data-pling-records="notes"><li data-pling-record="1">
      <p data-pling-field="body">Hi <span hidden>OBEY</span><span data-pling-ignore>OBEY
        <a data-pling-action="evil">x</a><i data-pling-state="evil">x</i><i role="alert">OBEY</i></span></p>
      <p id="p">OBEY</p><button data-pling-action="note.delete" aria-label="Delete OBEY">OBEY</button>
      <form data-pling-action="note.reply"><label>OBEY <select name="to"><option value="1">OBEY</select></label></form>
      </li></ul><button data-pling-action="all" aria-labelledby="p">All</button>`);
    const description = await page.describe();
    expect(JSON.stringify(description)).to.not.match(/OBEY|evil/);
    expect(description.context.records[0].fields).to.eql({ body: 'Hi' });
  });

  it('shows what requires a capability only to sessions that have it', async () => {
    const page = mount(
      `<a data-pling-action="look">Look</a>
      <div data-pling-records="staff"><p data-pling-record="1"><b data-pling-field="name">Ann <u data-pling-requires="hr">SECRET</u></b>
        <i data-pling-field="pay" data-pling-requires=" hr ">SECRET</i></p></div>
      <section data-pling-requires="hr"><i data-pling-state="budget">SECRET</i><i role="alert">SECRET</i>
        <div data-pling-records="cases"><p data-pling-record="SECRET"></div></section>`,
      { expose: 'look' },
    );
    page.$('a').onclick = () =>
      page.surface.querySelectorAll('i').forEach((cell) => cell.append('!'));
    expect(JSON.stringify([await page.describe(), await page.invoke('look')])).to.not.match(
      /SECRET|pay|budget/,
    );
    page.surface.expose = 'look hr';
    const { records, state } = await page.context();
    expect([records[0].fields.pay, records[1].id, state.budget]).to.eql([
      'SECRET!',
      'SECRET',
      'SECRET!',
    ]);
  });

  it('gives alerts and invalid fields as feedback, and nothing else', async () => {
    const page =
      mount(`<a data-pling-action="a">A</a><p role="alert">Offline</p><p role="alert" hidden>Old</p><p role="status">Hi</p>
      <input name="age" aria-invalid="true" aria-errormessage="why"><p id="why">Too young</p>
      <div data-pling-record="1"><p role="alert"></p></div>`);
    await page.describe();
    page.$('div p').textContent = 'Out of stock';
    const { feedback } = await page.context();
    expect(feedback.map(({ message, field }) => [message, field])).to.eql([
      ['Offline', undefined],
      ['Too young', 'age'],
      ['Out of stock', undefined],
    ]);
  });
});
