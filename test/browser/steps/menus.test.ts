import { closeApps } from '../harm/app.js';
import { expect } from 'chai';
import { person } from '../harm/person.js';
import { until } from '../harm/unheard.js';
import { $, declare, hold, openDesk, openOrders, orders, step, stepsOf } from './desk.js';

afterEach(closeApps);

const O2 = { record: 'o2' };
const BROKEN = 'failed STEP_FAILED';

describe('a menu and a dialog', () => {
  it('are one action, with one approval and one outcome', async () => {
    const page = openDesk();
    expect(await page.ids()).to.eql(['act']);
    const answer = await page.ends(page.act(O2), 'done', ['o2']);
    expect(page.prompts.map(({ record }) => record.fields)).to.eql([{ item: 'Item o2' }]);
    expect(answer.flow).to.include({ completed: 3, total: 3 });
    expect([answer.basis, answer.changed.records.removed]).to.eql(['server', ['o2']]);
  });

  it('open nothing when the person denies it', async () => {
    const page = openDesk();
    page.answers.length = 0;
    await page.ends(page.act(O2), 'failed PERMISSION_DENIED', []);
    expect(page.clicks).to.eql([]);
  });

  it("keep the server's refusal as the last step's code", async () => {
    const page = openDesk();
    page.refusals.o2 = 409;
    const answer = await page.ends(page.act(O2), 'failed REQUEST_FAILED', ['refused o2']);
    expect(stepsOf(answer)).to.equal('menu delete confirm!');
  });

  it('may lie inside each row, hidden until it opens', async () => {
    const menu = () => `${step('menu')}<div role="menu" hidden>${step('delete')}</div>`;
    const page = openOrders(declare('menu delete') + orders(menu));
    page.on = { menu: (_, target) => (target.nextSibling.hidden = false), delete: page.remove };
    $('#o1 [role=menu]').hidden = false;
    await page.ends(page.act(O2), 'done', ['o2']);
  });

  it('may lie inside each row, and be open there already', async () => {
    const menu = () =>
      `<details><summary data-pling-step="menu">More</summary>${step('delete')}</details>`;
    const page = openOrders(declare('menu delete') + orders(menu));
    page.on.delete = page.remove;
    await page.ends(page.act({ record: 'o1' }), 'done', ['o1']);
    $('#o2 details').open = true;
    await page.ends(page.act(O2), 'done', ['o1', 'o2']);
  });

  it('may be a native popover and a native dialog that all rows share', async () => {
    const page = openOrders(`${declare('menu delete confirm')}
      ${orders(() => step('menu', 'popovertarget="menu"'))}
      <div id="menu" popover>${step('delete')}</div>
      <dialog><form method="dialog"><button>Cancel</button>${step('confirm', 'value="yes"')}</form></dialog>`);
    page.on.delete = () => $('dialog').showModal();
    $('dialog form').onsubmit = (event) => event.stopPropagation();
    $('dialog').onclose = ({ target }) => target.returnValue === 'yes' && page.remove(page.current);
    await page.ends(page.act({ records: ['o3', 'o1'] }), 'done', ['o3', 'o1']);
  });

  it('may be one element that a class shows for each row in turn', async () => {
    const page = openOrders(`${declare('menu confirm')}${orders(() => step('menu'))}
      <style>.off { visibility: hidden }</style><p class="off">${step('confirm')}</p>`);
    const toggle = () => page.$('p').classList.toggle('off');
    page.on = { menu: toggle, confirm: (id) => page.remove(id).then(toggle) };
    await page.ends(page.act({ records: ['o2', 'o4'] }), 'done', ['o2', 'o4']);
  });

  it('wait for a button that the dialog enables later', async () => {
    const page = openDesk();
    page.on.delete = async () => {
      const { firstChild } = page.layer('alertdialog', step('confirm', 'disabled'));
      await page.get();
      firstChild.disabled = false;
    };
    await page.ends(page.act(O2), 'done', ['o2']);
  });

  it('tick a box that the dialog asks for', async () => {
    const page = openOrders(declare('menu agree confirm') + orders(() => step('menu')));
    const box = '<label><input type="checkbox" data-pling-step="agree">I understand</label>';
    page.on = {
      menu: () => page.layer('alertdialog', box + step('confirm', 'disabled')),
      agree: () => ($('.layer button').disabled = false),
      confirm: (id) => (page.close(), page.remove(id)),
    };
    await page.ends(page.act(O2), 'done', ['o2']);
  });

  it('may open only under the pointer, which leaves again', async () => {
    const page = openDesk({ limits: { expectMs: 2000 } });
    const moves = [];
    $('#o2 button').onmouseenter = page.on.menu;
    $('#o2 button').onmouseleave = ({ type }) => moves.push(type);
    delete page.on.menu;
    await page.ends(page.act(O2), 'done', ['o2']);
    expect(moves).to.eql(['mouseleave']);
  });

  it('leave no menu open behind them', async () => {
    const page = openOrders(declare('menu delete') + orders(() => step('menu')));
    page.on = { menu: () => page.layer('menu', step('delete')), delete: page.remove };
    await page.ends(page.act(O2), 'done', ['o2']);
    expect($('.layer')).to.equal(null);
  });

  it('ask again at a step that is riskier than what was approved', async () => {
    const page = openDesk({ action: 'confirm="ask"' });
    page.on.delete = () => page.layer('dialog', step('confirm', 'data-pling-effect="destructive"'));
    page.answers.splice(0, 3, true, false, true, true);
    const denied = await page.ends(page.act(O2), 'failed PERMISSION_DENIED', []);
    expect([stepsOf(denied), $('.layer')]).to.eql(['menu delete confirm!', null]);
    await page.ends(page.act(O2), 'done', ['o2']);
    expect(page.prompts.slice(2).map(({ effect }) => effect)).to.eql(['write', 'destructive']);
  });
});

describe('a step that belongs to something else', () => {
  it('is not taken from a menu that is open for another row', async () => {
    const page = openDesk();
    await person.click($('#o1 button'));
    await until(() => $('.layer'));
    page.on.menu = () => (page.current = 'o1');
    const answer = await page.ends(page.act(O2), BROKEN, []);
    expect([stepsOf(answer), !!$('.layer')]).to.eql(['menu delete!', true]);
  });

  it("is taken once the app has replaced the other row's menu", async () => {
    const page = openDesk();
    await person.click($('#o1 button'));
    await until(() => $('.layer'));
    await page.ends(page.act(O2), 'done', ['o2']);
  });

  it("is not taken when the person opens another row's menu midway", async () => {
    const page = openDesk();
    const isHeld = hold(page, 'menu');
    const call = page.act(O2);
    await isHeld;
    await person.click($('#o1 button'));
    await until(() => $('.layer'));
    await page.release();
    const answer = await page.ends(call, BROKEN, []);
    expect([answer.message, !!$('.layer')]).to.satisfy(
      ([text, isOpen]) => /person/.test(text) && isOpen,
    );
  });

  it("is not taken from a dialog that the page's own timer opened", async () => {
    const page = openDesk();
    let isDue = false;
    page.on.delete = () => (page.close(), (isDue = true), page.get({ hold: true }));
    const feed = new BroadcastChannel('feed');
    const sender = new BroadcastChannel('feed');
    feed.onmessage = () => (page.layer('alertdialog', step('confirm')), page.release());
    page.onClose(() => (feed.close(), sender.close()));
    const call = page.act(O2);
    await until(() => isDue);
    sender.postMessage('');
    await page.ends(call, BROKEN, []);
    expect($('.layer')).to.not.equal(null);
  });

  it('is not guessed at among several', async () => {
    const page = openDesk();
    page.on.menu = () => page.layer('menu', step('delete') + step('delete'));
    await page.ends(page.act(O2), BROKEN, []);
    expect(page.clicks).to.eql(['menu']);
  });
});

describe('a row that does not stay as it was approved', () => {
  /** Runs as a feed's work would, while the call's menu is on its way. */
  async function midway(page, change) {
    const isHeld = hold(page, 'delete');
    const call = page.act(O2);
    await isHeld;
    const [feed, sender] = [new BroadcastChannel('feed'), new BroadcastChannel('feed')];
    feed.onmessage = () => (change(), feed.close(), sender.close(), page.release());
    sender.postMessage('');
    return call;
  }

  it('is left alone when it changes during the prompt', async () => {
    const page = openDesk();
    page.answers[0] = () => !!($('#o2 b').textContent = 'Gold');
    await page.ends(page.act(O2), 'failed APPROVAL_STALE', []);
    expect(page.clicks).to.eql([]);
  });

  it('is left alone when it changes between steps', async () => {
    const page = openDesk();
    await page.ends(
      midway(page, () => ($('#o2 b').textContent = 'Gold')),
      BROKEN,
      [],
    );
    expect($('.layer')).to.equal(null);
  });

  it('is not mistaken for the row that comes to its place in a list keyed by index', async () => {
    const page = openDesk();
    page.on.confirm = () => page.remove($('#o2').dataset.plingRecord);
    function reverse() {
      for (const row of page.surface.querySelectorAll('li')) {
        row.dataset.plingRecord = `o${5 - row.id[1]}`;
        row.firstChild.textContent = `Item ${row.dataset.plingRecord}`;
      }
    }
    await page.ends(midway(page, reverse), BROKEN, []);
  });

  it('is still acted on when it only moves, or is drawn anew', async () => {
    const page = openDesk();
    const redraw = () => ($('ul').append($('#o2')), ($('ul').innerHTML += ''));
    await page.ends(midway(page, redraw), 'done', ['o2']);
  });
});

describe('an app that skips its own question', () => {
  const SKIPS = {
    'saves at once': (page, id) => page.remove(id),
    'saves at once, and shows nothing': (page, id) => page.post(id),
    'saves after a moment': (page, id) => setTimeout(() => page.remove(id), 200),
    'saves by a beacon, and says so': (page, id) =>
      navigator.sendBeacon(page.url(), id) && ($('[data-pling-feedback]').textContent = 'Deleted'),
    'saves by a beacon, and shows nothing': (page, id) => navigator.sendBeacon(page.url(), id),
    'saves with keepalive, and shows nothing': (page, id) =>
      fetch(page.url(), { method: 'POST', body: id, keepalive: true }),
  };
  for (const [way, skip] of Object.entries(SKIPS)) {
    it(`and ${way} is unknown, never failed`, async () => {
      const page = openDesk({ more: '<p data-pling-feedback="success"></p>' });
      page.on.delete = (id) => (page.close(), skip(page, id));
      const call = page.act(O2);
      await page.received();
      await page.ends(call, 'unknown STEP_FAILED', ['o2']);
    });
  }

  it('and removes the row with no request is unknown', async () => {
    const page = openDesk();
    page.on.delete = (id) => (page.close(), $(`#${id}`).remove());
    await page.ends(page.act(O2), 'unknown STEP_FAILED', []);
  });
});

describe('a chain that breaks', () => {
  it('says how far it got, tells the author, and closes what it opened', async () => {
    const page = openDesk();
    const diagnostics = [];
    page.listen('pling-diagnostic', ({ detail }) => diagnostics.push(detail.message));
    page.on.delete = () =>
      page.layer('alertdialog', '<button data-post="cancelled">Cancel</button>');
    const answer = await page.ends(page.act(O2), BROKEN, []);
    expect(answer.flow).to.include({ completed: 2, total: 3 });
    expect([stepsOf(answer), $('.layer')]).to.eql(['menu delete confirm!', null]);
    expect(diagnostics.join()).to.contain('"confirm" did not appear');
  });

  it('fails beside beacons that are ignored, go to another origin, or were a feed’s', async () => {
    const page = openDesk();
    page.surface.setAttribute('ignore-requests', '/metrics');
    const feed = setInterval(() => navigator.sendBeacon('/heartbeat'), 20);
    const elsewhere = `http://localhost:${location.port}/collect`;
    page.on.delete = () => ['/metrics', elsewhere].forEach((to) => navigator.sendBeacon(to));
    await page.ends(page.act(O2), BROKEN, []).finally(() => clearInterval(feed));
  });

  it('closes a native dialog, and the details beneath it', async () => {
    const menu = () =>
      `<details><summary data-pling-step="menu">More</summary>${step('delete')}</details>`;
    const page = openOrders(
      `${declare('menu delete confirm')}${orders(menu)}<dialog>${step('confirm', 'disabled')}</dialog>`,
    );
    page.on.delete = () => $('dialog').showModal();
    await page.ends(page.act(O2), BROKEN, []);
    expect($('[open]')).to.equal(null);
  });

  it('ends although its menu ticks without end', async () => {
    const page = openDesk({ limits: { expectMs: 300 } });
    page.on.menu = () => {
      const layer = page.layer('menu', 'Nothing to do');
      const timer = setInterval(() => layer.isConnected || clearInterval(timer), 50);
      const place = () => layer.isConnected && requestAnimationFrame(place);
      place();
    };
    // Were the ticks waited for, it would take all of `busyMs`, which is longer than a test may.
    await page.ends(page.act(O2), BROKEN, []);
  });

  it('closes a dialog in a shadow root by its backdrop', async () => {
    const page = openDesk({ more: `<div id="host">${step('confirm', 'disabled')}</div>` });
    const shadow = $('#host').attachShadow({ mode: 'open' });
    shadow.innerHTML = `<div hidden><p style="position: fixed; inset: 0; margin: 0"></p>
      <div role="dialog" style="position: relative"><slot></slot></div></div>`;
    page.on.delete = () => (page.close(), (shadow.firstChild.hidden = false));
    shadow.querySelector('p').onclick = () => (shadow.firstChild.hidden = true);
    await page.ends(page.act(O2), BROKEN, []);
    expect(shadow.firstChild.hidden).to.equal(true);
  });

  it('presses no button to close a dialog, and says that it stays open', async () => {
    const page = openDesk();
    page.on.delete = () => {
      const layer = page.layer('alertdialog', '<button>Cancel</button>');
      layer.onkeydown = (event) => event.stopPropagation();
      layer.onclick = () => page.post('cancelled');
    };
    const { message } = await page.ends(page.act(O2), BROKEN, []);
    expect(message).to.contain('could not be closed');
  });
});

describe('a call of several steps', () => {
  it('stops before the next step when it is cancelled', async () => {
    const page = openDesk();
    const cancel = new AbortController();
    const isHeld = hold(page, 'delete');
    const call = page.act(O2, { key: 'k' }, { signal: cancel.signal });
    await isHeld;
    cancel.abort();
    expect((await call).flow).to.include({ completed: 1 });
    await page.release();
    const answer = await page.ends(page.settled('k'), 'failed CANCELLED', []);
    expect([stepsOf(answer), page.clicks, $('.layer')]).to.eql([
      'menu delete confirm!',
      ['menu', 'delete'],
      null,
    ]);
  });

  it('repeats no step for a retry under its key, while it runs or after', async () => {
    const page = openDesk();
    const isHeld = hold(page, 'delete');
    const first = page.act(O2, { key: 'k' });
    await isHeld;
    const second = page.act(O2, { key: 'k' });
    await page.release();
    for (const call of [first, second]) await page.ends(call, 'done', ['o2']);
    const { flow } = await page.ends(page.act(O2, { key: 'k' }), 'done', ['o2']);
    expect([flow.completed, page.clicks, page.prompts.length]).to.eql([
      3,
      ['menu', 'delete', 'confirm'],
      1,
    ]);
  });
});
