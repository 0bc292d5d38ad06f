import { expect } from 'chai';
import { mount, mountForm, unmount } from './page.js';

const COUNT = '<b data-pling-state="count">0</b>';
const bump = (page) => page.$('b').textContent++;

function record(element, types) {
  const seen = [];
  for (const type of types.split(' ')) element.addEventListener(type, (event) => seen.push(event));
  return seen;
}

describe('buttons and lone controls', () => {
  afterEach(unmount);

  it('clicks as a pointer does, and reports the change', async () => {
    const page = mount(`<button data-pling-action="go">Go on</button>${COUNT}`);
    const order = 'pointerdown mousedown focus pointerup mouseup click';
    const seen = record(page.$('button'), order);
    page.$('button').onclick = () => bump(page);
    expect(await page.capability('go')).to.include({ description: 'Go on', effect: 'write' });
    expect((await page.run('go')).after.state).to.eql({ count: '1' });
    expect(seen.map(({ type }) => type).join(' ')).to.equal(order);
  });

  it('types into a lone input and presses Enter, with the legacy key codes', async () => {
    const page = mount(`<input data-pling-action="add" placeholder="What next?">${COUNT}`);
    const order = 'focus beforeinput input keydown keypress change keyup blur';
    const seen = record(page.$('input'), order);
    page.$('input').onkeyup = () => bump(page);
    expect((await page.capability('add')).description).to.equal('What next?');
    await page.run('add', { value: 'Milk' });
    expect(seen.map(({ type }) => type).join(' ')).to.equal(order);
    const keys = seen.filter(({ type }) => type.startsWith('key'));
    expect(keys.map(({ key, keyCode, which }) => [key, keyCode, which])).to.eql(
      Array(3).fill(['Enter', 13, 13]),
    );
    expect(page.$('input').value).to.equal('Milk');
  });

  it('presses no Enter once the call is cancelled while typing', async () => {
    const page = mount('<input data-pling-action="add">');
    const cancel = new AbortController();
    const keys = record(page.$('input'), 'keydown');
    page.$('input').oninput = () => cancel.abort();
    const { error } = await page.outcomeOf('add', { value: 'Milk' }, cancel.signal);
    expect(keys).to.have.length(0);
    expect(error).to.include({ code: 'CANCELLED', started: true });
    expect(page.$('input').value).to.equal('');
  });

  it('lets Enter submit the form around a lone input, unless that is another action', async () => {
    const page = mount(`<form><input data-pling-action="a"></form>
      <form data-pling-action="wipe"><input data-pling-action="b"></form>${COUNT}`);
    page.surface.addEventListener('submit', (event) => (event.preventDefault(), bump(page)));
    await page.run('a', { value: 'x' });
    expect((await page.invoke('b', { value: 'x' })).error.code).to.equal('NO_OUTCOME');
    expect(page.$('b').textContent).to.equal('1');
  });

  it('sets a lone select, textarea and number', async () => {
    const page = mount(`
      <select data-pling-action="sort" data-pling-state="sort"><option>new<option>old</select>
      <textarea data-pling-action="note" data-pling-expect="none" data-pling-state="note"></textarea>
      <input type="number" data-pling-action="size" data-pling-expect="none" data-pling-state="size">`);
    await page.run('sort', { value: 'old' });
    await page.run('note', { value: 'a\r\nb' });
    await page.run('size', { value: 0 });
    expect((await page.context()).state).to.eql({ sort: 'old', note: 'a\nb', size: 0 });
  });

  it('fails when the page keeps a checkbox as it was, and waits for one that saves first', async () => {
    const page = mount('<input type="checkbox" data-pling-action="set" data-pling-state="on">');
    const box = page.$('input');
    box.onclick = (event) => event.preventDefault();
    expect((await page.invoke('set', { value: true })).error.code).to.equal('VALUE_REJECTED');
    box.addEventListener('click', () => setTimeout(() => (box.checked = true), 40));
    expect((await page.run('set', { value: true })).after.state).to.eql({ on: true });
  });

  for (const wrapper of [
    'fieldset disabled',
    'div aria-disabled="TRUE"',
    'div hidden',
    'div inert',
    'dialog',
    'div style="DISPLAY : none"',
  ]) {
    it(`is unavailable inside <${wrapper}>`, async () => {
      const page = mount(`<${wrapper}><p><button data-pling-action="go">Go</button></p>`);
      expect((await page.invoke('go')).error.code).to.equal('ACTION_UNAVAILABLE');
      expect((await page.context()).unavailable[0].reason).to.match(/hidden|disabled/);
    });
  }

  it("leaves the page's own confirm() to the person, and reports a refusal", async () => {
    const page = mount(`<button data-pling-action="go">Go</button>${COUNT}`);
    const native = window.confirm;
    const answers = [false, true];
    const person = (window.confirm = () => answers.shift());
    page.$('button').onclick = () => confirm('Sure?') && bump(page);
    expect((await page.invoke('go')).error.code).to.equal('PERMISSION_DENIED');
    await page.run('go');
    expect([page.$('b').textContent, window.confirm]).to.eql(['1', person]);
    window.confirm = native;
  });

  it('follows aria-busy past the first change, but not a spinner that was already there', async () => {
    const page = mount(
      `<p aria-busy="true"></p><button data-pling-action="go">Go</button>${COUNT}`,
    );
    page.$('button').onclick = ({ target }) => {
      target.setAttribute('aria-busy', 'true');
      bump(page);
      setTimeout(() => (bump(page), target.removeAttribute('aria-busy')), 80);
    };
    expect((await page.run('go')).after.state).to.eql({ count: '2' });
  });

  it('runs the handler nine times when the page is rendered and attached again between calls', async () => {
    const html = `<form data-pling-action="add"><input name="text"></form>`;
    const page = mount(`<div>${html}</div>${COUNT}`);
    page.surface.addEventListener('submit', (event) => (event.preventDefault(), bump(page)));
    for (let call = 0; call < 9; call++) {
      await page.run('add', { text: `n${call}` });
      page.surface.remove();
      page.$('div').innerHTML = html;
      document.body.append(page.surface);
    }
    expect(page.$('b').textContent).to.equal('9');
  });

  it('settles with no animation frame, and says so when a hidden tab misses an expectation', async () => {
    const page = mountForm('<input name="text">');
    const frame = window.requestAnimationFrame;
    window.requestAnimationFrame = () => 0;
    Object.defineProperty(document, 'visibilityState', { value: 'hidden', configurable: true });
    try {
      await page.run('save', { text: 'a' });
      page.form.setAttribute('data-pling-expect', 'added');
      const { error } = await page.invoke('save', { text: 'b' });
      expect(error).to.include({ code: 'NO_OUTCOME', unknown: true });
      expect(error.message).to.contain('hidden');
    } finally {
      window.requestAnimationFrame = frame;
      delete (document as any).visibilityState;
    }
  });
});

describe('declarations', () => {
  afterEach(unmount);
  const codes = (page) => page.diagnostics().map(({ code }) => code);

  it('reads keywords and ids as people type them', async () => {
    const page =
      mount(`<BUTTON DATA-PLING-ACTION=" cafe\u0301.удалить\n" data-pling-effect=" Destructive\u00a0"
      data-pling-confirm="ASK" data-pling-description="  Close\n  the café ">x</BUTTON>`);
    expect(await page.capability('café.удалить')).to.include({
      effect: 'destructive',
      approval: 'ask',
      description: 'Close the café',
    });
    expect(codes(page)).to.eql([]);
  });

  for (const [code, html, offered] of [
    [
      'UNKNOWN_EFFECT',
      '<button data-pling-action="a" data-pling-effect="danger">A</button>',
      false,
    ],
    [
      'UNKNOWN_CONFIRM',
      '<button data-pling-action="a" data-pling-confirm="true">A</button>',
      false,
    ],
    ['UNKNOWN_EXPECT', '<button data-pling-action="a" data-pling-expect="new">A</button>', true],
    ['UNKNOWN_ATTRIBUTE', '<button data-pling-action="a" data-pling-efect="read">A</button>', true],
    ['INVALID_ACTION_ID', '<button data-pling-action="a b">A</button>', false],
    ['DUPLICATE_ACTION_ID', '<button data-pling-action="a">A</button>'.repeat(2), false],
    [
      'DUPLICATE_ACTION_ID',
      '<a data-pling-action="a">A</a><p data-pling-record="1"><a data-pling-action="a"></a>',
      false,
    ],
    ['MISSING_DESCRIPTION', '<button data-pling-action="a"></button>', true],
    ['TOOLNAME_CONFLICT', '<form data-pling-action="a" toolname="a" title="A"></form>', true],
    ['UNUSABLE_CONTROL', '<form data-pling-action="a" title="A"><input></form>', true],
    [
      'UNUSABLE_CONTROL',
      '<form data-pling-action="a" title="A"><x-never name="n"></x-never></form>',
      true,
    ],
    ['UNUSABLE_CONTROL', '<input type="password" data-pling-action="a" title="A">', false],
    ['DUPLICATE_STATE', '<i data-pling-state="s"></i>'.repeat(2), false],
    ['DUPLICATE_RECORD', '<i data-pling-record="1"></i>'.repeat(2), false],
  ] as const) {
    it(`reports ${code} for ${html}`, async () => {
      const page = mount(html);
      expect(codes(page)).to.eql([code]);
      expect(page.diagnostics()[0].element).to.be.instanceOf(Element);
      expect(await page.ids()).to.eql(offered ? ['a'] : []);
    });
  }

  it('offers an action again once its duplicate has gone', async () => {
    const page = mount('<button data-pling-action="a">A</button>'.repeat(2));
    expect(await page.ids()).to.eql([]);
    page.$('button').remove();
    expect(await page.ids()).to.eql(['a']);
  });

  it('takes the accessible name from labels, references, images and buttons', async () => {
    const page = mount(`<label for="q">Search</label><input id="q" data-pling-action="a">
      <h2 id="h">Invite</h2><form data-pling-action="b" aria-labelledby="h"></form>
      <button data-pling-action="c"><img alt="Print"><i aria-hidden="true">x</i></button>
      <form data-pling-action="d"><input type="submit" value="Send"></form>`);
    const { capabilities } = await page.describe();
    expect(capabilities.map(({ description }) => description)).to.eql([
      'Search',
      'Invite',
      'Print',
      'Send',
    ]);
  });
});
