import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { CallError } from '../../../components/index.js';
import {
  all,
  button,
  expectAccessible,
  focused,
  mount,
  press,
  unmount,
  until,
} from '../approval/gestures.js';
import { capability, control, enter, run, textOf } from './helpers.js';
import { found, ORDERS, runOrders, serveParts } from './orders.js';

afterEach(unmount);

const PROFILE = {
  type: 'object',
  properties: {
    name: { type: 'string', description: 'What to call it' },
    age: { type: 'integer' },
    note: { anyOf: [{ type: 'string' }, { type: 'null' }] },
    active: { type: 'boolean' },
    size: { enum: ['S', 2, null] },
    tags: { type: 'array' },
  },
};

async function mountConsole(markup = '') {
  const surface = mount(
    `<pling-surface app="shop" expose="save wipe pick row.star late">${markup}<pling-console></pling-console></pling-surface>`,
  );
  const runs = [];
  const run = (input) => runs.push(input);
  surface.register({ id: 'save', description: 'Save <b>it</b>', input: PROFILE, run });
  surface.register({ id: 'wipe', description: 'Wipe', effect: 'destructive', run });
  surface.register({ id: 'secret', description: 'Not exposed', run });
  const rows = Array.from({ length: 12 }, (_, n) => ({
    id: `r${n + 1}`,
    fields: { parity: n % 2 ? 'even' : 'odd' },
  }));
  if (!markup) surface.records('row', () => rows);
  (await until(() => capability('save'))).click();
  await until(() => control('age'));
  return { surface, runs, element: surface.querySelector('pling-console') };
}

describe('<pling-console>', () => {
  it('lists what is exposed, as text, and follows changes', async () => {
    const { surface, element } = await mountConsole();
    expect(capability('save').textContent).to.contain('Save <b>it</b>');
    expect(capability('wipe').textContent).to.contain('destructive');
    expect(!capability('secret')).to.equal(true);
    const available = { available: false, reason: 'Closed today' };
    surface.register({ id: 'late', description: 'Late', available, run() {} });
    expect((await until(() => capability('late'))).textContent).to.contain('Closed today');
    expect(element.outerHTML).to.equal('<pling-console></pling-console>');
  });

  it('sends each kind of field with its own type', async () => {
    const { runs } = await mountConsole();
    enter('name', ' 007 ');
    enter('age', '0');
    enter('active', 'false');
    enter('size', '2');
    enter('tags', '["a"]');
    expect(await run()).to.contain('Done');
    expect(runs).to.eql([{ name: ' 007 ', age: 0, active: false, size: 2, tags: ['a'] }]);
  });

  it('omits a number that was cleared, and keeps unset, empty and null apart', async () => {
    const { runs } = await mountConsole();
    control('age').focus();
    await sendKeys({ type: '4' });
    await sendKeys({ press: 'Backspace' });
    await run();
    for (const blank of ['""', 'null']) {
      enter('If blank (note)', blank);
      await run();
    }
    expect(runs).to.eql([{}, { note: '' }, { note: null }]);
  });

  it('takes raw JSON, starting from what the fields hold', async () => {
    const { runs } = await mountConsole();
    enter('name', 'Ash');
    control('Raw JSON').click();
    expect(JSON.parse(control('Input').value)).to.eql({ name: 'Ash' });
    enter('Input', '{"age": }');
    expect(await run()).to.contain('Input is not JSON');
    enter('Input', '\uFEFF{"age": 3}\r\n');
    await run();
    expect(runs).to.eql([{ age: 3 }]);
  });

  it('shows the two failure shapes apart', async () => {
    const { surface, runs, element } = await mountConsole();
    enter('Capability', 'secret');
    expect(await run()).to.match(/Protocol failure.*CAPABILITY_NOT_EXPOSED/);
    expect(textOf('response')).to.contain('"ok": false');
    surface.confirm = () => false;
    capability('wipe').click();
    expect(await run()).to.match(/Action failure.*PERMISSION_DENIED/);
    expect(textOf('response')).to.contain('"ok": true');
    expect(runs).to.eql([]);
    await expectAccessible(element);
  });

  it('shows an outcome that nobody knows as unknown', async () => {
    const { surface, element } = await mountConsole();
    const error = { code: 'NO_OUTCOME', message: 'Nothing.', started: true, unknown: true };
    const handle = surface.handle.bind(surface);
    surface.handle = (request) =>
      request.method === 'invoke' ? { ok: true, result: { error } } : handle(request);
    expect(await run()).to.match(/Unknown: it may have taken effect.*NO_OUTCOME/);
    await expectAccessible(element);
  });

  it('pages and searches records through describe', async () => {
    await mountConsole();
    await press('Next');
    await until(() => textOf('records').includes('6–10 of 12'));
    await press('Next');
    await until(() => textOf('records').includes('11–12 of 12'));
    expect(focused() === button('Next')).to.equal(true);
    await press('Previous');
    await until(() => textOf('records').includes('6–10 of 12'));
    enter('Search records', 'EVEN');
    await until(() => textOf('records').includes('1–5 of 6'));
    enter('Search records', 'neither');
    await until(() => textOf('records').includes('No records'));
  });

  it('asks a row action for its record, and shows the list afresh', async () => {
    const { surface } =
      await mountConsole(`<p data-pling-records="row"><label data-pling-record="r1">
      <input type="checkbox" data-pling-field="star" data-pling-action="row.star" data-pling-description="Star"></label></p>`);
    capability('row.star').click();
    enter('record', 'r1');
    enter('value', 'true');
    expect(await run()).to.contain('Done');
    expect(surface.querySelector('input').checked).to.equal(true);
    await until(() => textOf('records').includes('{"star":true}'));
  });

  it('says why when the surface will not describe itself', async () => {
    const { surface } = await mountConsole();
    surface.session = { agentId: 'a', sessionId: 's', userId: 'u', expiresAt: 1, scope: [] };
    await until(() => all('[role=alert]')[0]?.textContent.includes('SESSION_EXPIRED'));
    expect(!capability('save')).to.equal(true);
  });

  it('says so when it has no surface', async () => {
    const element = mount('<pling-console for="nowhere"></pling-console>');
    await until(() => element.shadowRoot?.textContent.includes('pling-surface'));
  });

  for (const style of ['', 'color-scheme: dark', 'background: #000; color: #fff']) {
    it(`passes axe on a page styled "${style}"`, async () => {
      const { element } = await mountConsole();
      element.parentElement.style.cssText = style;
      await run();
      await expectAccessible(element);
    });
  }
});

async function mountOrders() {
  const surface = runOrders(mount(ORDERS));
  const element = surface.appendChild(document.createElement('pling-console'));
  await until(() => capability('wipe'));
  return { surface, element };
}

describe('<pling-console> in a whole app', () => {
  it('shows steps, a handoff, the way to another screen and a partial list', async () => {
    await mountOrders();
    expect(capability('wipe').textContent).to.contain('2 steps');
    expect(capability('pay').textContent).to.contain('finishes it: Enter <b>your</b> PIN');
    for (const id of ['refund', 'edit']) {
      expect(capability(id).textContent).to.match(/not on this screen\s+Reach it with billing/);
    }
    expect(textOf('records')).to.contain(
      'orders is partial: the page shows 3 of 500. Search all with find.',
    );
  });

  it("runs a batch from the keyboard, and shows how far it got and each row's fate", async () => {
    const { element } = await mountOrders();
    capability('wipe').click();
    control('records').focus();
    enter('records', ' o1,o2 , o3,');
    await sendKeys({ press: 'Enter' });
    await until(() => textOf('outcome').includes('REQUEST_FAILED'));
    expect(textOf('outcome')).to.contain(
      'Steps 1 of 2: menu → confirm (stopped) Done o1 Stopped at o2 Not run o3',
    );
    await expectAccessible(element);
  });

  it("calls off a search that another has replaced, and shows a server's error", async () => {
    const searches = serveParts((await mountOrders()).surface);
    for (const [at, query] of ['b', 'bolt'].entries()) {
      enter('Search records', query);
      await until(() => searches[at]);
    }
    expect(searches.map(({ signal }) => signal.aborted)).to.eql([true, false]);
    searches[1].resolve(found('Bolt'));
    await until(() => textOf('records').includes('Bolt'));
    enter('Search records', 'nut');
    (await until(() => searches[2])).reject(new CallError('CLOSED', 'The store is closed.'));
    await until(() => textOf('records').includes('parts is partial. The store is closed.'));
  });
});
