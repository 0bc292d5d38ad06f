import { randomUUID } from 'node:crypto';
import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { listenOn, startApp } from '../server/oauth/app.js';
import { advance, clientOf, register } from '../server/oauth/by-hand.js';
import { launchChromium } from '../support/chromium.js';
import { button, violations } from '../support/hosted-demo.js';
import { oauthAgent, SDKS } from '../support/oauth-agent.js';
import { skipRedis, startRedis } from '../support/redis.js';

let browser, redis;
beforeAll(async () => {
  [browser, redis] = await Promise.all([launchChromium(), skipRedis ? undefined : startRedis()]);
});
afterAll(() => Promise.all([browser.close(), redis?.stop()]));

async function newPage(options?) {
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  return page;
}

async function oneNode(options) {
  const app = await startApp(options);
  return { address: app.resource, first: app, second: app };
}

/** Each request goes to the other node than the one before it. */
async function twoNodes(options) {
  const nodes = [];
  let turn = 0;
  const { origin } = await listenOn((incoming, response) => {
    const { url: path, method, headers } = incoming;
    const { port } = nodes[turn++ % 2];
    const outgoing = request({ host: '127.0.0.1', port, path, method, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(response);
    });
    response.on('close', () => outgoing.destroy());
    incoming.pipe(outgoing).on('error', () => response.destroy());
  });
  const shared = { ...options, publicUrl: origin, redis: { url: redis.url, prefix: randomUUID() } };
  nodes.push(await startApp(shared), await startApp(shared));
  return { address: `${origin}/pling/mcp`, first: nodes[0], second: nodes[1] };
}

const box = (page, name) => page.getByRole('checkbox', { name });

describe.for([['one node', oneNode], ...(skipRedis ? [] : [['two nodes', twoNodes]])])(
  'on %s',
  ([, start]) => {
    test.for(Object.keys(SDKS))(
      'a client of %s signs in, refreshes, steps up and is revoked',
      async (version) => {
        const { address, first, second } = await start();
        const { notes } = await first.page('north');
        const [agent, page] = [await oauthAgent(address, { sdk: SDKS[version] }), await newPage()];

        await agent.signIn(page, async () => {
          await page.getByLabel('User').fill('north');
          await page.keyboard.press('Enter');
          await box(page, 'Add notes').uncheck();
          await button(page, 'Allow').click();
        });
        const agentId = agent.kept.clientInformation.client_id;
        expect(await agent.call('who')).toMatchObject({
          status: 'done',
          data: { userId: 'north', agentId, agentName: 'Helper' },
        });

        const before = agent.kept.tokens;
        agent.kept.tokens = { ...before, access_token: 'plingoa1_lapsed' };
        expect((await agent.call('who')).status).toBe('done');
        expect(agent.kept.tokens.refresh_token).not.toBe(before.refresh_token);

        const add = () => agent.call('note.add', { text: 'Stepped up' });
        await page.goto(await agent.sentToBrowser(add));
        expect(notes).toEqual([]);
        await button(page, 'Allow').click();
        await agent.finish(page);
        expect([(await add()).status, (await agent.call('who')).status]).toEqual(['done', 'done']);
        expect(await second.gateway.listAgents('north')).toMatchObject([
          { agentId, scope: ['look', 'write'] },
        ]);

        await second.gateway.revoke({ userId: 'north', agentId });
        expect(await agent.sentToBrowser(add)).toContain('/oauth/authorize');
        expect(notes).toEqual(['Stepped up']);
        expect(await first.gateway.listAgents('north')).toEqual([]);
      },
    );

    test.for(Object.keys(SDKS))(
      'a client of %s goes on the next day, with two calls at once',
      async (version) => {
        const { address, first } = await start({ scopes: undefined });
        const [agent, page] = [
          await oauthAgent(address, { sdk: SDKS[version], saveMs: 450 }),
          await newPage(),
        ];
        await page.context().addCookies([{ name: 'user', value: 'north', url: first.origin }]);
        await agent.signIn(page, () => button(page, 'Allow').click());
        const { access_token } = agent.kept.tokens;
        advance(86_400_000);
        const { notes } = await first.page('north');
        await Promise.all(['a', 'b'].map((text) => agent.call('note.add', { text })));
        expect(notes.toSorted((a, b) => a.localeCompare(b))).toEqual(['a', 'b']);
        expect(agent.kept.tokens.access_token).not.toBe(access_token);
      },
    );
  },
);

describe('the consent page', () => {
  async function open({ name = 'Helper', app: options, ...pageOptions } = {}) {
    const app = await startApp(options);
    const back = await listenOn((_request, response) => response.end('Back'));
    const redirect_uri = `${back.origin}/callback`;
    const { client_id } = await register(app, { client_name: name, redirect_uris: [redirect_uri] });
    const client = clientOf(app, client_id, { redirect_uri });
    const page = await newPage(pageOptions);
    await page.context().addCookies([{ name: 'user', value: 'north', url: app.origin }]);
    await page.goto(client.authorizeUrl());
    async function answered(on = page) {
      await on.waitForURL(`${redirect_uri}?*`);
      return Object.fromEntries(new URL(on.url()).searchParams);
    }
    return { app, client, page, back, answered };
  }

  test.for(['light', 'dark'])(
    'names the agent, the account and the way back, in %s',
    async (colorScheme) => {
      const { page, back } = await open({ colorScheme });
      const text = await page.locator('main').innerText();
      for (const words of [
        'Helper wants',
        'signed in as north',
        `return to ${new URL(back.origin).host}`,
      ]) {
        expect(text).toContain(words);
      }
      expect(await violations(page)).toEqual([]);
    },
  );

  test('a hostile name stays a short line of text', async () => {
    const name = `<img src=x onerror=alert(1)>"</bdi>\u202e\n${'W'.repeat(500)}`;
    const { page } = await open({ name, viewport: { width: 320, height: 640 } });
    expect(await page.locator('h1').textContent()).toMatch(
      /^<img src=x onerror=alert\(1\)>"<\/bdi> W{44}… wants to act for you$/,
    );
    expect(
      await page.evaluate(() => [document.images.length, document.documentElement.scrollWidth]),
    ).toEqual([0, 320]);
  });

  test('works by keyboard and without scripts, and asks again if nothing is ticked', async () => {
    const { page, client, answered } = await open({ javaScriptEnabled: false });
    const press = async (keys) => {
      for (const key of keys.split(' ')) await page.keyboard.press(key);
    };
    await press('Tab Space Enter');
    await page.getByText('Nothing is decided').waitFor();
    await press('Tab Tab Space Tab Tab Enter');
    await page.getByText('Tick at least one').waitFor();
    await press('Tab Tab Space Tab Tab Enter');
    expect((await client.redeem((await answered()).code)).scope).toBe('look');
  });

  test('Deny sends the person back with no code', async () => {
    const { page, answered } = await open();
    await button(page, 'Deny').click();
    expect(await answered()).toMatchObject({ error: 'access_denied' });
  });

  test('a second click on Allow, while the client is slow to answer, loses nothing', async () => {
    const { page, back, answered } = await open();
    let respond;
    const reached = new Promise((resolve) => {
      back.server.removeAllListeners('request').on('request', (_request, response) => {
        resolve((respond ??= () => response.end('Back')));
      });
    });
    const { x, y } = await button(page, 'Allow').boundingBox();
    await page.mouse.click(x + 9, y + 9);
    await reached;
    await page.mouse.click(x + 9, y + 9);
    respond();
    expect(await answered()).toHaveProperty('code');
  });

  test('the app’s own security headers stop neither a form post nor a popup', async () => {
    const strict = (_request, response, next) => {
      response.set({
        'content-security-policy': "form-action 'self'; script-src 'self'",
        'cross-origin-opener-policy': 'same-origin',
        'referrer-policy': 'no-referrer',
      });
      next();
    };
    const { client, page, back } = await open({ app: { before: [strict] } });
    await page.goto(back.origin);
    const opened = page.waitForEvent('popup');
    await page.evaluate(
      (href) => void window.open(href),
      client.authorizeUrl({ response_mode: 'form_post' }),
    );
    const popup = await opened;
    await button(popup, 'Allow').click();
    await popup.waitForURL(`${back.origin}/callback`);
    expect(await popup.evaluate(() => window.opener !== null)).toBe(true);
  });

  test('two sign-ins can be open side by side', async () => {
    const context = await browser.newContext();
    onTestFinished(() => context.close());
    const { app, client, answered } = await open();
    await context.addCookies([{ name: 'user', value: 'north', url: app.origin }]);
    const tabs = [await context.newPage(), await context.newPage()];
    for (const [n, tab] of tabs.entries()) await tab.goto(client.authorizeUrl({ state: `${n}` }));
    for (const [n, tab] of tabs.entries()) {
      await button(tab, 'Allow').click();
      expect(await answered(tab)).toMatchObject({ state: `${n}`, code: expect.any(String) });
    }
  });

  test('another site can neither frame it nor submit it, even with its proof', async () => {
    const { app, client, page } = await open();
    const [action, proof] = [page.url(), await page.locator('[name=proof]').inputValue()];
    // Another port is the same site to a browser, so it sends every cookie.
    const other = await listenOn((_request, response) => {
      response.setHeader('content-type', 'text/html');
      response.end(`<iframe src="${client.authorizeUrl()}"></iframe>
        <form method="post" action="${action}"><input name="proof" value="${proof}">
        <input name="scope" value="write"><button name="answer" value="allow">Win</button></form>`);
    });
    await page.goto(other.origin);
    expect(page.frames()[1].url()).toMatch(/^chrome-error:/);
    await button(page, 'Win').click();
    await page.getByText('Another site sent this').waitFor();
    expect(await violations(page)).toEqual([]);
    expect(await app.gateway.listAgents('north')).toEqual([]);
  });

  test('takes the app’s name and stylesheet', async () => {
    const { page } = await open({
      app: { oauth: { appName: 'Notes & Co', stylesheet: '/theme.css' } },
    });
    expect(await page.title()).toBe('Connect an agent · Notes & Co');
    const style = (locator, name) =>
      locator.evaluate((node, key) => getComputedStyle(node)[key], name);
    expect(await style(button(page, 'Allow'), 'backgroundColor')).toBe('rgb(0, 90, 60)');
    expect(await style(page.locator('h1'), 'fontSize')).toBe('30px');
  });
});
