// `npm test`: installs what is missing, builds, then runs the Node, end-to-end and browser tests.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function passes(command, env) {
  console.log(`\n> ${command}`);
  const options = { stdio: 'inherit', shell: true, env: { ...process.env, ...env } };
  return spawnSync(command, options).status === 0;
}

const installed =
  existsSync('node_modules/vitest') || passes('npm ci --include=dev --no-audit --no-fund');
if (!installed || !passes('npm run build')) process.exit(1);

// These need the packages that were just installed.
const { findChromium, findFirefox, installChromium } = await import('./browsers.mjs');
const { default: which } = await import('which');
if (!findChromium()) installChromium();

const firefox = findFirefox();
const results = {
  'Node and end-to-end tests': passes('npx vitest run'),
  'Browser tests in Chromium': passes('npx wtr'),
  ...(firefox && {
    'Browser tests in Firefox': passes('npx wtr', { PLING_TEST_BROWSER: 'firefox' }),
  }),
};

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
process.exit(complete && Object.values(results).every(Boolean) ? 0 : 1);
