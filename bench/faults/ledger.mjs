import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const SCRIPT = readFileSync(new URL(import.meta.resolve('pling-elements/dist/pling.js')));

/** Every write to IndexedDB is lost, so no outcome outlives its document. */
const NO_RECORD = 'IDBObjectStore.prototype.put = IDBObjectStore.prototype.add = () => ({});';

const page = ({ bridge, token, record }) => `<!doctype html>
<title>Ledger</title>
<script>${record ? '' : NO_RECORD}</script>
<script src="/pling.js"></script>
<pling-surface app="ledger" expose="ledger.post" bridge="${bridge}" token="${token}"></pling-surface>
<script>
  const surface = document.querySelector('pling-surface');
  let posted = 0;
  surface.state('posted', () => posted);
  surface.register({
    id: 'ledger.post',
    description: 'Post an entry',
    input: {
      type: 'object',
      properties: { entry: { type: 'integer' }, ending: { enum: ['return', 'throw'] } },
      required: ['entry', 'ending'],
    },
    async run({ entry, ending }) {
      await fetch('/entries/' + entry, { method: 'POST' });
      posted++;
      if (ending === 'throw') throw new Error('Failed after the write.');
      return { entry };
    },
  });
</script>`;

/** The app. Its server counts each entry's posts, whatever becomes of the page or the gateway. */
export async function startLedger({ token, record }) {
  const counts = new Map();
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://ledger');
    if (request.method === 'POST') {
      const entry = Number(pathname.split('/')[2]);
      counts.set(entry, (counts.get(entry) ?? 0) + 1);
      return response.end();
    }
    const isScript = pathname === '/pling.js';
    response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
    response.end(isScript ? SCRIPT : page({ bridge: searchParams.get('bridge'), token, record }));
  });
  // Chromium repeats a POST whose idle connection closes under it, which would count against us.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    pageFor: (bridge) => `${origin}/?bridge=${bridge}`,
    effects: (entry) => counts.get(entry) ?? 0,
    close: () => server.close().closeAllConnections(),
  };
}
