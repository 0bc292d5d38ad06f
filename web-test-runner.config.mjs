import { esbuildPlugin } from '@web/dev-server-esbuild';
import { chromeLauncher } from '@web/test-runner';
import {
  emulateMediaPlugin,
  sendKeysPlugin,
  sendMousePlugin,
} from '@web/test-runner-commands/plugins';
import { playwrightLauncher } from '@web/test-runner-playwright';
import { findChromium, findFirefox, findWebKit, QUIET_ARGS } from './scripts/browsers.mjs';
import { bundlePlugin } from './test/browser/harm/server/bundle.mjs';
import { personPlugin } from './test/browser/harm/server/person.mjs';
import { storeMiddleware } from './test/browser/harm/server/store.mjs';

const ALL = 'test/browser/**/*.test.ts';
const CONTROLS =
  'test/browser/{forms,widgets,steps,handoff,declare,activity,console,devtools}/*.test.ts';
/** `npm test -- firefox` and `-- webkit` run these side by side. */
const PARTS = { controls: CONTROLS, elements: [ALL, `!${CONTROLS}`] };

async function launcher() {
  if (process.env.PLING_TEST_BROWSER === 'webkit') {
    const { webkitLauncher } = await import('./test/browser/webkit.mjs');
    return webkitLauncher(findWebKit());
  }
  if (process.env.PLING_TEST_BROWSER !== 'firefox') {
    return playwrightLauncher({
      launchOptions: { executablePath: findChromium(), args: QUIET_ARGS },
    });
  }
  // Playwright cannot drive a stock Firefox; Puppeteer, behind this launcher, can.
  // The flag lets a test type through the browser's input method.
  const args = ['--remote-allow-system-access'];
  const launchOptions = { browser: 'firefox', executablePath: findFirefox(), args };
  return Object.assign(chromeLauncher({ launchOptions }), { name: 'Firefox' });
}

export default {
  files: PARTS[process.env.PLING_TEST_PART] ?? ALL,
  hostname: '127.0.0.1',
  nodeResolve: { exportConditions: ['browser', 'production'] },
  browsers: [await launcher()],
  // Focus and real key presses need the only tab.
  concurrency: 1,
  browserStartTimeout: 120_000,
  testsStartTimeout: 120_000,
  testsFinishTimeout: 300_000,
  testFramework: { config: { timeout: 20_000 } },
  middleware: [
    (context, next) => {
      const [, status] = /^\/answer\/(\d+)$/.exec(context.path) ?? [];
      return status ? Object.assign(context, { body: '', status: Number(status) }) : next();
    },
    storeMiddleware,
  ],
  plugins: [
    bundlePlugin(),
    personPlugin(),
    esbuildPlugin({ ts: true, target: 'es2022', tsconfig: 'tsconfig.json' }),
    emulateMediaPlugin(),
    sendKeysPlugin(),
    sendMousePlugin(),
  ],
};
