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
  const standing = `$('form').insertAdjacentHTML('beforeend', '<i data-pling-feedback="error">Taken</i>');`;
  submitting(
    'an error that stays in the form leaves a 200 in doubt',
    NO_OUTCOME,
    `await send(200, 9, 'graphql');`,
    { script: standing, says: /still shows an error/ },
  );
  submitting('unless the save shows', SAVED, `await send(200); addRow(text);`, {
    script: standing,
  });
  submitting(
    "so does a router's move to the sign-in page",
    { status: 'unknown', code: 'REQUEST_FAILED' },
    `await send(200, 9, 'action'); history.pushState(null, '', '/login');`,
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
