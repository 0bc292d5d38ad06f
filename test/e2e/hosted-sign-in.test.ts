import { expect, test } from 'vitest';
import { button, items, useHostedDemo, violations } from '../support/hosted-demo.js';
import { oauthAgent } from '../support/oauth-agent.js';

const demo = useHostedDemo();
const INVOICE = { item: 'Gutter cleaning', amount: 80 };

test('paste the address, sign in, consent, see the agent listed, and revoke it', async () => {
  const tab = await demo.device('north');
  const address = await tab.getByLabel('Paste this address').inputValue();
  const [agent, page] = [
    await oauthAgent(address, { name: '<b>Bookkeeper' }),
    await demo.stranger(),
  ];
  await agent.signIn(page, async () => {
    await button(page, 'Continue as north').click();
    await page.getByRole('checkbox', { name: 'void' }).uncheck();
    expect(await violations(page)).toEqual([]);
    await button(page, 'Allow').click();
  });
  const listed = tab.locator('#agents li', { hasText: '<b>Bookkeeper' });
  await listed.getByText(/^May add · localhost:\d+ · (not used yet|last used)/).waitFor();

  expect((await agent.call('invoice.add', INVOICE)).status).toBe('done');
  expect((await demo.held(tab)).invoices.at(-1)).toMatchObject({ item: INVOICE.item, cents: 8000 });
  await listed.getByText('last used').waitFor();
  expect(await violations(tab)).toEqual([]);

  await button(tab, 'Revoke <b>Bookkeeper').click();
  await listed.waitFor({ state: 'detached' });
  await agent.sentToBrowser(() => agent.call('invoice.add', INVOICE));
  expect((await items(tab)).filter((item) => item === INVOICE.item)).toHaveLength(1);
});

test('a link from another site reaches consent though the login cookie is strict; with no tab, the agent is given the address', async () => {
  const page = await demo.device('south');
  const { origin } = new URL(page.url());
  const agent = await oauthAgent(`${origin}/pling/mcp`);
  await agent.signIn(
    {
      // To a browser, `localhost` and `127.0.0.1` are different sites.
      async goto(address) {
        await page.goto(agent.redirectUrl);
        await page.evaluate((href) => location.assign(href), address);
      },
      waitForURL: (pattern) => page.waitForURL(pattern),
      url: () => page.url(),
    },
    () => button(page, 'Allow').click(),
  );
  expect(await agent.call('invoice.add', INVOICE)).toMatchObject({
    code: 'NO_SURFACE',
    message: expect.stringContaining(`open the app at ${origin}/ `),
  });
});

test('the login page returns to no address but the consent page’s', async () => {
  const page = await demo.device('south');
  const { origin } = new URL(page.url());
  await page.goto(
    `${origin}/?return_to=${encodeURIComponent(`${origin}/pling/oauth/consent/../../../api/account`)}`,
  );
  await page.getByText('Reachable by your agents').waitFor();
});
