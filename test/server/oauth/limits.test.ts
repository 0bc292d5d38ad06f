import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createGateway } from '../../../src/server/gateway/gateway.js';
import { Clients } from '../../../src/server/gateway/oauth/clients.js';
import { storedRows, sweepRows } from '../../../src/server/gateway/store/rows.js';
import { Store } from '../../../src/server/gateway/store/store.js';
import { DESCRIBE, mcpClient, ORIGIN, startGateway } from '../gateway/harness.js';
import { startApp } from './app.js';
import { advance, browserOf, newClient, register } from './by-hand.js';

describe('limits', () => {
  test('an address may register 60 clients a minute', async () => {
    const app = await startApp();
    const answers = await Promise.all(Array.from({ length: 61 }, () => register(app)));
    const refused = answers.filter(({ status }) => status !== 201);
    expect(refused).toMatchObject([{ status: 429, error: 'too_many_requests' }]);
    expect(refused[0].error_description).toContain('registrationsPerMinute');
    expect(Number(refused[0].headers.get('retry-after'))).toBeGreaterThan(0);
  });

  test('and begin ten times as many sign-ins', async () => {
    const app = await startApp({ limits: { registrationsPerMinute: 1 } });
    const client = await newClient(app);
    const statuses = [];
    for (let n = 0; n < 11; n++)
      statuses.push((await browserOf(app, 'north').go(client.authorizeUrl())).status);
    expect(statuses).toEqual([...Array(10).fill(200), 429]);
  });

  test('a registration that is too large is refused, with the cause', async () => {
    const app = await startApp();
    const redirect_uris = Array.from({ length: 700 }, (_, n) => `https://agent.example/${n}`);
    expect(await register(app, { redirect_uris })).toMatchObject({
      status: 400,
      error_description: expect.stringContaining('16384 bytes'),
    });
  });

  test('past 5,000 unused clients the oldest go, no used one does, and the sweep leaves nothing', async () => {
    const store = await Store.at(process.env.XDG_DATA_HOME);
    const user = { lastLook() {}, onFault() {} };
    await store.join(user);
    onTestFinished(() => store.leave(user));
    const clients = new Clients(storedRows(store, 'test', console), 1000);
    for (const id of ['used', 'old']) await clients.register(id, { client_id: id });
    await clients.keep('used', 'north');
    advance(1000);
    await Promise.all(Array.from({ length: 5000 }, (_, n) => clients.register(`${n}`, {})));
    const found = await Promise.all(['used', 'old', '0', '4999'].map((id) => clients.find(id)));
    expect(found.map(Boolean)).toEqual([true, false, true, true]);

    advance(61 * 86_400_000);
    const database = await store.current();
    await sweepRows(database);
    const kinds = ['oauth-row', 'oauth-group', 'oauth-lapse'];
    expect(database.read((records) => kinds.map((kind) => records.count([kind])))).toEqual([
      0, 0, 0,
    ]);
    expect(database.read((records) => records.intact())).toBe(true);
  });

  test('a user’s 101st grant is refused until one is revoked', async () => {
    const app = await startApp();
    const client = await newClient(app);
    await Promise.all(Array.from({ length: 100 }, () => client.code()));
    const browser = browserOf(app, 'north');
    const { status, text } = await browser.answer(await browser.go(client.authorizeUrl()));
    expect([status, text]).toEqual([429, expect.stringContaining('Revoke an agent')]);
    await app.gateway.revoke({ userId: 'north', agentId: client.id });
    await client.signIn();
  });

  test.for(['token', 'consent/x'])('a body that stalls on its way to %s gets 408', async (path) => {
    const app = await startApp({ limits: { bodyTimeoutMs: 200 } });
    const headers = { 'content-type': 'application/x-www-form-urlencoded', 'content-length': 100 };
    const outgoing = request(`${app.base}/oauth/${path}`, { method: 'POST', headers });
    outgoing.on('error', () => {}).write('a=');
    const [response] = await once(outgoing, 'response');
    expect(response.statusCode).toBe(408);
    await once(response.resume().socket, 'close');
    await (await newClient(app)).signIn();
  });

  test('with a data folder that cannot be used, sign-in is refused for now', async () => {
    await mkdir(process.env.XDG_DATA_HOME, { recursive: true });
    const dataDir = join(process.env.XDG_DATA_HOME, 'a-file');
    writeFileSync(dataDir, '');
    const app = await startApp({ dataDir });
    expect(await register(app)).toMatchObject({ status: 503, error: 'temporarily_unavailable' });
    expect(app.logs.join('')).toContain('Grants cannot be kept');
  });
});

describe('options', () => {
  const oauth = { currentUser() {}, loginUrl: '/login' };

  test.for([
    [{ oauth: true }, 'currentUser, loginUrl'],
    [{ oauth: { loginUrl: '/login' } }, 'at currentUser'],
    [{ oauth: { ...oauth, loginUrl: 'javascript:x' } }, 'at loginUrl'],
    [{ oauth: { ...oauth, loginUrl: 'login.example/start' } }, 'at loginUrl'],
    [{ oauth: { ...oauth, stylesheet: 'h1 { color: red }' } }, 'begins with /'],
    [{ oauth: { ...oauth, loginURL: '/login' } }, 'loginURL'],
    [{ oauth, scopes: { openid: { description: 'All', capabilities: '*' } } }, 'Rename it'],
    [{ appUrl: '/inbox' }, 'whole address'],
  ])('%o is refused at start-up', async ([options, cause]) => {
    await expect(createGateway({ origins: [], ...options })).rejects.toThrow(cause);
  });

  test('without oauth there are no such routes, and no agents to list', async () => {
    const { base, gateway } = await startGateway();
    expect((await register({ base })).status).toBe(404);
    expect(await gateway.listAgents('north')).toEqual([]);
  });

  test('the gateway’s own tokens and a hook’s still work beside it', async () => {
    const verifyAgent = (token) => token === 'key' && { userId: 'north', agentId: 'script' };
    const app = await startApp({ verifyAgent });
    await app.page('north');
    for (const token of ['key', await app.token('north')]) {
      expect((await app.post(token, DESCRIBE)).json.ok).toBe(true);
    }
  });
});

describe('with no tab open', () => {
  const many = ['a', 'b', 'c', 'd'].map((name) => `https://${name}.example`);

  test.for([
    ['the one origin', {}, `at ${ORIGIN} and`],
    ['appUrl', { appUrl: 'https://app.example/inbox' }, 'at https://app.example/inbox and'],
    [
      'publicUrl, if pages are there',
      { origins: many, publicUrl: many[2] },
      'at https://c.example and',
    ],
    [
      'the origin, and not the gateway’s own',
      { publicUrl: 'https://agents.example' },
      `at ${ORIGIN} and`,
    ],
    ['no origin of a long list', { origins: many }, /open the app[,.]/],
    ['no origin that a function gives', { origins: () => [ORIGIN] }, /open the app[,.]/],
  ])('the answer names %s', async ([, options, advice]) => {
    const node = await startGateway(options);
    const token = await node.token('north');
    const { tool } = await mcpClient(node.base, token);
    expect((await tool('pling_describe')).message).toMatch(advice);
    expect((await node.post(token, DESCRIBE)).json.error.message).toMatch(advice);
  });
});
