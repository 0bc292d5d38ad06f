import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { askToPair, showConnection } from '../../../components/connection/view.js';
import {
  all,
  button,
  enabled,
  expectAccessible,
  mount,
  press,
  unmount,
} from '../approval/gestures.js';

const bridge = 'ws://127.0.0.1:7465/bridge';
let host;

beforeEach(() => {
  host = mount('<div><p>The page</p></div>');
  host.attachShadow({ mode: 'open' }).append(document.createElement('slot'));
});
afterEach(unmount);

describe('the pairing prompt', () => {
  it('names the bridge, and takes a real click but not a scripted one', async () => {
    const answer = askToPair(host, { bridge });
    expect(all('dialog')[0].textContent).to.contain(bridge);
    expect(button('Connect').disabled).to.equal(true);
    (await enabled('Connect')).click();
    expect(all('dialog:modal')).to.have.length(1);
    await expectAccessible(host);
    await press('Connect');
    expect(await answer).to.equal(true);
    expect(host.shadowRoot.children).to.have.length(1);
  });

  it('says no on Cancel, on Escape, and when withdrawn', async () => {
    const controller = new AbortController();
    const ways = [
      () => press('Cancel'),
      () => sendKeys({ press: 'Escape' }),
      async () => controller.abort(),
    ];
    for (const decline of [...ways, async () => {}]) {
      const answer = askToPair(host, { bridge, signal: controller.signal });
      await decline();
      expect(await answer).to.equal(false);
      expect(all('dialog')).to.eql([]);
    }
  });
});

describe('the connection indicator', () => {
  const text = () => all('[role=status]')[0]?.textContent;
  const quiet = { agents: [], disconnect() {} };

  it('names the agents as text, and disconnects', async () => {
    let disconnects = 0;
    const agents = [{ id: 'a', name: '<b>Support</b>' }, { id: 'warehouse' }];
    showConnection(host, { status: 'connected', agents, disconnect: () => disconnects++ });
    expect(text()).to.equal('<b>Support</b>, warehouse connected');
    await expectAccessible(host);
    await press('Disconnect');
    expect(disconnects).to.equal(1);
    showConnection(host, undefined);
    expect(text()).to.equal(undefined);
  });

  it('shows the cause of a refusal until it is dismissed, and a new cause again', async () => {
    let attempts = 0;
    const reason = { code: 'ORIGIN', message: 'This origin is not listed.' };
    const state = { ...quiet, status: 'refused', reason, connect: () => attempts++ };
    showConnection(host, state);
    expect(text()).to.equal(reason.message);
    await expectAccessible(host);
    await press('Try again');
    expect(attempts).to.equal(1);
    await press('Dismiss');
    showConnection(host, state);
    expect(text()).to.equal(undefined);
    showConnection(host, { ...state, reason: { code: 'TOKEN', message: 'Wrong token.' } });
    expect(text()).to.equal('Wrong token.');
  });

  it('shows nothing while idle, unless there is a way to connect', () => {
    showConnection(host, { ...quiet, status: 'idle' });
    expect(all('button')).to.eql([]);
    showConnection(host, { ...quiet, status: 'idle', connect() {} });
    expect(button('Connect')).to.exist;
  });

  it("leaves the page's own custom properties alone", () => {
    host.parentElement.style.setProperty('--accent', 'teal');
    showConnection(host, { ...quiet, status: 'connected' });
    expect(getComputedStyle(host.firstElementChild).getPropertyValue('--accent')).to.equal('teal');
  });
});
