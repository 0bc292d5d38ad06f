import {
  begin,
  ends,
  enter,
  ERROR,
  HANDOFF,
  note,
  open,
  payForm,
  PIN,
  useHandoffs,
} from './stage.js';
import { expect } from 'chai';
import { button, expectAccessible, focused } from '../approval/gestures.js';
import { encoded, input, invoices } from '../harm/app.js';
import { person } from '../harm/person.js';
import { until } from '../harm/unheard.js';
import { render } from './apps.jsx';

useHandoffs();

const PAID = ['amount=40&pin=8351'];
const CANCELLED = 'failed HANDOFF_CANCELLED';

describe('the person finishes a form', () => {
  it('by a click, and the wire says whose part it was', async () => {
    const page = open(payForm(PIN + input('note', 'required')));
    const { handoff, inputSchema } = await page.capability('save');
    expect([handoff, Object.keys(inputSchema.properties), inputSchema.required]).to.eql([
      { reason: 'Enter your PIN' },
      ['amount', 'note'],
      undefined,
    ]);
    const { answer } = await begin(page);
    await person.type('8351');
    // The browser turns this one down.
    await person.click(button('Save'));
    await person.typeInto(page.field('note'), 'x');
    await person.click(button('Save'));
    const receipt = await ends(page, answer, 'done', [`${PAID[0]}&note=x`]);
    expect([receipt.basis, receipt.handoff, receipt.warning, page.prompts]).to.eql([
      'server',
      { reason: 'Enter your PIN', actor: 'user' },
      undefined,
      [],
    ]);
  });

  it('which does not submit itself while the call fills it', async () => {
    const page = open(payForm(input('pin', 'type="password"')));
    page.field('amount').onchange = () => page.$('form').requestSubmit();
    const { answer } = await begin(page);
    await enter('8351');
    await ends(page, answer, 'done', PAID);
  });

  it("whose button's own listener saves", async () => {
    const page = open(payForm());
    button('Save').onclick = (event) => (
      event.preventDefault(),
      page.post(encoded(page.$('form')))
    );
    const { answer } = await begin(page);
    await enter('8351');
    await ends(page, answer, 'done', PAID);
  });

  it('that saves with no request', async () => {
    const page = open(`${payForm()}<b data-pling-state="paid">no</b>`);
    page.$('form').onsubmit = (event) => (
      event.preventDefault(),
      (page.$('b').textContent = 'yes')
    );
    const { answer } = await begin(page);
    await enter('8351');
    expect((await ends(page, answer, 'done', [])).basis).to.equal('page');
  });

  it("and confirms it in the app's own dialog", async () => {
    const page = open(`${payForm()}<dialog><button data-post="paid">Yes</button></dialog>`);
    page.$('form').onsubmit = (event) => (event.preventDefault(), page.$('dialog').showModal());
    button('Yes').onclick = () => page.$('dialog').close();
    const { answer } = await begin(page);
    await enter('8351');
    await person.click(button('Yes'));
    await ends(page, answer, 'done', ['paid']);
  });

  it('with a value of their own, of which the agent is warned', async () => {
    const page = open(payForm());
    const { answer } = await begin(page);
    await person.typeInto(page.field('amount'), '5');
    await person.typeInto(page.field('pin'), '8351');
    await person.press('Enter');
    const { warning } = await ends(page, answer, 'done', ['amount=405&pin=8351']);
    expect(warning).to.equal('The person changed a value that was given.');
  });

  for (const [how, markup] of Object.entries({
    'error feedback': ERROR,
    'text that is not declared': '<p></p>',
  })) {
    it(`after the page has turned it down with ${how}`, async () => {
      const page = open(payForm() + markup);
      page.$('form').onsubmit = (event) => {
        if (page.field('pin').value.length === 4) return;
        event.preventDefault();
        page.$('p').textContent = 'Too short';
      };
      const { answer } = await begin(page);
      await enter('83');
      await enter('51');
      await ends(page, answer, 'done', PAID);
    });
  }

  it("and the server's refusal fails the call", async () => {
    const page = open(payForm());
    page.saving = { status: 403 };
    const { answer } = await begin(page);
    await enter('8351');
    await ends(page, answer, 'failed REQUEST_FAILED', PAID);
  });

  it('in a row', async () => {
    const page = open(
      invoices((id) => payForm(`<input type="hidden" name="id" value="${id}">${PIN}`)),
    );
    const { answer } = await begin(page, { record: 'i2', amount: '40' });
    await enter('8351');
    await ends(page, answer, 'done', ['amount=40&id=i2&pin=8351']);
  });

  it('in a shadow root', async () => {
    const page = open('<div></div>');
    const root = page.$('div').attachShadow({ mode: 'open' });
    root.innerHTML = payForm();
    root.firstChild.onsubmit = (event) => (
      event.preventDefault(),
      page.post(encoded(event.target))
    );
    const { answer } = await begin(page);
    await enter('8351');
    await ends(page, answer, 'done', PAID);
  });

  it('that is a later step', async () => {
    const page = open(`<pling-action name="pay" description="Pay" steps="open pay"
        input='{"type":"object","properties":{"amount":{"type":"string"}}}'></pling-action>
      <button data-pling-step="open">Open</button>
      <dialog><form data-pling-step="pay" ${HANDOFF}>${input('amount')}${PIN}<button>Pay</button></form></dialog>`);
    button('Open').onclick = () => page.$('dialog').showModal();
    page.onSaved = () => page.$('dialog').close();
    const { answer } = await begin(page, { amount: '40' }, 'pay');
    await enter('8351');
    const { flow, handoff } = await ends(page, answer, 'done', PAID);
    expect([flow.steps[1], handoff.actor]).to.eql([
      { index: 2, id: 'pay', ok: true, handoff: 'Enter your PIN' },
      'user',
    ]);
  });
});

describe('the person enters a code', () => {
  it('in one box that sends itself, beside a button that sends a new code', async () => {
    const resend = '<button type="button" data-post="resend">Resend</button><button>Save</button>';
    const page = open(
      payForm(input('code', 'autocomplete="one-time-code" maxlength="4"'), '', resend),
    );
    page.field('code').oninput = ({ target }) => target.value[3] && page.post(encoded(target.form));
    const { answer } = await begin(page);
    await person.click(button('Resend'));
    await page.received();
    await person.typeInto(page.field('code'), '8351');
    const { warning } = await ends(page, answer, 'done', ['resend', 'amount=40&code=8351']);
    expect(warning).to.equal(undefined);
  });

  it("in Radix's six boxes, which submit their form", async () => {
    const page = open('<div></div><b data-pling-state="last"></b>');
    render('Boxes', page);
    page.onSaved = () => (page.$('b').textContent = '493 817');
    const { answer } = await begin(page);
    await person.type('493817', 10);
    const { after } = await ends(page, answer, 'done', ['amount=40&code=493817']);
    expect(after.state).to.eql({ last: '•••' });
  });

  it('in six boxes with no button, which save by themselves', async () => {
    const box = '<input aria-label="Digit" maxlength="1" size="1">';
    const page = open(payForm(box.repeat(6), '', ''));
    const boxes = [...page.$('form').elements].slice(1);
    page.$('form').oninput = ({ target }) => {
      if (target === boxes[5]) void page.post(boxes.map(({ value }) => value).join(''));
      else if (boxes.includes(target)) target.nextSibling.focus();
    };
    const { answer } = await begin(page);
    await person.type('493817');
    await ends(page, answer, 'done', ['493817']);
  });

  it('in a lone input', async () => {
    const page = open(input('pin', `type="password" data-pling-action="unlock" ${HANDOFF}`));
    page.field('pin').onkeydown = ({ key, target }) =>
      void (key === 'Enter' && page.post(target.value));
    const { answer } = await begin(page, {}, 'unlock');
    await enter('8351');
    await ends(page, answer, 'done', ['8351']);
  });
});

it('only the person presses a lone button', async () => {
  const page = open(`<button data-pling-action="sign" data-post="signed" ${HANDOFF}>Sign</button>`);
  const { answer } = await begin(page, {}, 'sign');
  expect(await page.writes()).to.eql([]);
  await person.click(button('Sign'));
  await ends(page, answer, 'done', ['signed']);
});

describe('a handoff that is not finished', () => {
  const valuesOf = (page) => [page.field('amount').value, page.field('pin').value];

  it("takes the agent's values back on Cancel, and leaves the person's", async () => {
    const page = open(payForm());
    const { answer } = await begin(page);
    await person.type('83');
    await person.click(button('Cancel'));
    await ends(page, answer, CANCELLED, []);
    expect(valuesOf(page)).to.eql(['', '83']);
  });

  it('does the same when the agent cancels', async () => {
    const page = open(payForm());
    const agent = new AbortController();
    const outcome = page.outcomeOf('save', { amount: '40' }, agent.signal);
    await until(note);
    await person.type('83');
    agent.abort();
    await ends(page, outcome, 'failed CANCELLED', []);
    expect(valuesOf(page)).to.eql(['', '83']);
  });

  it('ends at the time limit', async () => {
    const page = open(payForm(), { handlerMs: 300 });
    await ends(page, page.invoke('save', { amount: '40' }), 'failed HANDOFF_TIMEOUT', []);
    expect(valuesOf(page)).to.eql(['', '']);
  });

  it('is cancelled after an attempt that the page turned down', async () => {
    const page = open(payForm() + ERROR);
    page.$('form').onsubmit = (event) => (event.preventDefault(), (page.$('p').textContent = 'No'));
    const { answer } = await begin(page);
    await enter('83');
    await person.click(button('Cancel'));
    await ends(page, answer, CANCELLED, []);
  });

  it("is cancelled by the dialog's own Close, which is a submit button", async () => {
    const buttons =
      '<button>Save</button><button formmethod="dialog" formnovalidate>Close</button>';
    const page = open(`<dialog>${payForm(PIN, '', buttons)}</dialog>`);
    page.$('form').onsubmit = (event) => event.stopPropagation();
    page.$('dialog').showModal();
    const { answer } = await begin(page);
    await person.click(button('Close'));
    await ends(page, answer, CANCELLED, []);
  });

  it('is cancelled when its form leaves the page', async () => {
    const page = open(payForm());
    const { answer } = await begin(page);
    await person.type('83');
    page.$('form').remove();
    await ends(page, answer, CANCELLED, []);
  });

  it('is unknown once the person has saved by another way', async () => {
    const page = open(`${payForm()}<button data-post="paid">Wallet</button>`);
    const { answer } = await begin(page);
    await person.click(button('Wallet'));
    await person.click(button('Cancel'));
    await ends(page, answer, 'unknown HANDOFF_CANCELLED', ['paid']);
    expect(page.field('amount').value).to.equal('40');
  });

  it('is unknown after an attempt that showed nothing', async () => {
    const page = open(payForm());
    page.$('form').onsubmit = (event) => event.preventDefault();
    const { answer } = await begin(page);
    await enter('8351');
    await person.click(button('Cancel'));
    await ends(page, answer, 'unknown HANDOFF_CANCELLED', []);
  });
});

describe('the note', () => {
  const places = {
    'on a page': () => open(`${payForm()}<a href="#">More</a>`),
    'in a native modal'() {
      const page = open(`<dialog>${payForm()}</dialog>`);
      page.$('dialog').showModal();
      return page;
    },
    "in Radix's modal"() {
      const page = open('<div></div>');
      render('Modal', page);
      return page;
    },
  };
  for (const [where, show] of Object.entries(places)) {
    it(`has its Cancel next after the form by Tab, ${where}`, async () => {
      const page = show();
      const { answer } = await begin(page);
      for (const key of ['Tab', 'Tab']) await person.press(key);
      expect(focused() === button('Cancel')).to.equal(true, focused().outerHTML);
      await person.press('Enter');
      await ends(page, answer, CANCELLED, []);
      expect(focused() === page.field('pin')).to.equal(true);
    });

    if (where === 'on a page') continue;
    it(`leaves the form and its Cancel to the pointer, ${where}`, async () => {
      const page = show();
      const first = await begin(page);
      await person.click(button('Cancel'));
      await ends(page, first.answer, CANCELLED, []);
      const { answer } = await begin(page);
      await person.type('8351');
      await person.click(button('Save'));
      await ends(page, answer, 'done', PAID);
    });
  }

  it('is an alert, which covers no form and which the page can style', async () => {
    const page = open(
      `<style>::part(handoff) { color: navy }</style>${payForm(PIN, 'style="text-align: center"')}`,
    );
    await begin(page);
    expect(note().querySelector('[role=alert]').textContent).to.contain('Enter your PIN');
    expect(getComputedStyle(note()).color).to.equal('rgb(0, 0, 128)');
    expect(note().getBoundingClientRect().top).to.be.above(
      page.$('form').getBoundingClientRect().bottom,
    );
    await expectAccessible(document.querySelector('pling-handoff'));
  });
});
