import { executeServerCommand, sendKeys } from '@web/test-runner-commands';
import { click } from '../approval/gestures.js';
import { pause } from './unheard.js';

let isComposing = false;

function compose(text, commit) {
  isComposing = !commit;
  return executeServerCommand('compose', { text, commit });
}

/** For a test that composes. WebDriver, which drives WebKit, has no way to an input method. */
export const itComposes = navigator.vendor.startsWith('Apple') ? it.skip : it;

/** Everything here reaches the page from the browser, as trusted events. */
export const person = {
  click,
  press: (key) => sendKeys({ press: key }),
  /** With `gapMs`, one key at a time. */
  async type(text, gapMs = 0) {
    if (!gapMs) return sendKeys({ type: text });
    for (const [at, key] of text.split('').entries()) {
      if (at) await pause(gapMs);
      await sendKeys({ type: key });
    }
  },
  async typeInto(control, text) {
    await click(control);
    await person.type(text);
  },
  compose: (text) => compose(text, false),
  commit: (text) => compose(text, true),
  /** A composition that a failed test leaves open would take the keys of the next ones. */
  stopComposing: async () => isComposing && compose('.', true),
  willAnswerDialog: (how: 'accept' | 'dismiss') => executeServerCommand('answer-next-dialog', how),
};
