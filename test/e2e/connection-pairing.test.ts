import { beforeAll, expect, it } from 'vitest';
import { becomes, button, status, useMailApp } from '../support/mail-app.js';
import { eventually } from '../support/pling.js';

const app = useMailApp();
let agent;
let address;
beforeAll(async () => {
  agent = await app.gateway();
  address = app.address({ bridge: agent.query.bridge });
});

/** The fragment of the link that an agent is given while no page is connected. */
const pairingFragment = () =>
  eventually(
    async () => /#pling-pair=[\w-]+/.exec((await agent.call('pling_describe')).message)[0],
  );

async function visit(url, context) {
  const page = await (context ?? (await app.context())).newPage();
  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket.url()));
  await page.goto(url);
  return { page, sockets };
}

it('a visitor dials nothing until they choose Connect, which is remembered', async () => {
  const { page, sockets } = await visit(address);
  await page.goto(address + (await pairingFragment()));
  await button(page, 'Cancel').click();
  expect([await status(page), page.url(), sockets]).toEqual(['idle', address, []]);

  await page.goto(address + (await pairingFragment()));
  await button(page, 'Connect').click();
  await becomes(page, 'connected');
  await page.reload();
  await becomes(page, 'connected');
  await agent.connected();
  expect((await agent.invoke('mail.send')).status).toBe('done');
  expect(sockets).toHaveLength(2);
});

it('pairs and disconnects all the tabs of an origin together', async () => {
  const { page: waiting } = await visit(address);
  const { page } = await visit(address + (await pairingFragment()), waiting.context());
  await button(page, 'Connect').click();
  await becomes(waiting, 'connected');

  await button(page, 'Disconnect').click();
  await becomes(waiting, 'idle');
  await becomes(page, 'idle');
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

it('shows why a used link is refused, and keeps the pairing that it already made', async () => {
  const link = address + (await pairingFragment());
  const { page: first } = await visit(link);
  await button(first, 'Connect').click();
  await becomes(first, 'connected');

  const { page: stranger } = await visit(link);
  await button(stranger, 'Connect').click();
  await becomes(stranger, 'refused');
  await stranger.getByRole('status').filter({ hasText: /link/ }).waitFor();

  // The tab that accepted the link does not ask again, but another of the same browser does.
  const second = await first.context().newPage();
  await second.goto(address);
  await becomes(second, 'connected');
  const answered = second.waitForEvent('websocket').then(() => second.waitForEvent('websocket'));
  await second.goto(link);
  await button(second, 'Connect').click();
  await answered;
  await becomes(second, 'connected');
});

it('never sends a code to a bridge that is not loopback', async () => {
  const hosted = app.address({ bridge: 'wss://gateway.invalid/bridge' });
  const { page, sockets } = await visit(`${hosted}#pling-pair=code`);
  await page.waitForFunction(() => diagnostics.some(({ code }) => code === 'PAIRING_NOT_LOCAL'));
  expect([page.url(), sockets, await button(page, 'Connect').count()]).toEqual([hosted, [], 0]);
});

it('names a bridge attribute that is no address', async () => {
  const { page } = await visit(app.address({ bridge: 'localhost:7465', token: 't' }));
  await becomes(page, 'refused');
  expect(await page.evaluate(() => diagnostics.map(({ code }) => code))).toContain(
    'BRIDGE_INVALID',
  );
});
