import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { findChromium, QUIET_ARGS } from '../../scripts/browsers.mjs';
import { createSandbox, eventually, ROOT, surfaceIs } from '../support/pling.js';
import { panelIn, taskApp } from './devtools-page.js';

const EXTENSION = join(ROOT, 'dist/extension');

let box, context, page, agent, devtools, panel;

const shows = (pattern) => eventually(async () => expect(await panel.text()).toMatch(pattern));

/** Opens Chrome DevTools on the page, and in it our tab. */
async function openPanel() {
  const { targetInfo } = await (await context.newCDPSession(page)).send('Target.getTargetInfo');
  const session = await context.browser().newBrowserCDPSession();
  await session.send('Target.openDevTools', { targetId: targetInfo.targetId });
  const frame = await eventually(async () => {
    devtools = context.pages().find((other) => other.url().startsWith('devtools://'));
    // Text, because the test runner would rewrite this import.
    await devtools.evaluate(`import('./ui/legacy/legacy.js').then(({ InspectorView }) => {
      const view = InspectorView.InspectorView.instance();
      return view.showPanel(view.tabbedPane.tabIds().find((id) => id.startsWith('chrome-extension')));
    })`);
    const found = devtools.frames().find((other) => other.url().endsWith('/panel.html'));
    expect(found).toBeDefined();
    return found;
  });
  panel = panelIn(frame);
}

beforeAll(async () => {
  // Without it, Playwright leaves out the DevTools window.
  vi.stubEnv('PW_CHROMIUM_ATTACH_TO_OTHER', '1');
  box = await createSandbox();
  const server = await box.serve([await box.folder(taskApp())]);
  context = await chromium.launchPersistentContext(join(box.home, 'profile'), {
    executablePath: findChromium(),
    viewport: null,
    args: [
      ...QUIET_ARGS,
      '--window-size=1400,900',
      `--load-extension=${EXTENSION}`,
      `--disable-extensions-except=${EXTENSION}`,
    ],
  });
  page = await context.newPage();
  await page.goto(`${server.url}/bare.html`);
  agent = await box.http(server);
  await agent.connected();
  await openPanel();
});

afterAll(async () => {
  await context?.close();
  await box?.close();
  vi.unstubAllEnvs();
});

describe('the extension', () => {
  it('asks for no permission, and has no worker or content script', () => {
    const manifest = JSON.parse(readFileSync(join(EXTENSION, 'manifest.json'), 'utf8'));
    expect(manifest.manifest_version).toBe(3);
    expect(Object.keys(manifest).join()).not.toMatch(/permissions|background|content_scripts/);
  });

  it('shows the calls of a page that has a strict policy and no script of the panel', async () => {
    await shows(/Waiting for calls/);
    await agent.call('todo_add', { text: 'Call the plumber' });
    await panel.row('todo.add').click();
    await panel.tab('Changes');
    await shows(/added todo t2 .*"Call the plumber"/);
    await panel.view('Capabilities');
    await shows(/todo\.archive/);
    await panel.view('Context');
    await shows(/app: "todo"/);
    expect(await page.evaluate(() => window.violations)).toEqual([]);
  });

  it('G1: refills from the history held in the page after all of the extension has stopped', async () => {
    expect(context.serviceWorkers()).toEqual([]);
    await devtools.close();
    await agent.call('todo_toggle', { record: 't1', value: true });
    await openPanel();
    await shows(/todo\.add Done .*todo\.toggle Done/);
  });

  it('records a page from its start when it reloads it', async () => {
    await Promise.all([
      page.waitForEvent('load'),
      panel.press('Reload the page and record from its start'),
    ]);
    await surfaceIs(page, 'connected');
    await shows(/Waiting for calls/);
    await panel.view('Frames');
    await shows(/bridge-bootstrap .*hello .*welcome/);
  });

  it('follows the page through an ordinary reload', async () => {
    await page.reload();
    await panel.view('Calls');
    await eventually(async () => {
      await agent.call('pling_describe');
      expect(await panel.text()).toMatch(/describe Done/);
    });
  });
});
