import { execFile } from 'node:child_process';
import { cp, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { examples } from '../support/docs.js';
import { createSandbox, ROOT } from '../support/pling.js';

const INSTALL_MS = 900_000;
const sources = {};
let box, browser;

async function run(cwd, program, ...args) {
  // What the test runner and `npm test` put in the environment would change how npm installs.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(NODE_ENV|VITEST|npm_(package|lifecycle)_|npm_config_(local_)?prefix)/.test(name),
    ),
  );
  const running = promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 24 });
  const { stdout } = await running.catch((error) => expect.fail(error.message + error.stdout));
  return stdout;
}

// From a copy, since the other tests are reading dist/. The git URL shows that `prepare` builds the
// package, so the tarball takes the build that is there.
beforeAll(async () => {
  [box, browser] = [await createSandbox(), await launchChromium()];
  const copy = await box.folder({});
  const git = (...args) => run(copy, 'git', '-c', 'user.name=test', '-c', 'user.email=', ...args);
  const ignored = /[\\/](node_modules|dist|\.git)$/;
  await cp(ROOT, copy, { recursive: true, filter: (path) => !ignored.test(path) });
  await git('init', '-q');
  await git('add', '.');
  await git('commit', '-qm', 'Copy');
  sources['a git URL'] = `git+${pathToFileURL(copy).href}`;

  await cp(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true });
  // Before version 11, npm runs `prepare` in spite of the flag.
  await symlink(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  const packed = await run(copy, 'npm', 'pack', '--silent', '--ignore-scripts');
  await rm(join(copy, 'node_modules'));
  sources['a tarball'] = join(copy, packed.trim().split('\n').at(-1));
}, INSTALL_MS);

afterAll(async () => {
  await browser?.close();
  await box?.close();
});

test('publint and attw find nothing in the tarball', { timeout: INSTALL_MS }, async () => {
  const check = (tool, ...args) => run(ROOT, join(ROOT, 'node_modules/.bin', tool), ...args);
  expect(await check('publint', sources['a tarball'], '--strict')).toContain('All good');
  const scripts = ['dist/pling.js', 'dist/pling-devtools.js'];
  expect(
    await check(
      'attw',
      sources['a tarball'],
      '--profile',
      'esm-only',
      '--exclude-entrypoints',
      ...scripts,
    ),
  ).toContain('pling-elements/server');
});

describe.for(['a tarball', 'a git URL'])('installed from %s in an empty folder', (source) => {
  test(
    "the README's page takes a real call, and oauth says what it lacks",
    { timeout: INSTALL_MS },
    async () => {
      const folder = await box.folder({
        'package.json': '{}',
        'site/index.html': examples('README.md', 'html')[0],
      });
      await run(
        folder,
        'npm',
        'install',
        '--prefer-offline',
        '--no-audit',
        '--no-fund',
        sources[source],
      );
      const withOAuth = `import { createGateway } from 'pling-elements/server';
      await createGateway({ origins: [], oauth: { currentUser() {}, loginUrl: '/' } }).catch(console.log);`;
      expect(await run(folder, process.execPath, '--input-type=module', '-e', withOAuth)).toContain(
        'run `npm install oidc-provider@~9.16.1`',
      );

      const script = join(folder, 'node_modules/.bin/pling');
      const server = await box.serve(['site'], { script, cwd: folder });
      const page = await browser.newPage();
      await page.goto(server.url);

      const { command, args } = JSON.parse(examples('README.md', 'json')[0]).mcpServers.pling;
      const own = args.map((arg) =>
        arg.replace('/path/to/project', folder).replace('7465', server.port),
      );
      const agent = await box.stdio([], {
        server: { command, args: [...own, '--port', `${server.port}`] },
      });
      await agent.connected();
      expect(await agent.call('todo_add', { text: 'Buy milk' })).toEqual(
        JSON.parse(examples('README.md', 'json')[1]),
      );
      const clearing = agent.call('todo_clear');
      await page.getByRole('button', { name: 'Approve', exact: true }).click();
      expect((await clearing).changed.removed).toEqual(['t1']);
      expect(await page.locator('script[src]').getAttribute('src')).toBe('/browser/pling.js');
      await page.close();
    },
  );
});
