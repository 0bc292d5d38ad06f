// Keyed writes from an MCP client to Chromium while everything between them fails.
//
//   node bench/faults.mjs [--quick] [--writes N] [--seed N] [--nodes 3] [--only REGEX]
//                         [--no-record] [--no-vouch]
//
// The seed fixes which faults come, and after how many writes. Where each one lands within a call
// is up to the machine. Exits with 1 if an answer was untrue, a key had two effects, or a call ran
// after its withdrawal or as another user.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createGateway } from 'pling-elements/server';
import { chromium } from 'playwright-core';
import { findChromium, QUIET_ARGS } from '../scripts/browsers.mjs';
import { connectAgent, createWriter } from './faults/agent.mjs';
import { startLedger } from './faults/ledger.mjs';
import { freePort } from '../scripts/free-port.mjs';
import { service } from './faults/processes.mjs';
import { seeded } from './faults/random.mjs';
import { startRelay } from './faults/relay.mjs';
import { createWithdrawals } from './faults/withdrawals.mjs';

const NODE = fileURLToPath(new URL('faults/node.mjs', import.meta.url));
const OWNER = 'north';
const WRITERS = 6;

const { values: flags } = parseArgs({
  options: {
    quick: { type: 'boolean' },
    writes: { type: 'string' },
    seed: { type: 'string', default: '1' },
    nodes: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
    'no-record': { type: 'boolean' },
    'no-vouch': { type: 'boolean' },
  },
});
const total = Number(flags.writes ?? (flags.quick ? 200 : 10_000));
const writesPerFault = flags.quick ? 20 : 100;
const seed = Number(flags.seed);
const nodeCount = Number(flags.nodes);
if (![total, seed, nodeCount].every((value) => Number.isInteger(value) && value > 0)) {
  console.error('--writes, --seed and --nodes take whole numbers above 0.');
  process.exit(2);
}

const faultRandom = seeded(seed);
const random = seeded(~seed);
const pick = (items, from = random) => items[Math.floor(from() * items.length)];
const pause = (most) => sleep(faultRandom() * most);

const home = mkdtempSync(join(tmpdir(), 'pling-faults-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));
const secret = randomUUID();
// The app's server makes the tokens, so that it can while every node is down.
const issuer = await createGateway({ origins: [], secret, dataDir: home, logger: false });
const ledger = await startLedger({
  owner: OWNER,
  tokenFor: (userId) => issuer.createPageToken({ userId }),
  record: !flags['no-record'],
  vouch: !flags['no-vouch'],
});

let redis;
if (nodeCount > 1) {
  const port = await freePort();
  redis = service(port, 'redis-server', ['--port', port, '--bind', '127.0.0.1', '--save', ''], {
    cwd: home,
  });
  await redis.start();
}

const nodes = [];
while (nodes.length < nodeCount) {
  const port = await freePort();
  const options = {
    origins: [ledger.origin],
    secret,
    dataDir: home,
    waitMs: 2000,
    logger: 'error',
  };
  if (redis) options.redis = `redis://127.0.0.1:${redis.port}`;
  const node = service(port, process.execPath, [NODE, port, JSON.stringify(options)]);
  await node.start();
  nodes.push({ ...node, bridge: `ws://127.0.0.1:${port}/bridge` });
}

async function agentOn({ port }, facts) {
  const { token, sessionId } = await issuer.createSession({ userId: OWNER, ...facts });
  return { ...(await connectAgent(port, token)), sessionId };
}

for (const node of nodes) node.agent = await agentOn(node, { agentId: 'writer' });
const call = (name, input) => pick(nodes).agent.call(name, input);

let holder = nodes[0];
const relay = await startRelay(() => (holder = pick(nodes)).bridge);
const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGS });
const context = await browser.newContext();
const signIn = (user) => context.addCookies([{ name: 'user', value: user, url: ledger.origin }]);
await signIn(OWNER);
const page = await context.newPage();
const devtools = await context.newCDPSession(page);
await devtools.send('Debugger.enable');

async function usable() {
  const deadline = Date.now() + 60_000;
  while ((await call('pling_describe', {})).status !== 'done') {
    if (Date.now() > deadline) throw new Error('The page did not come back within a minute.');
    await sleep(20);
  }
}

async function restart(server, downMs) {
  await server.kill();
  await sleep(downMs);
  await server.start();
}

const withdrawals = createWithdrawals({
  owner: OWNER,
  page,
  relay,
  ledger,
  random: faultRandom,
  signIn,
  usable,
  anyNode: () => pick(nodes),
  agentOn,
  killHolder: (downMs) => restart(holder, downMs),
});

/** Now and then a wait outlasts the bridge's timeout, so that calls arrive past their deadline. */
const faults = {
  'socket cut': () => relay.cut(),
  'page reloaded': () => page.reload(),
  async 'frames delayed'() {
    relay.delayMs = faultRandom() < 0.15 ? 5500 : faultRandom() * 400;
    await pause(600);
    relay.delayMs = 0;
    if (faultRandom() < 0.5) relay.cut();
  },
  // No script runs, while the browser goes on taking the socket's frames.
  async 'page frozen'() {
    const paused = new Promise((resolve) => devtools.once('Debugger.paused', resolve));
    void devtools.send('Runtime.evaluate', { expression: 'debugger' });
    await paused;
    await (faultRandom() < 0.15 ? sleep(5500) : pause(800));
    await devtools.send('Debugger.resume');
  },
  'gateway killed': () => restart(holder, faultRandom() * 500),
  ...(redis && { 'Redis restarted': () => restart(redis, faultRandom() * 500) }),
  ...withdrawals.faults,
};
const chosen = Object.keys(faults).filter((name) => new RegExp(flags.only).test(name));
if (!chosen.length) {
  console.error(`--only matches none of: ${Object.keys(faults).join(', ')}.`);
  process.exit(2);
}

const writer = createWriter({ call, effects: ledger.effects, random });
const injected = new Map();

async function injectFaults() {
  let round = [];
  for (let due = writesPerFault; due < total; due += writesPerFault) {
    while (writer.started < due) await sleep(5);
    // Every kind comes once in each round, in an order that the seed gives.
    if (!round.length) round = chosen;
    const name = pick(round, faultRandom);
    round = round.filter((other) => other !== name);
    injected.set(name, (injected.get(name) ?? 0) + 1);
    await pause(20);
    await faults[name]();
    allowed = due + 2 * writesPerFault - 1;
  }
  allowed = total;
}

/** Writes that may begin before the fault in progress is over, so that none outruns the faults. */
let allowed = 2 * writesPerFault - 1;

async function write() {
  while (writer.started < total) await (writer.started < allowed ? writer.next() : sleep(5));
}

/** With no relay, and after the page has been connected for a while, as a person's would be. */
async function timeRestarts(outages) {
  const [node] = nodes;
  await page.goto(ledger.pageFor(node.bridge));
  await usable();
  const rows = [];
  for (const downMs of outages) {
    await sleep(1100);
    const killed = performance.now();
    await restart(node, downMs);
    const opened = performance.now();
    await usable();
    rows.push([opened - killed, performance.now() - opened].map(Math.round));
  }
  return rows;
}

const row = (name, value) => console.log(`${name.padEnd(44)}${value}`);
try {
  await page.goto(ledger.pageFor(relay.url));
  await usable();
  await Promise.all([injectFaults(), ...Array.from({ length: WRITERS }, write)]);
  const restarts = redis ? [] : await timeRestarts(flags.quick ? [0] : [0, 1000, 2000, 3000, 4000]);

  const { answers, done, failed, unknown, violations } = writer.tally();
  row('keyed writes', `${total} (seed ${seed}, ${nodeCount} node${redis ? 's' : ''})`);
  for (const [name, times] of injected) row(`  ${name}`, times);
  row(
    'answers',
    [...answers.values()].reduce((sum, times) => sum + times),
  );
  for (const [label, times] of [...answers].sort((a, b) => b[1] - a[1])) row(`  ${label}`, times);
  row('ended done', done);
  row('ended failed', failed);
  row('stayed unknown', unknown);
  for (const [name, value] of withdrawals.figures()) row(name, value);
  for (const [name, entries] of Object.entries({ ...violations, ...withdrawals.violations })) {
    row(name, entries.length ? `${entries.length} (entries ${entries.slice(0, 5).join()})` : 0);
    if (entries.length) process.exitCode = 1;
  }
  for (const [outage, ms] of restarts) row(`usable after an outage of ${outage} ms`, `${ms} ms`);
  // A run in which little got through would prove nothing.
  if (done < total * 0.8) {
    console.error('Fewer than four writes in five ended done.');
    process.exitCode = 1;
  }
} finally {
  await browser.close();
  await Promise.all(nodes.map(({ agent }) => agent.close()));
  for (const server of [...nodes, redis]) await server?.kill();
  relay.close();
  ledger.close();
  await issuer.close();
}
