import { chromium } from 'playwright-core';
import { findChromium, QUIET_ARGS } from '../../scripts/browsers.mjs';

export function launchChromium({ args = [], ...options } = {}) {
  return chromium.launch({
    executablePath: findChromium(),
    args: [...QUIET_ARGS, ...args],
    ...options,
  });
}
