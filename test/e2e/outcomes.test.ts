import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { startRelay } from '../../bench/faults/relay.mjs';
import { becomes, button, runs, useMailApp } from '../support/mail-app.js';
import { eventually } from '../support/pling.js';

const app = useMailApp();
let agent;
let relay;
let page;

beforeAll(async () => {
  agent = await app.gateway({ args: ['--wait', 1] });
  relay = await startRelay(() => agent.query.bridge);
});
afterAll(() => relay.close());

async function open(query = {}) {
  relay.intercept = undefined;
  page = await app.open({ ...agent.query, bridge: relay.url, ...query });
  await becomes(page, 'connected');
  await agent.connected();
}

const send = (key, to = 'ann', options) =>
  agent.invoke('mail.send', { input: { to }, key }, options);

/** Polls a handle, as an agent does. */
const outcome = ({ call }) =>
  eventually(async () => {
    const answer = await agent.call('pling_result', { call });
    expect(['done', 'failed']).toContain(answer.status);
    return answer;
  });

/** A slow machine may answer `pending` to any call. */
async function finished(calling) {
  const answer = await calling;
  return answer.status === 'pending' ? outcome(answer) : answer;
}

const holdHandlers = () =>
  page.evaluate(() => {
    window.during = ({ signal }) =>
      new Promise((resolve) => Object.assign(window, { signal, finish: resolve }));
  });
const handlerStarted = () => page.waitForFunction(() => window.finish);

describe('the truth about a write', () => {
  beforeEach(() => open());

  it('a write that stalls the page is unknown, and its retry gets the stored result', async () => {
    const script = await app.debugger(page);
    await page.evaluate(() => {
      window.during = () => {
        // oxlint-disable-next-line no-debugger
        debugger;
      };
    });
    const stalled = send('a1');
    await script.paused;
    const late = send('late');
    expect(await stalled).toMatchObject({ status: 'unknown', call: expect.any(String) });
    expect((await late).status).toBe('unknown');
    await script.resume();

    expect(await finished(send('a1'))).toMatchObject({ status: 'done', data: { number: 1 } });
    expect(await runs(page)).toBe(1);
  });

  it('a reply lost with its socket is found by its handle, and nothing runs again', async () => {
    relay.intercept = (frame) => {
      if (frame.type !== 'result' || !frame.result.result.result) return true;
      relay.intercept = undefined;
      relay.cut();
      return false;
    };
    const lost = await send(undefined);
    expect(lost.status).toBe('unknown');
    expect(await outcome(lost)).toMatchObject({ status: 'done', data: { number: 1 } });
    expect(await runs(page)).toBe(1);
  });

  it('one key is one send, a replay, and a conflict for other arguments', async () => {
    const done = { status: 'done', data: { number: 1 } };
    expect(await finished(send('a3'))).toMatchObject(done);
    expect(await send('a3')).toMatchObject({ ...done, replayed: true });
    expect(await send('a3', 'bob')).toMatchObject({ status: 'failed', code: 'KEY_CONFLICT' });
    expect(await runs(page)).toBe(1);
  });

  it('a key holds across a reload, and in another tab', async () => {
    await finished(send('kept'));
    await page.reload();
    await becomes(page, 'connected');
    await agent.connected();
    expect(await finished(send('kept'))).toMatchObject({ status: 'done', data: { number: 1 } });

    const other = await app.open(agent.query, page.context());
    await page.close();
    await becomes(other, 'connected');
    await agent.connected();
    expect(await finished(send('kept'))).toMatchObject({ status: 'done', data: { number: 1 } });
    expect(await runs(other)).toBe(1);
  });

  it('a write whose page died under it stays unknown, and never runs again', async () => {
    await holdHandlers();
    const first = send('died');
    await handlerStarted();
    await page.reload();
    await first;
    await becomes(page, 'connected');
    await agent.connected();
    expect((await send('died')).status).toBe('unknown');
    expect(await runs(page)).toBe(1);
  });

  it('a cancelled handler that goes on is not reported as cancelled', async () => {
    await holdHandlers();
    const cancel = new AbortController();
    const calling = send('a7', 'ann', { signal: cancel.signal }).catch(() => {});
    await handlerStarted();
    // Joins the call, so there is a request to cancel even if the first was answered `pending`.
    const joined = new Promise((resolve) => {
      relay.intercept = (frame) => {
        if (frame.type === 'invoke') resolve();
      };
    });
    const joining = send('a7', 'ann', { signal: cancel.signal }).catch(() => {});
    await joined;
    cancel.abort();
    await Promise.all([calling, joining]);
    await page.waitForFunction(() => window.signal.aborted);

    const meanwhile = await send('a7');
    expect(['unknown', 'pending']).toContain(meanwhile.status);
    await page.evaluate(() => window.finish({ late: true }));
    expect(await outcome(meanwhile)).toMatchObject({ status: 'done', data: { late: true } });
    expect(await runs(page)).toBe(1);
  });

  it('a write cancelled before it started never starts', async () => {
    await holdHandlers();
    const first = send('ahead');
    await handlerStarted();
    const cancel = new AbortController();
    const withdrawn = new Promise((resolve) => {
      relay.intercept = (frame) => {
        if (frame.stage === 'queue') cancel.abort();
        if (frame.result?.result?.error) resolve(frame.result.result.error);
      };
    });
    await send('behind', 'bob', { signal: cancel.signal }).catch(() => {});
    expect(await withdrawn).toEqual({ code: 'CANCELLED', message: expect.any(String) });

    await page.evaluate(() => window.finish());
    expect((await finished(first)).status).toBe('done');
    await agent.connected();
    expect(await runs(page)).toBe(1);
  });

  it.each([
    ['too large', () => 'x'.repeat(2 ** 21)],
    ['not JSON', () => ({ big: 1n })],
  ])('a write whose result is %s is still done, on the same socket', async (_, result) => {
    const { dials } = relay;
    await page.evaluate(`void (window.during = ${String(result)})`);
    expect(await finished(send(crypto.randomUUID()))).toMatchObject({
      status: 'done',
      warning: expect.any(String),
    });
    await agent.connected();
    expect(relay.dials).toBe(dials);
  });
});

describe('approval that outlasts a client', () => {
  it('the agent gets pending and a handle, and the person approves later', async () => {
    await open();
    const pending = await agent.invoke('mail.purge');
    expect(pending).toMatchObject({ status: 'pending', call: expect.any(String) });
    expect(await runs(page)).toBe(0);
    await button(page, 'Approve').click();
    expect(await outcome(pending)).toMatchObject({ status: 'done', data: { number: 1 } });
  });

  it("polling carries a prompt past the bridge's timeout and a lost socket", async () => {
    await open();
    const pending = await agent.invoke('mail.purge');
    for (let second = 1; second < 6; second++) {
      expect(await agent.call('pling_result', { call: pending.call })).toMatchObject(pending);
    }
    relay.cut();
    await button(page, 'Approve').click();
    expect((await outcome(pending)).status).toBe('done');
    expect(await runs(page)).toBe(1);
  });

  it('a retry joins the open prompt', async () => {
    await open();
    const pending = await agent.invoke('mail.purge', { key: 'b3' });
    expect(await agent.invoke('mail.purge', { key: 'b3' })).toMatchObject(pending);
    await button(page, 'Approve').click();
    expect((await outcome(pending)).status).toBe('done');
    await button(page, 'Approve').waitFor({ state: 'hidden' });
    expect(await runs(page)).toBe(1);
  });

  it('an abandoned prompt expires, and nothing runs', async () => {
    await open({ timeout: 3 });
    const pending = await agent.invoke('mail.purge');
    expect(pending.status).toBe('pending');
    await button(page, 'Approve').waitFor({ state: 'hidden' });
    expect(await outcome(pending)).toMatchObject({
      status: 'failed',
      code: expect.stringMatching(/EXPIRED|TIMEOUT/),
    });
    expect(await runs(page)).toBe(0);
  });
});
