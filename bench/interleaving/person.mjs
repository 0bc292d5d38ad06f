import { setTimeout as sleep } from 'node:timers/promises';
import { RECORDS } from './plan.mjs';

/** Someone at the page with a real keyboard and mouse, who notes their keys in the page's log. */
export async function personAt(page, { style }) {
  const devtools = await page.context().newCDPSession(page);
  const glance = () => page.evaluate(() => window.watch.glance());
  const note = (type, facts) =>
    page.evaluate(
      ([type, facts]) => {
        const seen = window.watch.glance();
        window.watch.note(type, { ...facts, prompted: seen.prompted });
        return seen;
      },
      [type, facts],
    );

  // Nothing moves on this page, and a person does not wait for a control to be ready.
  const places = await page.evaluate(() =>
    Object.fromEntries(
      [...document.querySelectorAll('.field, button')].map((control) => {
        const { right, top } = control.getBoundingClientRect();
        return [control.name || control.id, [right - 20, top + 10]];
      }),
    ),
  );
  const click = (name) => page.mouse.click(...places[name]);

  /** Puts the caret in a field, and gives whether no prompt got in the way. */
  async function enter({ field, clicksFirst }) {
    const { aim, hasCaret } = await glance();
    if (clicksFirst || aim !== field || !hasCaret) await click(field);
    const seen = await glance();
    return !seen.prompted && seen.aim === field;
  }

  const compose = (text) =>
    devtools.send('Input.imeSetComposition', {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });

  const ACTS = {
    async type({ keys, pace, gapMs, ...aim }) {
      if (!(await enter(aim))) return;
      for (const [at, key] of keys.entries()) {
        if (at) await sleep(gapMs);
        // Playwright's keyboard sends no key events for a character that an American one lacks.
        await devtools.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key });
        const { prompted } = await note('key', { key, field: aim.field, pace, isFirst: !at });
        await devtools.send('Input.dispatchKeyEvent', { type: 'keyUp', key });
        if (prompted) return;
      }
    },

    async compose({ key, gapMs, ...aim }) {
      if (!(await enter(aim))) return;
      await compose('y');
      if ((await glance()).prompted) return;
      await sleep(gapMs);
      await compose('yi');
      await sleep(gapMs);
      await devtools.send('Input.insertText', { text: key });
      await note('key', { key, field: aim.field, pace: 'IME' });
    },

    async move({ step }) {
      const { open } = await glance();
      await click(RECORDS[(RECORDS.indexOf(open) + step) % RECORDS.length]);
    },

    async save() {
      if (style !== 'lone input') await click('save');
      else if (await enter({ field: 'note' })) await page.keyboard.press('Enter');
      // They know that this form empties itself, with whatever they have typed since.
      if (style === 'add form') await page.waitForFunction(() => !window.app.ownSaves);
    },
  };

  async function answer(approves) {
    const read = await page.evaluate(() => window.watch.readPrompt());
    if (!read) return;
    await note('prompt', { text: read.text, approves });
    await page.mouse.click(...read[approves ? 'yes' : 'no']);
  }

  return {
    /** Does each act in turn, after answering any prompt that shows. */
    async perform(acts, approves) {
      for (const { does, afterMs, ...act } of acts) {
        await sleep(afterMs);
        if ((await glance()).prompted) await answer(approves);
        await ACTS[does](act);
      }
    },

    /** Answers prompts until the call of this number has come to `stage`. */
    async attend(number, stage, approves) {
      const next = () => page.evaluate((cue) => window.watch.until(...cue), [number, stage]);
      while ((await next()) === 'prompt') await answer(approves);
    },
  };
}
