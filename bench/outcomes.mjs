// Writes through markup, from an MCP client to Chromium, judged by the ledger of the app's server.
//
//   node bench/outcomes.mjs [--quick] [--writes N] [--seed N] [--no-request-witness]
//
// The seed fixes each write: how the app saves it, and what the server does with it. Which tab
// takes it, and how it falls among the feed and the polls, is up to the machine. Exits with 1 on a
// false `done`, a false `failed`, an `unknown` with no lost connection, or a write that was sent
// twice or never.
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
import { planWrites } from './outcomes/plan.mjs';
import { report } from './outcomes/report.mjs';
import { startSite } from './outcomes/site.mjs';
import { openTab } from './outcomes/tab.mjs';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const MAX_TABS = 8;
/** A tab takes seconds to open, so a short run has fewer. */
const WRITES_PER_TAB = 10;
/** Longer than the app ever holds a save back. */
const LAST_SAVES_MS = 1200;

const { values: flags } = parseArgs({
  options: {
    quick: { type: 'boolean' },
    writes: { type: 'string' },
    seed: { type: 'string', default: '1' },
    'no-request-witness': { type: 'boolean' },
  },
});
const total = Number(flags.writes ?? (flags.quick ? 48 : 2000));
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

const writes = planWrites(total, seeded(seed));
const port = await freePort();
const site = await startSite({
  writes,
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

try {
  const started = performance.now();
  const waiting = writes.values();
  const told = [];
  const tabs = Math.min(MAX_TABS, Math.ceil(total / WRITES_PER_TAB));
  await Promise.all(
    Array.from({ length: tabs }, async (_, index) => {
      const tab = await openTab({ browser, agent, site, app: `tab${index}` });
      for (const write of waiting) told.push(...(await tab.write(write)));
    }),
  );
  // A save that was called failed too early may still be on its way.
  await sleep(LAST_SAVES_MS);
  await site.settled();

  const seconds = Math.round((performance.now() - started) / 1000);
  if (!report({ seed, seconds, writes, told, ledger: site.ledger })) process.exitCode = 1;
} finally {
  await browser.close();
  await agent.close();
  await gateway.kill();
  site.close();
}
