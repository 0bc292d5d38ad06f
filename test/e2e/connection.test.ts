import puppeteer from 'puppeteer-core';
import { beforeAll, expect, it } from 'vitest';
import { startRelay } from '../../bench/faults/relay.mjs';
import { findChromium, QUIET_ARGS } from '../../scripts/browsers.mjs';
import { becomes, button, runs, status, useMailApp } from '../support/mail-app.js';
import { eventually } from '../support/pling.js';

const app = useMailApp({
  ignoreDefaultArgs: ['--disable-back-forward-cache'],
});
let agent;
beforeAll(async () => {
  agent = await app.gateway({ args: ['--wait', 2] });
});

async function connected(query = agent.query, context) {
  const page = await app.open(query, context);
  await becomes(page, 'connected');
  return page;
}

async function relayed(context) {
  const relay = await startRelay(() => agent.query.bridge);
  app.after(() => relay.close());
  const frames = [];
  relay.intercept = (frame) => void frames.push(frame);
  const page = await connected({ ...agent.query, bridge: relay.url }, context);
  await agent.connected();
  return { relay, page, sent: (type) => frames.filter((frame) => frame.type === type) };
}

/** The ids of the pages that the agent reaches, once there are `count` of them. */
const pageIds = (count, asking = agent) =>
  eventually(async () => {
    const { surfaces = [] } = await asking.call('pling_describe', { surface: 'no such page' });
    expect(surfaces).toHaveLength(count);
    return surfaces.map(({ id }) => id);
  });

it('a frozen tab is refused at once, and works after the thaw', async () => {
  // Playwright's own pages always count as visible, and a visible page cannot be frozen.
  const browser = await puppeteer.launch({
    executablePath: findChromium(),
    args: [...QUIET_ARGS, '--no-sandbox'],
  });
  app.after(() => browser.close());
  const { page, sent } = await relayed(browser);
  const session = await page.createCDPSession();
  await session.send('Page.setWebLifecycleState', { state: 'frozen' });
  await eventually(async () =>
    expect((await agent.call('pling_describe')).code).toBe('PAGE_SUSPENDED'),
  );
  const invokes = sent('invoke').length;
  expect(await agent.invoke('mail.send')).toMatchObject({
    status: 'failed',
    code: 'PAGE_SUSPENDED',
  });
  expect(sent('invoke')).toHaveLength(invokes);

  await session.send('Page.setWebLifecycleState', { state: 'active' });
  await agent.connected();
  expect(await runs(page)).toBe(0);
});

it('a tab frozen without notice makes no stale write when it thaws', async () => {
  const page = await connected();
  await agent.connected();
  const script = await app.debugger(page);
  await script.pause();
  const unanswered = await agent.invoke('mail.send');
  expect(unanswered).toMatchObject({
    status: 'unknown',
    message: expect.stringContaining('suspended'),
  });
  await script.resume();
  await agent.connected();
  expect(await agent.call('pling_result', { call: unanswered.call })).toMatchObject({
    status: 'failed',
    code: 'DEADLINE_EXCEEDED',
  });
  expect(await runs(page)).toBe(0);
});

it('a reloaded page replaces its old socket, whose calls settle', async () => {
  const { relay, page } = await relayed();
  const ids = await pageIds(1);
  const swallowed = new Promise((resolve) => {
    relay.intercept = (frame) => {
      if (frame.type === 'invoke') resolve();
      return frame.type !== 'invoke' && frame.type !== 'lifecycle';
    };
  });
  relay.halfOpen = true;
  const open = agent.invoke('mail.send');
  await swallowed;
  await page.reload();
  expect(await open).toMatchObject({ status: 'unknown', code: 'BRIDGE_REPLACED' });

  relay.intercept = undefined;
  expect(await pageIds(1)).toEqual(ids);
  expect((await agent.invoke('mail.send', { surface: ids[0] })).status).toBe('done');
});

it('after a restart a live page keeps its id and keys, and a dead id lists the live', async () => {
  const first = await app.gateway();
  const closed = await connected(first.query);
  const [deadId] = await pageIds(1, first);
  const page = await connected(first.query);
  const liveId = (await pageIds(2, first)).find((id) => id !== deadId);
  await first.invoke('mail.send', { surface: liveId, key: 'c4' });

  process.kill(first.pid, 'SIGKILL');
  await becomes(page, 'offline');
  await closed.close();
  const second = await app.gateway({ port: first.port });
  await second.connected();

  expect(await second.invoke('mail.send', { surface: deadId })).toMatchObject({
    status: 'failed',
    code: 'NO_SURFACE',
    message: expect.stringContaining('Call again'),
    surfaces: [{ id: liveId, app: 'mail', title: 'Mail' }],
  });
  const again = await second.invoke('mail.send', { surface: liveId, key: 'c4' });
  expect(again).toMatchObject({ status: 'done', replayed: true });
  expect(await runs(page)).toBe(1);
});

it('a tab that copies sessionStorage is a page of its own', async () => {
  const { page, sent } = await relayed();
  await page.reload();
  await becomes(page, 'connected');
  // Like Duplicate, window.open copies the session's storage.
  await page.evaluate(() => (sessionStorage.copied = 'yes'));
  const opening = page.waitForEvent('popup');
  await page.evaluate(() => void window.open(location.href));
  const copy = await opening;
  await pageIds(2);

  expect(await copy.evaluate(() => sessionStorage.copied)).toBe('yes');
  const [before, reloaded, copied, ...more] = sent('hello').map((hello) => hello.page.id);
  expect([reloaded === before, copied === before, more]).toEqual([true, false, []]);
  expect(await status(page)).toBe('connected');
});

it('two tabs that still come to share an id both end up connected', async () => {
  const { relay, page, sent } = await relayed();
  const copy = await page.context().newPage();
  await copy.addInitScript((value) => {
    sessionStorage['pling.page:0:mail'] = JSON.stringify({ format: 1, value });
  }, sent('hello')[0].page.id);
  await copy.goto(page.url());
  await pageIds(2);
  expect(relay.dials).toBe(3);
});

it('a refusal is final and shown, and the other tab stays', async () => {
  const good = await connected();
  const refused = await good.context().newPage();
  await refused.clock.install();
  let dials = 0;
  refused.on('websocket', () => dials++);
  await refused.goto(app.address({ ...agent.query, token: 'wrong' }));
  await becomes(refused, 'refused');
  await refused.reload();
  await becomes(refused, 'refused');
  await refused.getByRole('status').filter({ hasText: /token/i }).waitFor();

  await pageIds(1);
  expect((await agent.invoke('mail.send')).status).toBe('done');

  await refused.clock.runFor(600_000);
  expect([await status(refused), dials]).toEqual(['refused', 2]);
});

it('back from the cache, a page reconnects and its old prompt is void', async () => {
  const { page, sent } = await relayed();
  const pending = await agent.invoke('mail.purge');
  expect(pending.status).toBe('pending');
  // Playwright loses track of a cached document, so this reads the page through the protocol.
  const session = await page.context().newCDPSession(page);
  const evaluate = async (expression) =>
    (await session.send('Runtime.evaluate', { expression })).result.value;
  await evaluate('window.cached = true');
  await page.goto(`${app.site.url}/pling.js`);
  await pageIds(0);
  await evaluate('history.back()');
  await agent.connected();

  expect(await evaluate('window.cached')).toBe(true);
  expect(sent('catalog')).toHaveLength(2);
  expect(await agent.call('pling_result', { call: pending.call })).toMatchObject({
    status: 'failed',
    code: 'PAGE_CLOSED',
  });
  expect(await evaluate('runs()')).toBe(0);
});

it('mounting, unmounting and mounting in one tick is one connection', async () => {
  const relay = await startRelay(() => agent.query.bridge);
  app.after(() => relay.close());
  const page = await app.open({});
  await page.evaluate(
    ({ bridge, token }) => {
      localStorage[`pling.pairing:${bridge}`] = JSON.stringify({ format: 1, value: token });
      surface.remove();
      surface.setAttribute('bridge', bridge);
      document.body.append(surface);
      surface.remove();
      document.body.append(surface);
    },
    { ...agent.query, bridge: relay.url },
  );
  await becomes(page, 'connected');
  const ids = await pageIds(1);
  expect(relay.dials).toBe(1);

  await page.evaluate(() => surface.remove());
  await pageIds(0);
  await page.evaluate(() => document.body.append(surface));
  expect(await pageIds(1)).toEqual(ids);
});

it('the person sees the agent, and Disconnect holds across a reload until Connect', async () => {
  const page = await connected();
  await page.getByRole('status').filter({ hasText: 'test-agent' }).waitFor();
  await button(page, 'Disconnect').click();
  await pageIds(0);
  await page.reload();
  await button(page, 'Connect').waitFor();
  expect(await status(page)).toBe('idle');
  await button(page, 'Connect').click();
  await pageIds(1);
});
