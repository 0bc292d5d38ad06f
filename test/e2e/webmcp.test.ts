import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { createSandbox, eventually, notesPage } from '../support/pling.js';

let box, browser, site, page;

beforeAll(async () => {
  box = await createSandbox();
  site = await box.site(notesPage('webmcp'));
  browser = await launchChromium({ args: ['--enable-features=WebMCP'] });
  page = await browser.newPage();
});

afterAll(async () => {
  await browser.close();
  await box.close();
});

const toolNames = () =>
  page.evaluate(async () =>
    (await document.modelContext.getTools()).map(({ name }) => name).sort(),
  );

/** Calls a tool through the browser's own registry. `window.cancel()` cancels the call. */
const callNatively = (name, input = {}) =>
  page.evaluate(
    async ([name, input]) => {
      const controller = new AbortController();
      window.cancel = () => controller.abort();
      const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
      return document.modelContext
        .executeTool(tool, input, { signal: controller.signal })
        .then(JSON.parse, (error) => error.name);
    },
    [name, input],
  );

const button = (name) => page.getByRole('button', { name, exact: true });

beforeEach(async () => {
  await page.goto(site.url);
  await eventually(async () =>
    expect(await toolNames()).toEqual(['notes_add', 'notes_wipe', 'pling_describe']),
  );
  expect(await callNatively('notes_add', { text: 'Milk' })).toMatchObject({ status: 'done' });
});

test('a native call to a destructive capability shows our prompt and obeys the person', async () => {
  const denied = callNatively('notes_wipe');
  await button('Deny').click();
  expect(await denied).toMatchObject({ status: 'failed', code: 'PERMISSION_DENIED' });
  expect(await page.evaluate('notes')).toEqual(['Milk']);

  const approved = callNatively('notes_wipe');
  await button('Approve').click();
  expect(await approved).toMatchObject({ status: 'done', data: { removed: 1 } });
});

test('a native cancellation closes the prompt', async () => {
  const cancelled = callNatively('notes_wipe');
  await button('Deny').waitFor();
  await page.evaluate('cancel()');
  expect(await cancelled).toBe('AbortError');
  await button('Deny').waitFor({ state: 'hidden' });
  expect(await page.evaluate('notes')).toEqual(['Milk']);
});

test('the tools follow `expose`, and go with the attribute', async () => {
  const surface = page.locator('pling-surface');
  await surface.evaluate((element) => element.setAttribute('expose', 'notes.add'));
  await eventually(async () => expect(await toolNames()).toEqual(['notes_add', 'pling_describe']));
  await surface.evaluate((element) => element.removeAttribute('webmcp'));
  await eventually(async () => expect(await toolNames()).toEqual([]));
});
