import { once } from 'node:events';
import { join } from 'node:path';
import express from 'express';
import { expect } from 'vitest';
import { panelIn } from '../e2e/devtools-page.js';
import { launchChromium } from '../support/chromium.js';
import { eventually, ROOT } from '../support/pling.js';

export const ELEMENTS = '<script src="/dist/pling.js"></script>';
export const DEVTOOLS = '<script src="/dist/pling-devtools.js"></script>';

export const documentOf = (body, head = '') =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Shop</title>
  <meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">${head}</head>
  <body>${body}</body></html>`;

/** Serves whatever `show` was last given at `/`, beside the built package and `routes`. */
export async function serveSite(routes = express.Router()) {
  let html = '';
  const server = express()
    .get('/', (request, response) => response.set('cache-control', 'no-store').send(html))
    .use('/dist', express.static(join(ROOT, 'dist')))
    .use(routes)
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    show: (text) => void (html = text),
    close: () => server.close().closeAllConnections(),
  };
}

/** What a developer does in the Author view, in the page's panel or in the extension's. */
export function authorIn(frame, page = frame) {
  const panel = panelIn(frame);
  const { root } = panel;
  const help = page.locator('pling-devtools-overlay');
  const box = (name) => root.getByRole('textbox', { name, exact: true });
  const shows = (pattern, part) =>
    eventually(async () => expect(await panel.text(part)).toMatch(pattern));
  return {
    ...panel,
    box,
    shows,
    help,
    async open() {
      await panel.view('Author');
      await shows(/not declared/, '.footer');
    },
    /** `over` is hovered first, for a control that shows only then. */
    async point(target, over) {
      await panel.press('Point');
      await root.getByRole('button', { name: 'Stop pointing' }).waitFor();
      await over?.hover();
      await target.click();
      await root.getByRole('button', { name: 'Point', exact: true }).waitFor();
    },
    async record() {
      await panel.press('Record steps');
      await help.getByText('press step 1').waitFor();
    },
    /** Starts the open draft with these arguments, on this row. */
    async run({ input, record } = {}) {
      await panel.tab('Try');
      if (input) await box('Arguments').fill(JSON.stringify(input));
      if (record) await root.getByRole('combobox', { name: 'Row' }).selectOption(record);
      await panel.press('Run');
    },
    async copy(style = '<pling-declare>') {
      await panel.tab('Markup');
      await panel.press(style);
      await panel.press('Copy');
      return frame.evaluate(() => navigator.clipboard.readText());
    },
  };
}

/** What an agent gets from the page's own surface. */
function agentOf(page) {
  const ask = (request) =>
    page.evaluate(
      (fields) =>
        document
          .querySelector('pling-surface')
          .handle({ protocol: 'pling.surface/0.1', id: crypto.randomUUID(), ...fields }),
      request,
    );
  const describe = async () => (await ask({ method: 'describe', input: { limit: 100 } })).result;
  return {
    describe,
    records: async () =>
      Object.fromEntries((await describe()).context.records.map(({ id, fields }) => [id, fields])),
    /** `done`, or the code of what went wrong. */
    async call(capability, input = {}) {
      const { result, error } = await ask({ method: 'invoke', capability, input });
      return (error ?? result.error)?.code ?? 'done';
    },
  };
}

export const approve = (page) => page.getByRole('button', { name: 'Approve' }).click();

/** A browser and a site, on which a page is authored and then loaded with what was pasted. */
export async function createStage(routes) {
  const [site, browser] = await Promise.all([serveSite(routes), launchChromium()]);
  return {
    site,
    async open(html, { onTestFinished }, options = {}) {
      const context = await browser.newContext({
        viewport: { width: 1280, height: 1000 },
        permissions: ['clipboard-read'],
        ...options,
      });
      const page = await context.newPage();
      page.setDefaultTimeout(20_000);
      const errors = [];
      page.on('pageerror', (error) => errors.push(error.message));
      onTestFinished(async () => {
        await context.close();
        expect(errors).toEqual([]);
      });
      const load = (text, hash = '') => (site.show(text), page.goto(site.url + hash));
      await load(html);
      await page.locator('pling-devtools .launcher').click();
      const author = authorIn(page);
      await author.open();
      return {
        page,
        author,
        agent: agentOf(page),
        /** Loads `rebuilt` with the text at the end of its body, the elements, and no panel. */
        paste: (text, rebuilt = html) =>
          load(rebuilt.replace(DEVTOOLS, ELEMENTS).replace('</body>', () => `${text}</body>`)),
      };
    },
    async close() {
      await browser.close();
      site.close();
    },
  };
}
