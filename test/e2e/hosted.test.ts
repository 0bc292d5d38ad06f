import { spawn } from 'node:child_process';
import { once } from 'node:events';
import axe from 'axe-core';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { eventually, mcpClient } from '../server/gateway/harness.js';
import { launchChromium } from '../support/chromium.js';

let browser, origin;

beforeAll(async () => {
  const server = spawn(process.execPath, ['demo/hosted/server.js'], {
    env: { ...process.env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  [origin] = /http\S+/.exec(await once(server.stdout, 'data'));
  browser = await launchChromium();
  return async () => {
    await browser.close();
    server.kill('SIGTERM');
    expect(await once(server, 'exit')).toEqual([0, null]);
  };
});

async function open(colorScheme) {
  const context = await browser.newContext({ colorScheme });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(origin);
  return page;
}

async function signIn(account, colorScheme) {
  const page = await open(colorScheme);
  await page.getByRole('button', { name: `Continue as ${account}` }).click();
  await page.getByText('Reachable by your agents').waitFor();
  return page;
}

/** Connects an agent as the person would, and starts a client with the settings shown. */
async function connectAgent(page, name, access = 'Add and void') {
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByRole('combobox').selectOption({ label: access });
  await page.getByRole('button', { name: 'Connect', exact: true }).click();
  await page.locator('#setup').waitFor();
  const { url, headers } = JSON.parse(await page.locator('#config').inputValue()).mcpServers
    .invoices;
  return mcpClient(url.replace(/\/mcp$/, ''), headers.Authorization.replace('Bearer ', ''));
}

const items = (page) => page.locator('#invoices [data-pling-field=item]').allTextContents();

async function violations(page) {
  await page.evaluate(axe.source);
  return page.evaluate(async () => (await window.axe.run()).violations.map(({ id }) => id));
}

test('two users each connect an agent, and one revokes it', async () => {
  const [north, south] = [await signIn('north', 'light'), await signIn('south', 'dark')];
  const northAgent = await connectAgent(north, 'Bookkeeper');
  const southAgent = await connectAgent(south, 'Clerk', 'Only add');

  expect((await northAgent.tool('invoice_add', { item: 'Gritting', amount: 90 })).status).toBe(
    'done',
  );
  expect(await items(north)).toContain('Gritting');
  const seenBySouth = JSON.stringify(await southAgent.tool('pling_describe'));
  expect(seenBySouth).toContain('Irrigation survey');
  expect(seenBySouth).not.toMatch(/Gritting|invoice\.void|Bearer/);
  for (const page of [north, south]) expect(await violations(page)).toEqual([]);

  const approve = north.getByRole('button', { name: 'Approve' });
  const approved = northAgent.tool('invoice_void', { record: 'N-101' });
  await approve.click();
  expect((await approved).status).toBe('done');

  const withdrawn = northAgent.tool('invoice_void', { record: 'N-102' });
  await approve.waitFor();
  // The prompt is modal, so the person revokes from elsewhere; here, past it.
  await north.getByLabel('Revoke Bookkeeper').dispatchEvent('click');
  expect(await withdrawn).toMatchObject({ status: 'failed', code: 'SESSION_REVOKED' });
  await approve.waitFor({ state: 'hidden' });
  await expect(northAgent.tool('pling_describe')).rejects.toThrow(/SESSION_REVOKED/);
  expect(await items(north)).toEqual(['Boiler inspection', 'Roof repair', 'Gritting']);

  expect((await southAgent.tool('invoice_add', { item: 'Shade', amount: 40 })).status).toBe('done');
  await eventually(() => south.locator('#activity li').first().innerText()).toMatch(
    /Clerk invoice\.add\s+done/,
  );
  expect(await south.locator('#activity').innerText()).not.toContain('Bookkeeper');
});

test('signing out ends the agents, and signing in again works', async () => {
  const page = await signIn('south', 'light');
  const agent = await connectAgent(page, 'Night shift');
  await page.getByRole('button', { name: /^Try it/ }).click();
  await page.getByRole('button', { name: 'Deny' }).click();
  await page.locator('#activity').getByText('PERMISSION_DENIED').waitFor();

  await page.getByRole('button', { name: 'Sign out everywhere' }).click();
  await page.getByRole('heading', { name: 'Sign in to Invoices' }).waitFor();
  expect(await violations(page)).toEqual([]);
  await page.getByRole('button', { name: 'Continue as south' }).click();
  await page.getByText('Reachable by your agents').waitFor();
  await expect(agent.tool('pling_describe')).rejects.toThrow(/SESSION_REVOKED/);
});
