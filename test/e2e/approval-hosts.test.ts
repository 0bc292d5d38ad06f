import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import sirv from 'sirv';
import { build } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const POLICY = "default-src 'self'; require-trusted-types-for 'script'";
let browser, server, url, hosts;

beforeAll(async () => {
  const [bundle] = await build({
    configFile: false,
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: {
      write: false,
      minify: false,
      lib: { entry: path('approval-hosts.page.js'), formats: ['iife'], name: 'hosts' },
    },
  });
  hosts = bundle.output[0].code;
  const dist = sirv(path('../../dist'));
  const demo = sirv(path('../../demo/todo'));
  server = createServer((request, response) => {
    if (request.url === '/?strict') response.setHeader('content-security-policy', POLICY);
    demo(request, response, () => dist(request, response));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  url = `http://127.0.0.1:${server.address().port}/`;
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  server?.close();
});

/** The todo demo, with a modal from another library open, and an action that no modal covers. */
async function openWith(host) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator('pling-surface').evaluate((surface) => {
    surface.expose = 'wipe';
    surface.register({
      id: 'wipe',
      description: 'Wipe',
      effect: 'destructive',
      run: () => 'wiped',
    });
  });
  await page.evaluate(`${hosts}; hosts.${host}()`);
  await page.locator('#note').fill('A draft');
  return page;
}

function askToWipe(page) {
  return page.evaluate(() =>
    document.querySelector('pling-surface').handle({
      protocol: 'pling.surface/0.1',
      id: crypto.randomUUID(),
      method: 'invoke',
      capability: 'wipe',
    }),
  );
}

const button = (page, name) => page.getByRole('button', { name, exact: true });
const hasFocus = (locator) => locator.evaluate((element) => element.matches(':focus'));

const decisions = {
  click: (page, name) => button(page, name).click(),
  async keyboard(page, name) {
    await button(page, 'Approve').and(page.locator(':enabled')).waitFor();
    for (let tabs = name === 'Deny' ? 2 : 3; tabs--;) await page.keyboard.press('Tab');
    expect(await hasFocus(button(page, name))).toBe(true);
    await page.keyboard.press('Enter');
  },
};

for (const [title, host] of [
  ['over a Radix dialog', 'openRadixDialog'],
  ['over a focus-trap drawer', 'openDrawer'],
]) {
  test.for(Object.keys(decisions))(
    `${title}, the prompt works by %s and the host stays open`,
    async (way) => {
      const page = await openWith(host);
      const answers = [];
      for (const name of ['Escape', 'Deny', 'Approve']) {
        const answer = askToWipe(page);
        if (name === 'Escape') {
          await button(page, 'Deny').waitFor();
          await page.keyboard.press(name);
        } else {
          await decisions[way](page, name);
        }
        answers.push((await answer).result.error?.code);
        expect(await hasFocus(page.locator('#note'))).toBe(true);
      }
      expect(answers).toEqual(['PERMISSION_DENIED', 'PERMISSION_DENIED', undefined]);
      await page.keyboard.type(', continued');
      expect(await page.locator('#note').inputValue()).toBe('A draft, continued');
      // The host's own Escape still works.
      await page.keyboard.press('Escape');
      await page.locator('#note').waitFor({ state: 'detached' });
      expect(await page.locator('pling-surface').getAttribute('aria-hidden')).toBe(null);
      await page.close();
    },
  );
}

test.for(['light', 'dark'])(
  'under a strict policy the demo is styled and passes axe, %s',
  async (colorScheme) => {
    const page = await browser.newPage({ colorScheme });
    await page.addInitScript(() => {
      window.violations = [];
      addEventListener('securitypolicyviolation', (event) =>
        window.violations.push(event.violatedDirective),
      );
    });
    await page.goto(`${url}?strict`);
    await page.evaluate(axe.source);
    const findings = () =>
      page.evaluate('axe.run({ preload: false }).then((report) => report.violations)');

    await page.getByRole('button', { name: /^todo.clear_completed/ }).click();
    expect(await findings()).toEqual([]);
    await button(page, 'Run').click();
    await button(page, 'Approve').and(page.locator(':enabled')).waitFor();
    expect(
      await page.getByRole('dialog').evaluate((dialog) => getComputedStyle(dialog).borderRadius),
    ).toBe('14px');
    expect(await findings()).toEqual([]);
    await button(page, 'Approve').click();
    await page.locator('pling-console').getByText('Done', { exact: true }).waitFor();
    expect(await page.locator('#tasks li').count()).toBe(2);
    expect(await findings()).toEqual([]);
    expect(await page.evaluate('violations')).toEqual([]);
    await page.close();
  },
);

/** Asks through the element, and keeps the decision in `window.decision`. */
function ask(page, args) {
  return page.evaluate((given) => {
    window.decision = document.querySelector('pling-approval').confirm({
      id: 'pay',
      description: 'Pay',
      effect: 'write',
      approval: 'always',
      args: given,
      signal: new AbortController().signal,
    });
  }, args);
}

const scrolls = {
  wheel: (page) => page.mouse.wheel(0, 300),
  async touch(page, cdp) {
    const touch = (type, y?) =>
      cdp.send('Input.dispatchTouchEvent', { type, touchPoints: y ? [{ x: 180, y }] : [] });
    await touch('touchStart', 450);
    for (const y of [350, 250, 150]) await touch('touchMove', y);
    await touch('touchEnd');
  },
};

test.for(Object.keys(scrolls))('on a phone, a long prompt is read by %s', async (way) => {
  const page = await browser.newPage({ viewport: { width: 375, height: 667 }, hasTouch: true });
  const cdp = await page.context().newCDPSession(page);
  await page.goto(url);
  await ask(page, { memo: 'Lunch\n'.repeat(40), amount: 9000 });
  const hint = page.getByText('Scroll to the end to approve.');
  await hint.waitFor();
  await page.mouse.move(180, 300);
  await expect
    .poll(() => scrolls[way](page, cdp).then(() => hint.count()), { timeout: 10_000 })
    .toBe(0);
  await button(page, 'Approve').click();
  expect((await page.evaluate('decision')).decision).toBe(true);
  await page.close();
});

test('the prompt waits for an input method to finish composing', async () => {
  const page = await browser.newPage();
  const cdp = await page.context().newCDPSession(page);
  await page.clock.install();
  await page.goto(url);
  const input = page.getByPlaceholder('What needs doing?');
  await input.click();
  await cdp.send('Input.imeSetComposition', { text: 'とう', selectionStart: 2, selectionEnd: 2 });
  await ask(page, {});
  await page.clock.runFor(10_000);
  expect(await page.getByRole('dialog').count()).toBe(0);
  await cdp.send('Input.insertText', { text: '東京' });
  await page.clock.runFor(5000);
  await page.getByRole('dialog').waitFor();
  expect(await input.inputValue()).toBe('東京');
  await page.close();
});
