import { closeApps, encoded, form, input } from '../harm/app.js';
import { expect } from 'chai';
import { person } from '../harm/person.js';
import { until } from '../harm/unheard.js';
import { $, declare, openDesk, openOrders, orders, step, taking } from './desk.js';

afterEach(closeApps);

const ROME = { record: 'o2', city: 'Rome' };

/** One form serves every row, and holds the first one's values. */
function openShared(controls, { more = '', attributes = '' } = {}) {
  const page =
    openOrders(`${declare('open save', taking('city'))}${orders(() => step('open'))}${more}
    <form hidden data-pling-step="save" ${attributes}>${controls}${input('city')}<button>Save</button></form>`);
  const editor = $('[data-pling-step=save]');
  editor.onsubmit = (event) => (event.preventDefault(), page.post(encoded(editor)));
  page.on.open = () => (editor.hidden = false);
  return Object.assign(page, { editor });
}

describe('a form that rows share', () => {
  for (const [kind, name, old, own] of [
    ['hidden', 'id', 'o1', 'o2'],
    ['text', 'item', 'Item o1', 'Item o2'],
  ]) {
    const control = `<input type="${kind}" name="${name}" value="${old}">`;

    it(`is not used while its ${name} is another row's`, async () => {
      const page = openShared(control);
      await page.ends(page.act(ROME), 'failed STEP_FAILED', []);
    });

    it(`is used once its ${name} is the row's own`, async () => {
      const page = openShared(control);
      page.on.open = () => {
        page.editor.hidden = false;
        setTimeout(() => (page.editor.firstChild.value = own), 20);
      };
      await page.ends(page.act(ROME), 'done', [
        `${new URLSearchParams({ [name]: own })}&city=Rome`,
      ]);
    });
  }

  it("is not used when the row's own values have failed to load", async () => {
    const page = openShared(input('note', 'value="of another"'));
    page.on.open = () => ((page.editor.hidden = false), fetch('/answer/500'));
    await page.ends(page.act(ROME), 'failed REQUEST_FAILED', []);
  });

  it('ends its handoff when the person opens another row in it', async () => {
    const page = openShared('', { attributes: 'data-pling-handoff="Your turn"' });
    const call = page.act(ROME);
    await until(() => $('pling-handoff'));
    await person.click($('#o4 button'));
    await page.ends(call, 'failed HANDOFF_CANCELLED', []);
    expect(page.editor.city.value).to.equal('');
  });
});

describe('a toolbar that acts on the ticked rows', () => {
  function openTicks() {
    const box = () => '<input type="checkbox" data-pling-step="tick">';
    const page = openOrders(`${declare('tick remove')}<div id="bar"></div>${orders(box)}`);
    const ticked = () => [...document.querySelectorAll('li:has(:checked)')].map(({ id }) => id);
    page.on.tick = () => ($('#bar').innerHTML = ticked().length ? step('remove') : '');
    page.on.remove = () => ticked().forEach(page.remove);
    return Object.assign(page, { ticked });
  }

  it('is used for a row that is ticked alone', async () => {
    const page = openTicks();
    await page.ends(page.act({ record: 'o4' }), 'done', ['o4']);
  });

  it("is not used beside the person's ticks, which stay as they were", async () => {
    const page = openTicks();
    await person.click($('#o2 input'));
    await page.ends(page.act({ record: 'o4' }), 'failed STEP_FAILED', []);
    expect(page.ticked()).to.eql(['o2']);
  });
});

describe('a plain row action', () => {
  const SHIP = '<button data-pling-action="act" data-pling-description="Ship">Ship</button>';

  it('stops a batch that asks nobody, once an id names another row', async () => {
    const page = openOrders(orders(() => SHIP));
    page.on.act = async (id) => {
      await page.remove(id);
      document
        .querySelectorAll('li')
        .forEach((row, at) => (row.dataset.plingRecord = `o${at + 1}`));
    };
    await page.ends(page.act({ records: ['o1', 'o2'] }), 'failed APPROVAL_STALE', ['o1']);
  });

  it("is not allowed on a row whose id only begins with that in the caller's scope", async () => {
    const page = openOrders(orders(() => SHIP).replace('record="o2"', 'record="o1@example.com"'));
    page.on.act = page.remove;
    const act = (record) => page.act({ record }, {}, { scope: ['act:o1'] });
    await page.ends(act('o1@example.com'), 'failed CAPABILITY_NOT_EXPOSED', []);
    await page.ends(act('o1'), 'done', ['o1']);
  });

  it("tells nothing of a list whose server's list is out of scope", async () => {
    const page = openOrders(orders(() => SHIP));
    page.surface.records('orders', {
      requires: 'audit',
      search: () => ({ records: [], total: 0 }),
    });
    page.on.act = async (id) => (await page.post(id), ($('#o3 b').textContent = 'Item next'));
    const caller = { scope: ['act'] };
    const described = await page.ask({ method: 'describe' }, caller);
    const acted = await page.ends(page.act({ record: 'o1' }, {}, caller), 'done', ['o1']);
    expect(described.text + acted.text).not.to.match(/Item|o3/);
  });
});

it('steps go on when their own work turns the row into its form, with no new address', async () => {
  const page = openOrders(
    declare('open save', `${taking('city')} confirm="always"`) + orders(() => step('open')),
  );
  page.on.open = (id) => {
    $(`#${id}`).innerHTML =
      `<form data-pling-step="save">${input('city')}<button>Save</button></form>`;
    $('form').onsubmit = (event) => (
      event.preventDefault(),
      page.post(`${id} ${encoded(event.target)}`)
    );
  };
  await page.ends(page.act(ROME), 'done', ['o2 city=Rome']);
});

it('steps stop when their own menu brings the row other values than were approved', async () => {
  const page = openDesk();
  const ask = page.on.delete;
  page.on.delete = (id, target) => (($(`#${id} b`).textContent = 'Other'), ask(id, target));
  const { code } = await page.act({ record: 'o2' });
  expect([code, await page.writes()]).to.eql(['STEP_FAILED', []]);
});

it("a call waits for another's steps to come back from the screen that they went to", async () => {
  const page = openShared('');
  const list = $('ul');
  let second;
  page.on.open = () => {
    page.editor.hidden = false;
    list.remove();
    second ??= page.act({ record: 'o3', city: 'Oslo' });
  };
  page.editor.onsubmit = async (event) => {
    event.preventDefault();
    await page.post(`${page.current} ${page.editor.city.value}`);
    page.editor.hidden = true;
    page.editor.before(list);
  };
  const first = await page.act(ROME);
  expect(first.status).to.equal('done', first.text);
  await page.ends(second, 'done', ['o2 Rome', 'o3 Oslo']);
});

it("steps that lead to a form ask before they may leave the person's draft behind", async () => {
  const page = openShared('', {
    more: form(input('draft')).replace(/data-pling-action="\w+"/, ''),
  });
  page.answers.splice(0, Infinity, false);
  await person.typeInto($('[name=draft]'), 'x');
  await page.ends(page.act(ROME), 'failed PERSON_EDITING', []);
  expect([page.prompts[0].edits, page.clicks]).to.eql([['draft'], []]);
});
