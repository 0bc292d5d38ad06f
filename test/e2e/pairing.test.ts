import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { createSandbox, eventually, freePort, notesPage, surfaceIs } from '../support/pling.js';

let browser;
let box;
let site;
let port;
let agent;
beforeAll(async () => (browser = await launchChromium()));
afterAll(() => browser.close());

const startAgent = () => box.stdio(['--origin', site.url, '--port', port]);
beforeEach(async () => {
  box = await createSandbox();
  port = await freePort();
  site = await box.site(notesPage(`bridge="ws://127.0.0.1:${port}/bridge"`));
  agent = await startAgent();
});
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  await box.close();
});

async function askForLink() {
  const { code, message } = await agent.call('pling_describe');
  expect(code).toBe('NO_SURFACE');
  return /http\S+#pling-pair=\w+/.exec(message)[0];
}

/** Each is a browser profile of its own. */
async function open(address, answer) {
  const page = await browser.newPage();
  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket));
  await page.goto(address);
  if (answer) await page.getByRole('dialog').getByRole('button', { name: answer }).click();
  return { page, sockets };
}

describe('pairing by link', () => {
  it('takes one click, and outlives a reload and a restart of the gateway', async () => {
    const link = await askForLink();
    await eventually(() => expect(agent.stderr()).toContain(link));
    const { page } = await open(link, 'Connect');
    await agent.connected();
    expect(page.url()).toBe(`${site.url}/`);
    await page.getByText('test-agent connected').waitFor();

    await agent.close();
    agent = await startAgent();
    await page.reload();
    await surfaceIs(page, 'connected');
    await eventually(async () => {
      const answer = await agent.call('notes_add', { text: 'Still paired' });
      expect(answer).toMatchObject({ status: 'done', data: { count: 1 } });
    });
  });

  it('works in a tab that is already on the page', async () => {
    const { page } = await open(site.url);
    await page.goto(await askForLink());
    await page.getByRole('dialog').getByRole('button', { name: 'Connect' }).click();
    expect((await agent.connected()).status).toBe('done');
  });

  it('dials nothing when the person declines, and leaves the link unspent', async () => {
    const link = await askForLink();
    const { page, sockets } = await open(link, 'Cancel');
    await surfaceIs(page, 'idle');
    expect(await askForLink()).toBe(link);
    expect(sockets).toEqual([]);
  });

  it('works once: a second browser is refused, and told why', async () => {
    const link = await askForLink();
    await open(link, 'Connect');
    await agent.connected();
    const { page } = await open(link, 'Connect');
    await surfaceIs(page, 'refused');
    await page.getByText(/link was used already/).waitFor();
    expect((await agent.call('pling_describe')).status).toBe('done');
  });

  it('ends when the person disconnects, and the agent gets a new link', async () => {
    const link = await askForLink();
    const { page } = await open(link, 'Connect');
    await agent.connected();
    await page.getByRole('button', { name: 'Disconnect' }).click();
    expect(await eventually(askForLink)).not.toBe(link);
  });

  it('refuses a page on an unlisted origin, even with the token, and keeps the real one', async () => {
    const { page } = await open(await askForLink(), 'Connect');
    await agent.connected();
    const attributes = `bridge="ws://127.0.0.1:${port}/bridge" token="${box.tokens().pageToken}"`;
    const other = await box.site(notesPage(attributes));
    await open(other.url);
    await eventually(() => expect(agent.stderr()).toContain(`${other.url} was refused`));

    expect((await agent.call('notes_add', { text: 'Mine' })).status).toBe('done');
    expect(await page.evaluate('notes')).toEqual(['Mine']);
  });
});
