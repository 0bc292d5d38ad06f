import { mkdir, readdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { build, createLogger, createServer } from 'vite';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import pling from '../../dist/vite.js';
import { launchChromium } from '../support/chromium.js';
import { createSandbox, eventually, freePort, notesPage, ROOT, send } from '../support/pling.js';

let browser;
let box;
let root;
let port;
let vite;
let url;
let logged;
beforeAll(async () => (browser = await launchChromium()));
afterAll(() => browser.close());
beforeEach(async () => {
  box = await createSandbox();
  vi.stubEnv('XDG_CONFIG_HOME', box.env.XDG_CONFIG_HOME);
  port = await freePort();
  root = await box.folder({
    'package.json': '{}',
    'index.html': notesPage('', '<script type="module" src="/main.js"></script>'),
    'main.js': "import 'pling-elements';",
  });
  await mkdir(join(root, 'node_modules'));
  await symlink(ROOT, join(root, 'node_modules/pling-elements'));
});
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  await vite?.close();
  await box.close();
  vi.unstubAllEnvs();
});

async function startVite(options = {}, config = {}) {
  logged = [];
  const log = (line) => logged.push(line);
  const server = { host: '127.0.0.1', port: await freePort(), strictPort: true };
  url = `http://127.0.0.1:${server.port}`;
  vite = await createServer({
    root,
    configFile: false,
    customLogger: { ...createLogger('silent'), info: log, warn: log, warnOnce: log },
    plugins: [pling({ port, ...options })],
    server,
    ...config,
  });
  await vite.listen();
  return server.port;
}

const startAgent = () => box.stdio(['--origin', url, '--port', port]);
const addNote = (agent) =>
  eventually(async () => {
    expect(await agent.call('notes_add', { text: 'Hello' })).toMatchObject({ status: 'done' });
  });

describe('the Vite plugin', () => {
  it('pairs its pages and adds the panel, through a restart, for a plain pling mcp', async () => {
    await startVite({}, { base: '/app/' });
    const page = await browser.newPage();
    await page.goto(`${url}/app/`);
    expect(logged.join('\n')).toContain(`dist/cli.js mcp --origin ${url} --port ${port}`);
    const agent = await startAgent();
    await addNote(agent);
    await page.waitForFunction(() => document.querySelector('pling-devtools')?.shadowRoot);

    const reloaded = page.waitForEvent('load');
    await vite.restart();
    await reloaded;
    await addNote(agent);
    expect(await page.evaluate('notes')).toEqual(['Hello']);
    const { stdout } = await box.run(['doctor', '--port', port]);
    expect(stdout.match(/the Vite plugin/g)).toHaveLength(1);
  });

  it('joins a gateway that was there first', async () => {
    const other = await box.stdio(['--origin', 'http://localhost:1', '--port', port]);
    await startVite({ devtools: false });
    const page = await browser.newPage();
    await page.goto(url);
    await addNote(await startAgent());
    expect((await other.call('pling_describe')).code).toBe('NO_SURFACE');
    expect(await page.locator('pling-devtools').count()).toBe(0);
  });

  it('gives no token through a tunnel, and frees the port when it closes', async () => {
    const vitePort = await startVite();
    const paired = async (headers) =>
      (await send(vitePort, '/', { headers })).body.includes('pling-pairing');
    expect(await paired({})).toBe(true);
    expect(await paired({ 'x-forwarded-host': 'tunnel.test' })).toBe(false);
    expect(await paired({ host: 'other.localhost' })).toBe(false);

    await vite.close();
    await expect(send(port, '/healthz')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  });

  it('serves the app and says why when the port is not to be had', async () => {
    ({ port } = await box.site('another program'));
    const { status, body } = await send(await startVite(), '/');
    expect([status, body.includes('pling-pairing')]).toEqual([200, false]);
    expect(logged.join('\n')).toContain('PORT_IN_USE');
  });

  it('adds nothing to a build', async () => {
    async function built(outDir, plugins) {
      await build({ root, configFile: false, logLevel: 'silent', plugins, build: { outDir } });
      const files = await readdir(join(root, outDir), { recursive: true });
      return [files.sort(), await readFile(join(root, outDir, 'index.html'), 'utf8')];
    }
    expect(await built('with', [pling({ port })])).toEqual(await built('without', []));
  });
});
