import { describe, it } from 'vitest';
import { noteForm, onSubmit, useAppStage } from '../support/app-stage.js';
import {
  ADDED,
  ERROR,
  NO_OUTCOME,
  OBJECTED,
  REFUSED,
  SAVED,
  SHOWN,
  submittingOn,
} from './submitting.js';

const stage = useAppStage();
const submitting = submittingOn(stage);

const LOST = { status: 'unknown', code: 'REQUEST_FAILED' };
const XHR = `const xhr = (status) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.open('put', api(status)); request.onloadend = resolve; request.send(); });`;
const undoNotice = (
  ms,
  then,
) => `const notice = document.body.appendChild(document.createElement('div'));
  notice.role = 'status'; notice.innerHTML = 'Added <button id="undo">Undo</button>';
  const timer = setTimeout(async () => { notice.remove(); ${then} }, ${ms});`;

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
