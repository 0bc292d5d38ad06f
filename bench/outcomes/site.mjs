import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ordersPage } from './orders/page.mjs';
import { page } from './page.mjs';
import { FATES, NOTICES } from './plan.mjs';

const FEED_MS = 250;
const FEED_ROWS = 6;

const SCRIPTS = new Map([
  ['/pling.js', readFileSync(new URL(import.meta.resolve('pling-elements/dist/pling.js')))],
  ...['app.js', 'shared.js', 'orders/app.js'].map((name) => [
    `/${name}`,
    readFileSync(new URL(name, import.meta.url)),
  ]),
]);

/**
 * The app's server. It gives each entry the fate that `writes` plans, and keeps a ledger by entry:
 * Chromium sends a request again when a reused connection is cut, and that one fares the same.
 */
export async function startSite({ writes, orders, random, ...pageOptions }) {
  const planned = new Map(writes.map((write) => [write.entry, write]));
  const ledger = new Map(writes.map(({ entry }) => [entry, { received: 0, stored: 0, cut: 0 }]));
  const open = new Set();

  /** Resolves to the write and the status to answer with, which a cut connection lacks. */
  async function post(request) {
    const write = planned.get(new URLSearchParams(await readText(request)).get('entry'));
    if (!write) return { status: 400 };
    const line = ledger.get(write.entry);
    const { stores, status } = FATES[write.fate];
    // Polls keep opening connections to resend on, so a delay for each could hold a load for long.
    if (++line.received === 1) await sleep(write.delayMs);
    if (stores) line.stored++;
    if (!status) {
      line.cut++;
      request.socket.destroy();
    }
    return { status, notice: write.announced ? NOTICES[status] : '' };
  }

  function feed(response) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const timer = setInterval(() => {
      const id = `f${Math.floor(random() * FEED_ROWS)}`;
      const text = random() < 0.7 ? random().toFixed(4) : '';
      response.write(`data: ${JSON.stringify({ id, text })}\n\n`);
    }, FEED_MS);
    response.on('close', () => clearInterval(timer));
  }

  async function poll(request, response) {
    await sleep(random() * 150);
    const luck = random();
    if (luck < 0.1) return request.socket.destroy();
    response.writeHead(luck < 0.3 ? 500 : 200).end(String(Math.floor(luck * 50)));
  }

  async function route(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'http://site');
    const send = (status, type, body) =>
      response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store' }).end(body);

    if (SCRIPTS.has(pathname)) {
      const headers = { 'content-type': 'text/javascript', 'cache-control': 'max-age=3600' };
      return response.writeHead(200, headers).end(SCRIPTS.get(pathname));
    }
    if (pathname === '/feed') return feed(response);
    if (pathname === '/online' || pathname === '/presence') return poll(request, response);
    if (pathname === '/entries') {
      const { status, notice } = await post(request);
      return status && send(status, 'text/plain', notice);
    }

    if (pathname === '/orders/feed') return orders.feed(searchParams.get('app'), response);
    if (pathname === '/orders/read') {
      await sleep(random() * 80);
      return send(200, 'text/plain', '');
    }
    if (pathname === '/orders/save') {
      const { status, notice } = await orders.save(new URLSearchParams(await readText(request)));
      return status ? send(status, 'text/plain', notice) : request.socket.destroy();
    }
    if (pathname.startsWith('/orders')) {
      return send(200, 'text/html', ordersPage({ ...pageOptions, app: searchParams.get('app') }));
    }

    const app = /^\/pages\/(\w+)$/.exec(pathname)?.[1];
    if (!app) return send(404, 'text/plain', '');
    const show = (status, notice) =>
      send(status, 'text/html', page({ ...pageOptions, app, notice }));
    if (request.method === 'GET') return show(200, searchParams.has('saved') ? NOTICES[200] : '');
    const { status, notice } = await post(request);
    if (status !== 200) return status && show(status, notice);
    response.writeHead(303, { location: notice ? `${pathname}?saved` : pathname }).end();
  }

  const server = createServer((request, response) => {
    const handled = route(request, response)
      .catch(() => response.destroy())
      .finally(() => open.delete(handled));
    open.add(handled);
  });
  // An idle connection that closes under a request would be a loss that the ledger does not know.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    ledger,
    /** Resolves once each request that has arrived so far has met its fate. */
    settled: () => Promise.all(open),
    close: () => server.close().closeAllConnections(),
  };
}
