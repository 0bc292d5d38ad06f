import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import which from 'which';

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** Without these, Chromium keeps dialling its maker's services during a test. */
export const QUIET_ARGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

function onPath(names) {
  return names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
}

export function findChromium() {
  const cached = chromium.executablePath();
  return (
    process.env.CHROME_PATH || onPath(CHROMIUM_NAMES) || (existsSync(cached) ? cached : undefined)
  );
}

export function findFirefox() {
  return process.env.FIREFOX_PATH || onPath(['firefox-esr', 'firefox']);
}

export function installChromium() {
  const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    run('apt-get', 'update');
    run('apt-get', 'install', '-y', '--no-install-recommends', 'chromium', 'fonts-liberation');
  } else {
    run(process.execPath, 'node_modules/playwright-core/cli.js', 'install', 'chromium');
  }
}
