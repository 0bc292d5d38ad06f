import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { createSandbox, notesPage } from '../support/pling.js';

const HOST_PAGE = '<!doctype html><script src="/pling.js"></script><body></body>';

let box, browser, page, host, stranger, app;

beforeAll(async () => {
  box = await createSandbox();
  [host, stranger] = [await box.site(HOST_PAGE), await box.site(HOST_PAGE)];
  app = await box.site(notesPage(`parent-origins="* ${host.url.toUpperCase()}/"`));
  browser = await launchChromium();
  page = await browser.newPage();
});

afterAll(async () => {
  await browser.close();
  await box.close();
});

/** Makes `window.client` at once, while the frame is still loading. */
async function embed(parent, options = {}) {
  await page.goto(parent.url);
  await page.evaluate(
    async ({ src, options }) => {
      const frame = Object.assign(document.createElement('iframe'), {
        src,
        width: 800,
        height: 600,
      });
      document.body.append(frame);
      window.client = await Pling.connectToFrame(frame, { origin: src, ...options });
    },
    { src: app.url, options },
  );
}

const invoke = (...args) => page.evaluate((args) => client.invoke(...args), args);
const button = (name) => page.frameLocator('iframe').getByRole('button', { name, exact: true });
async function inFrame(expression) {
  const frame = await (await page.$('iframe')).contentFrame();
  await frame.waitForFunction('window.notes');
  return frame.evaluate(expression);
}

test('a listed parent describes and invokes, once for each call', async () => {
  await embed(host);
  expect(await invoke('notes.add', { text: 'Milk' })).toMatchObject({
    ok: true,
    data: { count: 1 },
  });
  expect(await page.evaluate('client.describe()')).toMatchObject({ app: 'notes' });
  expect(await invoke('notes.export')).toMatchObject({ code: 'CAPABILITY_NOT_EXPOSED' });
  expect(await page.evaluate("client.invoke('notes.add', { text() {} })")).toMatchObject({
    status: 'failed',
    code: 'INVALID_REQUEST',
  });
  expect(await inFrame('notes')).toEqual(['Milk']);
});

test("the frame's own prompt names the parent, and its denial holds", async () => {
  await embed(host);
  const answer = invoke('notes.wipe');
  await page.frameLocator('iframe').getByText(host.url).first().waitFor();
  await button('Deny').click();
  expect(await answer).toMatchObject({ status: 'failed', code: 'PERMISSION_DENIED' });
});

test('a parent that is not listed gets nothing, whatever `*` says', async () => {
  await embed(stranger, { timeout: 1000 });
  await inFrame('notes');
  expect(await invoke('notes.add', { text: 'Milk' })).toMatchObject({
    status: 'failed',
    code: 'NO_SURFACE',
    message: expect.stringContaining(`parent-origins="${stranger.url}"`),
  });
  expect(await invoke('notes.add', {}, { key: 'retry' })).toMatchObject({ status: 'unknown' });
  expect(await inFrame('notes')).toEqual([]);
});

test('nothing goes to a frame of another origin or app than the one named', async () => {
  for (const options of [{ origin: stranger.url }, { app: 'mail' }]) {
    await embed(host, { timeout: 1000, ...options });
    await inFrame('notes');
    expect(await invoke('notes.add', { text: 'Milk' })).toMatchObject({ code: 'NO_SURFACE' });
  }
  await expect(embed(host, { origin: '*' })).rejects.toThrow('must name one site');
});

test('closing the client withdraws its prompt', async () => {
  await embed(host);
  const answer = invoke('notes.wipe');
  await button('Deny').waitFor();
  await page.evaluate('client.close()');
  expect(await answer).toMatchObject({ status: 'failed', code: 'CANCELLED' });
  await button('Deny').waitFor({ state: 'hidden' });
  expect(await invoke('notes.add', { text: 'Milk' })).toMatchObject({ code: 'CANCELLED' });
});

test('a call cut off by a reload is unknown, and its key never runs again', async () => {
  await embed(host, { timeout: 5000 });
  await inFrame('hold()');
  const call = ['notes.add', { text: 'Milk' }, { key: 'reload' }];
  const answer = invoke(...call);
  await page.frames()[1].waitForFunction('notes.length');
  await page.frames()[1].goto(`${app.url}/again`);
  expect(await answer).toMatchObject({ status: 'unknown' });
  expect(await invoke(...call)).toMatchObject({ status: 'unknown', code: 'OUTCOME_UNKNOWN' });
  expect(await invoke('notes.add', { text: 'Tea' })).toMatchObject({ ok: true });
  expect(await inFrame('notes')).toEqual(['Tea']);
});
