import { setTimeout as latency } from 'node:timers/promises';
import { describe, it } from 'vitest';
import { noteForm, onSubmit, useAppStage } from '../support/app-stage.js';
import { eventually } from '../support/pling.js';
import { deferred } from '../support/todo-surface.js';

const stage = useAppStage();

const button = (attributes = '', more = '') =>
  `<button data-pling-action="go" ${attributes}>Go</button><b data-pling-state="page">1</b>
  <ul data-pling-records="notes"></ul>${more}`;
const onClick = (code) => `$('button').onclick = async () => { ${code} };`;
const READ = 'data-pling-effect="read"';

describe.concurrent('rows and lone controls', () => {
  const list = (control) =>
    `<ul data-pling-records="orders">${['o1', 'o2']
      .map((id) => `<li id="${id}" data-pling-record="${id}">${control}</li>`)
      .join('')}</ul>`;
  const PRICE = `<input value="10" data-pling-field="price" data-pling-action="set" data-pling-description="Price">`;

  it("takes another row's leaving for no outcome", async (test) => {
    const app = await stage(test);
    await app.open(
      list('<button data-pling-action="cancel" data-pling-description="Cancel">x</button>'),
      `$('#o1 button').onclick = () => setTimeout(() => $('#o2').remove(), 50);`,
    );
    test.expect((await app.invoke('cancel', { record: 'o1' })).status).toBe('unknown');
  });

  it.for([
    ['nothing follows it', '', 'unknown'],
    ['the server refuses it', 'send(422, 300)', 'failed'],
    ['the server accepts it', 'send(200)', 'done'],
  ])('takes its own typing for no outcome, when %s', async ([, handler, status], test) => {
    const app = await stage(test);
    await app.open(list(PRICE), `$('input').onchange = () => { ${handler} };`);
    test.expect((await app.invoke('set', { record: 'o1', value: '99' })).status).toBe(status);
  });

  it('is unknown, and retypes nothing, when a field saves itself and then stops the call', async (test) => {
    const app = await stage(test);
    await app.open(
      list(PRICE),
      `$('input').oninput = () => { $('input').value += '0'; send(200); };`,
    );
    test.expect((await app.invoke('set', { record: 'o1', value: '99' })).status).toBe('unknown');
    test.expect(await app.page.inputValue('#o1 input')).toBe('990');
  });

  it.for([
    ['with nothing behind it is done', '', ['done', 'done']],
    ['that is refused and stays ticked is never done', 'send(422)', ['failed', 'unknown']],
    [
      'whose save waits for a long timer is never done',
      'setTimeout(() => send(422), 9000)',
      ['unknown', 'unknown'],
    ],
  ] as const)('a declared checkbox %s', async ([, handler, statuses], test) => {
    const app = await stage(test);
    const box =
      '<input type="checkbox" data-pling-field="paid" data-pling-action="pay" data-pling-description="Pay">';
    await app.open(list(box), `$('input').onchange = () => { ${handler} };`);
    for (const status of statuses) {
      test.expect((await app.invoke('pay', { record: 'o1', value: true })).status).toBe(status);
    }
  });

  it('waits for a checkbox that ticks once it is saved', async (test) => {
    const app = await stage(test);
    await app.open(
      '<input type="checkbox" aria-label="Public" data-pling-action="share" data-pling-request="/api/save">',
      `$('input').onclick = async (event) => { event.preventDefault(); await send(200, 1200); $('input').checked = true; };`,
    );
    test.expect(await app.invoke('share', { value: true })).toMatchObject({ basis: 'server' });
    test.expect(await app.invoke('share', { value: true })).toMatchObject({
      status: 'done',
      warning: test.expect.stringContaining('already'),
    });
    test.expect(app.saved).toHaveLength(1);
  });
});

describe.concurrent('a read', () => {
  it('answers with the rows that it brought', async (test) => {
    const app = await stage(test);
    const turn = `$('b').textContent = 2; await (await fetch(api(200, 900))).text(); addRow('second');`;
    await app.open(button(READ), onClick(turn));
    test.expect((await app.invoke('go')).changed.added).toMatchObject([{ id: 'second' }]);
  });

  it("waits for a new route's view", async (test) => {
    const app = await stage(test);
    app.routes.set('/view.js', async () => (await latency(200), [200, `addRow('lazy');`]));
    await app.open(
      button(READ),
      onClick(`history.pushState(null, '', '/next'); await import('/view.js');`),
    );
    test.expect((await app.invoke('go')).changed.added).toMatchObject([{ id: 'lazy' }]);
  });

  it('fails when its rows could not be fetched', async (test) => {
    const app = await stage(test);
    await app.open(button(READ), onClick(`$('b').textContent = 2; await fetch(api(500));`));
    test.expect(await app.invoke('go')).toMatchObject({ status: 'failed', code: 'REQUEST_FAILED' });
  });

  it('is not failed by one of several, or by one that the app replaced', async (test) => {
    const app = await stage(test);
    const search = `const first = new AbortController();
      fetch(api(200, 5000), first).catch(() => {}); first.abort();
      fetch(api(404, 9, 'avatar')); await send(200, 50, 'graphql'); addRow('found');`;
    await app.open(button(READ), onClick(search));
    test
      .expect(await app.invoke('go'))
      .toMatchObject({ status: 'done', basis: 'page', warning: 'GET was answered with 404.' });
  });
});

describe.concurrent('what opens beside the page', () => {
  const link = (attributes) => `<a data-pling-action="go" ${READ} ${attributes}>Go</a>`;
  const DETACHED = `Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob(['a'])), download: 'a.csv' }).click();`;

  it.for([
    ['a download', link('href="/file" download'), '', 'done', /download began/],
    ['a download that script makes', button(), onClick(DETACHED), 'done', /download began/],
    ['a link that answers with an attachment', link('href="/file"'), '', 'unknown', /download/],
    ['a new tab', button(), onClick(`open('/file2');`), 'done', /new tab opened/],
    [
      'a blocked tab',
      button(),
      `open = () => null; ${onClick(`open('/');`)}`,
      'failed',
      /blocked a new tab/,
    ],
    ['a link to a new tab', link('href="/file2" target="_blank"'), '', /done|unknown/, /new tab/],
    [
      'a form that is sent to a new tab',
      '<form data-pling-action="go" title="Go" method="post" target="_blank"></form>',
      '',
      'unknown',
      /new tab/,
    ],
  ])('names %s', async ([, body, script, status, words], test) => {
    const app = await stage(test);
    app.routes.set('/file', () => [200, 'a,b', { 'content-disposition': 'attachment' }]);
    await app.open(body, script);
    const answer = await app.invoke('go');
    test.expect(answer.status).toMatch(status);
    test.expect(answer.warning ?? answer.message).toMatch(words);
    test.expect((await app.call('pling_describe')).loading).toBeUndefined();
  });

  it("is not done at the app's own confirm dialog, and stacks no second", async (test) => {
    const app = await stage(test);
    const ask = `$('b').textContent++; document.body.insertAdjacentHTML('beforeend',
      '<div role="alertdialog">Sure? <button>Yes</button><button onclick="this.parentNode.remove()">No</button></div>');`;
    await app.open(button(), onClick(ask));
    const dialog = { message: test.expect.stringMatching(/dialog .*open/) };
    test.expect(await app.invoke('go')).toMatchObject({ status: 'unknown', ...dialog });
    test.expect(await app.invoke('go')).toMatchObject({ code: 'ACTION_UNAVAILABLE', ...dialog });
    await app.page.getByRole('button', { name: 'No', exact: true }).click();
    test.expect((await app.invoke('go')).status).toBe('unknown');
  });

  it('is done at a dialog that holds a declared form', async (test) => {
    const app = await stage(test);
    await app.open(
      button('', `<dialog>${noteForm()}</dialog>`),
      onClick(`$('dialog').showModal();`),
    );
    test.expect(await app.invoke('go')).toMatchObject({ changed: { available: ['add'] } });
  });
});

describe.concurrent('an unknown outcome', () => {
  it.for([
    [200, 'done'],
    [422, 'failed'],
  ])(
    'undoes nothing, and is corrected when the server answers %s',
    async ([code, status], test) => {
      const app = await stage(test, { busyMs: 300 });
      const answer = deferred();
      app.routes.set('/slow', () => answer.promise);
      await app.open(noteForm(), onSubmit(`await fetch('/slow', { method: 'PUT' });`));
      const first = await app.invoke('add', { text: 'mine' });
      test.expect(first).toMatchObject({ status: 'unknown', code: 'NO_OUTCOME' });
      test.expect(await app.page.inputValue('input')).toBe('mine');
      answer.resolve([code, '']);
      await eventually(async () =>
        test.expect((await app.call('pling_result', { call: first.call })).status).toBe(status),
      );
    },
  );

  it('tells the author which attribute would settle it', async (test) => {
    const app = await stage(test);
    await app.open(noteForm(), onSubmit(''));
    await app.invoke('add', { text: 'mine' });
    test.expect(await app.diagnostics()).toMatchObject([
      {
        code: 'NO_OUTCOME',
        fix: test.expect.stringMatching(/data-pling-request.*expect="none"/),
      },
    ]);
  });

  it.for([
    ['pattern', 'INVALID_PATTERN', noteForm('data-pling-request="PUT /api/:id"')],
    [
      'kind of feedback',
      'UNKNOWN_FEEDBACK',
      noteForm().replace('role="alert"', 'data-pling-feedback="eror"'),
    ],
  ])('is the answer, with a diagnostic, beside a malformed %s', async ([, code, body], test) => {
    const app = await stage(test, { busyMs: 500 });
    const script = onSubmit(`addRow(text); $('p').textContent = 'No';`);
    await app.open(body, script, 'ignore-requests="SEND /log"');
    test.expect((await app.invoke('add', { text: 'mine' })).status).toBe('unknown');
    const found = await app.diagnostics();
    test
      .expect(found.filter(({ message }) => !message.includes('ignore-')).map((one) => one.code))
      .toContain(code);
    test.expect(found.map(({ message }) => message).join()).toContain('"SEND" is no method');
  });
});
