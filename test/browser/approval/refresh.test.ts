import { expect } from 'chai';
import { codeOf, dialog, mountDesk, request, setHidden, textOf } from './desk.js';
import { invoke, press, unmount, until } from './gestures.js';

afterEach(unmount);

/** A request whose refreshes the test ends, with `answers[n](description)`. */
function refreshable(overrides = {}) {
  const answers = [];
  const refresh = () =>
    new Promise((resolve) => answers.push((description) => resolve(request({ description }))));
  return { answers, asked: request({ description: 'Stale', refresh, ...overrides }) };
}

describe('<pling-approval> refreshes a request', () => {
  it('when its turn comes, with no dialog meanwhile, and verifies what it showed', async () => {
    const { approval } = mountDesk();
    const { answers, asked } = refreshable();
    let verified;
    approval.verify = (shown) => !!(verified = shown);
    void approval.confirm(request());
    const decision = approval.confirm(asked);
    await until(() => textOf('queue') === '1 more waiting');
    expect(answers).to.have.length(0);
    await press('Deny');
    await until(() => answers[0]);
    expect(!dialog()).to.equal(true);
    answers[0]('Fresh');
    await press('Approve');
    expect((await decision).decision).to.equal(true);
    expect(verified.description).to.equal('Fresh');
    expect(verified.signal).to.equal(asked.signal);
  });

  it('again, after one that holds the page has gone ahead of it', async () => {
    const { approval } = mountDesk();
    const { answers, asked } = refreshable();
    void approval.confirm(asked);
    await until(() => answers[0]);
    void approval.confirm(request({ description: 'Holds the page' }));
    await until(() => textOf('description') === 'Holds the page');
    answers[0]('Too early');
    await press('Deny');
    await until(() => answers[1]);
    expect(!dialog()).to.equal(true);
    answers[1]('Fresh');
    await until(() => textOf('description') === 'Fresh');
  });

  it('again, when the tab that it opened in is first seen', async () => {
    const { approval } = mountDesk();
    const { answers, asked } = refreshable();
    setHidden(true);
    void approval.confirm(asked);
    (await until(() => answers[0]))('Unseen');
    await until(dialog);
    setHidden(false);
    (await until(() => answers[1]))('Fresh');
    await until(() => textOf('description') === 'Fresh');
  });

  it('and never shows one that was withdrawn meanwhile', async () => {
    const { approval } = mountDesk();
    const withdrawal = new AbortController();
    const first = refreshable({ signal: withdrawal.signal });
    const second = refreshable();
    const decision = approval.confirm(first.asked);
    void approval.confirm(second.asked);
    await until(() => first.answers[0]);
    withdrawal.abort();
    first.answers[0]('Withdrawn');
    expect((await decision).decision).to.equal(false);
    await until(() => second.answers[0]);
    expect(!dialog()).to.equal(true);
    second.answers[0]('Second');
    await until(() => textOf('description') === 'Second');
  });

  it('so that a second prompt for a row shows the figures that the first call left', async () => {
    const { surface } = mountDesk(`<ul data-pling-records="row"><li data-pling-record="r1">
      <span data-pling-field="balance">100</span>
      <button data-pling-action="row.refund" data-pling-confirm="always">Refund 30</button>
    </li></ul><pling-approval></pling-approval>`);
    surface.expose = 'row.refund';
    const balance = surface.querySelector('span');
    surface.querySelector('button').addEventListener('click', async () => {
      await fetch('/answer/200', { method: 'POST' });
      balance.textContent -= 30;
    });
    const answers = [1, 2].map(() => invoke(surface, 'row.refund', { record: 'r1' }));
    await until(() => textOf('queue') === '1 more waiting');
    expect(textOf('record')).to.contain('100');
    await press('Approve');
    expect(await until(() => textOf('record'))).to.contain('70');
    await press('Approve');
    expect((await Promise.all(answers)).map(codeOf)).to.eql([undefined, undefined]);
    expect(balance.textContent).to.equal('40');
  });
});
