import { expect } from 'chai';
import { mount, unmount } from './page.js';

const FORM =
  '<form data-pling-action="pay"><input name="to"><input name="sum" value="500"></form><b data-pling-state="sent"></b>';
const LONE =
  '<input name="sum" value="500" data-pling-action="pay"><b data-pling-state="sent"></b>';

/** Each returns a function that runs `copy` some time after it was last called. */
const DEBOUNCERS = {
  'a timer that each key starts anew'(copy) {
    let timer;
    return () => (clearTimeout(timer), (timer = setTimeout(() => copy(), 150)));
  },
  'a timer that sets itself again for the rest'(copy) {
    let due, timer;
    const check = () => {
      timer = due > Date.now() && setTimeout(check, due - Date.now());
      if (!timer) copy();
    };
    return () => ((due = Date.now() + 150), (timer ||= setTimeout(check, 150)));
  },
  'an interval'(copy) {
    return () => {
      const timer = setInterval(() => (clearInterval(timer), copy()), 150);
    };
  },
  'a watcher in a microtask': (copy) => () => queueMicrotask(() => setTimeout(() => copy(), 150)),
};

/** A page that sends its own state, and not what its controls show. */
function mountBound(html, debounce) {
  const page = mount(html);
  const read = () =>
    Object.fromEntries(
      [...page.surface.querySelectorAll('input')].map((at) => [at.name, at.value]),
    );
  let state = read();
  const sent = [];
  const send = () => (page.$('b').textContent = sent.push(state));
  page.surface.oninput = debounce(() => (state = read()));
  page.surface.onsubmit = (event) => (event.preventDefault(), send());
  page.surface.onkeydown = ({ key }) => {
    if (key === 'Enter') send();
  };
  return { ...page, sent };
}

describe('a debounced binding', () => {
  afterEach(unmount);

  for (const [name, debounce] of Object.entries(DEBOUNCERS)) {
    it(`holds the call's values when a form is sent: ${name}`, async () => {
      const page = mountBound(FORM, debounce);
      await page.run('pay', { to: 'Ann', sum: '5' });
      expect(page.sent).to.eql([{ to: 'Ann', sum: '5' }]);
    });

    it(`holds the call's value when a lone input gets Enter: ${name}`, async () => {
      const page = mountBound(LONE, debounce);
      await page.run('pay', { value: '5' });
      expect(page.sent).to.eql([{ sum: '5' }]);
    });
  }

  for (const [kind, html, input] of [
    ['form', FORM, { sum: '5' }],
    ['lone input', LONE, { value: '5' }],
  ] as const) {
    it(`sends no ${kind} once the call is cancelled during the wait`, async () => {
      const cancel = new AbortController();
      const page = mountBound(html, () => () => setTimeout(() => cancel.abort(), 50));
      const result = await page.outcomeOf('pay', input, cancel.signal);
      expect([result.error?.code, page.sent]).to.eql(['CANCELLED', []]);
    });

    it(`sends no ${kind} whose value the page changes during the wait`, async () => {
      const page = mountBound(html, () => ({ target }) => {
        setTimeout(() => (target.value = '500'), 50);
      });
      const { error } = await page.invoke('pay', input);
      expect([error?.code, page.sent]).to.eql(['VALUE_REJECTED', []]);
    });
  }

  it('presses no Enter in a row that is recycled during the wait', async () => {
    const page = mountBound(
      `<ul data-pling-records="bills"><li data-pling-record="b1">${LONE}</li></ul>`,
      () => () => setTimeout(() => (page.$('li').dataset.plingRecord = 'b2'), 50),
    );
    const { error } = await page.invoke('pay', { record: 'b1', value: '5' });
    expect([error?.code, page.sent]).to.eql(['VALUE_REJECTED', []]);
  });

  it('is not taken for a timer of over a second', async () => {
    let fired = false;
    const page = mountBound(FORM, () => () => setTimeout(() => (fired = true), 1500));
    await page.run('pay', { sum: '5' });
    expect([page.sent.length, fired]).to.eql([1, false]);
  });

  it('is no longer waited for once the call is cancelled', async () => {
    const cancel = new AbortController();
    let fired = false;
    const page = mountBound(FORM, () => () => {
      setTimeout(() => (fired = true), 1000);
      setTimeout(() => cancel.abort());
    });
    const { error } = await page.outcomeOf('pay', { sum: '5' }, cancel.signal);
    expect([error.code, fired, page.sent]).to.eql(['CANCELLED', false, []]);
  });

  it('is waited for by each of two surfaces that type at once', async () => {
    const pages = [FORM, FORM].map((html) => mountBound(html, DEBOUNCERS['an interval']));
    await Promise.all(pages.map((page) => page.describe()));
    await Promise.all(pages.map((page) => page.run('pay', { sum: '5' })));
    expect(pages.flatMap(({ sent }) => sent.map(({ sum }) => sum))).to.eql(['5', '5']);
  });
});
