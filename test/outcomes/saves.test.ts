import { describe, it } from 'vitest';
import { noteForm, onSubmit, useAppStage } from '../support/app-stage.js';

const stage = useAppStage();

const SAVED = { status: 'done', basis: 'server' };
const SHOWN = { status: 'done', basis: 'page' };
const REFUSED = { status: 'failed', code: 'REQUEST_FAILED', started: true };
const LOST = { status: 'unknown', code: 'REQUEST_FAILED' };
const NO_OUTCOME = { status: 'unknown', code: 'NO_OUTCOME' };
const OBJECTED = { status: 'failed', code: 'PAGE_REFUSED', started: true };

const ADDED = 'data-pling-expect="added"';
const ERROR = '<i data-pling-feedback=" Error "></i>';
const XHR = `const xhr = (status) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.open('put', api(status)); request.onloadend = resolve; request.send(); });`;
const undoNotice = (
  ms,
  then,
) => `const notice = document.body.appendChild(document.createElement('div'));
  notice.role = 'status'; notice.innerHTML = 'Added <button id="undo">Undo</button>';
  const timer = setTimeout(async () => { notice.remove(); ${then} }, ${ms});`;

/**
 * Submits the form with `code` as its handler. The answer must match `wanted`, agree with what the
 * server holds, and come again for its key.
 */
function submitting(title, wanted, code, options = {}) {
  const { form, more, script = '', surface, says, saves = wanted.basis === 'server' } = options;
  it.concurrent(title, async (test) => {
    const { expect } = test;
    const app = await stage(test);
    app.page.on('dialog', (dialog) => dialog[options.dialog]());
    await app.open(noteForm(form, more), `${script}\n${onSubmit(code)}`, surface);
    const answer = await app.invoke('add', { text: 'mine' }, { key: 'k' });
    expect(answer).toMatchObject(wanted);
    expect(app.saved.includes('save')).toBe(saves);
    const text = JSON.stringify(answer);
    if (says) expect(text).toMatch(says);
    expect(text).not.toMatch(/\/api|SERVER-BODY|SECRET|"feed-/);
    expect(await app.invoke('add', { text: 'mine' }, { key: 'k' })).toMatchObject(wanted);
  });
}

describe("the server's answer decides", () => {
  submitting(
    'a slow save is waited for, and brings its row',
    SAVED,
    'await send(200, 2300); addRow(text);',
    { form: ADDED, says: /mine/ },
  );
  submitting(
    'a save that shows only a toast',
    SAVED,
    `await send(201); $('p').textContent = 'Sent';`,
    { says: /"info: Sent"/ },
  );
  submitting(
    'a row that is shown at once, then refused and taken back',
    REFUSED,
    'const row = addRow(text); if (!(await send(500)).ok) row.remove();',
    { form: ADDED },
  );
  submitting(
    'a refusal, with the reason that the page gives',
    REFUSED,
    `$('b').textContent = 'saving'; await send(422, 300); $('p').textContent = 'Card declined';`,
    { says: /POST.*422.*Card declined/ },
  );
  submitting('a refusal that the page keeps quiet about', REFUSED, 'await send(403);', {
    says: /403/,
  });
  submitting(
    'a refusal through a saved reference to fetch',
    REFUSED,
    `addRow(text); await kept(new Request(api(500), { method: 'PUT' }));`,
    { script: 'const kept = fetch;' },
  );
  submitting('a save by XHR', SAVED, 'await xhr(204);', { script: XHR });
  submitting('a refusal by XHR', REFUSED, 'addRow(text); await xhr(409);', {
    script: XHR,
    says: /PUT.*409/,
  });
  submitting(
    'a refusal of a synchronous XHR',
    REFUSED,
    `addRow(text); const request = new XMLHttpRequest(); request.open('POST', api(400), false); request.send();`,
  );
  submitting('a dropped connection', LOST, 'addRow(text); await send(0).catch(() => {});');
  submitting(
    'a dropped XHR, even beside error feedback',
    LOST,
    `await xhr(0); $('i').textContent = 'Offline';`,
    { script: XHR, more: ERROR },
  );
  submitting("a gateway's 504", LOST, 'await send(504);');
  submitting(
    'a save that the app aborts',
    LOST,
    `addRow(text); fetch(api(422, 900), { method: 'POST', signal: AbortSignal.timeout(50) }).catch(() => {});`,
  );
  submitting('requests that disagree', LOST, `await send(200); await send(500, 30, 'second');`, {
    saves: true,
  });

  it.concurrent.for([
    ['/users/sign_in?next=/', LOST],
    ['/notes/7', SAVED],
    ['/gone', LOST],
  ])('a save that is redirected to %s', async ([location, wanted], test) => {
    const app = await stage(test);
    app.routes
      .set('/notes', () => [303, '', { location }])
      .set('/notes/7', 'Note')
      .set('/users/sign_in', 'Sign in');
    await app.open(
      noteForm(),
      onSubmit(`addRow(text); await fetch('/notes', { method: 'POST' });`),
    );
    test.expect(await app.invoke('add', { text: 'mine' })).toMatchObject(wanted);
  });

  it.concurrent('a save that the app tries again after a pause', async (test) => {
    const app = await stage(test);
    let tries = 0;
    app.routes.set('/notes', () => [tries++ ? 200 : 429, '']);
    const save = `fetch(new Request('/notes', { method: 'PUT', body: text }))`;
    await app.open(noteForm(), onSubmit(`await ${save}; await wait(2100); await ${save};`));
    test.expect(await app.invoke('add', { text: 'mine' })).toMatchObject(SAVED);
  });

  submitting(
    'a draft that is saved during the typing is not the save',
    NO_OUTCOME,
    `$('p').textContent = 'Too short';`,
    { script: `$('input').oninput = () => send(200, 9, 'draft');` },
  );
  submitting(
    'nor does a check that fails then spoil it',
    SAVED,
    'await wait(400); await send(200);',
    { script: `$('input').oninput = () => send(404, 9, 'check');` },
  );

  it.concurrent('a save that is sent again once its token is renewed', async (test) => {
    const app = await stage(test);
    app.routes.set('/notes', () => [app.saved.includes('token') ? 200 : 401, '']);
    const save = `fetch('/notes', { method: 'POST', body: text })`;
    await app.open(
      noteForm(),
      onSubmit(`await ${save}; await send(200, 9, 'token'); await ${save};`),
    );
    test.expect(await app.invoke('add', { text: 'mine' })).toMatchObject(SAVED);
  });
});

describe('a save that starts late', () => {
  const refusedAfter = (what, pause) =>
    submitting(`is heard after ${what}`, REFUSED, `addRow(text); await ${pause}; await send(422);`);
  refusedAfter('a debounce', 'wait(700)');
  refusedAfter(
    'two frames',
    'new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))',
  );
  refusedAfter(
    "a scheduler's message",
    'new Promise((go) => { const { port1, port2 } = new MessageChannel(); port1.onmessage = go; port2.postMessage(0); })',
  );
  refusedAfter('a read for a token', `(await fetch(api(200, 200, 'token'))).text()`);
  refusedAfter('a digest', `crypto.subtle.digest('SHA-256', new Uint8Array(4e6))`);
  refusedAfter('reading a cookie', `cookieStore.get('xsrf')`);
  refusedAfter('an animation', `$('ul').animate({ opacity: 0 }, 300).finished`);
  refusedAfter('a lock', `navigator.locks.request('auth', () => {})`);
  refusedAfter('opening a database', `new Promise((go) => (indexedDB.open('app').onsuccess = go))`);
  submitting(
    'is waited for behind an Undo notice, and refused',
    REFUSED,
    `const row = addRow(text); ${undoNotice(1500, 'if (!(await send(500)).ok) row.remove();')}`,
  );
  submitting(
    'is waited for behind an Undo notice, and accepted',
    SAVED,
    `addRow(text); ${undoNotice(1500, 'await wait(200); await send(200);')}`,
  );
  submitting(
    'is not missed when an Undo notice leads to no request',
    SHOWN,
    `addRow(text); ${undoNotice(1200, '')}`,
  );
  submitting(
    'is waited for when it is declared',
    REFUSED,
    'addRow(text); setTimeout(() => send(500), 2300);',
    { form: 'data-pling-request="post  /api/sa*"' },
  );
  submitting(
    'is heard when it is declared, and a loop sends it',
    SAVED,
    'addRow(text); queued = true;',
    {
      form: 'data-pling-request="/api/save"',
      script: 'let queued; setInterval(() => queued && ((queued = false), send(200)), 300);',
    },
  );

  submitting(
    'is waited for behind Undo, though a check was sent during the typing',
    { status: 'unknown' },
    `addRow(text); ${undoNotice(1200, 'send(422);')}`,
    { script: `$('input').oninput = () => send(200, 9, 'check');` },
  );

  it.concurrent("fails when the person presses the notice's Undo", async (test) => {
    const app = await stage(test);
    const undo = `$('#undo').onclick = () => { clearTimeout(timer); notice.remove(); row.remove(); };`;
    await app.open(
      noteForm(),
      onSubmit(`const row = addRow(text); ${undoNotice(14000, 'send(200);')} ${undo}`),
    );
    const answer = app.invoke('add', { text: 'mine' });
    await app.page.click('#undo');
    test.expect([await answer, app.saved]).toMatchObject([OBJECTED, []]);
  });
});

describe('work that is not the call’s', () => {
  const feed = `let n = 0; setInterval(() => { addRow('feed-' + ++n); $('b').textContent = n; }, 60);`;
  const polls = (status) => `(async () => { for (;;) {
      await (await send(${status}, 40, 'poll')).text(); await wait(40); } })();
    setInterval(() => { const request = new XMLHttpRequest(); request.open('POST', api(${status}, 20, 'beat')); request.send(); }, 70);`;
  submitting('a live feed does not hide a refusal', REFUSED, 'await send(422, 400);', {
    form: ADDED,
    script: feed,
  });
  submitting('a live feed is no outcome', NO_OUTCOME, '', { script: feed });
  submitting('nor is a feed of records in script', NO_OUTCOME, '', {
    script: `const rows = []; $('pling-surface').records('log', () => rows); setInterval(() => rows.push({ id: 'feed-' + rows.length }), 60);`,
  });
  submitting("nor is a worker's feed", NO_OUTCOME, '', {
    script: `new Worker(URL.createObjectURL(new Blob(['setInterval(() => postMessage(Math.random()), 60)']))).onmessage = ({ data }) => addRow('feed-' + data);`,
  });
  submitting('polling that succeeds is no save', NO_OUTCOME, '', { script: polls(200) });
  submitting('polling that succeeds does not hide a refusal', REFUSED, 'await send(422, 400);', {
    script: polls(200),
  });
  submitting('polling that fails spoils no save', SAVED, 'await send(200, 400);', {
    script: polls(500),
  });
  submitting("a poll's errors spoil no save", SAVED, 'await send(200, 400);', {
    script: `setInterval(() => { $('i').textContent = 'Feed down ' + Math.random(); null.x; }, 60);`,
    more: ERROR,
  });
  submitting('a request that was open before decides nothing', SHOWN, 'addRow(text);', {
    script: `send(500, 20000, 'long');`,
  });
  submitting(
    'beacons decide nothing',
    SHOWN,
    `addRow(text); navigator.sendBeacon(api(0)); for (const init of [{ keepalive: true }, { mode: 'no-cors' }]) fetch(api(0), { method: 'POST', ...init }).catch(() => {});`,
  );
  submitting(
    'ignored requests decide nothing',
    SAVED,
    `send(500, 9, 'mesure-é'); send(500, 20000, 'log'); await send(200);`,
    { surface: 'ignore-requests="POST /api/mesure-é,\n */log"' },
  );
  submitting('only a declared request decides', SAVED, `send(500, 9, 'other'); await send(200);`, {
    form: 'data-pling-request="POST /api/save"',
  });
  submitting(
    'a clock and a poll that the call starts do not hold it up',
    SHOWN,
    `addRow(text); setInterval(() => fetch(api(200, 150, 'poll')), 50); (function tick() { setTimeout(tick, 20); })();`,
  );

  it.concurrent("the person's own save is not the call's", async (test) => {
    const app = await stage(test);
    const theirs = `$('#own').onclick = () => (addRow('theirs'), send(200, 9, 'theirs'));`;
    const held = `await new Promise((go) => { window.go = go; send(422, 1500); });`;
    await app.open(noteForm('', '<button id="own">Own</button>'), theirs + onSubmit(held));
    const answer = app.invoke('add', { text: 'mine' });
    await app.page.waitForFunction(() => window.go);
    await app.page.click('#own');
    test.expect(await answer).toMatchObject(REFUSED);
    test.expect(app.saved).toEqual(['theirs']);
  });
});

describe('what the page says', () => {
  const THREW = { status: 'failed', code: 'EXECUTION_FAILED', started: true };
  submitting('an app with no server is done by its page', SHOWN, 'addRow(text);');
  submitting('nothing at all is unknown', NO_OUTCOME, '');
  submitting(
    'an expectation that nothing meets is unknown',
    NO_OUTCOME,
    `$('b').textContent = 'saving';`,
    { form: ADDED },
  );
  submitting('a gesture that is the whole action is done', SHOWN, '', {
    form: 'data-pling-expect=" NONE"',
  });
  submitting(
    'a field that is marked invalid fails, whatever state changes',
    { status: 'failed', code: 'VALUE_REJECTED' },
    `$('input').ariaInvalid = true; $('b').textContent = 'tried';`,
  );
  submitting(
    'a reset form that flags its empty field does not',
    SAVED,
    `await send(200); addRow(text); event.target.reset(); $('input').ariaInvalid = true;`,
  );
  submitting(
    'error feedback fails a call that the server answered with 200',
    OBJECTED,
    `await send(200, 9, 'graphql'); await wait(100); $('i').textContent = 'Out of stock';`,
    { more: ERROR, says: /Out of stock/ },
  );
  submitting(
    'so does the same error, written again',
    OBJECTED,
    `await send(200, 9, 'graphql'); $('i').textContent = 'Out of stock';`,
    { more: '<i data-pling-feedback="error">Out of stock</i>' },
  );
  submitting(
    'success feedback is an outcome, even if it soon goes',
    SHOWN,
    `$('i').textContent = 'Copied'; await wait(300); $('i').textContent = '';`,
    { more: '<i data-pling-feedback="success"></i>', says: /success: Copied/ },
  );
  submitting(
    'a field that was not filled fails it too',
    { status: 'failed', code: 'VALUE_REJECTED' },
    `$('#city').ariaInvalid = true; $('#discard').hidden = false;`,
    {
      more: '<input id="city" name="city" value="Oslo"><a id="discard" data-pling-action="discard" hidden>Discard</a>',
    },
  );
  submitting(
    'an error about a reload that failed does not deny the save',
    { status: 'unknown' },
    `await send(200); await fetch(api(500)); $('i').textContent = 'Could not load';`,
    { more: ERROR, saves: true },
  );
  submitting(
    'an error that a stylesheet reveals is read, and a hidden one is not',
    OBJECTED,
    `await send(200, 9, 'graphql'); $('i').className = '';`,
    {
      more: '<style>.off{display:none}</style><i class="off" data-pling-feedback="error">Taken</i><u class="off" data-pling-feedback="error">SECRET</u>',
      says: /Taken/,
    },
  );
  submitting(
    'a notice that can only be closed holds no save back',
    SHOWN,
    `addRow(text); $('p').innerHTML = 'Saved <button aria-label="Close">×</button>';`,
  );
  submitting('a bare alert is neither', NO_OUTCOME, `$('p').textContent = 'Hm';`, {
    says: /info: Hm/,
  });
  submitting(
    'a row that is taken back with no request fails',
    OBJECTED,
    'const row = addRow(text); await wait(200); row.remove();',
  );
  submitting(
    'a row that gets its real id is not taken back',
    SAVED,
    `const row = addRow(text, 'draft'); await send(200); row.remove(); addRow(text, 'n1');`,
  );
  submitting('a handler that throws', THREW, `throw new Error('SECRET');`);
  submitting(
    'a handler that throws after it has shown a row',
    THREW,
    `addRow(text); await wait(50); throw new Error('SECRET');`,
  );
  submitting(
    'a handler that throws after its save is in doubt',
    { status: 'unknown' },
    `await send(200); throw new Error('SECRET');`,
    { saves: true },
  );
  submitting(
    "the page's own confirmation, declined after an await",
    { status: 'failed', code: 'PERMISSION_DENIED' },
    `await fetch(api(200)); if (confirm('Sure?')) await send(200);`,
    { dialog: 'dismiss' },
  );
  submitting(
    "the page's own confirmation, accepted",
    SAVED,
    `if (confirm('Sure?')) await send(200);`,
    { dialog: 'accept' },
  );
  submitting('a message box gives its words', NO_OUTCOME, `alert('Only four are left');`, {
    dialog: 'accept',
    says: /four are left/,
  });

  const socket = `const socket = new WebSocket('ws://' + location.host); const ready = new Promise((go) => (socket.onopen = go));
    socket.onmessage = () => { $('li').remove(); $('i').textContent = 'No'; };`;
  submitting(
    'a reply on a socket is waited for',
    OBJECTED,
    'await ready; addRow(text); socket.send(text);',
    { script: socket, more: ERROR },
  );
  submitting(
    'a socket that gives no reply leaves a doubt',
    NO_OUTCOME,
    `await ready; addRow(text); socket.send('unanswered');`,
    { script: socket, more: ERROR },
  );
});

describe("the app's own promise", () => {
  const waitUntil = (promise) => `addRow(text); $('pling-surface').waitUntil(${promise});`;
  submitting(
    'is waited for, and is the basis',
    { status: 'done', basis: 'app' },
    waitUntil(`wait(1300).then(() => addRow('late'))`),
    { says: /late/ },
  );
  submitting(
    'fails the call in its own words',
    { status: 'failed', code: 'FULL' },
    waitUntil(`wait(1300).then(() => { throw new Pling.CallError('FULL', 'No room.'); })`),
    { says: /No room/ },
  );
  submitting("does not outweigh the server's refusal", REFUSED, waitUntil('send(422)'));
  submitting('means nothing outside a call', SHOWN, 'addRow(text);', {
    script: `$('pling-surface').waitUntil(new Promise(() => {}));`,
  });
});
