import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startRelay } from '../../bench/faults/relay.mjs';
import { becomes, MAIL_PAGE, status, useMailApp } from '../support/mail-app.js';
import { freePort, ROOT } from '../support/pling.js';

// All is on loopback, but Chromium is told to treat this port as a public https site.
const port = await freePort();
const origin = `https://mail.test:${port}`;
const plainPort = await freePort();
const app = useMailApp({
  args: [
    '--no-proxy-server',
    '--host-resolver-rules=MAP *.test 127.0.0.1',
    `--ip-address-space-overrides=127.0.0.1:${port}=public,127.0.0.1:${plainPort}=public`,
    '--ignore-certificate-errors',
  ],
});
let agent;
let relay;
let site;

beforeAll(async () => {
  agent = await app.gateway({ origin });
  relay = await startRelay(() => agent.query.bridge);
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(app.box.home, name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=mail.test'.split(' ');
  execFileSync('openssl', [...request, '-keyout', key, '-out', cert], { stdio: 'pipe' });

  site = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url }, response) => {
    if (url === '/pling.js') return response.end(readFileSync(join(ROOT, 'dist/pling.js')));
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(url === '/portal' ? '<!doctype html><body>' : MAIL_PAGE);
  });
  await once(site.on('upgrade', relay.upgrade).listen(port, '127.0.0.1'), 'listening');
});
afterAll(() => {
  relay.close();
  site.close().closeAllConnections();
});

async function newPage(permission) {
  const page = await (await app.context()).newPage();
  const session = await page.context().newCDPSession(page);
  const { browserContextId } = (await session.send('Target.getTargetInfo')).targetInfo;
  const browser = await app.browser.newBrowserCDPSession();
  const permit = (setting) =>
    browser.send('Browser.setPermission', {
      permission: { name: 'loopback-network' },
      setting,
      browserContextId,
    });
  await permit(permission);
  return { page, permit };
}

const shown = (page, hasText) => page.getByRole('status').filter({ hasText }).waitFor();

it('a denied permission is named, is not retried in a storm, and heals when given', async () => {
  const { page, permit } = await newPage('denied');
  await page.clock.install();
  await page.addInitScript(() => {
    window.dials = 0;
    window.WebSocket = new Proxy(WebSocket, {
      construct: (target, args) => (window.dials++, new target(...args)),
    });
  });
  await page.goto(app.address(agent.query, origin));
  await shown(page, 'site settings');
  await page.clock.runFor(10_000);
  expect([await status(page), await page.evaluate(() => window.dials)]).toEqual(['offline', 1]);

  await page.clock.pauseAt(Date.now() + 12_000);
  await permit('granted');
  await becomes(page, 'connected');
});

it('a frame without the grant is told which allow value it lacks', async () => {
  const { page } = await newPage('denied');
  await page.goto(`https://portal.test:${port}/portal`);
  async function embed(allow) {
    const attached = page.waitForEvent('framenavigated');
    await page.evaluate(
      (frame) =>
        document.body.replaceChildren(Object.assign(document.createElement('iframe'), frame)),
      { src: app.address(agent.query, origin), allow },
    );
    return attached;
  }

  const blocked = await embed('');
  await shown(blocked, 'allow="loopback-network"');
  expect(await blocked.evaluate(() => diagnostics)).toContainEqual(
    expect.objectContaining({ code: 'LOOPBACK_BLOCKED' }),
  );
  await shown(await embed('loopback-network'), 'site settings');
});

it('a public page on plain http is told to use https, even with the permission', async () => {
  const plain = await app.box.site(MAIL_PAGE);
  await once(plain.server.close().listen(plainPort, '127.0.0.1'), 'listening');
  const plainOrigin = `http://mail.test:${plainPort}`;
  const { query } = await app.gateway({ origin: plainOrigin });
  const { page } = await newPage('granted');
  const blocked = page.waitForEvent('console', (entry) => entry.text().includes('LOCAL_NETWORK'));
  await page.goto(app.address(query, plainOrigin));
  await blocked;
  await shown(page, 'serve it over https');
});

// Safari treats ws: to loopback as mixed content. Chromium does so for any other host.
it('a ws: address that the browser forbids on https is caught and explained', async () => {
  const { page } = await newPage('granted');
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  const bridge = `ws://gateway.test:${agent.port}/bridge`;
  await page.goto(app.address({ ...agent.query, bridge }, origin));
  await shown(page, 'wss:');
  expect(errors).toEqual([]);
});

it('a wss: gateway on the same origin works without any permission', async () => {
  const { page } = await newPage('denied');
  await page.goto(app.address({ ...agent.query, bridge: '/bridge' }, origin));
  await becomes(page, 'connected');
  await agent.connected();
  expect((await agent.invoke('mail.send')).status).toBe('done');
});
