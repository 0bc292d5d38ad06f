import { setTimeout as latency } from 'node:timers/promises';
import { describe, it } from 'vitest';
import { noteForm, onSubmit, useAppStage } from '../support/app-stage.js';
import { eventually } from '../support/pling.js';
import { deferred } from '../support/todo-surface.js';

const stage = useAppStage();

const EMAIL = { email: 'a@example.org' };
const edit = (more = '', field = '') => `${more}
  <form method="post" action="/contact" data-pling-action="save" aria-label="Save">
    <input name="email" aria-label="Email" ${field}><button>Save</button></form>`;
const LIST = `<p role="alert">Saved</p><a data-pling-action="back" href="/">Back</a>
  <ul data-pling-records="contacts"><li data-pling-record="c1"><i data-pling-field="name">Ann</i></li></ul>
  <p data-pling-state="pay" data-pling-requires="payroll">SECRET</p>`;
const redirect = (location) => [303, '', { location }];

/** An app whose form is answered by `answer(html)`. `posts` counts what its server was sent. */
async function contactApp(test, answer, script) {
  const app = await stage(test);
  app.posts = 0;
  app.routes.set('/list', app.html(LIST));
  app.routes.set('/login', app.html('<input type="password">'));
  app.routes.set('/contact', async () => (app.posts++, await latency(200), answer(app.html)));
  await app.open(edit(), script);
  return app;
}

describe.concurrent('a form that loads a page', () => {
  const INVALID = 'aria-invalid="true" aria-errormessage="why"';
  it.for([
    ['a redirect', () => redirect('/list'), 'done', /"server".*Ann.*info: Saved.*\/list/],
    ['a page of thanks', (html) => [200, html('<p role="alert">Thanks</p>')], 'done', /Thanks/],
    [
      '422',
      (html) => [422, html(edit('<p role="alert">It is taken</p>'))],
      'failed',
      /422.*is taken/,
    ],
    ['500', (html) => [500, html('<h1>Sorry</h1>')], 'failed', /500/],
    [
      '200 and an invalid field',
      (html) => [200, html(edit('<p id="why">It is taken</p>', INVALID))],
      'failed',
      /VALUE_REJECTED.*is taken/,
    ],
    ['200 and the same form', (html) => [200, html(edit())], 'unknown', /same form/],
    [
      '200, the same form and success',
      (html) => [200, html(edit('<p data-pling-feedback="success">OK</p>'))],
      'done',
      /OK/,
    ],
    [
      '200 and a sign-in form',
      (html) => [200, html('<input type="password">')],
      'unknown',
      /sign-in/,
    ],
    ['a redirect to sign in', () => redirect('/login'), 'unknown', /sign-in/],
    ['a page with no surface', () => [500, 'Server error'], 'unknown', /page/],
  ])('is finished by that page: %s', async ([, answer, status, words], test) => {
    const app = await contactApp(test, answer);
    const first = await app.invoke('save', EMAIL, { key: 'k' });
    test.expect(first.status).toBe(status);
    test.expect(first.replayed).toBeUndefined();
    test.expect(JSON.stringify(first)).toMatch(words);
    test.expect(JSON.stringify(first)).not.toContain('SECRET');
    test.expect((await app.invoke('save', EMAIL, { key: 'k' })).status).toBe(status);
    test.expect(app.posts).toBe(1);
  });

  it('is not finished by a later page than its own', async (test) => {
    const app = await contactApp(test, () => [200, '<a href="/list">On</a>']);
    const answer = app.invoke('save', EMAIL);
    await app.page.getByRole('link').click();
    test.expect((await answer).status).toBe('unknown');
  });

  it('is described as loading meanwhile', async (test) => {
    const held = deferred();
    const app = await contactApp(test, () => held.promise);
    const answer = app.invoke('save', EMAIL);
    await eventually(async () =>
      test.expect((await app.call('pling_describe')).loading).toBe(true),
    );
    held.resolve(redirect('/list'));
    test.expect((await answer).status).toBe('done');
    test.expect(await app.call('pling_describe')).toMatchObject({ page: { path: '/list' } });
  });

  it('is a new call with no key, once its answer has arrived', async (test) => {
    const app = await contactApp(test, () => redirect('/'));
    for (const posts of [1, 2, 3]) {
      test
        .expect([(await app.invoke('save', EMAIL)).replayed, app.posts])
        .toEqual([undefined, posts]);
    }
  });
});

describe.concurrent('a form that the browser sends by GET', () => {
  const form = (attributes, more = LIST) =>
    edit(more).replace('method="post" action="/contact"', attributes);

  it.for([
    ['has no action, as before hydration', '', LIST, 'unknown'],
    ['has "#" for an action', 'action="#"', LIST, 'unknown'],
    ['has no action, and narrows the list', '', '<ul data-pling-records="contacts"></ul>', 'done'],
    ['has no action, and is a read', 'data-pling-effect="read"', LIST, 'done'],
    ['names its method', 'method="get"', LIST, 'done'],
    ['names its action', 'action="/"', LIST, 'done'],
  ])('%s', async ([, attributes, list, status], test) => {
    const app = await stage(test);
    await app.open(form(attributes));
    app.routes.set('/', app.html(form(attributes, list)));
    const answer = await app.invoke('save', EMAIL);
    test.expect(app.page.url()).toContain('?email=');
    test.expect(answer.status).toBe(status);
    test.expect(/no script/i.test(answer.message)).toBe(status === 'unknown');
  });
});

describe.concurrent('other ways to a new page', () => {
  it.for([
    ['/list', 'done'],
    ['/gone', 'failed'],
  ])('a link to %s is %s', async ([to, status], test) => {
    const app = await stage(test);
    app.routes.set('/list', app.html(LIST)).set('/gone', () => [404, app.html('')]);
    await app.open(`<a data-pling-action="open" data-pling-effect="read" href="${to}">Open</a>`);
    test.expect(await app.invoke('open')).toMatchObject({ status, changed: { page: to } });
  });

  it.for([
    [200, 'done'],
    [422, 'failed'],
  ])('a save that is answered %s, and then loads a page, is %s', async ([code, status], test) => {
    const app = await stage(test);
    app.routes.set('/list', app.html(LIST));
    await app.open(noteForm(), onSubmit(`await send(${code}); location.href = '/list';`));
    test.expect(await app.invoke('add', { text: 'a' })).toMatchObject({
      status,
      changed: { page: '/list' },
    });
  });

  it('a link that a router takes over loads nothing', async (test) => {
    const app = await stage(test);
    await app.open(
      '<a data-pling-action="open" href="/next">Open</a><ul data-pling-records="r"></ul>',
      `navigation.onnavigate = (event) => event.intercept({ handler: () => wait(1200).then(() => addRow('routed')) });`,
    );
    test
      .expect((await app.invoke('open')).changed)
      .toMatchObject({ page: '/next', added: [{ id: 'routed' }] });
  });

  it.for([
    [200, 'done'],
    [422, 'failed'],
  ])('a body that is swapped after %s finishes the call as %s', async ([code, status], test) => {
    const app = await stage(test);
    app.routes.set('/list', app.html(LIST));
    const swap = `await send(${code}); const next = await (await fetch('/list')).text();
      document.body.replaceWith(new DOMParser().parseFromString(next, 'text/html').body);`;
    await app.open(noteForm(), onSubmit(swap));
    const first = await app.invoke('add', { text: 'a' }, { key: 'k' });
    test.expect(first).toMatchObject({ status, changed: { feedback: ['info: Saved'] } });
    test.expect((await app.call('pling_describe')).capabilities).toMatchObject([{ id: 'back' }]);
    test
      .expect(await app.invoke('add', { text: 'a' }, { key: 'k' }))
      .toMatchObject({ status, replayed: true });
  });
});

describe.concurrent('the new page', () => {
  const SWAP = `document.body.replaceWith(new DOMParser().parseFromString(next, 'text/html').body);`;
  const FETCH_NEXT = `let next; fetch('/list').then(async (answer) => (next = await answer.text()));`;

  it.for([
    ['loaded', `await send(200); location.href = '/list';`],
    ['swapped in', `await send(200); ${SWAP}`],
    ['swapped in at once', `send(200); ${SWAP}`],
  ])('that is %s shows nothing to an agent with no scope on it', async ([, code], test) => {
    const app = await stage(test, {}, ['add']);
    app.routes.set('/list', app.html(LIST));
    await app.open(noteForm(), FETCH_NEXT + onSubmit(code));
    await app.page.waitForFunction('next');
    const answer = await app.invoke('add', { text: 'a' });
    test.expect(answer).toMatchObject({ status: 'done', basis: 'server' });
    test.expect(JSON.stringify(answer)).not.toMatch(/Ann|Saved|c1/);
  });

  it.for([
    ['leaves its list out', '', 'unknown'],
    ['has one more row', LIST.replace('c1', 'c2'), 'done'],
  ])('with the same form, that %s', async ([, list, status], test) => {
    const app = await stage(test);
    app.routes.set('/contact', app.html(edit(list)));
    await app.open(edit(LIST));
    test.expect((await app.invoke('save', EMAIL)).status).toBe(status);
  });

  it('works on when what the last one stored is damaged', async (test) => {
    const app = await stage(test);
    await app.page.addInitScript(() => {
      const damaged = JSON.stringify({ format: 1, value: '{}' });
      localStorage.setItem('pling.unanswered', damaged);
      sessionStorage.setItem('pling.crossing:app', damaged);
    });
    await app.open(noteForm(), onSubmit('addRow(text);'));
    test.expect((await app.invoke('add', { text: 'a' })).status).toBe('done');
  });
});

describe.concurrent('a retry with no key', () => {
  /** Sends a call, and gives up on it once the app's server has its request. */
  async function abandon(app, ...call) {
    const [arrived, held] = [deferred(), deferred()];
    const giveUp = new AbortController();
    app.posts = 0;
    app.routes.set('/contact', () => (app.posts++, arrived.resolve(), held.promise));
    await app.page.evaluate(() => addEventListener('pling-audit', () => (window.audited = true)));
    const first = app.invoke(...call, {}, { signal: giveUp.signal }).catch(() => {});
    await arrived.promise;
    giveUp.abort();
    await first;
    // A page that is loading another cannot be asked.
    if (call[0] === 'add') await app.page.waitForFunction('window.audited');
    return held.resolve;
  }
  const POST = onSubmit(`await fetch('/contact', { method: 'POST' });`);

  it('joins a call that was given up, and the one after that is new', async (test) => {
    const app = await stage(test);
    await app.open(noteForm(), POST);
    const answerWith = await abandon(app, 'add', { text: 'a' });
    const retry = app.invoke('add', { text: 'a' });
    answerWith([200, '']);
    test.expect([await retry, app.posts]).toMatchObject([{ status: 'done', replayed: true }, 1]);
    await app.invoke('add', { text: 'a' });
    test.expect(app.posts).toBe(2);
  });

  it('is unknown, and sends nothing, when the page was reloaded under the first', async (test) => {
    const app = await stage(test);
    await app.open(noteForm(), POST);
    await abandon(app, 'add', { text: 'a' });
    await app.page.reload();
    await app.offered();
    const retry = await app.invoke('add', { text: 'a' });
    test.expect([retry.status, app.posts]).toEqual(['unknown', 1]);
  });

  it('gets the outcome from the page that the first one loaded', async (test) => {
    const app = await contactApp(test);
    (await abandon(app, 'save', EMAIL))(redirect('/list'));
    await app.page.waitForURL('**/list');
    await app.offered();
    test
      .expect([await app.invoke('save', EMAIL), app.posts])
      .toMatchObject([{ status: 'done', replayed: true }, 1]);
  });
});
