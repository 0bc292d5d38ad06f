import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as latency } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll } from 'vitest';
import { WebSocketServer } from 'ws';
import { createGateway } from '../../src/server/gateway/gateway.js';
import { launchChromium } from './chromium.js';
import { eventually, parseCall, ROOT } from './pling.js';

/** What every page's script starts with. None of it knows of agents. */
const PRELUDE = `
  const $ = (selector) => document.querySelector(selector);
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const api = (status, ms = 30, name = 'save') => '/api/' + name + '?status=' + status + '&ms=' + ms;
  const send = (...where) => fetch(api(...where), { method: 'POST' });
  function addRow(text, id = text) {
    const row = document.createElement('li');
    row.dataset.plingRecord = id;
    row.appendChild(document.createElement('span')).dataset.plingField = 'text';
    row.firstChild.textContent = text;
    return $('ul').appendChild(row);
  }
  window.diagnostics = [];
  addEventListener('pling-diagnostic', (event) => diagnostics.push(event.detail));`;

/**
 * A gateway and Chromium for a file's tests. Gives a function that starts one app for one user.
 *
 * The app's server answers `/api/NAME?status=S&ms=M` with S after M milliseconds, or drops the
 * connection for S = 0, and `saved` lists the writes that it accepted. It replies on a WebSocket.
 */
export function useAppStage(options = {}) {
  const origins = new Set();
  let gateway, port, browser;

  beforeAll(async () => {
    gateway = await createGateway({ origins: () => [...origins], logger: false, ...options });
    ({ port } = await gateway.listen({ port: 0 }));
    browser = await launchChromium();
  });
  afterAll(() => Promise.all([browser.close(), gateway.close()]));

  return async function stage({ onTestFinished }, limits = {}, scope?) {
    const userId = randomUUID();
    const saved = [];
    const routes = new Map([['/pling.js', readFileSync(join(ROOT, 'dist/pling.js'), 'utf8')]]);

    async function api({ pathname, searchParams }, { method }) {
      await latency(Number(searchParams.get('ms')));
      const status = Number(searchParams.get('status'));
      if (method !== 'GET' && status >= 200 && status < 400) saved.push(pathname.slice(5));
      return [status, 'SERVER-BODY'];
    }

    const server = createServer(async (request, response) => {
      const url = new URL(request.url, 'http://app');
      await readText(request);
      const route =
        routes.get(url.pathname) ?? (url.pathname.startsWith('/api/') ? api : undefined);
      const [status, body, headers] =
        typeof route === 'function' ? await route(url, request) : [route ? 200 : 404, route];
      if (!status) return request.socket.destroy();
      const type = url.pathname.endsWith('.js') ? 'javascript' : 'html';
      // Chromium sends a request again when a connection that it has reused is dropped.
      const common = { 'content-type': `text/${type}; charset=utf-8`, connection: 'close' };
      response.writeHead(status, { ...common, ...headers }).end(body);
    }).listen(0, '127.0.0.1');
    new WebSocketServer({ server }).on('connection', (socket) =>
      socket.on('message', (data: Buffer) => {
        if (data.toString() !== 'unanswered') setTimeout(() => socket.send('reply'), 200);
      }),
    );
    await once(server, 'listening');
    const origin = `http://127.0.0.1:${server.address().port}`;
    origins.add(origin);

    const context = await browser.newContext();
    const page = await context.newPage();
    const pageToken = await gateway.createPageToken({ userId });
    const { token } = await gateway.createSession({ userId, agentId: 'agent', scope });
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`), {
        requestInit: { headers: { authorization: `Bearer ${token}` } },
      }),
    );
    onTestFinished(async () => {
      await Promise.all([client.close(), context.close()]);
      server.close().closeAllConnections();
    });

    const call = async (name, args = {}, options = {}) =>
      parseCall(await client.callTool({ name, arguments: args }, options));
    const offered = () =>
      eventually(async () => {
        const { code } = await call('pling_describe');
        if (code) throw new Error(code);
      });

    /** A page whose surface exposes each action in `body`. */
    function html(body, script = '', attributes = '') {
      const ids = [...body.matchAll(/data-pling-action="(.+?)"/g)].map(([, id]) => id);
      return `<!doctype html><title>App</title><script src="/pling.js"></script>
        <script>Pling.PlingSurface.addInitializer((surface) => (surface.limits = ${JSON.stringify(limits)}));</script><body>
        <pling-surface app="app" expose="${ids.join(' ') || 'none'}" token="${pageToken}"
          bridge="ws://127.0.0.1:${port}/bridge" ${attributes}>${body}</pling-surface>
        <script>${PRELUDE}\n${script}</script>`;
    }

    return {
      page,
      routes,
      saved,
      html,
      call,
      offered,
      invoke: (capability, input, more, options) =>
        call('pling_invoke', { capability, input, ...more }, options),
      diagnostics: () =>
        page.evaluate(() =>
          window.diagnostics.map(({ code, message, fix }) => ({ code, message, fix })),
        ),
      async open(...source) {
        routes.set('/', html(...source));
        await page.goto(origin);
        await offered();
      },
    };
  };
}

/** A form with one field, an alert, a list and a state. */
export const noteForm = (attributes = '', more = '') => `
  <form data-pling-action="add" aria-label="Add" ${attributes}>
    <input name="text" aria-label="Text"><button>Add</button>
  </form>
  <p role="alert"></p><ul data-pling-records="notes"></ul><b data-pling-state="phase">idle</b>${more}`;

/** A script that runs `code` when that form is submitted, with its `text`. */
export const onSubmit = (code) =>
  `$('form').onsubmit = async (event) => { event.preventDefault(); const text = $('input').value; ${code} };`;
