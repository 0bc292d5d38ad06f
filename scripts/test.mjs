// `npm test`: installs what is missing, builds, then runs the Node, end-to-end and browser tests.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { freePort } from './free-port.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** These wait more than most, and follow the shortest of the other suites. */
const LAST = ['test/e2e/admin.test.ts', 'test/outcomes/', 'test/guarantees/'];
/** Installing from git builds the package anew, which starves the other suites. */
const APART = 'test/package/install.test.ts';

/** With `held`, the command's output is returned instead of shown as it comes. */
async function run(command, { env, held } = {}) {
  let output = `\n> ${command}\n`;
  if (!held) process.stdout.write(output);
  const stdio = held ? ['ignore', 'pipe', 'pipe'] : 'inherit';
  const child = spawn(command, { stdio, shell: true, env: { ...process.env, ...env } });
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text) => (output += text));
  }
  const [status] = await once(child, 'close');
  return { passed: status === 0, output: held ? output : '' };
}

const installed =
  existsSync('node_modules/vitest') ||
  (await run('npm ci --include=dev --no-audit --no-fund')).passed;
if (!installed || !(await run('npm run build')).passed) process.exit(1);

// These need the packages that were just installed.
const { findChromium, findFirefox, installChromium } = await import('./browsers.mjs');
const { default: which } = await import('which');
if (!findChromium()) installChromium();

const firefox = findFirefox();

// Most tests wait more than they compute, so the browsers take turns beside the Node tests. More
// at once would fill two cores, and upset the tests that keep time. Those of controls hardly compute.
async function inBrowsers(part) {
  const ends = [];
  for (const name of firefox ? ['chromium', 'firefox'] : ['chromium']) {
    const env = { PLING_TEST_BROWSER: name, PLING_TEST_PART: part };
    // Two runners that start together would both find the default port free.
    ends.push(await run(`npx wtr --port ${await freePort()}`, { env, held: true }));
  }
  return {
    passed: ends.every(({ passed }) => passed),
    output: ends.map(({ output }) => output).join(''),
  };
}
const others = [...LAST, APART]
  .map((path) => `--exclude "${path.replace(/\/$/, '/**')}"`)
  .join(' ');
const ofControls = inBrowsers('controls');
const suites = {
  'Node and end-to-end tests': run(`npx vitest run ${others}`),
  'Browser tests of the elements': inBrowsers('elements'),
  'Browser tests of forms, widgets and whole apps': ofControls,
  'Outcomes, guarantees and the admin demo': ofControls.then(() =>
    run(`npx vitest run --maxWorkers 1 ${LAST.join(' ')}`, { held: true }),
  ),
};

const results = {};
for (const [name, suite] of Object.entries(suites)) {
  const { passed, output } = await suite;
  process.stdout.write(output);
  results[name] = passed;
}

console.log();
for (const [name, passed] of Object.entries(results)) {
  console.log(`${name}: ${passed ? 'passed' : 'FAILED'}`);
}
const absent = [
  !firefox && 'Firefox is absent (install it, or set FIREFOX_PATH), so its tests did not run.',
  !which.sync('redis-server', { nothrow: true }) &&
    'redis-server is absent, so the Redis tests did not run.',
].filter(Boolean);
for (const note of absent) console.log(note);
const complete = !process.env.CI || absent.length === 0;
process.exitCode = complete && Object.values(results).every(Boolean) ? 0 : 1;
