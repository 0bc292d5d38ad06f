// `npm run bench`: us, the floor, MCP-B and Playwright MCP, side by side on one page.
//
//   npm run bench -- [--quick] [speed lists firstIndex tokens bytes idle heap]
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { stopAll } from './compare/contenders.mjs';
import { bytes, heap, idle } from './compare/footprint.mjs';
import { firstIndex, lists } from './compare/lists.mjs';
import { chart, TABLE_HEAD, tableRow } from './compare/report.mjs';
import { speed } from './compare/speed.mjs';
import { tokens } from './compare/tokens.mjs';

const PARTS = { speed, lists, firstIndex, tokens, bytes, idle, heap };
const [peers, out] = ['peers', 'out'].map((name) => join(import.meta.dirname, name));

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean' } },
  allowPositionals: true,
});
if (!positionals.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
if (!existsSync(join(peers, 'node_modules'))) {
  execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: peers, stdio: 'inherit' });
}

const rows = [];
console.log(TABLE_HEAD);
for (const name of positionals.length ? positionals : Object.keys(PARTS)) {
  try {
    for await (const row of PARTS[name](values.quick ? 0.2 : 1)) {
      rows.push(row);
      console.log(tableRow(row));
    }
  } finally {
    await stopAll();
  }
}
mkdirSync(out, { recursive: true });
writeFileSync(join(out, 'table.md'), `${[TABLE_HEAD, ...rows.map(tableRow)].join('\n')}\n`);
writeFileSync(join(out, 'chart.svg'), chart(rows));
console.log('\nWrote bench/out/table.md and bench/out/chart.svg.');
