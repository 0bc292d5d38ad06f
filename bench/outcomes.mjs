// Writes through markup, from an MCP client to Chromium, judged by the ledger of the app's server.
//
//   node bench/outcomes.mjs [--quick] [--writes N] [--seed N] [--only REGEX]
//                           [--no-request-witness] [--fresh-keys] [--wrong-row]
//
// Two writes in three post an entry by one gesture. The rest act on orders, by steps and in batches,
// and --only keeps those of them whose kind and mishap match, as in "batch of edit, reload".
// The flags of the second line each break something, so that the run must fail.
//
// The seed fixes each write: how the app saves it, what the server does with it, and what goes wrong
// meanwhile. Which tab takes it, and how it falls among the feed and the polls, is up to the machine.
// Exits with 1 on a false outcome, an `unknown` or a failure with no cause, or a write that was sent
// twice, never, or for another row.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import { findChromium, QUIET_ARGS } from '../scripts/browsers.mjs';
import { connectAgent } from './faults/agent.mjs';
import { freePort } from '../scripts/free-port.mjs';
import { service } from './faults/processes.mjs';
import { seeded } from './faults/random.mjs';
import { planJobs } from './outcomes/orders/plan.mjs';
import { reportJobs } from './outcomes/orders/report.mjs';
import { createOrders } from './outcomes/orders/store.mjs';
import { openOrdersTab } from './outcomes/orders/tab.mjs';
import { planWrites } from './outcomes/plan.mjs';
import { report, row } from './outcomes/report.mjs';
import { startSite } from './outcomes/site.mjs';
import { openTab } from './outcomes/tab.mjs';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
/** For each of the two apps. */
const MAX_TABS = 6;
/** A tab takes seconds to open, so a short run has fewer. */
const WRITES_PER_TAB = 10;
const JOBS_PER_TAB = 5;
/** Longer than the app ever holds a save back. */
const LAST_SAVES_MS = 1200;

const { values: flags } = parseArgs({
  options: {
    quick: { type: 'boolean' },
    writes: { type: 'string' },
    seed: { type: 'string', default: '1' },
    only: { type: 'string' },
    'no-request-witness': { type: 'boolean' },
    'fresh-keys': { type: 'boolean' },
    'wrong-row': { type: 'boolean' },
  },
});
const total = Number(flags.writes ?? (flags.quick ? 45 : 1500));
const seed = Number(flags.seed);
if (![total, seed].every((value) => Number.isInteger(value) && value > 0)) {
  console.error('--writes and --seed take whole numbers above 0.');
  process.exit(2);
}

const home = mkdtempSync(join(tmpdir(), 'pling-outcomes-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));
const env = {
  ...process.env,
  XDG_CONFIG_HOME: home,
  PLING_PAGE_TOKEN: randomUUID(),
  PLING_AGENT_TOKEN: randomUUID(),
};

const jobCount = Math.floor(total / 3);
const writes = flags.only ? [] : planWrites(total - jobCount, seeded(seed));
const jobs = planJobs(jobCount, seeded(seed)).filter(({ kind, mishap }) =>
  new RegExp(flags.only ?? '').test(`${kind}, ${mishap}`),
);
const orders = createOrders({ jobs, random: seeded(-seed), wrongRow: flags['wrong-row'] });
const port = await freePort();
const site = await startSite({
  writes,
  orders,
  random: seeded(~seed),
  bridge: `ws://127.0.0.1:${port}/bridge`,
  token: env.PLING_PAGE_TOKEN,
  unheard: flags['no-request-witness'],
});
const args = [CLI, 'serve', '--origin', site.origin, '--port', port];
const gateway = service(port, process.execPath, args, { env });
await gateway.start();
const agent = await connectAgent(port, env.PLING_AGENT_TOKEN);
const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGS });

/** Shares `items` among tabs, and resolves to all that those give for them. */
async function inTabs(items, perTab, open) {
  const waiting = items.values();
  const results = [];
  const length = Math.min(MAX_TABS, Math.ceil(items.length / perTab));
  await Promise.all(
    Array.from({ length }, async (_, index) => {
      const tab = await open(index);
      for (const item of waiting) results.push(await tab.write(item));
    }),
  );
  return results.flat();
}

try {
  const started = performance.now();
  const setting = { browser, agent, site, orders, freshKeys: flags['fresh-keys'] };
  const [told, runs] = await Promise.all([
    inTabs(writes, WRITES_PER_TAB, (index) => openTab({ ...setting, app: `tab${index}` })),
    inTabs(jobs, JOBS_PER_TAB, (index) => openOrdersTab({ ...setting, app: `orders${index}` })),
  ]);
  // A save that was called failed too early may still be on its way.
  await sleep(LAST_SAVES_MS);
  await site.settled();

  const seconds = Math.round((performance.now() - started) / 1000);
  row('writes', `${writes.length + jobs.length} (seed ${seed}, ${seconds} s)`);
  const agreed = [report({ writes, told, ledger: site.ledger }), reportJobs(runs, orders)];
  if (agreed.includes(false)) process.exitCode = 1;
} finally {
  await browser.close();
  await agent.close();
  await gateway.kill();
  site.close();
}
