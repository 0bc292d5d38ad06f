import { describe, expect, test } from 'vitest';
import { add, dial, http, ORIGIN, startGateway } from '../gateway/harness.js';
import { startApp, userOf } from './app.js';
import {
  advance,
  browserOf,
  CALLBACK,
  clientOf,
  newClient,
  register,
  tickedOn,
  verdictOn,
} from './by-hand.js';

const INVALID_GRANT = { status: 400, error: 'invalid_grant' };

async function start(options) {
  const app = await startApp(options);
  const page = await app.page('north');
  return { app, page, client: await newClient(app), browser: browserOf(app, 'north') };
}

describe('codes and tokens', () => {
  test('a code that comes again is refused, and ends what it gave', async () => {
    const { app, client } = await start();
    const code = await client.code();
    const tokens = await client.redeem(code);
    expect(await verdictOn(app, tokens)).toBe('ok');
    expect(await client.redeem(code)).toMatchObject(INVALID_GRANT);
    expect(await verdictOn(app, tokens)).toBe('SESSION_REVOKED');
    expect(await client.refresh(tokens)).toMatchObject(INVALID_GRANT);
  });

  test('a refresh token that comes again is refused, and withdraws the open prompt of its successor', async () => {
    const { app, page, client } = await start({ scopes: undefined });
    const first = await client.signIn();
    const second = await client.refresh(first);
    const open = app.post(second.access_token, { method: 'invoke', capability: 'note.clear' });
    await page.prompt();
    expect(await client.refresh(first)).toMatchObject(INVALID_GRANT);
    expect((await open).code).toMatch(/SESSION_REVOKED|WITHHELD/);
    expect(await client.refresh(second)).toMatchObject(INVALID_GRANT);
    expect(await verdictOn(app, second)).toBe('SESSION_REVOKED');
    expect(await app.gateway.listAgents('north')).toEqual([]);
  });

  test('a code needs its own verifier, client and redirect, and lasts a minute', async () => {
    const { app, client } = await start();
    const code = await client.code();
    for (const fields of [
      { code_verifier: 'x'.repeat(50) },
      { code_verifier: undefined },
      { client_id: (await newClient(app)).id },
      { redirect_uri: `${CALLBACK}/other` },
    ]) {
      expect(await client.redeem(code, fields)).toMatchObject(INVALID_GRANT);
    }
    advance(61_000);
    expect(await client.redeem(code)).toMatchObject(INVALID_GRANT);
  });

  test.for([
    { code_challenge: undefined, code_challenge_method: undefined },
    { code_challenge_method: 'plain' },
    { response_type: 'token' },
    { prompt: 'none' },
  ])('a request with %o gets no consent page, and sends the person nowhere', async (params) => {
    const { client, browser } = await start();
    await browser.answer(await browser.go(client.authorizeUrl()));
    const { status, sentTo, text } = await browser.go(client.authorizeUrl(params));
    expect([status, sentTo]).toEqual([400, undefined]);
    expect(text).toContain('request is not valid');
  });

  test('only an access token opens /mcp, and no page', async () => {
    const { app, client } = await start();
    const { refresh_token, access_token } = await client.signIn();
    for (const token of [
      refresh_token,
      `plingoa1_${refresh_token}`,
      `${access_token}~more`,
      await client.code(),
    ]) {
      expect(await verdictOn(app, { access_token: token })).toBe('AUTH_INVALID');
    }
    expect(await dial(app.base, access_token).frame('refused')).toMatchObject({
      code: 'AUTH_INVALID',
    });
  });

  test('an agent reaches only the pages of the user who consented', async () => {
    const { app, page, client } = await start();
    expect(await verdictOn(app, await client.signIn('south'), add('Not mine'))).toBe('NO_SURFACE');
    expect(page.notes).toEqual([]);
  });

  test('no code, token, secret or cookie reaches the log or the audit', async () => {
    const { app, browser } = await start();
    const { client_id, client_secret } = await register(app, {
      token_endpoint_auth_method: 'client_secret_post',
    });
    const client = clientOf(app, client_id, { credentials: () => ({ client_secret }) });
    const page = await browser.go(client.authorizeUrl());
    const cookie = browser.cookies.get('pling_consent');
    const code = (await browser.answer(page)).sentTo.searchParams.get('code');
    const tokens = await client.redeem(code);
    await verdictOn(app, tokens);
    await client.refresh(tokens, { client_secret: `${client_secret}x` });
    await client.redeem(code);
    await verdictOn(app, tokens);
    const written = app.logs.join('') + JSON.stringify(app.events);
    expect(written).toContain('already consumed');
    for (const secret of [cookie, code, client_secret, tokens.access_token, tokens.refresh_token]) {
      expect(written).not.toContain(secret.slice(-20));
    }
  });
});

describe('redirects', () => {
  test.for([
    'https://evil.example/callback',
    'https://agent.example/callback/more',
    'https://agent.example:8443/callback',
    'https://agent.example.evil.example/callback',
    'http://localhost/callback',
  ])('the person is not sent to %s', async (redirect_uri) => {
    const { client, browser } = await start();
    const { status, sentTo, text } = await browser.go(client.authorizeUrl({ redirect_uri }));
    expect([status, sentTo]).toEqual([400, undefined]);
    expect(text).toContain('not the agent’s own');
  });

  test.for(['http://agent.example/callback', 'javascript:alert(1)', 'data:text/html,x'])(
    '%s cannot be registered',
    async (address) => {
      const { app } = await start();
      expect(await register(app, { redirect_uris: [address] })).toMatchObject({
        status: 400,
        error: 'invalid_redirect_uri',
      });
    },
  );

  test('an error goes back by itself only to a program on the device', async () => {
    const { app, browser } = await start();
    const redirect_uri = 'http://localhost:3118/callback';
    const { client_id } = await register(app, { redirect_uris: [redirect_uri] });
    const client = clientOf(app, client_id, { redirect_uri });
    const { sentTo } = await browser.go(client.authorizeUrl({ prompt: 'none' }));
    expect(sentTo.href).toContain(`${redirect_uri}?error=login_required`);
  });

  test('an unknown client gets a page that says what to do', async () => {
    const { app, browser } = await start();
    const { status, text } = await browser.go(clientOf(app, 'nobody').authorizeUrl());
    expect([status, text]).toEqual([400, expect.stringContaining('add it again')]);
  });
});

describe('audiences', () => {
  const resource = 'https://other.example/mcp';

  test('no token is issued for another resource', async () => {
    const { client, browser } = await start();
    expect((await browser.go(client.authorizeUrl({ resource }))).text).toContain('invalid_target');
    expect(await client.redeem(await client.code(), { resource })).toMatchObject({
      error: 'invalid_target',
    });
    expect(await client.refresh(await client.signIn(), { resource })).toMatchObject({
      error: 'invalid_target',
    });
  });

  test('a token is refused at another address, though that shares the store and the secret', async () => {
    const { client } = await start();
    const tokens = await client.signIn();
    for (const other of [await startApp(), await startGateway()]) {
      await other.page('north');
      expect(await verdictOn(other, tokens)).toBe('AUTH_INVALID');
    }
  });

  test('apps that share a data folder do not list each other’s agents', async () => {
    const { app, client } = await start({ publicUrl: 'https://one.example' });
    await client.signIn();
    const other = await startApp({ publicUrl: 'https://two.example' });
    expect(await app.gateway.listAgents('north')).toHaveLength(1);
    expect(await other.gateway.listAgents('north')).toEqual([]);
  });
});

describe('consent', () => {
  async function nobodyConnected(app, answer, status) {
    expect([answer.status, answer.sentTo]).toEqual([status, undefined]);
    expect(await app.gateway.listAgents('north')).toEqual([]);
    expect(await app.gateway.listAgents('south')).toEqual([]);
  }

  test('one user’s page cannot be answered or reopened once another has signed in', async () => {
    const { app, client, browser } = await start();
    const page = await browser.go(client.authorizeUrl());
    browser.cookies.set('user', 'south');
    await nobodyConnected(app, await browser.answer(page), 400);
    expect((await browser.go(page.address)).text).toContain('opened under another sign-in');
  });

  test.for(['south', 'north'])(
    'its address and form are of no use in another browser, of %s',
    async (user) => {
      const { app, client, browser } = await start();
      const page = await browser.go(client.authorizeUrl());
      const other = browserOf(app, user);
      other.cookies.set('pling_consent', page.address.split('/').at(-1));
      await nobodyConnected(app, await other.go(page.address), 400);
      await nobodyConnected(app, await other.answer(page), 400);
    },
  );

  test('no grant is made if the user changes between Allow and the return', async () => {
    const currentUser = (request) => ({
      userId: request.url.includes('/authorize/') ? 'south' : userOf(request),
    });
    const { app, client, browser } = await start({ oauth: { currentUser } });
    await nobodyConnected(app, await browser.answer(await browser.go(client.authorizeUrl())), 400);
  });

  test('going to the return address does not skip the page', async () => {
    const { app, client, browser } = await start();
    await browser.go(client.authorizeUrl());
    const next = await browser.go(
      `${app.issuer}/oauth/authorize/${browser.cookies.get('pling_resume')}`,
    );
    await nobodyConnected(app, next, 200);
  });

  test.for([
    ['another site', { headers: { origin: 'https://evil.example' } }],
    ['another of the app’s origins', { headers: { origin: ORIGIN } }],
    ['a sandboxed frame', { headers: { origin: 'null' } }],
    ['a form without the page’s proof', { proof: 'guess' }],
  ])('an answer from %s is ignored', async ([, fields]) => {
    const { app, client, browser } = await start();
    const page = await browser.go(client.authorizeUrl(), { headers: { origin: ORIGIN } });
    expect(page.headers.get('access-control-allow-origin')).toBeNull();
    await nobodyConnected(app, await browser.answer(page, fields), 403);
    expect((await browser.answer(page)).sentTo.searchParams.has('code')).toBe(true);
  });

  test('an answer counts once', async () => {
    const { app, client, browser } = await start();
    const page = await browser.go(client.authorizeUrl());
    await browser.answer(page);
    expect((await browser.answer(page)).text).toContain('has been answered');
    expect(app.events.filter(({ event }) => event === 'session-created')).toHaveLength(1);
  });

  test('Deny tells the client so', async () => {
    const { app, client, browser } = await start();
    const { sentTo } = await browser.answer(await browser.go(client.authorizeUrl()), {
      answer: 'deny',
    });
    expect(Object.fromEntries(sentTo.searchParams)).toMatchObject({
      error: 'access_denied',
      state: 'the state',
    });
    expect(await app.gateway.listAgents('north')).toEqual([]);
  });

  test('a token has what was ticked, and a refresh cannot widen it', async () => {
    const { app, page, client } = await start();
    const tokens = await client.signIn(
      'north',
      { scope: 'write look' },
      { scope: ['look', 'note.add', '*'] },
    );
    expect(tokens.scope).toBe('look');
    expect(await verdictOn(app, tokens, add('No'))).toBe('SCOPE_DENIED');
    expect(await client.refresh(tokens, { scope: 'write look' })).toMatchObject({
      error: 'invalid_scope',
    });
    expect(await verdictOn(app, await client.refresh(tokens), add('No'))).toBe('SCOPE_DENIED');
    expect(page.notes).toEqual([]);
  });

  test('only what is asked for is ticked, but a step up keeps what the agent holds', async () => {
    const { app, client, browser } = await start();
    const tokens = await client.signIn('north', { scope: 'look' });
    const ticked = async () => tickedOn(await browser.go(client.authorizeUrl({ scope: 'write' })));
    expect(await ticked()).toEqual(['write']);
    const { status, headers } = await app.post(tokens.access_token, add('More'));
    expect(status).toBe(403);
    expect(headers['www-authenticate']).toMatch(/error="insufficient_scope".*scope="write"/);
    expect(await ticked()).toEqual(['write', 'look']);
  });

  test('a signed-out browser goes to the login page, which is told the way back', async () => {
    const loginUrl = async (returnTo) =>
      `https://login.example/?next=${encodeURIComponent(returnTo)}`;
    for (const [oauth, name, page] of [
      [{ loginUrl: '/login?lang=de' }, 'return_to', 'https://app.example/login?lang=de&'],
      [{ loginUrl }, 'next', 'https://login.example/?'],
    ]) {
      const { app, client } = await start({ oauth, publicUrl: ORIGIN });
      const browser = browserOf(app);
      const { sentTo } = await browser.go(client.authorizeUrl());
      expect(sentTo.href.startsWith(page)).toBe(true);
      browser.cookies.set('user', 'north');
      expect((await browser.go(sentTo.searchParams.get(name))).text).toContain(
        'wants to act for you',
      );
    }
  });

  test.for([
    [
      'throws',
      ({ headers }) => Promise.reject(new Error(`No login for ${headers.cookie}`)),
      'No login for',
    ],
    ['hangs', () => new Promise(() => {}), 'No answer in'],
    ['gives a number', () => ({ userId: 7 }), 'expected string'],
    ['gives a bare id', () => 'north', 'expected object'],
    ['gives another shape', () => ({ id: 'north' }), 'userId'],
  ])(
    'a currentUser that %s lets nobody in, and the log says why',
    async ([, currentUser, reason]) => {
      const { app, client } = await start({
        oauth: { currentUser },
        limits: { securityHookTimeoutMs: 300 },
      });
      await nobodyConnected(
        app,
        await browserOf(app, 'a_long_login_secret').go(client.authorizeUrl()),
        503,
      );
      expect(app.logs.join('')).toContain(reason);
      expect(app.logs.join('')).not.toContain('a_long_login_secret');
    },
  );

  test('a login that currentUser never sees ends in a page and a log line, and can still be mended', async () => {
    const { app, client } = await start();
    const browser = browserOf(app);
    const { address } = await browser.go(client.authorizeUrl());
    const statuses = [];
    for (let n = 0; n < 5; n++) statuses.push((await browser.go(address)).status);
    expect(statuses).toEqual([303, 303, 303, 303, 400]);
    expect(app.logs.join('')).toContain('run that middleware before the gateway');
    browser.cookies.set('user', 'north');
    expect((await browser.go(address)).status).toBe(200);
  });

  test.for([
    ['hangs', () => new Promise(() => {}), 'No answer in'],
    ['gives nothing', () => {}, 'must return an address'],
  ])('a loginUrl that %s ends in a page, and the log says why', async ([, loginUrl, reason]) => {
    const { app, client } = await start({
      oauth: { loginUrl },
      limits: { securityHookTimeoutMs: 300 },
    });
    await nobodyConnected(app, await browserOf(app).go(client.authorizeUrl()), 500);
    expect(app.logs.join('')).toContain(reason);
  });

  test('an unknown Host gets no page', async () => {
    const { client } = await start();
    const { status, json } = await http(client.authorizeUrl(), {
      headers: { host: 'evil.example' },
    });
    expect([status, json.error_description]).toEqual([403, expect.stringContaining('Host')]);
  });
});
