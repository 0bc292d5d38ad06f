import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchChromium } from './chromium.js';
import { createSandbox, eventually, freePort } from './pling.js';

/**
 * A page whose surface takes its attributes from the query. Its handlers first count themselves in
 * localStorage, then await `window.during`, if a test has set it.
 */
export const MAIL_PAGE = `<!doctype html>
<title>Mail</title>
<script src="/pling.js"></script>
<body>
<script>
  const query = new URLSearchParams(location.search);
  window.runs = () => Number(localStorage.runs ?? 0);
  window.diagnostics = [];
  addEventListener('pling-diagnostic', ({ detail }) => diagnostics.push(detail), true);

  const approval = document.createElement('pling-approval');
  if (query.has('timeout')) approval.setAttribute('timeout', query.get('timeout'));
  window.surface = document.createElement('pling-surface');
  surface.append(approval);
  surface.setAttribute('app', 'mail');
  surface.setAttribute('expose', 'mail.send mail.purge mail.later');
  for (const name of ['bridge', 'token']) {
    if (query.has(name)) surface.setAttribute(name, query.get(name));
  }
  async function run(_input, context) {
    const number = (localStorage.runs = runs() + 1);
    return (await window.during?.(context)) ?? { number };
  }
  const input = { type: 'object', properties: { to: { type: 'string' } } };
  surface.state('runs', runs);
  surface.register({ id: 'mail.send', description: 'Send a mail', input, run });
  surface.register({ id: 'mail.purge', description: 'Purge', effect: 'destructive', run });
  document.body.append(surface);
</script>`;

export const status = (page) => page.evaluate(() => surface.status);
export const runs = (page) => page.evaluate(() => window.runs());
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const becomes = (page, wanted) =>
  eventually(async () => expect(await status(page)).toBe(wanted));

/** One browser and one site for a file. What a test opens or starts is closed after it. */
export function useMailApp(launchOptions = {}) {
  const cleanups = [];
  const app = {
    after: (cleanup) => cleanups.push(cleanup),

    async context(options = {}) {
      const context = await app.browser.newContext(options);
      app.after(() => context.close());
      return context;
    },

    address: (query, origin = app.site.url) => `${origin}/?${new URLSearchParams(query)}`,

    async open(query, context) {
      const page = await (context ?? (await app.context())).newPage();
      await page.goto(app.address(query));
      return page;
    },

    /** `pling mcp` for the site, with its client, and the query of a page that it accepts. */
    async gateway({ port, args = [], origin = app.site.url } = {}) {
      port ??= await freePort();
      const agent = await app.box.stdio(['--origin', origin, '--port', port, ...args]);
      const query = { bridge: `ws://127.0.0.1:${port}/bridge`, token: app.box.tokens().pageToken };
      const invoke = (capability, more = {}, options) =>
        agent.call('pling_invoke', { capability, ...more }, options);
      return { ...agent, port, query, invoke };
    },

    /** Stops the page's script where it is, while the browser goes on serving its socket. */
    async debugger(page) {
      const session = await page.context().newCDPSession(page);
      await session.send('Debugger.enable');
      const paused = new Promise((resolve) => session.once('Debugger.paused', resolve));
      return {
        paused,
        pause() {
          void session.send('Runtime.evaluate', { expression: 'debugger' });
          return paused;
        },
        resume: () => session.send('Debugger.resume'),
      };
    },
  };

  beforeAll(async () => {
    app.box = await createSandbox();
    app.site = await app.box.site(MAIL_PAGE);
    app.browser = await launchChromium(launchOptions);
  });
  afterEach(async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  });
  afterAll(async () => {
    await app.browser?.close();
    await app.box?.close();
  });
  return app;
}
