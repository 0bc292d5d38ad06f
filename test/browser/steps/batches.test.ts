import { closeApps, input } from '../harm/app.js';
import { expect } from 'chai';
import { all, button, press } from '../approval/gestures.js';
import { until } from '../harm/unheard.js';
import { $, hold, idsUpTo, openDesk, openOrders, order, orders, stepsOf } from './desk.js';

afterEach(closeApps);

const ALL = { records: idsUpTo(4) };
const ACTION = 'data-pling-action="act" data-pling-description="Act"';
const BUTTON = `<button ${ACTION} data-pling-effect="destructive">Delete</button>`;

/** Each row has a button that deletes it. `after` runs once the server has answered. */
function openButtons({ count = 4, after = (_id) => {}, limits = {} } = {}) {
  const page = openOrders(
    orders(() => BUTTON, count),
    limits,
  );
  page.saving = { ms: 0 };
  page.on.act = (id) => page.remove(id).then(() => after(id));
  return page;
}

describe('a batch', () => {
  it('asks once, stops at the first refusal, and repeats nothing for its key', async () => {
    const page = openDesk();
    page.refusals.o3 = 409;
    for (let round = 0; round < 2; round++) {
      const call = page.act(ALL, { key: 'k' });
      const answer = await page.ends(call, 'failed REQUEST_FAILED', ['o1', 'o2', 'refused o3']);
      expect(answer.rows).to.eql({ done: ['o1', 'o2'], stopped: 'o3', notRun: ['o4'] });
      expect(stepsOf(answer)).to.equal('menu delete confirm!');
      expect(answer.changed.records.removed).to.eql(['o1', 'o2']);
    }
    expect(page.prompts.length).to.equal(1);
  });

  it('runs 100 rows in the order given, under a prompt that lists every one', async () => {
    const page = openOrders(`<pling-approval></pling-approval>${orders(() => BUTTON, 100)}`);
    const records = idsUpTo(100).toReversed();
    const removed = [];
    page.surface.confirm = undefined;
    page.on.act = (id) => (removed.push(id), $(`#${id}`).remove());
    const call = page.act({ records });
    const list = await until(() => all('[part=records]')[0]);
    expect(list.textContent.match(/Item o\d+/g)).to.eql(records.map((id) => `Item ${id}`));
    await until(() => (list.closest('section').scrollBy(0, 10_000), !button('Approve').disabled));
    await press('Approve');
    const answer = await page.ends(call, 'done', []);
    expect([removed, answer.rows]).to.eql([records, { done: records }]);
  });

  it('submits the form of each row', async () => {
    const form = (id) => `<form ${ACTION} data-pling-confirm="always">
      <input type="hidden" name="id" value="${id}">${input('city')}${input('note', `value="of-${id}"`)}<button>Save</button></form>`;
    const page = openOrders(orders(form));
    const call = page.act({ records: ['o4', 'o2'], city: 'Rome' });
    await page.ends(call, 'done', ['id=o4&city=Rome&note=of-o4', 'id=o2&city=Rome&note=of-o2']);
    expect(page.prompts.flatMap(({ records }) => records.map(({ fields }) => fields.note))).to.eql([
      'of-o4',
      'of-o2',
    ]);
  });

  it('sets the lone control of each row, and passes one that has the value', async () => {
    const box = (id) =>
      `<input type="checkbox" ${ACTION} data-pling-field="paid" ${id === 'o2' ? 'checked' : ''}>`;
    const page = openOrders(orders(box));
    page.on.act = (id, { checked }) => page.post(`${id} ${checked}`);
    const call = page.act({ records: idsUpTo(3), value: true });
    const { rows, warning } = await page.ends(call, 'done', ['o1 true', 'o3 true']);
    expect([rows, warning]).to.eql([
      { done: idsUpTo(3) },
      'o2: The control had the value already.',
    ]);
  });

  const REFUSED = {
    'more than 100 rows': { records: idsUpTo(101) },
    'no rows': { records: [] },
    'a row twice': { records: ['o1', 'o2', 'o1'] },
    'a row that is not there': { records: ['o1', 'o999'] },
    'both ways of naming rows': { record: 'o1', records: ['o2'] },
  };
  for (const [fault, given] of Object.entries(REFUSED)) {
    it(`of ${fault} is refused whole`, async () => {
      const page = openButtons({ count: 101 });
      await page.ends(page.act(given), 'failed INVALID_REQUEST', []);
      expect(page.prompts).to.eql([]);
    });
  }

  it('with a row that is out of reach is refused whole', async () => {
    const page = openButtons();
    $('#o3 button').disabled = true;
    await page.ends(page.act(ALL), 'failed ACTION_UNAVAILABLE', []);
  });

  it('needs every row in scope, also to be told its outcome again', async () => {
    const page = openButtons();
    const both = [{ records: ['o1', 'o2'] }, { key: 'k' }] as const;
    const narrow = { scope: ['act:o1'] };
    await page.ends(page.act(...both, narrow), 'failed CAPABILITY_NOT_EXPOSED', []);
    await page.ends(page.act(...both, { scope: ['act:o1', 'act:o2'] }), 'done', ['o1', 'o2']);
    const again = [
      await page.act(...both, narrow),
      await page.ask({ method: 'result', input: { key: 'k' } }, narrow),
    ];
    for (const { code, rows } of again)
      expect([code, rows]).to.eql(['CAPABILITY_NOT_EXPOSED', undefined]);
  });
});

describe('the rows of a batch', () => {
  it('may be drawn anew, in another order, after a moment with none', async () => {
    const left = new Set(ALL.records);
    const page = openButtons({
      async after(id) {
        left.delete(id);
        $('ul').innerHTML = '';
        await page.get({ ms: 0 });
        $('ul').innerHTML = [...left]
          .toReversed()
          .map((one) => order(one, BUTTON))
          .join('');
      },
    });
    const { changed } = await page.ends(page.act({ records: idsUpTo(3) }), 'done', idsUpTo(3));
    expect(changed.records.removed).to.have.members(idsUpTo(3));
  });

  it('may move up in a list that is keyed by index', async () => {
    const page = openDesk();
    const left = idsUpTo(4);
    page.on.confirm = async (id) => {
      page.close();
      await page.post(id);
      left.splice(left.indexOf(id), 1);
      $('ul').lastChild.remove();
      for (const [at, row] of [...$('ul').children].entries()) {
        row.dataset.plingRecord = left[at];
        row.firstChild.textContent = `Item ${left[at]}`;
      }
    };
    await page.ends(page.act({ records: ['o1', 'o3', 'o2'] }), 'done', ['o1', 'o3', 'o2']);
  });

  for (const [fate, code, change] of [
    ['has left', 'ACTION_UNAVAILABLE', () => $('#o2').remove()],
    ['has changed', 'APPROVAL_STALE', () => ($('#o2 b').textContent = 'Gold')],
  ] as const) {
    it(`stop at one that ${fate} since the approval`, async () => {
      const page = openButtons({ after: change });
      const { rows } = await page.ends(page.act(ALL), `failed ${code}`, ['o1']);
      expect(rows).to.eql({ done: ['o1'], stopped: 'o2', notRun: ['o3', 'o4'] });
    });
  }

  it('stop after the one that is under way at a cancellation', async () => {
    const page = openButtons();
    const cancel = new AbortController();
    const isHeld = hold(page, 'act', 'o2');
    const call = page.act(ALL, { key: 'k' }, { signal: cancel.signal });
    await isHeld;
    cancel.abort();
    expect(await call).to.deep.include({
      status: 'unknown',
      rows: { done: ['o1'], stopped: 'o2', notRun: ['o3', 'o4'] },
    });
    await page.release();
    const { rows } = await page.ends(page.settled('k'), 'failed CANCELLED', ['o1', 'o2']);
    expect(rows).to.eql({ done: ['o1', 'o2'], stopped: 'o3', notRun: ['o4'] });
  });

  it('stop at one that is unknown, which its late answer corrects', async () => {
    const page = openButtons({ limits: { busyMs: 400 } });
    page.saving = { hold: true };
    const first = await page.act(ALL, { key: 'k' });
    expect(first).to.deep.include({
      status: 'unknown',
      rows: { done: [], stopped: 'o1', notRun: ['o2', 'o3', 'o4'] },
    });
    await page.release();
    const { rows } = await page.ends(page.settled('k'), 'failed STEP_FAILED', ['o1']);
    expect(rows).to.eql({ done: ['o1'], stopped: 'o2', notRun: ['o3', 'o4'] });
  });
});
