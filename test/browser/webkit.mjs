import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Builder, Key, until } from 'selenium-webdriver';
import { DriverService } from 'selenium-webdriver/remote/index.js';
import { freePort } from '../../scripts/free-port.mjs';

/** As in the other browsers' launchers. */
const VIEWPORT = { width: 800, height: 600 };
const DIALOG_WAIT_MS = 20_000;

/** With no graphics card, compositing takes most of the time. */
const GTK_SETTINGS = { GDK_BACKEND: 'x11', WEBKIT_DISABLE_COMPOSITING_MODE: '1' };
/** WebKit counts two clicks this close together as a double click. */
const DOUBLE_CLICK = { ms: 510, px: 10 };

/** WebKitGTK has no headless mode. A display of its own also keeps the focus in its window. */
async function startDisplay() {
  const args = ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1280x1024x24'];
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  process.once('exit', () => server.kill());
  const [number] = await once(server.stdout, 'data');
  return { name: `:${String(number).trim()}`, stop: () => server.kill() };
}

/** WebDriver's code for a character, or for a name such as `ArrowDown`. */
function keyCode(key) {
  if (key === 'Enter' || key === '\n') return Key.RETURN;
  if (key.length === 1) return key;
  if (key === 'Backspace') return Key.BACK_SPACE;
  const code = Key[key.replace(/\B[A-Z]/g, '_$&').toUpperCase()];
  if (!code) throw new Error(`WebDriver has no key named "${key}".`);
  return code;
}

/** The part of Puppeteer's page that the runner's commands use. */
function pageOf(driver) {
  const actions = () => driver.actions({ async: true });
  const moveTo = (x, y) => actions().move({ x, y, duration: 0 });
  const pressAll = (keys) =>
    actions()
      .sendKeys(...keys.map(keyCode))
      .perform();
  let lastClick;
  return {
    keyboard: {
      type: (text) => pressAll(text.split('')),
      press: (key) => pressAll([key]),
      down: (key) => actions().keyDown(keyCode(key)).perform(),
      up: (key) => actions().keyUp(keyCode(key)).perform(),
    },
    mouse: {
      move: (x, y) => moveTo(x, y).perform(),
      down: () => actions().press().perform(),
      up: () => actions().release().perform(),
      /** As in the other browsers, it is never the second half of a double click. */
      async click(x, y) {
        const isNear = lastClick && Math.hypot(x - lastClick.x, y - lastClick.y) < DOUBLE_CLICK.px;
        if (isNear) await sleep(Math.max(0, lastClick.at + DOUBLE_CLICK.ms - Date.now()));
        await moveTo(x, y).press().release().perform();
        lastClick = { x, y, at: Date.now() };
      },
    },
    nextDialog: () => driver.wait(until.alertIsPresent(), DIALOG_WAIT_MS),
  };
}

/** A launcher for WebKitGTK, which Playwright cannot drive. */
export function webkitLauncher(driverPath) {
  let display, service, driver, page, activeId;

  async function start() {
    display = await startDisplay();
    const env = { ...process.env, ...GTK_SETTINGS, DISPLAY: display.name };
    const port = await freePort();
    service = new DriverService(driverPath, {
      port,
      args: [`--port=${port}`],
      env,
      loopback: true,
    });
    driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(await service.start())
      .withCapabilities({ browserName: 'MiniBrowser', unhandledPromptBehavior: 'ignore' })
      .build();
    page = pageOf(driver);
    const bars = await driver.executeScript('return outerHeight - innerHeight');
    await driver
      .manage()
      .window()
      .setRect({ ...VIEWPORT, height: VIEWPORT.height + bars });
  }

  return {
    name: 'WebKit',
    // For a launcher of the type `webdriver`, the runner's commands cannot hold a key down.
    type: 'puppeteer',
    initialize: start,
    async stop() {
      await driver?.quit();
      await service?.kill();
      display?.stop();
    },
    async startSession(id, url) {
      activeId = id;
      await driver.get(url);
    },
    async stopSession() {
      activeId = undefined;
      await driver.get('about:blank');
      return {};
    },
    isActive: (id) => id === activeId,
    getBrowserUrl: () => driver.getCurrentUrl(),
    startDebugSession: () => Promise.reject(new Error('Debug in Chromium or Firefox.')),
    getPage: () => page,
  };
}
