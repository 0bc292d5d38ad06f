import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { createSandbox, ROOT } from '../support/pling.js';

const TAG = '<script type="module" src="/browser/pling.js"></script>';
const BODY = `<pling-surface app="todo" expose="todo.add todo.clear todo.rate">
  <form data-pling-action="todo.add" data-pling-description="Add a task">
    <input name="text" aria-label="Task" /><button>Add</button>
  </form>
  <form data-pling-action="todo.rate" data-pling-description="Rate the list">
    <div role="switch" aria-checked="false" data-pling-name="good" tabindex="0">Good</div><button>Rate</button>
  </form>
  <ul data-pling-records="todo"></ul>
  <button id="clear" data-pling-action="todo.clear" data-pling-description="Clear"
    data-pling-effect="destructive">Clear</button>
  <pling-approval></pling-approval><pling-activity></pling-activity>
</pling-surface>`;

/** An app that shows a new task at once, and then runs `save`. */
const app = (setUp = '', save = '') => `${setUp};
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    const row = document.querySelector('ul').appendChild(document.createElement('li'));
    row.dataset.plingRecord = 't1';
    ${save};
  };
  document.querySelector('#clear').onclick = () => document.querySelector('ul').replaceChildren();`;

let browser, page;
const servers = [];

beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());
afterEach(async () => {
  await page?.close();
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** Serves `routes`, and then `dist/`, to any origin. A route is a text or a handler. */
async function serve(routes = {}, headers = {}) {
  const dist = sirv(join(ROOT, 'dist'), { dev: true });
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.setHeaders(new Headers({ 'access-control-allow-origin': '*', ...headers }));
    const route = routes[request.url.replace(/-[\w-]{8}\.js$/, '')];
    if (typeof route !== 'string') return (route ?? dist)(request, response);
    response.setHeader('content-type', request.url === '/' ? 'text/html' : 'text/javascript');
    response.end(route);
  }).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}

const answering = (status) => (_request, response) => response.writeHead(status).end();
const html = (scripts, tag = TAG) =>
  `<!doctype html><link rel="icon" href="/icon">${tag}${BODY}${scripts}`;

async function open({ url }) {
  page = await browser.newPage();
  const logged = [];
  page.on('console', (message) => logged.push(message.text()));
  page.on('pageerror', (error) => logged.push(error.message));
  await page.goto(url);
  return logged;
}

const invoke = (capability, input = {}) =>
  page.evaluate(
    (call) =>
      document
        .querySelector('pling-surface')
        .handle({ protocol: 'pling.surface/0.1', id: crypto.randomUUID(), ...call })
        .then(({ error, result }) => ({
          error: error ?? result.error,
          basis: result?.result?.basis,
        })),
    { method: 'invoke', capability, input },
  );
const add = () => invoke('todo.add', { text: 'Milk' });
const parts = (asked) => asked.flatMap((url) => /^\/browser\/([a-z]+)/.exec(url)?.[1] ?? []).sort();
const AT_ONCE = ['elements', 'pling', 'rolldown'];

describe('dist/browser/pling.js', () => {
  it('takes a call from an agent under `pling serve`, with two parts loaded for it', async () => {
    const box = await createSandbox();
    try {
      const folder = await box.folder({ 'index.html': html(`<script>${app()}</script>`) });
      const server = await box.serve([folder]);
      await open(server);
      const agent = await box.http(server);
      await agent.connected();
      expect(await agent.call('todo_add', { text: 'Milk' })).toMatchObject({ status: 'done' });
      const loaded = await page.evaluate(() =>
        performance.getEntriesByType('resource').map(({ name }) => new URL(name).pathname),
      );
      expect(parts(loaded)).toEqual([...AT_ONCE, 'runtime', 'standby']);
    } finally {
      await box.close();
    }
  });

  it('loads from another origin under a strict policy, and the runtime only for a call', async () => {
    const cdn = await serve();
    const policy = `default-src 'self'; script-src 'self' ${cdn.url}; require-trusted-types-for 'script'; trusted-types lit-html`;
    const tag = `<script type="module" src="${cdn.url}/browser/pling.js?v=1"></script>`;
    const routes = {
      '/': html('<script src="/app.js"></script>', tag),
      '/app.js': app(),
      '/icon': answering(204),
    };
    const logged = await open(await serve(routes, { 'content-security-policy': policy }));
    await page.getByText('Agent activity').waitFor();
    expect(parts(cdn.asked)).toEqual([...AT_ONCE, 'standby']);

    expect(await add()).toMatchObject({ basis: 'page' });
    const clearing = invoke('todo.clear');
    await page.getByRole('button', { name: 'Approve', exact: true }).click();
    expect(await clearing).toMatchObject({ basis: 'page' });
    expect(await page.locator('ul[data-pling-records] li').count()).toBe(0);
    expect(cdn.asked.slice(1).filter((url) => !/-[\w-]{8}\.js$/.test(url))).toEqual([]);
    expect(logged).toEqual([]);
  });

  it.for([
    { part: 'runtime', capability: 'todo.add', input: { text: 'Milk' } },
    { part: 'queue', capability: 'todo.clear', input: {} },
    { part: 'operators', capability: 'todo.rate', input: { good: true } },
  ])('refuses a call whose part $part is missing', async ({ part, capability, input }) => {
    const routes = { '/': html(`<script>${app()}</script>`), [`/browser/${part}`]: answering(404) };
    const logged = await open(await serve(routes));
    expect((await invoke(capability, input)).error).toMatchObject({ code: 'LOAD_FAILED' });
    expect(logged.join()).toContain('serve all of dist/browser');
  });

  it('refuses a call whose part never arrives', async () => {
    await open(await serve({ '/': html(''), '/browser/runtime': () => {} }));
    // The real limit, on a clock that runs a hundred times as fast.
    await page.evaluate(() => {
      const timeout = AbortSignal.timeout.bind(AbortSignal);
      AbortSignal.timeout = (ms) => timeout(ms / 100);
    });
    expect((await add()).error.code).toBe('LOAD_FAILED');
  });
});

describe('a script that runs before the light tag', () => {
  const KEEPS = 'const send = fetch.bind(window)';
  const POST = "('/save', { method: 'POST' })";
  const start = async (scripts, routes, tag) =>
    open(await serve({ '/': html(scripts, tag), '/save': answering(422), ...routes }));

  it.for([
    ['inline', `<script>${app(KEEPS, `send${POST}`)}</script>`, TAG],
    ['in a file', '<script src="/app.js"></script>', TAG],
    ['deferred, above the tag', '', `<script defer src="/app.js"></script>${TAG}`],
    ['by an import', '', `<script type="module">import '/app.js'</script>${TAG}`],
  ])('and keeps fetch, %s, leaves a refused save unknown', async ([, scripts, tag]) => {
    const logged = await start(scripts, { '/app.js': app(KEEPS, `send${POST}`) }, tag);
    expect((await add()).error).toMatchObject({
      code: 'NO_OUTCOME',
      message: expect.stringContaining('ran before Pling'),
    });
    await expect.poll(() => logged.join()).toContain("Put it after Pling's tag");
  });

  it('and polls does not have its request taken for the save', async () => {
    const poll = `setInterval(() => fetch('/beat', { method: 'POST' }), 100)`;
    const idle = `${poll}; document.forms[0].onsubmit = (event) => event.preventDefault()`;
    await start(`<script>${idle}</script>`, { '/beat': answering(204) });
    expect((await add()).error?.code).toBe('NO_OUTCOME');
  });

  it.for([
    [422, { error: { code: 'REQUEST_FAILED' } }],
    [204, { basis: 'server' }],
  ])('is answered by a %i to a save that is heard', async ([status, answer]) => {
    const script = `<script>${app(KEEPS, `fetch${POST}`)}</script>`;
    await start(script, { '/save': answering(status) });
    expect(await add()).toMatchObject(answer);
  });

  it('is heard in full once it is deferred', async () => {
    await start('<script defer src="/app.js"></script>', { '/app.js': app(KEEPS, `send${POST}`) });
    expect((await add()).error.code).toBe('REQUEST_FAILED');
  });

  it('can set properties, and must wait to call a method', async () => {
    const logged = await start(`<script>${app()}
      const surface = document.querySelector('pling-surface');
      surface.session = null;
      surface.register({});</script>`);
    expect(logged.join()).toContain('surface.register is not a function');
    expect((await add()).error.code).toMatch(/^SESSION/);
    expect(await page.locator('ul[data-pling-records] li').count()).toBe(0);
  });
});
