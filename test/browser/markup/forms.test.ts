import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { mountForm, unmount } from './page.js';

async function typeInto(control, text) {
  control.focus();
  await sendKeys({ type: text });
}

describe('filling a form', () => {
  afterEach(unmount);

  it('fills every kind of control, under its real name', async () => {
    const page =
      mountForm(`<input name="user[email]" type="email"><input name="tags[]"><input name="tags[]" value="old">
      <input name="price" type="number" step="0.01"><input name="at" type="datetime-local"><input name="tint" type="color">
      <input name="time" type="time"><input type="checkbox" name="ok"><input type="radio" name="size" value="s" checked><input type="radio" name="size" value="m">
      <input type="checkbox" name="days[]" value="mo" checked><input type="checkbox" name="days[]" value="tu">
      <select name="langs" multiple><option>de<option selected>en<option>fr</select>`);
    await page.run('save', {
      'user[email]': 'ann@example.com',
      'tags[]': ['é'],
      price: 19.99,
      at: '2026-05-01T09:30:00',
      tint: '#AABBCC',
      time: '08:15',
      ok: true,
      size: 'm',
      'days[]': ['tu'],
      langs: ['fr', 'de'],
    });
    expect(page.sent[0].map((entry) => entry.join('='))).to.eql([
      'user[email]=ann@example.com',
      'tags[]=é',
      'tags[]=',
      'price=19.99',
      'at=2026-05-01T09:30',
      'tint=#aabbcc',
      'time=08:15',
      'ok=on',
      'size=m',
      'days[]=tu',
      'langs=de',
      'langs=fr',
    ]);
  });

  it("works when controls are named after a form's own members", async () => {
    const names =
      'record elements action __proto__ constructor id style matches getAttribute parentNode firstElementChild nextElementSibling localName shadowRoot requestSubmit nodeType ownerDocument getRootNode disabled target'.split(
        ' ',
      );
    const page = mountForm(names.map((name) => `<input name="${name}">`).join(''));
    const entries = names.map((name) => [name, `${name}!`]);
    expect(Object.keys(await page.properties('save'))).to.eql(names);
    await page.run('save', Object.fromEntries(entries));
    expect(page.sent).to.eql([entries]);
  });

  it('fills only after approval, and shows the values that it keeps', async () => {
    let untouched;
    let args;
    const page = mountForm(
      '<input name="a"><input name="b" value="kept">',
      'data-pling-confirm="always"',
      {
        confirm: (request) => (
          (untouched = page.$('input').value === ''),
          (args = request.args),
          true
        ),
      },
    );
    await page.run('save', { a: 'new' });
    expect([untouched, args]).to.eql([true, { a: 'new', b: 'kept' }]);
    expect(Object.fromEntries(page.sent[0])).to.eql(args);
  });

  it('does not send a kept value that the page changed after it was approved, unless asked again', async () => {
    const page = mountForm(
      '<input name="a"><input name="total" value="1">',
      'data-pling-confirm="always"',
      { confirm: ({ args }) => args.total === '1' },
    );
    page.$('input').oninput = ({ target }) =>
      (page.$('[name=total]').value = target.value ? '99' : '1');
    expect((await page.invoke('save', { a: 'x' })).error.code).to.equal('PERMISSION_DENIED');
    expect(page.sent).to.eql([]);
  });

  it('submits with the chosen button, and never with one that is another action', async () => {
    const page = mountForm(`<button name="do" value="wipe" data-pling-action="wipe">Wipe</button>
      <button name="do" value="draft">Draft</button><button name="do" value="publish">Publish</button>`);
    expect((await page.properties('save')).do.enum).to.eql(['draft', 'publish']);
    await page.run('save', { do: 'publish' });
    await page.run('save');
    expect(page.sent).to.eql([[['do', 'publish']], [['do', 'draft']]]);
  });

  it('names the field that the page changed back, and leaves the form as it was', async () => {
    const page = mountForm(
      '<input name="a" value="before"><input type="radio" name="r" value="1"><select name="plan"><option>free<option>pro</select><button disabled>Go</button>',
    );
    page.$('select').onchange = ({ target }) => queueMicrotask(() => (target.value = 'free'));
    const { error } = await page.invoke('save', { a: 'after', r: '1', plan: 'pro' });
    expect(error.code).to.equal('VALUE_REJECTED');
    expect(error.message).to.contain('"plan"');
    expect([page.$('input').value, page.$('[name=r]').checked, page.sent, error.started]).to.eql([
      'before',
      false,
      [],
      true,
    ]);
  });

  it('fills nothing for a call that is refused first, and says that it did not start', async () => {
    const page = mountForm('<input name="a" maxlength="2">');
    const seen = [];
    page.form.oninput = ({ target }) => seen.push(target.value);
    const { error } = await page.invoke('save', { a: 'long' });
    expect([error.code, error.started, seen]).to.eql(['INVALID_PARAMS', undefined, []]);
  });

  it('does not submit once the call is cancelled between two fields', async () => {
    const page = mountForm('<input name="a"><input name="b">');
    const cancel = new AbortController();
    page.form.oninput = () => cancel.abort();
    const result = await page.outcomeOf('save', { a: '1', b: '2' }, cancel.signal);
    expect([result.error.code, result.error.started, page.sent]).to.eql(['CANCELLED', true, []]);
  });

  /** A form that the test answers itself, with a short wait for a change. */
  function mountAnswered(controls, onSubmit) {
    const page = mountForm(controls, '', { limits: { quietMs: 50, expectMs: 10_000 } });
    const answer = (event) => (event.preventDefault(), event.stopPropagation(), onSubmit(page));
    page.surface.addEventListener('submit', answer, true);
    return page;
  }

  it('waits longer while the submit button is disabled', async () => {
    const page = mountAnswered('<button>Go</button>', ({ $ }) => {
      $('button').disabled = true;
      setTimeout(() => ($('b').textContent = 'saved'), 300);
    });
    expect((await page.run('save')).after.state).to.eql({ saves: 'saved' });
  });

  it("takes no earlier call's late change for this one's outcome", async () => {
    let submits = 0;
    const page = mountAnswered('', ({ $ }) => {
      if (!submits++) setTimeout(() => ($('b').textContent = 'late'), 1100);
    });
    page.surface.limits = { quietMs: 700 };
    await page.invoke('save');
    const { error } = await page.invoke('save');
    expect([error.code, page.$('b').textContent]).to.eql(['NO_OUTCOME', 'late']);
  });

  it('fails again while an error stands, and is unknown when it merely goes', async () => {
    const page = mountAnswered('<input name="a">', ({ $ }) =>
      $('input').setAttribute('aria-invalid', $('input').value === 'x'),
    );
    for (const _ of [1, 2]) {
      expect((await page.invoke('save', { a: 'x' })).error.code).to.equal('VALUE_REJECTED');
    }
    expect((await page.invoke('save', { a: 'y' })).error.code).to.equal('NO_OUTCOME');
  });

  it('fails again when the page draws a new alert for the error that stands', async () => {
    const page = mountAnswered('<input name="a"><p></p>', ({ $ }) => {
      $('input').setAttribute('aria-invalid', 'true');
      $('p').innerHTML = '<span role="alert">Too short</span>';
    });
    for (const _ of [1, 2]) {
      expect((await page.invoke('save', { a: 'x' })).error.code).to.equal('VALUE_REJECTED');
    }
  });

  it('waits for a submit button that is enabled late, and fails when it never is', async () => {
    const page = mountForm('<input name="a"><button disabled>Go</button><button>Delete</button>');
    expect((await page.invoke('save', { a: 'x' })).error.code).to.equal('ACTION_UNAVAILABLE');
    page.$('input').oninput = () => setTimeout(() => (page.$('button').disabled = false), 30);
    await page.run('save', { a: 'y' });
    expect(page.sent).to.eql([[['a', 'y']]]);
  });

  it('names the field whose constraint fails', async () => {
    const page = mountForm(
      '<input name="a" maxlength="2"><input name="day" type="date" min="2026-01-01">',
    );
    page.$('input').oninput = ({ target }) =>
      target.setCustomValidity(target.value === 'no' ? 'Taken' : '');
    for (const [input, message] of [
      [{ a: 'no' }, 'a: Taken.'],
      [{ day: '2025-01-01' }, 'day: It takes a date, such as 2027-01-31 (min 2026-01-01)'],
      [{ a: '😀😀' }, 'a: At most 2 characters fit.'],
      [{ a: 'x\n' }, 'a: It takes text'],
    ]) {
      const { error } = await page.invoke('save', input);
      expect(error.code).to.equal('INVALID_PARAMS');
      expect(error.message).to.contain(message);
    }
    expect(page.sent).to.eql([]);
  });

  it('says so when a field that only the person may fill is missing', async () => {
    const page = mountForm('<input name="a"><input type="password" required>');
    expect((await page.invoke('save', { a: 'x' })).error.message).to.contain('only the person');
  });

  it('goes on when each input renders the form anew', async () => {
    const page = mountForm('<input name="a"><input name="b">');
    page.form.oninput = () =>
      page.form.replaceChildren(...[...page.form.children].map((input) => input.cloneNode()));
    await page.run('save', { a: '1', b: '2' });
    expect(page.sent[0].flat()).to.eql(['a', '1', 'b', '2']);
  });

  it("leaves the form as it was when the page's own validation refuses it", async () => {
    const page = mountForm(
      '<input name="a" value="before" aria-errormessage="why"><p id="why">Taken</p>',
    );
    const refuse = (event) => (
      event.preventDefault(),
      event.stopPropagation(),
      page.$('input').setAttribute('aria-invalid', 'true')
    );
    page.surface.addEventListener('submit', refuse, true);
    expect((await page.invoke('save', { a: 'x' })).error.message).to.contain('Taken');
    expect(page.$('input').value).to.equal('before');
  });
});

describe("the person's draft", () => {
  afterEach(unmount);

  it('comes back with the focus and the caret after the page clears the form', async () => {
    const page = mountForm('<input name="a"><button>Go</button>');
    const input = page.$('input');
    page.form.addEventListener('submit', () => (page.form.reset(), page.$('button').focus()));
    await typeInto(input, 'half a tho');
    input.setSelectionRange(2, 4);
    await page.run('save', { a: 'agent' });
    expect(page.sent).to.eql([[['a', 'agent']]]);
    expect([input.value, input.selectionStart, input.selectionEnd]).to.eql(['half a tho', 2, 4]);
    expect(document.activeElement === input).to.equal(true);
  });

  it('comes back when the page leaves the sent value', async () => {
    const page = mountForm('<input name="a">');
    await typeInto(page.$('input'), 'mine');
    await page.run('save', { a: 'agent' });
    expect(page.$('input').value).to.equal('mine');
  });

  it('is not brought back once the person has sent it', async () => {
    const page = mountForm('<input name="a">');
    page.form.addEventListener('submit', () => page.form.reset());
    await typeInto(page.$('input'), 'mine');
    await page.run('save', { a: 'agent' });
    await sendKeys({ press: 'Enter' });
    expect([page.sent[1], page.$('input').value]).to.eql([[['a', 'mine']], '']);
  });

  it('is not brought back in a lone input once the person has pressed Enter', async () => {
    const page = mountForm('<input data-pling-action="add">');
    const added = [];
    page.$('input').onkeydown = ({ key, target }) => {
      if (key !== 'Enter') return;
      page.$('b').textContent = added.push(target.value);
      target.value = '';
    };
    await typeInto(page.$('input'), 'mine');
    await page.run('add', { value: 'agent' });
    await sendKeys({ press: 'Enter' });
    expect([added, page.$('input').value]).to.eql([['agent', 'mine'], '']);
  });

  it('is not mistaken for a saved value', async () => {
    const page = mountForm('<input name="a"><input type="checkbox" name="b">');
    page.$('input').value = 'loaded';
    await page.run('save', { a: 'first', b: true });
    await page.run('save', { a: 'second', b: false });
    expect([page.$('input').value, page.$('[name=b]').checked]).to.eql(['second', false]);
  });

  it('comes back in a lone input without being committed', async () => {
    const page = mountForm('<input data-pling-action="add">');
    const added = [];
    page.$('input').onchange = ({ target }) => {
      page.$('b').textContent = added.push(target.value);
      target.value = '';
    };
    await typeInto(page.$('input'), 'mine');
    await page.run('add', { value: 'agent' });
    expect([added, page.$('input').value]).to.eql([['agent'], 'mine']);
  });
});
