import { once } from 'node:events';
import { cp, mkdir, symlink, writeFile } from 'node:fs/promises';
import { createServer as createHttpServer } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { build, createServer, loadConfigFromFile } from 'vite';
import { afterAll, beforeAll, beforeEach, onTestFinished, vi } from 'vitest';
import pling from '../../dist/vite.js';
import { launchChromium } from '../support/chromium.js';
import { examples } from '../support/docs.js';
import { createSandbox, freePort, ROOT } from '../support/pling.js';

export const FRAMEWORKS = ['react', 'vue', 'svelte'];
export const EXTENSIONS = { react: 'tsx', vue: 'vue', svelte: 'svelte' };
export const STRICT = "default-src 'self'; require-trusted-types-for 'script'";

/** Projects as a user has them: outside the repository, with the package in `node_modules`. */
export function useProjects() {
  const projects = {
    async folder(files = {}) {
      const root = await projects.box.folder({ 'package.json': '{"type":"module"}', ...files });
      await symlink(join(ROOT, 'node_modules'), join(root, 'node_modules'));
      return root;
    },

    async demo(framework) {
      const root = await projects.folder();
      await cp(join(ROOT, 'demo'), root, { recursive: true });
      return join(root, framework);
    },

    /** The demo, with the example from the framework's page of the manual as its app. */
    async example(framework) {
      const root = await projects.demo(framework);
      const [code] = examples(`docs/${framework}.md`, EXTENSIONS[framework]);
      await writeFile(join(root, `App.${EXTENSIONS[framework]}`), code);
      return root;
    },

    /** The project's own Vite configuration, but for the gateway's port. */
    async config(root, port) {
      const loaded = await loadConfigFromFile({ command: 'serve' }, undefined, root, 'silent');
      const plugins = (loaded?.config.plugins ?? []).filter(({ name }) => name !== 'pling');
      return {
        root,
        configFile: false,
        logLevel: 'warn',
        cacheDir: join(root, '.cache'),
        plugins: [...plugins, pling({ port })],
      };
    },

    /** A development server, and an MCP client for its pages. */
    async develop(root) {
      vi.stubEnv('NODE_ENV', 'development');
      const [port, site] = [await freePort(), await freePort()];
      const server = { host: '127.0.0.1', port: site, strictPort: true, fs: { strict: false } };
      const vite = await createServer({ ...(await projects.config(root, port)), server });
      onTestFinished(() => vite.close());
      await vite.listen();
      const url = `http://127.0.0.1:${site}`;
      return { url, agent: await projects.box.stdio(['--origin', url, '--port', port]) };
    },

    async build(root) {
      vi.stubEnv('NODE_ENV', 'production');
      await build(await projects.config(root, 0));
      return join(root, 'dist');
    },

    /** Serves a folder. `handle` may set headers, or answer and return true. */
    async host(folder, handle = (_request, _response): unknown => false) {
      const files = sirv(folder);
      const server = createHttpServer(async (request, response) => {
        if ((await handle(request, response)) !== true) files(request, response);
      }).listen(0, '127.0.0.1');
      onTestFinished(() => server.close().closeAllConnections());
      await once(server, 'listening');
      return `http://127.0.0.1:${server.address().port}`;
    },

    /** `complaints` holds the page's errors, warnings and policy violations. */
    async open(url, options = {}) {
      const page = await projects.browser.newPage(options);
      onTestFinished(() => page.close());
      const complaints = [];
      page.on('pageerror', (error) => complaints.push(error.message));
      page.on('console', (entry) => {
        // Lit says this on every development server.
        if (entry.text().startsWith('Lit is in dev mode')) return;
        if (/error|warning/.test(entry.type())) complaints.push(entry.text());
      });
      await page.addInitScript(() =>
        addEventListener('securitypolicyviolation', (event) =>
          console.error(event.violatedDirective, event.blockedURI, event.sourceFile),
        ),
      );
      await page.goto(url);
      await page.locator('pling-surface:defined').waitFor({ state: 'attached' });
      const invoke = (capability, input?) =>
        page.evaluate((envelope) => document.querySelector('pling-surface').handle(envelope), {
          protocol: 'pling.surface/0.1',
          id: crypto.randomUUID(),
          method: 'invoke',
          capability,
          input,
        });
      return { page, complaints, invoke };
    },
  };

  beforeAll(async () => (projects.browser = await launchChromium()));
  afterAll(() => projects.browser.close());
  beforeEach(async () => {
    const box = (projects.box = await createSandbox());
    await mkdir(join(box.home, 'node_modules'));
    await symlink(ROOT, join(box.home, 'node_modules/pling-elements'));
    vi.stubEnv('XDG_CONFIG_HOME', box.env.XDG_CONFIG_HOME);
    // These run last first, so the sandbox outlasts what the test starts in it.
    onTestFinished(() => (vi.unstubAllEnvs(), box.close()));
  });
  return projects;
}
