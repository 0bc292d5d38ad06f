import { sendKeys, sendMouse } from '@web/test-runner-commands';
import { expect } from 'chai';
import { codeOf, dialog, mountDesk, request, setHidden, textOf } from './desk.js';
import { button, click, enabled, focused, invoke, press, unmount, until } from './gestures.js';

afterEach(unmount);

const session = (agentId) => ({
  agentId,
  sessionId: agentId,
  userId: 'user',
  expiresAt: Date.now() + 60_000,
  scope: ['wipe', 'tidy'],
});

describe('<pling-approval> decisions', () => {
  it('runs nothing on Deny or Escape', async () => {
    const { ask, runs } = mountDesk();
    for (const deny of [
      () => press('Deny'),
      () => sendKeys({ press: 'Escape' }),
      () => dialog().close(),
    ]) {
      const { answer } = await ask();
      await deny();
      expect(codeOf(await answer)).to.equal('PERMISSION_DENIED');
      expect(!dialog()).to.equal(true);
    }
    expect(runs).to.eql([]);
  });

  it('refuses clicks by script, takes a real one, and records the method', async () => {
    const { ask, runs, audits } = mountDesk();
    const { answer } = await ask('wipe', { n: 1 });
    const approve = await enabled('Approve');
    approve.click();
    approve.dispatchEvent(new PointerEvent('click', { bubbles: true, composed: true, detail: 1 }));
    expect(dialog().open).to.equal(true);
    await click(approve);
    expect((await answer).result.result.ok).to.equal(true);
    expect(runs).to.eql([{ n: 1 }]);
    expect(audits.at(-1).approvalMethod).to.equal('pointer');
  });

  it('asks `verify` for stronger proof, and takes nothing but true', async () => {
    const { approval } = mountDesk();
    const proofs = [
      () => 'yes',
      () => Promise.reject(new Error('No key')),
      () => Promise.resolve(true),
    ];
    const asked = [];
    approval.verify = ({ id }) => proofs[asked.push(id) - 1]();
    const decision = approval.confirm(request());
    for (const attempt of [1, 2]) {
      await press('Approve');
      await until(() => asked.length === attempt && textOf('error'));
    }
    await press('Approve');
    expect(await decision).to.eql({ decision: true, method: 'pointer+verified' });
    expect(asked).to.eql(['wipe', 'wipe', 'wipe']);
  });

  it('does not let a late proof decide the next request', async () => {
    const { approval } = mountDesk();
    let prove;
    approval.verify = () => new Promise((resolve) => (prove = resolve));
    const first = approval.confirm(request());
    const second = approval.confirm(request());
    await press('Approve');
    await press('Deny');
    prove(true);
    expect((await first).decision).to.equal(false);
    await enabled('Approve');
    await sendKeys({ press: 'Escape' });
    expect((await second).decision).to.equal(false);
  });

  it('waits for a pause in typing, loses no text, and focuses no button', async () => {
    const { surface, runs } = mountDesk('<textarea></textarea><pling-approval></pling-approval>');
    const textarea = surface.querySelector('textarea');
    await surface.updateComplete;
    textarea.focus();
    let answer: Promise<any>;
    textarea.addEventListener('input', () => (answer ??= invoke(surface, 'wipe')));
    const typed = 'a b \n'.repeat(40);
    await sendKeys({ type: typed });
    await until(dialog);
    expect(textarea.value).to.equal(typed);
    await enabled('Approve');
    expect(focused() === dialog()).to.equal(true);
    await sendKeys({ type: '\n\n' });
    expect(dialog().open).to.equal(true);
    await press('Deny');
    expect(codeOf(await answer)).to.equal('PERMISSION_DENIED');
    expect(runs).to.eql([]);
    expect(focused() === textarea).to.equal(true);
  });

  it('arms after a delay, and afresh when the tab comes back', async () => {
    const { ask } = mountDesk();
    await ask();
    expect(button('Approve').disabled).to.equal(true);
    await enabled('Approve');
    setHidden(false);
    expect(button('Approve').disabled).to.equal(true);
    await enabled('Approve');
  });

  it('works by keyboard alone', async () => {
    const { approval } = mountDesk();
    const decision = approval.confirm(request());
    const approve = await enabled('Approve');
    for (const stop of [dialog().querySelector('section'), button('Deny'), approve]) {
      await sendKeys({ press: 'Tab' });
      expect(focused() === stop).to.equal(true);
    }
    await sendKeys({ press: 'Enter' });
    expect(await decision).to.eql({ decision: true, method: 'keyboard' });
  });

  it('without the element, refuses with a hint', async () => {
    const { surface, runs } = mountDesk('');
    const { error } = (await invoke(surface, 'wipe')).result;
    expect(error.message).to.contain('pling-approval');
    expect(runs).to.eql([]);
  });

  it('queues two agents, and a double click decides only the first', async () => {
    const { approval } = mountDesk();
    const first = approval.confirm(request({ session: session('support') }));
    const second = approval.confirm(request({ session: session('billing') }));
    await until(() => textOf('queue') === '1 more waiting');
    expect(textOf('agent')).to.equal('support');
    await press('Approve');
    await sendMouse({ type: 'down' });
    await sendMouse({ type: 'up' });
    expect((await first).decision).to.equal(true);
    expect([textOf('agent'), textOf('queue')]).to.eql(['billing', '']);
    await press('Deny');
    expect((await second).decision).to.equal(false);
  });

  it('offers the whole session only under `ask`, and then asks no more', async () => {
    const { surface, ask, runs } = mountDesk();
    surface.session = session('support');
    await ask('wipe');
    expect(!button('Allow for this session')).to.equal(true);
    await press('Deny');
    const { answer } = await ask('tidy', { n: 1 });
    await press('Allow for this session');
    await answer;
    await invoke(surface, 'tidy', { n: 2 });
    expect(runs).to.eql([{ n: 1 }, { n: 2 }]);
  });

  it('expires, whether shown or waiting', async () => {
    const { approval } = mountDesk('<pling-approval timeout="0.2"></pling-approval>');
    const decisions = await Promise.all([approval.confirm(request()), approval.confirm(request())]);
    expect(decisions).to.eql([{ decision: 'expired' }, { decision: 'expired' }]);
    expect(!dialog()).to.equal(true);
  });

  it('goes by the clock when timers stood still', async () => {
    const { approval } = mountDesk();
    const decision = approval.confirm(request());
    await enabled('Approve');
    const { now } = Date;
    approval.verify = () => {
      Date.now = () => now() + 600_000;
      return true;
    };
    await press('Approve');
    expect(await decision.finally(() => (Date.now = now))).to.eql({ decision: 'expired' });
  });

  it('counts down from 120 seconds when `timeout` makes no sense', async () => {
    const { ask } = mountDesk('<pling-approval timeout="soon"></pling-approval>');
    await ask();
    const first = textOf('countdown');
    expect(first).to.match(/^Expires in (2:00|1:5\d)$/);
    await until(() => textOf('countdown') < first);
  });

  it('drops a withdrawn request, and leaves the others', async () => {
    const { approval } = mountDesk();
    const controllers = [1, 2, 3].map(() => new AbortController());
    const decisions = controllers.map(({ signal }, n) =>
      approval.confirm(request({ signal, description: `Number ${n}` })),
    );
    await until(() => textOf('queue') === '2 more waiting');
    controllers[1].abort();
    expect([textOf('description'), textOf('queue')]).to.eql(['Number 0', '1 more waiting']);
    controllers[0].abort();
    expect(textOf('description')).to.equal('Number 2');
    controllers[2].abort();
    expect(!dialog()).to.equal(true);
    expect((await Promise.all(decisions)).map(({ decision }) => decision)).to.eql([
      false,
      false,
      false,
    ]);
  });

  it('denies what is waiting when it leaves the page', async () => {
    const { approval, ask, runs } = mountDesk();
    const { answer } = await ask();
    approval.remove();
    expect(codeOf(await answer)).to.equal('PERMISSION_DENIED');
    expect(runs).to.eql([]);
  });
});
