import { setTimeout as sleep } from 'node:timers/promises';
import { gzipped, measureBytes, profileScript } from '../../scripts/bytes.mjs';
import { heapOf, newPage, newSite, startPling } from './contenders.mjs';
import { readServed } from './site.mjs';
import { saturate } from './timing.mjs';

export async function* bytes() {
  const { atOnce, browser, script } = await measureBytes();
  const peer = ['/polyfill.js', '/embed.js', '/widget.html'].map((at) => gzipped(readServed(at)));
  yield {
    measure: "Gzipped kB loaded at once by `import 'pling-elements'`",
    most: 12,
    values: { Pling: atOnce / 1000, 'MCP-B': peer.reduce((sum, one) => sum + one) / 1000 },
  };
  yield {
    measure: 'Gzipped kB loaded at once by `dist/browser/pling.js`',
    most: 12,
    values: { Pling: browser / 1000 },
  };
  const shares = (await profileScript()).map(
    ([name, share]) => `${name} ${((share * script) / 1000).toFixed(1)}`,
  );
  yield {
    measure: 'Gzipped kB of `dist/pling.js`',
    most: 90,
    values: { Pling: script / 1000 },
    detail: shares.join(', '),
  };
}

function countBackgroundWork() {
  window.started = 0;
  const count =
    (act) =>
    (...args) => (window.started++, act(...args));
  const traps = { apply: count(Reflect.apply), construct: count(Reflect.construct) };
  const names = Object.getOwnPropertyNames(window).filter((name) =>
    /Observer$|^set(Timeout|Interval)$|^request\w+(Frame|Callback)$|^WebSocket$|Channel$/.test(
      name,
    ),
  );
  for (const name of names) window[name] = new Proxy(window[name], traps);
}

export async function* idle() {
  const [site, page] = [await newSite(), await newPage()];
  await page.addInitScript(countBackgroundWork);
  const scripts = '<script src="/pling.js"></script>';
  await page.goto(site.show({ surface: 'expose="todo.add"', scripts }));
  await sleep(1000);
  const before = await page.evaluate('started');
  await page.evaluate(() => document.querySelector('pling-surface').handle({}));
  if ((await page.evaluate('started')) === before) throw new Error('The count is blind.');
  yield {
    measure: 'Observers, timers and sockets before first use',
    most: 0,
    values: { Pling: before },
  };
}

function gatewayHeap({ transport }) {
  return new Promise((resolve) => {
    transport.stderr.on('data', function look(data) {
      const used = /^heap (\d+)/m.exec(data)?.[1];
      if (!used) return;
      transport.stderr.off('data', look);
      resolve(Number(used));
    });
    process.kill(transport.pid, 'SIGUSR2');
  });
}

async function remount(count) {
  const surface = document.querySelector('pling-surface');
  const becomes = (wanted) =>
    new Promise((resolve) => {
      surface.addEventListener('pling-status', function hear({ detail }) {
        if (detail.status !== wanted) return;
        surface.removeEventListener('pling-status', hear);
        resolve();
      });
    });
  for (let done = 0; done < count; done++) {
    surface.remove();
    await becomes('idle');
    document.body.append(surface);
    await becomes('connected');
  }
}

/** The page keeps each write's id for five minutes. One write dated later lets them expire. */
async function expireRequestIds() {
  const { now } = Date;
  window.lead = (window.lead ?? 0) + 300_000;
  Date.now = () => now() + window.lead;
  const envelope = { protocol: 'pling.surface/0.1', method: 'invoke', capability: 'todo.sync' };
  await document.querySelector('pling-surface').handle({ ...envelope, id: `late-${now()}` });
  Date.now = now;
}

export async function* heap(scale) {
  const probe = new URL('heap-probe.mjs', import.meta.url).href;
  const pling = await startPling({
    expose: 'todo.overview todo.add todo.sync',
    nodeArgs: ['--expose-gc', '--import', probe],
  });
  const tools = ['todo_sync', 'pling_describe', ...Array(8).fill('todo_overview')];
  async function work(share) {
    await pling.page.evaluate(remount, 1000 * share);
    await saturate(100_000 * share, 32, (at) => pling.call(tools[at % tools.length]));
    await pling.page.evaluate(expireRequestIds);
    return { page: await heapOf(pling.page), gateway: await gatewayHeap(pling) };
  }
  // Buffers fill and code is compiled during the first two rounds.
  const rounds = [await work(scale), await work(scale), await work(scale)];
  const [, before, after] = rounds;
  for (const where of ['page', 'gateway']) {
    yield {
      measure: `Heap after 100,000 calls and 1,000 remounts, over before: ${where}`,
      most: 1.05,
      values: { Pling: after[where] / before[where] },
      detail: `${rounds.map((round) => (round[where] / 1e6).toFixed(2)).join(', ')} MB after each round`,
    };
  }
}
