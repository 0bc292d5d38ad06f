import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import which from 'which';

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const DISABLED_FEATURES = [
  // Each window would load its address bar's popups as hidden pages, at a second of CPU time.
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxPopup',
  // A process started ahead of need is wasted in a context that lives for one test.
  'SpareRendererForSitePerProcess',
  // Chromium reads only the last `--disable-features`, so Playwright's own list is repeated.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
];

/** Without these, Chromium dials its maker's services and does work that no test needs. */
export const QUIET_ARGS = [
  `--disable-features=${DISABLED_FEATURES.join()}`,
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

/** WebKitGTK's driver, which finds its own browser. It needs a virtual display. */
export function findWebKit() {
  return onPath(['Xvfb']) && onPath(['WebKitWebDriver']);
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
