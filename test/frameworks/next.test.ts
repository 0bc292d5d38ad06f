import { execFile } from 'node:child_process';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import pkg from '../../package.json' with { type: 'json' };
import { launchChromium } from '../support/chromium.js';
import { examples } from '../support/docs.js';
import { createSandbox, eventually, freePort, ROOT, surfaceIs } from '../support/pling.js';

const INSTALL_MS = 900_000;
const complaints = [];
let box, browser, page, agent, url, bridge, link;

/** Next.js has a lock file of its own, which keeps it out of the repository's install. */
async function install(root) {
  // What `npm test` puts in the environment would change where npm installs.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_config_(local_)?prefix/.test(name)),
  );
  const npm = (cwd, ...args) =>
    promisify(execFile)('npm', [...args, '--ignore-scripts', '--no-audit'], { cwd, env });
  // Before version 11, npm runs `prepare` in spite of the flag, while other tests read dist/.
  const built = await box.folder({ 'package.json': JSON.stringify({ ...pkg, scripts: {} }) });
  for (const name of pkg.files) await cp(join(ROOT, name), join(built, name), { recursive: true });
  const tarball = (await npm(built, 'pack', '--silent')).stdout.trim();
  await npm(root, 'install', '--prefer-offline', join(built, tarball));
}

/** The app in `next/`, with the manual's examples and the React demo, changed as the manual says. */
async function createApp() {
  const [example, action] = examples('docs/react.md', 'tsx');
  const withAction = (code) =>
    `import { Action } from '../../app/action';\n${code.replaceAll('<pling-action', '<Action')}`;
  const root = await box.folder({
    'instrumentation-client.ts': examples('docs/react.md', 'ts')[0],
    'app/action.tsx': action,
    'app/notes/App.tsx': withAction(example),
  });
  await cp(join(import.meta.dirname, 'next'), root, { recursive: true });
  for (const part of ['react/EditDialog.tsx', 'shared', 'todo/style.css']) {
    await cp(join(ROOT, 'demo', part), join(root, 'demo', part), { recursive: true });
  }
  const demo = await readFile(join(ROOT, 'demo/react/App.tsx'), 'utf8');
  await writeFile(join(root, 'demo/react/App.tsx'), withAction(demo));
  await install(root);
  return root;
}

beforeAll(async () => {
  [box, browser] = [await createSandbox(), await launchChromium()];
  const [cwd, port, site] = [await createApp(), await freePort(), await freePort()];
  bridge = `ws://127.0.0.1:${port}/bridge`;
  const env = { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1', BRIDGE: bridge };
  const next = { script: join(cwd, 'node_modules/next/dist/bin/next'), cwd, env };
  // This also checks the types.
  const { code, stdout, stderr } = await box.run(['build'], next);
  expect(code, stdout + stderr).toBe(0);
  await box.start(['start', '--hostname', '127.0.0.1', '--port', site], next).printed(/Ready/);
  url = `http://127.0.0.1:${site}`;
  agent = await box.stdio(['--origin', url, '--port', port]);

  page = await browser.newPage();
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (line) => /error|warning/.test(line.type()) && complaints.push(line.text()));
  [link] = /http\S+#pling-pair=\w+/.exec((await agent.call('pling_describe')).message);
  await page.goto(link);
  await page.getByRole('dialog').getByRole('button', { name: 'Connect' }).click();
  await agent.connected();
  await page.getByRole('link', { name: 'Desk' }).waitFor();
}, INSTALL_MS);

afterEach(() => expect(complaints.splice(0)).toEqual([]));

afterAll(async () => {
  await browser?.close();
  await box?.close();
});

const call = (capability, input = {}) => agent.call('pling_invoke', { capability, input });
const held = async () => (await fetch(`${url}/held`)).json();
const heldItems = async () => (await held()).map(({ item }) => item);
/** The console's lines may come after the call's answer. */
async function complained(...texts) {
  await eventually(() =>
    expect(complaints).toEqual(texts.map((text) => expect.stringContaining(text))),
  );
  complaints.length = 0;
}
const SAVED = { status: 'done', basis: 'server' };

// Each test goes on from what the one before has saved.
describe('a surface in a layout, over Server Components', () => {
  test("a Server Action's form is done once the server holds it", async () => {
    expect(await call('orders.add', { item: 'Lamp' })).toMatchObject({
      ...SAVED,
      changed: { added: [{ id: 'lamp', fields: { item: 'Lamp', paid: false } }] },
    });
    expect(await heldItems()).toEqual(['Desk', 'Lamp']);
  });

  test('a pairing link that the router has put back does not ask again', async () => {
    // It does so whenever it starts before the surface has taken the code.
    await page.evaluate((address) => history.replaceState(history.state, '', address), link);
    await page.reload();
    await surfaceIs(page, 'connected');
    await page.getByRole('link', { name: 'Desk' }).waitFor();
    expect(await call('orders.add', { item: 'Chair' })).toMatchObject(SAVED);
    expect(await page.getByRole('dialog').count()).toBe(0);
  });

  test('an error that the action returns is never done, the second time either', async () => {
    expect(await call('orders.add', { item: 'Desk' })).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('That is on order already.'),
    });
    expect((await call('orders.add', { item: 'Lamp' })).status).toBe('unknown');
    await complained('still shows an error');
    expect(await call('orders.add', { item: 'Shelf' })).toMatchObject(SAVED);
    expect(await heldItems()).toEqual(['Desk', 'Lamp', 'Chair', 'Shelf']);
  });

  test('an optimistic change is done only if it stays', async () => {
    expect(await call('orders.pay', { record: 'lamp', value: true })).toMatchObject(SAVED);
    expect((await call('orders.pay', { record: 'lamp', value: false })).status).toBe('unknown');
    expect((await held()).filter(({ paid }) => paid)).toMatchObject([{ id: 'lamp' }]);
  });

  test('links lead to routes, and those that are kept hidden declare nothing', async () => {
    await page.evaluate('window.neverReloaded = true');
    // This error comes back with its route, and is not about the saves that lead there.
    expect((await call('orders.add', { item: 'Desk' })).status).toBe('failed');
    for (const record of ['lamp', 'chair']) {
      expect(await call('orders.open', { record })).toMatchObject({
        status: 'done',
        changed: { page: `/orders/${record}`, available: ['orders.rename'] },
      });
      expect((await agent.connected()).records ?? []).toEqual([]);
      expect(await call('orders.rename', { item: `Red ${record}` })).toMatchObject({
        ...SAVED,
        changed: { page: '/' },
      });
    }
    expect(await heldItems()).toEqual(['Desk', 'Red lamp', 'Red chair', 'Shelf']);
    expect(await page.locator('[data-pling-action="orders.rename"]').count()).toBe(2);
    expect(await page.evaluate('window.neverReloaded')).toBe(true);
  });

  test('steps cross routes for each row of a batch', async () => {
    const records = ['o1', 'chair'];
    expect(await call('orders.edit', { records, item: 'Stool' })).toMatchObject(SAVED);
    expect(await heldItems()).toEqual(['Stool', 'Red lamp', 'Stool', 'Shelf']);
  });

  test("a row's bound action runs once it is approved", async () => {
    const removing = call('orders.remove', { records: ['o1', 'shelf'] });
    await page.getByRole('button', { name: 'Approve', exact: true }).click();
    expect(await removing).toMatchObject({ ...SAVED, changed: { removed: ['o1', 'shelf'] } });
    expect(await heldItems()).toEqual(['Red lamp', 'Stool']);
  });

  test('an action that redirects to sign in is unknown, and one that throws fails', async () => {
    expect(await call('orders.add', { item: 'Secret' })).toMatchObject({
      status: 'unknown',
      message: expect.stringContaining('redirected to sign in'),
    });
    expect(await call('orders.list')).toMatchObject({ status: 'done', changed: { page: '/' } });
    expect(await call('orders.add', { item: 'Crash' })).toMatchObject({
      status: 'failed',
      code: 'REQUEST_FAILED',
    });
    expect(await heldItems()).toEqual(['Red lamp', 'Stool']);
    await complained('status of 500', 'React error');
  });
});

/** Opens a page that the server has rendered, and waits until it offers this action in script. */
async function open(path, capability) {
  expect(await (await page.goto(url + path)).text()).toContain('<pling-surface');
  await page.locator('pling-surface:defined').waitFor({ state: 'attached' });
  await page.evaluate((to) => (document.querySelector('pling-surface').bridge = to), bridge);
  return eventually(async () => {
    const answer = await call(capability);
    expect(answer.status).toBe('done');
    return answer.data;
  });
}

test("the manual's example hydrates quietly, and works", async () => {
  expect(await open('/notes', 'notes.count')).toBe(0);
  expect((await call('notes.add', { text: 'Hi' })).changed.added).toMatchObject([
    { fields: { text: 'Hi' } },
  ]);
  expect((await call('notes.count')).data).toBe(1);
});

test('so does the React demo, with its schema and its dialog', async () => {
  expect(await open('/tasks', 'todo.overview')).toMatchObject({ total: 3 });
  expect((await call('todo.add_many', { texts: [] })).code).toBe('INVALID_PARAMS');
  expect((await call('todo.add_many', { texts: ['a', 'b'] })).changed.added).toHaveLength(2);
  expect((await call('todo.edit', { record: 't3' })).status).toBe('done');
  expect((await call('todo.save', { text: 'Bake it' })).changed.updated).toMatchObject([
    { id: 't3', fields: { text: 'Bake it' } },
  ]);
});
