// The devtools panel under load: a full buffer, and 500 more events a second.
import { fileURLToPath } from 'node:url';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import { findChromium, QUIET_ARGS } from '../scripts/browsers.mjs';

const { quick } = parseArgs({ options: { quick: { type: 'boolean' } } }).values;
const HELD = 50_000;
const RATE = 500;
const PHASE_MS = quick ? 2000 : 10_000;
const TURNOVERS = quick ? 1 : 4;

const dist = (name) => fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGS });
const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
const cdp = await page.context().newCDPSession(page);
await page.setContent('<pling-surface app="bench" expose="stock.read"></pling-surface>');
await page.addScriptTag({ path: dist('pling.js') });
await page.addScriptTag({ path: dist('pling-devtools.js') });

// Real calls make the events. One in ten is refused, and each waits for a task of its own.
await page.evaluate(async () => {
  const surface = document.querySelector('pling-surface');
  surface.register({
    id: 'stock.read',
    description: 'Read the stock of an item',
    effect: 'read',
    input: { type: 'object', properties: { item: { type: 'string' } } },
    run: ({ item }) => ({ item, count: item.length, place: 'Aisle 4, second shelf' }),
  });
  let calls = 0;
  window.events = 0;
  await surface.inspect(() => window.events++);
  window.callUntil = async (events) => {
    while (window.events < events) {
      const id = `r${++calls}`;
      const input = { item: calls % 10 ? `item-${calls}` : [] };
      const protocol = 'pling.surface/0.1';
      await surface.handle({ protocol, id, method: 'invoke', capability: 'stock.read', input });
      await scheduler.yield();
    }
  };
  window.longTasks = [];
  new PerformanceObserver((list) =>
    window.longTasks.push(...list.getEntries().map(({ duration }) => duration)),
  ).observe({ type: 'longtask' });
});

const panel = page.locator('pling-devtools-panel');
const addEvents = (count) => page.evaluate((more) => window.callUntil(window.events + more), count);

async function heap() {
  await sleep(1500);
  await cdp.send('HeapProfiler.collectGarbage');
  return (await cdp.send('Runtime.getHeapUsage')).usedSize / 2 ** 20;
}

/** Repeats `act` while events arrive at the set rate. */
async function phase(name, act) {
  const feeding = page.evaluate(
    async ([rate, ms]) => {
      window.longTasks = [];
      const [start, before] = [performance.now(), window.events];
      while (performance.now() - start < ms) {
        await new Promise((resolve) => setTimeout(resolve, 20));
        await window.callUntil(before + ((performance.now() - start) * rate) / 1000);
      }
      return { arrived: ((window.events - before) * 1000) / ms, tasks: window.longTasks };
    },
    [RATE, PHASE_MS],
  );
  for (let round = 0, end = Date.now() + PHASE_MS; Date.now() < end; round++) {
    await act(round);
    await sleep(100);
  }
  const { arrived, tasks } = await feeding;
  return {
    while: name,
    'events a second': Math.round(arrived),
    'tasks over 50 ms': tasks.length,
    'longest, ms': tasks.length ? Math.max(...tasks) : 'under 50',
  };
}

try {
  await page.getByRole('button', { name: /^Open Pling devtools/ }).click();
  await addEvents(HELD);
  await panel.getByText('50,000 events held').waitFor();
  const rows = [await phase('following', () => {})];
  await panel.getByRole('grid').hover();
  rows.push(await phase('scrolling', (round) => page.mouse.wheel(0, round % 8 < 5 ? -3000 : 3000)));
  await panel.getByRole('grid').focus();
  rows.push(await phase('opening calls', () => page.keyboard.press('ArrowUp')));
  await panel.getByLabel('Filter').focus();
  const keys = [...'item-77'.split(''), ...Array(7).fill('Backspace')];
  rows.push(await phase('typing a filter', (round) => page.keyboard.press(keys[round % 14])));
  await panel.getByLabel('Filter').fill('');
  console.table(rows);

  const sizes = [];
  for (let turn = 0; turn <= TURNOVERS; turn++) {
    await addEvents(HELD);
    sizes.push(await heap());
  }
  console.log(
    `Heap after each ${HELD} more events, MiB: ${sizes.map((n) => n.toFixed(1)).join(', ')}`,
  );
  console.log(`Last over first: ${(sizes.at(-1) / sizes[0]).toFixed(2)}`);
} finally {
  await browser.close();
}
