// `npm run bench`: us, the floor, MCP-B and Playwright MCP, side by side on one page.
//
//   npm run bench -- [--quick] [--runs N] [PART ...]
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { admin } from './compare/admin.mjs';
import { clock } from './compare/clock.mjs';
import { stopAll } from './compare/contenders.mjs';
import { bytes, heap, idle } from './compare/footprint.mjs';
import { firstIndex, lists } from './compare/lists.mjs';
import { chart, TABLE_HEAD, tableRow } from './compare/report.mjs';
import { saves, wrappers } from './compare/requests.mjs';
import { summarise } from './compare/runs.mjs';
import { firstCalls, speed } from './compare/speed.mjs';
import { tokens } from './compare/tokens.mjs';

const PARTS = {
  speed,
  firstCalls,
  saves,
  wrappers,
  lists,
  firstIndex,
  clock,
  tokens,
  admin,
  bytes,
  idle,
  heap,
};
const [peers, out] = ['peers', 'out'].map((name) => join(import.meta.dirname, name));

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean' }, runs: { type: 'string', default: '5' } },
  allowPositionals: true,
});
if (!positionals.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
const runs = Number(values.runs);
if (!Number.isInteger(runs) || runs < 1) {
  console.error('--runs takes a whole number, such as 5.');
  process.exit(2);
}
if (!existsSync(join(peers, 'node_modules'))) {
  execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: peers, stdio: 'inherit' });
}

/** Each run has processes and a browser of its own. */
async function runOnce(part) {
  const rows = [];
  try {
    for await (const row of part(values.quick ? 0.2 : 1)) rows.push(row);
  } finally {
    await stopAll();
  }
  return rows;
}

const rows = [];
console.log(TABLE_HEAD);
for (const name of positionals.length ? positionals : Object.keys(PARTS)) {
  const all = [];
  while (all.length < runs) all.push(await runOnce(PARTS[name]));
  for (const at of all[0].keys()) {
    rows.push(summarise(all.map((run) => run[at])));
    console.log(tableRow(rows.at(-1)));
  }
}
mkdirSync(out, { recursive: true });
writeFileSync(join(out, 'table.md'), `${[TABLE_HEAD, ...rows.map(tableRow)].join('\n')}\n`);
writeFileSync(join(out, 'chart.svg'), chart(rows));
console.log('\nWrote bench/out/table.md and bench/out/chart.svg.');
