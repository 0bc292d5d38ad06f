// `npm test`: installs what is missing, builds, then runs the Node, end-to-end and browser tests.
// `npm test -- firefox` or `-- webkit` runs the browser tests there, and `-- slow` runs the rest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { freePort } from './free-port.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** These build apps on libraries, make hundreds of seeded calls, or sign in many clients. */
const SLOW = [
  'test/frameworks/',
  'test/widgets/libraries.test.ts',
  'test/e2e/admin.test.ts',
  'test/e2e/differential-run.test.ts',
  'test/e2e/interleaving-run.test.ts',
  'test/e2e/outcomes-run.test.ts',
  'test/e2e/sign-in.test.ts',
  'test/package/install.test.ts',
];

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

const [part = 'main'] = process.argv.slice(2);
if (!['main', 'firefox', 'webkit', 'slow'].includes(part)) {
  console.error(`There is no "${part}" part. Give none, "firefox", "webkit" or "slow".`);
  process.exit(1);
}

const installed =
  existsSync('node_modules/vitest') ||
  (await run('npm ci --include=dev --no-audit --no-fund')).passed;
if (!installed || !(await run('npm run build')).passed) process.exit(1);

// These need the packages that were just installed.
const { findChromium, findFirefox, findWebKit, installChromium } = await import('./browsers.mjs');
const { default: which } = await import('which');
if (part === 'firefox' && !findFirefox()) {
  console.error('Firefox is absent. Install it, or set FIREFOX_PATH.');
  process.exit(1);
}
if (part === 'webkit' && !findWebKit()) {
  console.error(
    'WebKitWebDriver or Xvfb is absent. On Debian, install webkit2gtk-driver, xvfb and fonts-dejavu-core.',
  );
  process.exit(1);
}
if (['main', 'slow'].includes(part) && !findChromium()) installChromium();

// Two runners that start together would both find the default port free.
const inBrowser = async (env) => run(`npx wtr --port ${await freePort()}`, { env, held: true });
const half = (name) => inBrowser({ PLING_TEST_BROWSER: part, PLING_TEST_PART: name });
const inHalves = (browser) => ({
  [`The elements in ${browser}`]: half('elements'),
  [`Forms, widgets and whole apps in ${browser}`]: half('controls'),
});
const excluded = SLOW.map((path) => `--exclude "${path.replace(/\/$/, '/**')}"`);

// Most tests wait more than they compute. More than four at once would still fill two cores, and
// upset the tests that keep time.
const suites = {
  main: () => ({
    'Node and end-to-end tests': run(`npx vitest run ${excluded.join(' ')}`),
    'Browser tests': inBrowser(),
  }),
  firefox: () => inHalves('Firefox'),
  webkit: () => inHalves('WebKit'),
  slow: () => ({
    'The slow tests': run(`npx vitest run --maxWorkers 2 ${SLOW.join(' ')}`),
  }),
}[part]();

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
const lacksRedis = part === 'main' && !which.sync('redis-server', { nothrow: true });
if (lacksRedis) console.log('redis-server is absent, so the Redis tests did not run.');
const complete = !process.env.CI || !lacksRedis;
process.exitCode = complete && Object.values(results).every(Boolean) ? 0 : 1;
