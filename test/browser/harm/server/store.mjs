import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

const LATENCY_MS = 25;
/** A request that a failed test never released is answered after this long. */
const MAX_HOLD_MS = 20_000;

const stores = new Map();

function storeOf(name) {
  if (!stores.has(name)) {
    const store = { writes: [] };
    store.released = new Promise((resolve) => (store.release = resolve));
    stores.set(name, store);
  }
  return stores.get(name);
}

/**
 * An app's server, at `/store/NAME/api`: it keeps the body of each write, and answers late.
 * The query may give the `status`, the `answer` and the latency in `ms`, or `hold` the answer
 * until `/store/NAME/release` is asked for. `/store/NAME/writes` lists what was written.
 */
export async function storeMiddleware(context, next) {
  const [, name, route] = /^\/store\/([\w-]+)\/(api|writes|release)$/.exec(context.path) ?? [];
  if (!name) return next();
  const store = storeOf(name);
  context.set('cache-control', 'no-store');
  if (route === 'release') store.release();
  if (route !== 'api') return void (context.body = store.writes);

  const { status = 200, answer = '', ms = LATENCY_MS, hold } = context.query;
  if (context.method !== 'GET') store.writes.push(await text(context.req));
  if (hold) await Promise.race([store.released, setTimeout(MAX_HOLD_MS, null, { ref: false })]);
  await setTimeout(Number(ms));
  Object.assign(context, { body: answer, type: 'text/plain', status: Number(status) });
}
