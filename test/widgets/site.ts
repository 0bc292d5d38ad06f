import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, parse } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as latency } from 'node:timers/promises';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import vue from '@vitejs/plugin-vue';
import { build } from 'vite';

const TYPES = { '.js': 'text/javascript', '.css': 'text/css' };
const CITIES = ['Berlin', 'Bern', 'New York', 'Paris', 'Yorkton', 'York'].map((label, index) => ({
  value: `c${index + 1}`,
  label,
}));

const html = (app) => `<!doctype html><html lang="en"><title>${app}</title>
  <link rel="icon" href="data:,"><link rel="stylesheet" href="/apps/${app}/app.css">
  <script src="/dist/pling.js"></script>
  <body style="padding: 2rem; max-width: 40rem">
  <pling-surface app="widgets" expose="save"><div id="app"></div></pling-surface>
  <script type="module" src="/apps/${app}/app.js"></script>`;

/**
 * Serves each script in the folder `apps` as a page at `/NAME`, with `dist` under `/dist/`.
 * Bundles go into `outDir`, and are production builds if `NODE_ENV` says so.
 *
 * `GET /cities?q=` searches, and `POST /save` keeps its body under the address of the sending page.
 */
export async function serveApps({ apps, dist, outDir, port = 0 }) {
  const bundles = new Map();
  const saves = new Map();
  const saved = (address) => saves.get(address) ?? [];

  async function buildApp(app) {
    const entry = (await readdir(apps)).find(
      (file) => /\.jsx?$/.test(file) && parse(file).name === app,
    );
    await build({
      root: apps,
      configFile: false,
      logLevel: 'error',
      plugins: [vue(), svelte({ configFile: false })],
      build: {
        outDir: join(outDir, app),
        emptyOutDir: true,
        minify: false,
        cssCodeSplit: false,
        modulePreload: false,
        reportCompressedSize: false,
        rolldownOptions: {
          input: join(apps, entry),
          output: { entryFileNames: 'app.js', assetFileNames: 'app[extname]' },
        },
      },
    });
  }

  /** Bundles an app, once. */
  function bundle(app) {
    if (!bundles.has(app)) bundles.set(app, buildApp(app));
    return bundles.get(app);
  }

  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, 'http://app');
    const [, first, ...rest] = pathname.split('/');
    if (first === 'save') {
      const { referer } = request.headers;
      const body = await json(request);
      saves.set(referer, [...saved(referer), body]);
      return latency(30, ['application/json', '{}']);
    }
    if (first === 'cities') {
      const query = searchParams.get('q').toLowerCase();
      const found = CITIES.filter(({ label }) => label.toLowerCase().includes(query));
      return latency(120, ['application/json', JSON.stringify(found)]);
    }
    const type = TYPES[extname(pathname)];
    if (first === 'dist') return [type, await readFile(join(dist, ...rest))];
    if (first === 'apps') return [type, await readFile(join(outDir, ...rest)), 'max-age=600'];
    await bundles.get(first);
    return ['text/html', html(first)];
  }

  const server = createServer(async (request, response) => {
    try {
      const [type, body, cache = 'no-store'] = await answer(request);
      response.writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': cache });
      response.end(body);
    } catch (error) {
      response.writeHead(error.code === 'ENOENT' ? 404 : 500).end();
    }
  }).listen(port, '127.0.0.1');
  await once(server, 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    bundle,
    saved,
    close: () => server.close().closeAllConnections(),
  };
}
