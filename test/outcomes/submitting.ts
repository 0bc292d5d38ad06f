import { it } from 'vitest';
import { noteForm, onSubmit } from '../support/app-stage.js';

export const SAVED = { status: 'done', basis: 'server' };
export const SHOWN = { status: 'done', basis: 'page' };
export const REFUSED = { status: 'failed', code: 'REQUEST_FAILED', started: true };
export const NO_OUTCOME = { status: 'unknown', code: 'NO_OUTCOME' };
export const OBJECTED = { status: 'failed', code: 'PAGE_REFUSED', started: true };

export const ADDED = 'data-pling-expect="added"';
export const ERROR = '<i data-pling-feedback=" Error "></i>';

/**
 * Gives a test that submits the form with `code` as its handler. The answer must match `wanted`,
 * agree with what the server holds, and come again for its key.
 */
export const submittingOn =
  (stage) =>
  (title, wanted, code, options = {}) => {
    const { form, more, script = '', surface, says, saves = wanted.basis === 'server' } = options;
    it.concurrent(title, async (test) => {
      const { expect } = test;
      const app = await stage(test);
      app.page.on('dialog', (dialog) => dialog[options.dialog]());
      await app.open(noteForm(form, more), `${script}\n${onSubmit(code)}`, surface);
      const answer = await app.invoke('add', { text: 'mine' }, { key: 'k' });
      expect(answer).toMatchObject(wanted);
      expect(app.saved.includes('save')).toBe(saves);
      const text = JSON.stringify(answer);
      if (says) expect(text).toMatch(says);
      expect(text).not.toMatch(/\/api|SERVER-BODY|SECRET|"feed-/);
      expect(await app.invoke('add', { text: 'mine' }, { key: 'k' })).toMatchObject(wanted);
    });
  };
