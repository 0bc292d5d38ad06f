import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { skipRedis, startRedis } from '../../support/redis.js';
import { add, CLEAR, ORIGIN, startGateway } from '../gateway/harness.js';
import { startApp } from './app.js';
import { advance, browserOf, clientOf, newClient, register, verdictOn } from './by-hand.js';

const DAY = 86_400_000;
const INVALID_GRANT = { status: 400, error: 'invalid_grant' };

let redis;
beforeAll(async () => void (redis = skipRedis ? undefined : await startRedis()));
afterAll(() => redis?.stop());

/** Each call of the result starts another gateway of the same app. */
function nodesOn(store, options?) {
  const shared = store === 'Redis' ? { redis: { url: redis.url, prefix: randomUUID() } } : {};
  return (more?) => startApp({ publicUrl: ORIGIN, ...shared, ...options, ...more });
}

async function everythingIn(store) {
  if (store !== 'Redis')
    return readFileSync(join(process.env.XDG_DATA_HOME, 'pling/gateway.mdb'), 'latin1');
  const keys = await redis.command('KEYS', '*:oauth:*');
  return JSON.stringify([keys, await redis.command('MGET', ...keys)]);
}

describe.for(['the data folder', ...(skipRedis ? [] : ['Redis'])])('in %s', (store) => {
  test('a client, its tokens and an unanswered page outlive a restart, with no secret set', async () => {
    const start = nodesOn(store, { secret: undefined });
    const before = await start();
    const client = await newClient(before);
    const tokens = await client.signIn();
    const browser = browserOf(before, 'south');
    const page = await browser.go(client.authorizeUrl());
    await before.stop();

    const app = await start({ port: before.port });
    expect(await verdictOn(app, tokens)).toBe('NO_SURFACE');
    expect((await client.refresh(tokens)).status).toBe(200);
    const code = (await browser.answer(page)).sentTo.searchParams.get('code');
    expect((await client.redeem(code)).status).toBe(200);
  });

  test.for(['session', 'agent', 'user'])(
    'revoking the %s ends its refresh token, and no other',
    async (what) => {
      const start = nodesOn(store);
      const [app, other] = [await start(), await start()];
      const [client, second] = [await newClient(app), await newClient(app)];
      const ended = await client.signIn();
      const { sessionId } = app.events.find(({ event }) => event === 'session-created');
      const others = [await client.signIn(), await second.signIn(), await client.signIn('south')];
      const unredeemed = await client.code();

      const ids = { session: { sessionId }, agent: { agentId: client.id }, user: {} }[what];
      await other.gateway.revoke({ userId: 'north', ...ids });
      expect(await verdictOn(app, ended)).toBe('SESSION_REVOKED');
      expect(await client.refresh(ended)).toMatchObject(INVALID_GRANT);
      const statuses = [
        await client.redeem(unredeemed),
        await client.refresh(others[0]),
        await second.refresh(others[1]),
        await client.refresh(others[2]),
      ].map(({ status }) => status);
      expect(statuses).toEqual(
        { session: [200, 200, 200, 200], agent: [400, 400, 200, 200], user: [400, 400, 400, 200] }[
          what
        ],
      );
      expect(await verdictOn(app, await client.signIn())).toBe('NO_SURFACE');
    },
  );

  test('a revocation by a gateway that has no oauth ends a grant too', async () => {
    const start = nodesOn(store);
    const app = await start();
    const client = await newClient(app);
    const tokens = await client.signIn();
    await (await startGateway({ redis: app.options.redis })).gateway.revoke({ userId: 'north' });
    expect(await client.refresh(tokens)).toMatchObject(INVALID_GRANT);
    expect(await app.gateway.listAgents('north')).toEqual([]);
  });

  test('of many who redeem one code or refresh token at once, on two nodes, one gets tokens', async () => {
    const start = nodesOn(store);
    const [app, other] = [await start(), await start()];
    const client = await newClient(app);
    const there = clientOf(other, client.id, { code_verifier: client.code_verifier });
    const [code, tokens] = [await client.code(), await client.signIn()];
    for (const spend of [(at) => at.redeem(code), (at) => at.refresh(tokens)]) {
      const answers = await Promise.all([client, there, client, there, client, there].map(spend));
      expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
      expect(answers.filter(({ error }) => error === 'invalid_grant')).toHaveLength(5);
    }
  });

  test('listAgents gives each agent once, with its name, scope and last use', async () => {
    const app = await nodesOn(store)();
    await app.page('north');
    const [one, two] = [await newClient(app), await newClient(app, { client_name: undefined })];
    const tokens = await one.signIn('north', { scope: 'write' });
    await two.signIn('north', { scope: 'look' });
    await one.signIn('north', { scope: 'look' });
    await two.signIn('south');
    const before = Date.now();
    expect(await verdictOn(app, tokens, add('Used'))).toBe('ok');
    const agents = await app.gateway.listAgents('north');
    const host = 'agent.example';
    expect(agents).toEqual([
      {
        agentId: one.id,
        name: 'Helper',
        host,
        scope: ['write', 'look'],
        lastUsedAt: expect.any(Number),
      },
      { agentId: two.id, name: 'An unnamed agent', host, scope: ['look'] },
    ]);
    expect(agents[0].lastUsedAt).toBeGreaterThanOrEqual(before);
    expect(await app.gateway.listAgents('nobody')).toEqual([]);
  });

  test('a revocation by clientId is refused, and does not widen to the user', async () => {
    const app = await nodesOn(store)();
    const client = await newClient(app);
    await client.signIn();
    await expect(app.gateway.revoke({ userId: 'north', clientId: 'x' })).rejects.toThrow(
      'not clientId',
    );
    expect(await app.gateway.listAgents('north')).toHaveLength(1);
  });

  test('a client can give up its own grant, and not another’s', async () => {
    const app = await nodesOn(store)();
    const [client, other] = [await newClient(app), await newClient(app)];
    const tokens = await client.signIn();
    await other.giveUp(tokens.refresh_token);
    expect(await app.gateway.listAgents('north')).toHaveLength(1);
    expect((await client.giveUp(tokens.access_token)).status).toBe(200);
    expect(await client.refresh(tokens)).toMatchObject(INVALID_GRANT);
    expect(await app.gateway.listAgents('north')).toEqual([]);
  });

  test('no code, token or client secret is stored', async () => {
    const app = await nodesOn(store)();
    const { client_id, client_secret } = await register(app, {
      token_endpoint_auth_method: 'client_secret_post',
    });
    const client = clientOf(app, client_id, { credentials: () => ({ client_secret }) });
    const code = await client.code();
    const { access_token, refresh_token } = await client.redeem(code);
    const stored = await everythingIn(store);
    expect(stored).toContain(client_id);
    for (const secret of [code, access_token, refresh_token, client_secret]) {
      expect(
        [secret.slice(0, 20), secret.slice(-20)].filter((part) => stored.includes(part)),
      ).toEqual([]);
    }
  });

  test('a grant keeps its five newest access tokens, and knows its oldest refresh token for a copy', async () => {
    const app = await nodesOn(store)();
    const client = await newClient(app);
    const all = [await client.signIn()];
    for (let n = 0; n < 21; n++) all.push(await client.refresh(all.at(-1)));
    expect(await verdictOn(app, all.at(-6))).toBe('AUTH_INVALID');
    expect(await verdictOn(app, all.at(-5))).toBe('NO_SURFACE');
    expect(await client.refresh(all[0])).toMatchObject(INVALID_GRANT);
    expect(await verdictOn(app, all.at(-1))).toBe('SESSION_REVOKED');
  });
});

describe('over time', () => {
  test('an access token lasts an hour, and a grant for as long as it is refreshed', async () => {
    const app = await startApp();
    const client = await newClient(app);
    let tokens = await client.signIn();
    advance(3_601_000);
    expect(await verdictOn(app, tokens)).toBe('SESSION_EXPIRED');
    for (let month = 0; month < 5; month++) {
      advance(29 * DAY);
      tokens = await client.refresh(tokens);
      expect(await verdictOn(app, tokens)).toBe('NO_SURFACE');
    }
    advance(31 * DAY);
    expect(await client.refresh(tokens)).toMatchObject(INVALID_GRANT);
    expect(await app.gateway.listAgents('north')).toEqual([]);
    expect(await verdictOn(app, await client.signIn())).toBe('NO_SURFACE');
  });

  test('while one request renews a token, the others are not told to, however long they wait', async () => {
    const app = await startApp();
    const tokens = await (await newClient(app)).signIn();
    advance(DAY);
    // With the clock stopped, the first turn never ends.
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() });
    const verdicts = await Promise.all([1, 2, 3].map(() => verdictOn(app, tokens)));
    expect(verdicts.filter((code) => code === 'SESSION_EXPIRED')).toHaveLength(1);
    expect(verdicts.filter((code) => code === 'AUTH_UNAVAILABLE')).toHaveLength(2);
  });

  test('the next request is told to renew only once the retry has been answered', async () => {
    const app = await startApp({ scopes: undefined });
    const client = await newClient(app);
    const old = await client.signIn();
    advance(DAY);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() });
    const page = await app.page('north');
    const tokens = await client.refresh(old);
    const retry = app.post(tokens.access_token, CLEAR);
    const prompt = await page.prompt();
    expect(await verdictOn(app, old)).toBe('AUTH_UNAVAILABLE');
    prompt.answer(false);
    await retry;
    expect(await verdictOn(app, old)).toBe('SESSION_EXPIRED');
  });

  test('a call that began in time can be approved after its token has expired', async () => {
    const app = await startApp({ scopes: undefined });
    const { access_token } = await (await newClient(app)).signIn();
    advance(3_570_000);
    const page = await app.page('north');
    page.notes.push('Old');
    const open = app.post(access_token, CLEAR);
    const prompt = await page.prompt();
    advance(35_000);
    expect(await verdictOn(app, { access_token })).toBe('SESSION_EXPIRED');
    prompt.answer(true);
    expect([(await open).code, page.notes]).toEqual([undefined, []]);
  });

  test('a client that nobody uses is gone after a day, as is a consent that it never redeemed', async () => {
    const app = await startApp();
    const [used, unused] = [await newClient(app), await newClient(app)];
    const tokens = await used.signIn();
    await unused.code();
    advance(DAY + 1000);
    expect(await unused.redeem('code')).toMatchObject({ error: 'invalid_client' });
    expect((await used.refresh(tokens)).status).toBe(200);
    expect(await app.gateway.listAgents('north')).toMatchObject([{ agentId: used.id }]);
  });

  test('a scope that the host has dropped gives nothing, even if a capability has its name', async () => {
    const scopes = { 'note.add': { description: 'Look', capabilities: ['who'] } };
    const before = await startApp({ publicUrl: ORIGIN, scopes });
    const tokens = await (await newClient(before)).signIn();
    const app = await startApp({ publicUrl: ORIGIN });
    await app.page('north');
    expect(await verdictOn(app, tokens, add('No'))).toBe('SCOPE_DENIED');
    expect(await app.gateway.listAgents('north')).toMatchObject([{ scope: [] }]);
  });
});

test.skipIf(skipRedis)(
  'while Redis is down, clients are told to try again, and the person too',
  async () => {
    const own = await startRedis();
    onTestFinished(own.stop);
    const app = await startApp({ redis: own.url });
    const client = await newClient(app);
    const tokens = await client.signIn();
    await own.stop();
    const unavailable = { status: 503, error: 'temporarily_unavailable' };
    expect(await client.refresh(tokens)).toMatchObject(unavailable);
    expect(await register(app)).toMatchObject(unavailable);
    expect((await register(app)).headers.get('retry-after')).toBe('1');
    expect(await verdictOn(app, tokens)).toBe('BACKEND_UNAVAILABLE');
    const { status, text } = await browserOf(app, 'north').go(client.authorizeUrl());
    expect([status, text]).toEqual([503, expect.stringContaining('try again')]);
    await expect(app.gateway.listAgents('north')).rejects.toMatchObject({
      code: 'BACKEND_UNAVAILABLE',
    });
  },
);
