import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { createSandbox, eventually, surfaceIs } from '../support/pling.js';
import { EXTENSION, launchWithExtension, openExtensionPanel } from './devtools-extension.js';
import { panelIn, taskApp } from './devtools-page.js';

let box, context, page, agent, devtools, panel;

const shows = (pattern) => eventually(async () => expect(await panel.text()).toMatch(pattern));

async function openPanel() {
  const opened = await openExtensionPanel(context, page);
  devtools = opened.devtools;
  panel = panelIn(opened.frame);
}

beforeAll(async () => {
  box = await createSandbox();
  const server = await box.serve([await box.folder(taskApp())]);
  context = await launchWithExtension(join(box.home, 'profile'));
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

  it('refills from the history held in the page after all of the extension has stopped', async () => {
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
