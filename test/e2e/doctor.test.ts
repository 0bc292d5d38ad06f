import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import {
  createSandbox,
  eventually,
  freePort,
  hello,
  notesPage,
  surfaceIs,
} from '../support/pling.js';

const ORIGIN = 'http://localhost:5173';

let browser;
let box;
let port;
beforeAll(async () => (browser = await launchChromium()));
afterAll(() => browser.close());
beforeEach(async () => {
  box = await createSandbox();
  port = await freePort();
});
afterEach(() => box.close());

const startAgent = (origin = ORIGIN) => box.stdio(['--origin', origin, '--port', port]);
const dial = (page, path = '/bridge') => hello(`ws://127.0.0.1:${port}${path}`, page);

async function doctor(args = [], options = {}) {
  const { code, stdout } = await box.run(['doctor', '--port', port, ...args], options);
  const faults = stdout.split('\n').filter((line) => line.startsWith('FIX'));
  expect(code).toBe(faults.length > 0 ? 1 : 0);
  return { stdout, faults: faults.map((line) => line.replace(/^FIX +(\w+) +/, '$1: ')) };
}
const only = (pattern) => [expect.stringMatching(pattern)];

describe('pling doctor', () => {
  it('port: nothing listens, or another program does', async () => {
    expect((await doctor()).faults).toEqual(only(/^port: Nothing listens on port/));
    ({ port } = await box.site('another program'));
    expect((await doctor()).faults).toEqual(only(/^port: .* held by another program/));
  });

  it('port: the page dials the wrong path', async () => {
    await startAgent();
    await dial({ origin: ORIGIN }, '/');
    expect((await doctor()).faults).toEqual(only(/^port: .* must be ws:\S+\/bridge$/));
  });

  it('port: the page names another port', async () => {
    const site = await box.site(notesPage(`BRIDGE = 'ws://localhost:${port + 1}/bridge'`));
    await startAgent(site.url);
    expect((await doctor()).faults).toEqual(only(`^port: .* dials ws://localhost:${port + 1}`));
    site.server.close().closeAllConnections();
    expect((await doctor()).faults).toEqual(only(/^page: Nothing is served/));
  });

  it('page: the light tag is not a module', async () => {
    for (const [type, fault] of [
      ['', /^page: .* Give its tag type="module"/],
      ['type=module', /^page: No page on/],
    ]) {
      const tag = `<script src="/browser/pling.js" ${type}></script>`;
      const site = await box.site(notesPage(`bridge="ws://127.0.0.1:${port}/bridge"`, tag));
      const agent = await startAgent(site.url);
      expect((await doctor()).faults[0]).toMatch(fault);
      await agent.close();
    }
  });

  it("browser: the site's policy blocks the socket", async () => {
    const site = await box.site(notesPage(`bridge="ws://127.0.0.1:${port}/bridge"`));
    let policy = "default-src 'self'; img-src *";
    site.server.prependListener('request', (_, response) => {
      response.setHeader('content-security-policy', policy);
    });
    await startAgent(site.url);
    expect((await doctor()).faults).toEqual(only(/^browser: .* blocks the bridge/));
    policy += `; connect-src ws://127.0.0.1:${port}`;
    expect((await doctor()).faults).toContainEqual(expect.stringMatching(/^token: .* not paired/));
  });

  it('origin: names the refused one, and the listed one that is nearly it', async () => {
    await startAgent();
    await dial({ origin: 'http://127.0.0.1:5173' });
    expect((await doctor()).faults).toEqual(
      only(/^origin: .*127.0.0.1:5173 was refused.*localhost:5173 is listed/),
    );
    expect((await doctor(['--origin', 'http://localhost:3000/app'])).faults).toEqual(
      only(/^origin: http:\/\/localhost:3000 is not listed/),
    );
  });

  it("origin: prints no page's control codes", async () => {
    const agent = await startAgent((await box.site('')).url);
    await dial({ origin: 'http://a\u009b2J.test' });
    const { stdout } = await doctor();
    expect(stdout).toContain('2J.test was refused');
    expect(stdout + agent.stderr()).not.toContain('\u009b');
  });

  it('token: a wrong one, a spent link, and another config folder', async () => {
    await startAgent();
    await dial({ origin: ORIGIN, token: 'hunter2' });
    const { faults, stdout } = await doctor();
    expect(faults).toEqual(only(/^token: .* its token is wrong/));
    expect(stdout).not.toContain('hunter2');

    await dial({ origin: ORIGIN, token: 'pair:spent' });
    expect((await doctor()).faults).toEqual(only(/^token: .* pairing link was used/));
    const elsewhere = { env: { XDG_CONFIG_HOME: await box.folder({}) } };
    expect((await doctor([], elsewhere)).faults).toEqual(only(/^token: .*XDG_CONFIG_HOME/));
  });

  it('browser: names the permission when a public site has never dialled', async () => {
    await startAgent('https://app.example.test');
    expect((await doctor()).faults).toContainEqual(
      expect.stringMatching(/^browser: .*local network access.*loopback-network.*Safari/),
    );
  });

  it('browser: advises https, and no permission, for a site on plain http', async () => {
    await startAgent('http://app.example.test');
    const advice = (await doctor()).faults.find((fault) => fault.startsWith('browser:'));
    expect(advice).toContain('serve it over https');
    expect(advice).not.toContain('site settings');
  });

  it('says to open a served page, and then finds nothing to fix', async () => {
    const server = await box.serve([
      await box.folder({ 'index.html': notesPage() }),
      '--port',
      port,
    ]);
    const agent = await startAgent(server.url);
    expect((await doctor()).faults).toEqual(only(/^page: .* which pairs itself/));
    const page = await browser.newPage();
    await page.goto(server.url);
    await surfaceIs(page, 'connected');
    await eventually(async () => {
      expect((await doctor()).stdout.trim().split('\n')).toEqual([
        `ok   port     Port ${port} is held by pling serve (pid ${server.child.pid}), and shared with pling mcp (pid ${agent.pid}).`,
        `ok   page     "Notes" (notes) on ${server.url} is connected, with 2 capabilities.`,
      ]);
    });
  });
});
