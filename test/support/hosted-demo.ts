import { join } from 'node:path';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from './chromium.js';
import { createSandbox, ROOT } from './pling.js';

export const REACHABLE = 'Reachable by your agents';

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const items = (page) => page.locator('#invoices [data-pling-field=item]').allTextContents();
export const signedOut = (page) => page.getByText('You have been signed out.').waitFor();

export async function signIn(page, account) {
  await button(page, `Continue as ${account}`).click();
  await page.getByText(REACHABLE).waitFor();
  return page;
}

export async function violations(page) {
  await page.evaluate(axe.source);
  return page.evaluate(async () => (await window.axe.run()).violations.map(({ id }) => id));
}

/** The hosted demo, started by its own command, and a browser for a file's tests. */
export function useHostedDemo() {
  let box, browser, server, url;
  beforeAll(async () => {
    box = await createSandbox();
    server = box.start([], { script: join(ROOT, 'demo/hosted/server.js'), env: { PORT: '0' } });
    [[url], browser] = await Promise.all([server.printed(/http\S+/), launchChromium()]);
  });
  afterAll(async () => {
    await browser.close();
    const code = await server.stop();
    await box.close();
    expect(code, server.stderr).toBe(0);
  });

  async function newTab(context) {
    const page = await context.newPage();
    await page.goto(url);
    return page;
  }

  return {
    /** A browser of its own, with nobody signed in. */
    async stranger() {
      const context = await browser.newContext();
      onTestFinished(() => context.close());
      return context.newPage();
    },

    newTab: (beside) => newTab(beside.context()),

    /** A browser of its own, signed in. */
    async device(account, options = {}) {
      const context = await browser.newContext(options);
      const errors = [];
      context.on('weberror', (error) => errors.push(error.error().message));
      onTestFinished(async () => {
        await context.close();
        expect(errors).toEqual([]);
      });
      return signIn(await newTab(context), account);
    },

    /** A function that asks the API with the cookie that this browser has now. */
    async loginOf(page) {
      const [{ name, value }] = await page.context().cookies();
      return (path, body?, headers = {}) =>
        fetch(`${url}/api/${path}`, {
          method: body ? 'POST' : 'GET',
          headers: { cookie: `${name}=${value}`, 'content-type': 'application/json', ...headers },
          body: body && JSON.stringify(body),
        });
    },

    /** The account as the server holds it. */
    held: async (page) => (await page.request.get(`${url}/api/account`)).json(),

    /** Connects an agent as the person would, and starts a client with the settings shown. */
    async connectAgent(page, name, access = 'Add and void') {
      await page.getByLabel('Name', { exact: true }).fill(name);
      await page.getByRole('combobox').selectOption({ label: access });
      await button(page, 'Connect').click();
      await page.locator('#setup').waitFor();
      const settings = JSON.parse(await page.locator('#config').inputValue()).mcpServers.invoices;
      const token = settings.headers.Authorization.replace('Bearer ', '');
      const agent = await box.http({ url }, { endpoint: settings.url, token });
      onTestFinished(() => agent.close());
      return agent;
    },
  };
}
