import { describe, expect, it } from 'vitest';
import { createAgentServer } from '../../src/server/agent-server/index.js';
import { useAppStage } from '../support/app-stage.js';
import { eventually } from '../support/pling.js';

const audited = [];
const stage = useAppStage({ waitMs: 500, onAudit: (event) => audited.push(event) });

const ASKS = 'data-pling-action="pay" data-pling-description="Pay" data-pling-handoff="Your turn"';
const pay = (control, attributes = '') => `<form ${ASKS} ${attributes}>
  <input name="amount" aria-label="Amount">${control}<button>Pay</button></form>`;
const PIN = '<input name="pin" type="password" required>';
/** Only a file on disk is chosen with trusted events. */
const FILE = import.meta.filename;

/** Begins a call, and gives the answer that the agent gets while it is the person's turn. */
async function begin(app, input?, more?) {
  const calling = app.invoke('pay', input, more);
  await app.page.getByText('Your turn').waitFor();
  return calling;
}

/** A look-up that is sent as the page goes is told to ask again, and so this does. */
const outcome = (app, { call }) =>
  eventually(async () => {
    const answer = await app.call('pling_result', { call });
    expect(answer.status).not.toBe('pending');
    expect(answer.message ?? '').not.toContain('ask again later');
    return answer;
  });

/** All that the page has stored, as text. */
const stored = (page) =>
  page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const all = [Object.values(localStorage), Object.values(sessionStorage)];
    for (const { name } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name));
      for (const store of database.objectStoreNames)
        all.push(await result(database.transaction(store).objectStore(store).getAll()));
    }
    return JSON.stringify(all);
  });

describe.concurrent('a handoff', () => {
  it('is pending until the person submits, and a retry joins it', async (test) => {
    const app = await stage(test);
    await app.open(
      `${pay(PIN)}<p role="alert"></p>`,
      `$('form').onsubmit = async (event) => {
        event.preventDefault();
        await send(200, 0, new URLSearchParams(new FormData(event.target)));
        $('p').textContent = 'Paid with ' + $('[name=pin]').value;
      };`,
    );
    const { capabilities } = await app.call('pling_describe');
    expect(capabilities[0].handoff).toEqual({ reason: 'Your turn' });
    await begin(app, { amount: '40' }, { key: 'k' });
    const pending = await app.invoke('pay', { amount: '40' }, { key: 'k' });
    expect(pending.status).toBe('pending');
    expect(pending.message).toContain('Waiting for the person to finish this on the page.');
    expect(await app.page.getByText('Your turn').count()).toBe(1);

    await app.page.keyboard.type('QZ8351');
    await app.page.click('form button');
    expect(await outcome(app, pending)).toMatchObject({
      status: 'done',
      changed: { feedback: ['info: Paid with •••'] },
    });
    expect(app.saved).toEqual(['amount=40&pin=QZ8351']);
    const kept = await stored(app.page);
    expect(kept).toContain('Paid with');
    expect(kept + JSON.stringify(audited)).not.toMatch(/QZ8351/i);
  });

  it('is finished by the page that it loads, which withholds the entry too and leaves nothing of it stored', async (test) => {
    const app = await stage(test);
    const receipt = app.html(`<p data-pling-feedback="success">Code QZ 4938 was accepted</p>
      <ul data-pling-records="log"><li data-pling-record="1"><b data-pling-field="code">QZ4938</b></ul>
      <a href="/" data-pling-action="back">Back</a>`);
    app.routes.set(
      '/pay',
      (_url, { method }) => (app.saved.push(method), [303, '', { location: '/paid/QZ4938' }]),
    );
    app.routes.set('/paid/QZ4938', receipt);
    await app.open(pay('<input name="code" aria-label="Code">', 'method="post" action="/pay"'));
    const pending = await begin(app, { amount: '40' });
    await app.page.keyboard.type('QZ4938\n');
    const answer = await outcome(app, pending);
    expect(answer, answer.message).toMatchObject({
      status: 'done',
      changed: { page: '/paid/•••', feedback: ['success: Code ••• was accepted'] },
    });
    expect(app.saved).toEqual(['POST']);

    expect(await app.page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('withheld');
    const description = await app.call('pling_describe');
    expect(description.records).toEqual([{ id: '1', fields: { code: '•••' } }]);
    expect(JSON.stringify(description) + (await stored(app.page))).not.toMatch(/QZ.?4938/i);
  });

  it('takes a file in a form, alone, behind a label and behind a button', async (test) => {
    const app = await stage(test);
    // With a listener from the start, no real chooser opens.
    app.page.on('filechooser', () => {});
    const hidden = '<input id="file" type="file" hidden onchange="upload()">';
    const ways = [
      [
        pay('<input id="file" name="scan" type="file">', 'onsubmit="upload(); return false"'),
        '#file',
        'button',
      ],
      [`<input id="file" type="file" ${ASKS} onchange="upload()">`, '#file'],
      [`<label for="file" ${ASKS}>Scan</label>${hidden}`, 'label'],
      [`<button ${ASKS} onclick="$('#file').click()">Scan</button>${hidden}`, 'button'],
    ];
    await app.open(
      `<main>${ways[0][0]}</main><p role="alert"></p>`,
      `async function upload() {
        const [file] = $('#file').files;
        await send(200, 0, await file.slice(0, 6).text());
        $('p').textContent = 'Got ' + file.name;
      }`,
    );
    for (const [at, [markup, opener, button]] of ways.entries()) {
      await app.page.evaluate(
        (html) => void (document.querySelector('main').innerHTML = html),
        markup,
      );
      const calling = app.invoke('pay', {}, { key: `k${at}` });
      await app.page.getByText('Your turn').waitFor();
      const choosing = app.page.waitForEvent('filechooser');
      await app.page.click(`main ${opener}`);
      await (await choosing).setFiles(FILE);
      if (button) await app.page.click(`main ${button}`);
      const first = await calling;
      const answer = first.status === 'pending' ? await outcome(app, first) : first;
      expect(answer, markup).toMatchObject({
        status: 'done',
        changed: { feedback: ['info: Got •••'] },
      });
    }
    expect(app.saved).toEqual(ways.map(() => 'import'));
  });

  it('fails on a headless page', async ({ onTestFinished }) => {
    const html = `<pling-surface app="shop" expose="pay">${pay(PIN)}</pling-surface>`;
    const server = createAgentServer({ target: { html } });
    onTestFinished(() => server.dispose());
    expect(JSON.stringify(await server.callTool('shop/pay', { amount: '40' }))).toContain(
      'HANDOFF_FAILED',
    );
  });
});
