// One todo page for every contender. Only the scripts that connect it to an agent differ.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const PEERS = '../peers/node_modules/@mcp-b';
const FILES = {
  '/app.js': 'app.js',
  '/pling.js': '../../dist/pling.js',
  '/polyfill.js': `${PEERS}/webmcp-polyfill/dist/index.iife.js`,
  '/embed.js': `${PEERS}/webmcp-local-relay/dist/browser/embed.js`,
  '/widget.html': `${PEERS}/webmcp-local-relay/dist/browser/widget.html`,
  '/widget.js': `${PEERS}/webmcp-local-relay/dist/browser/widget.js`,
};

export const readServed = (path) => readFileSync(new URL(FILES[path], import.meta.url));

const html = ({ rows = 10, surface = '', scripts = '', painted = true }) => `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Tasks</title>
${painted ? '' : '<style>li:nth-child(n + 11) { display: none }</style>'}</head><body>
<pling-surface app="todo" ${surface}>
  <form data-pling-action="todo.add" data-pling-description="Add a task">
    <input name="text" aria-label="Task" required maxlength="200"> <button>Add</button>
  </form>
  <button id="clear" data-pling-action="todo.clear_completed" data-pling-effect="destructive"
          data-pling-description="Remove every completed task">Clear completed</button>
  <button id="sync" data-pling-action="todo.sync">Sync</button> <b data-pling-state="syncs">0</b>
  <ul data-pling-records="todo"></ul>
  <pling-approval></pling-approval>
</pling-surface>
<script src="/app.js"></script><script>app.reset(${rows})</script>${scripts}</body></html>`;

function answerAfter(ms, response) {
  response.setHeader('content-type', 'application/json').setHeader('cache-control', 'no-store');
  if (ms) setTimeout(() => response.end('{}'), ms);
  else response.end('{}');
}

/** `show` sets the page. It may connect only to `port`, which also stops MCP-B's port scan. */
export async function startSite() {
  let page, policy;
  const server = createServer(({ url }, response) => {
    const [path, query] = url.split('?');
    if (path === '/api') return answerAfter(Number(new URLSearchParams(query).get('ms')), response);
    const type = path.endsWith('.js') ? 'javascript' : 'html';
    response.setHeader('content-type', `text/${type}; charset=utf-8`);
    response.setHeader('content-security-policy', policy);
    response.end(path in FILES ? readServed(path) : page);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    show({ port, ...options }) {
      page = html(options);
      policy = `connect-src 'self'${port ? ` ws://127.0.0.1:${port}` : ''}`;
      return url;
    },
    close: () => server.close().closeAllConnections(),
  };
}
