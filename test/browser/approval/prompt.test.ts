import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { codeOf, dialog, mountDesk, part, setHidden, textOf } from './desk.js';
import {
  all,
  button,
  enabled,
  expectAccessible,
  focused,
  invoke,
  mount,
  press,
  unmount,
  until,
} from './gestures.js';

afterEach(unmount);

const ROW = `<ul data-pling-records="row"><li data-pling-record="r1">
  <span data-pling-field="text">Buy milk</span>
  <button data-pling-action="row.delete" data-pling-effect="destructive" data-pling-description="Delete">Delete</button>
</li></ul><pling-approval></pling-approval>`;

const values = () => [...part('arguments').querySelectorAll('dd')].map((dd) => dd.textContent);

describe('<pling-approval> content', () => {
  it('shows who asks, what for, and the target record', async () => {
    const { surface, ask } = mountDesk(ROW);
    surface.session = {
      agentId: 'a1',
      agentName: 'Helpdesk',
      sessionId: 's',
      userId: 'u',
      expiresAt: Date.now() + 60_000,
      scope: ['row.delete'],
    };
    await ask('row.delete', { record: 'r1' });
    expect(textOf('agent')).to.equal('Helpdesk a1');
    expect(part('agent').innerText).to.equal('Helpdesk a1');
    expect(textOf('description')).to.equal('Delete');
    expect(textOf('effect')).to.equal('Destructive');
    expect(textOf('record')).to.contain('r1').and.contain('Buy milk');
  });

  it('shows every argument whole, as text, with hidden characters spelled out', async () => {
    const { ask } = mountDesk();
    const long = `${'x'.repeat(50_000)}END`;
    await ask('wipe', {
      markup: '<img src=x>',
      file: 'invoice\u202Efdp.exe\u200B\u{E0041}\u00A0',
      plain: 'Zoë 東京 שלום\n🙂',
      nested: { list: [5, null, '\u2066'] },
      long,
    });
    expect(values()).to.have.members([
      '<img src=x>',
      'invoice⟨U+202E⟩fdp.exe⟨U+200B⟩⟨U+E0041⟩⟨U+00A0⟩',
      'Zoë 東京 שלום\n🙂',
      JSON.stringify({ list: [5, null, '⟨U+2066⟩'] }, null, 2),
      long,
    ]);
    expect(button('Approve').getBoundingClientRect().bottom).to.be.below(innerHeight);
    expect(part('body').scrollWidth).to.equal(part('body').clientWidth);
  });

  it('shows the values that will run, kept ones included', async () => {
    const { surface } =
      mountDesk(`<form data-pling-action="send" data-pling-confirm="always" aria-label="Send">
      <input name="to"><input name="amount" value="25"><button>Send</button></form><pling-approval></pling-approval>`);
    surface.expose = 'send';
    void invoke(surface, 'send', { to: 'Larch Print' });
    await until(dialog);
    expect(values()).to.have.members(['Larch Print', '25']);
  });

  it('an approval is void once the target has changed', async () => {
    const { surface, ask } = mountDesk(ROW);
    let deleted = false;
    surface.querySelector('button').addEventListener('click', () => (deleted = true));
    const { answer } = await ask('row.delete', { record: 'r1' });
    surface.querySelector('span').textContent = 'Pay rent';
    await press('Approve');
    expect(codeOf(await answer)).to.be.a('string');
    expect(deleted).to.equal(false);
  });

  it('takes other words, custom properties and parts', async () => {
    const { approval, ask } = mountDesk(`<style>
      pling-approval { --pling-background: rgb(1, 2, 3) }
      pling-approval::part(deny) { color: rgb(4, 5, 6) }
    </style><pling-approval words='{"deny": "Refuser"}'></pling-approval>`);
    await ask();
    expect(getComputedStyle(dialog()).backgroundColor).to.equal('rgb(1, 2, 3)');
    expect(getComputedStyle(button('Refuser')).color).to.equal('rgb(4, 5, 6)');
    approval.words = { expires: 'Encore {time}' };
    await until(() => /^Encore \d:\d\d$/.test(textOf('countdown')));
  });

  for (const style of ['', 'color-scheme: dark', 'background: #000; color: #fff']) {
    it(`passes axe on a page styled "${style}"`, async () => {
      const { surface, approval, ask } = mountDesk();
      surface.style.cssText = style;
      for (const capability of ['wipe', 'tidy']) {
        await ask(capability, { text: 'Hello', count: 2 });
        await enabled('Approve');
        await expectAccessible(approval);
        await press('Deny');
      }
    });
  }

  it('marks the title of a hidden tab, and puts it back', async () => {
    const { ask } = mountDesk();
    document.title = 'Desk';
    setHidden(true);
    await ask();
    expect(document.title).to.equal('● Approval needed · Desk');
    setHidden(false);
    expect(document.title).to.equal('Desk');
    setHidden(true);
    document.title = 'Inbox (2)';
    await press('Deny');
    setHidden(false);
    expect(document.title).to.equal('Inbox (2)');
  });

  it('adds no attribute and no child', async () => {
    const { approval, ask } = mountDesk();
    await ask();
    expect(approval.outerHTML).to.equal('<pling-approval></pling-approval>');
  });
});

describe('<pling-approval> among other things', () => {
  it("opens above the app's modal, leaves it open, and gives focus back", async () => {
    const { surface, ask, runs } = mountDesk(
      '<dialog><button>Save</button></dialog><pling-approval></pling-approval>',
    );
    const theirs = surface.querySelector('dialog');
    await surface.updateComplete;
    theirs.showModal();
    for (const decide of [() => sendKeys({ press: 'Escape' }), () => press('Approve')]) {
      const { answer } = await ask();
      await decide();
      await answer;
      expect(theirs.open).to.equal(true);
      expect(focused() === button('Save')).to.equal(true);
    }
    expect(runs).to.have.length(1);
  });

  for (const wrapper of [
    'div hidden',
    'div inert',
    'div style="visibility: hidden"',
    'details',
    'dialog',
  ]) {
    it(`can be approved from inside <${wrapper}>`, async () => {
      const { ask, runs } = mountDesk(`<${wrapper}><pling-approval></pling-approval>`);
      const bodyChildren = document.body.children.length;
      const { answer } = await ask();
      await press('Approve');
      await answer;
      expect(runs).to.have.length(1);
      expect(document.body.children.length).to.equal(bodyChildren);
    });
  }

  it('stays in sight when an ancestor is hidden meanwhile', async () => {
    const { approval, ask, runs } = mountDesk('<div><pling-approval></pling-approval></div>');
    const { answer } = await ask();
    approval.parentElement.hidden = true;
    await until(() => dialog().checkVisibility());
    await press('Approve');
    await answer;
    expect(runs).to.have.length(1);
  });

  it('lifts aria-hidden from its ancestors for as long as it is open', async () => {
    const { approval, ask } = mountDesk(
      '<div aria-hidden="true"><pling-approval></pling-approval></div>',
    );
    await ask();
    expect(!approval.closest('[aria-hidden=true]')).to.equal(true);
    await press('Deny');
    expect(approval.parentElement.ariaHidden).to.equal('true');
  });

  it('serves a surface named by `for`, even from a closed shadow root', async () => {
    const root = mount('<div></div>').attachShadow({ mode: 'closed' });
    root.innerHTML =
      '<pling-surface id="far" expose="wipe"></pling-surface><pling-approval for="far"></pling-approval>';
    const [surface, approval] = root.children;
    surface.register({
      id: 'wipe',
      description: 'Wipe',
      effect: 'destructive',
      run: () => 'wiped',
    });
    const answer = invoke(surface, 'wipe');
    (await until(() => all('[part~=approve]:enabled', root)[0])).focus();
    await sendKeys({ press: 'Enter' });
    expect((await answer).result.result.data).to.equal('wiped');
    expect(!approval.shadowRoot.querySelector('dialog')).to.equal(true);
  });

  it('lets other calls run while it waits', async () => {
    const { surface, ask } = mountDesk(
      '<button data-pling-action="ping">Ping</button><pling-approval></pling-approval>',
    );
    surface.expose = 'wipe ping';
    let pings = 0;
    button('Ping').addEventListener('click', () => pings++);
    await ask();
    await invoke(surface, 'ping');
    expect(pings).to.equal(1);
    expect(dialog().open).to.equal(true);
  });
});
