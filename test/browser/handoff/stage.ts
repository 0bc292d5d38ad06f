import { closeApps, form, input, openApp } from '../harm/app.js';
import { expect } from 'chai';
import { forgetWithheld } from '../../../src/core/withheld.js';
import { personAt } from '../../../src/markup/person.js';
import { all, button } from '../approval/gestures.js';
import { person } from '../harm/person.js';
import { until } from '../harm/unheard.js';

export const HANDOFF = 'data-pling-handoff="Enter your PIN"';
export const PIN = input('pin', 'type="password" required');
export const ERROR = '<p data-pling-feedback="error"></p>';

/** A form that takes an amount from the agent, and `controls` from the person. */
export const payForm = (controls = PIN, attributes = '', buttons?) =>
  form(input('amount') + controls, `${HANDOFF} ${attributes}`, buttons);

export const open = (html, limits = {}, options = {}) =>
  openApp(html, { limits: { quietMs: 100, expectMs: 300, ...limits }, ...options });

export const note = () => all('[part=handoff]')[0];

export function useHandoffs() {
  // A call would wait for a pause after the last test's keys.
  const typist = personAt(window);
  before(() => Object.defineProperty(typist, 'typingMs', { value: 0, configurable: true }));
  after(() => delete typist.typingMs);
  afterEach(async () => {
    button('Cancel')?.click();
    await until(() => !note());
    closeApps();
    forgetWithheld();
  });
}

/** Begins a call, and gives its `answer` once it is the person's turn. */
export async function begin(page, args = { amount: '40' }, id = 'save') {
  const answer = page.invoke(id, args);
  const early = await Promise.race([answer, until(note).then(() => undefined)]);
  expect(early?.error).to.equal(undefined, JSON.stringify(early));
  return { answer };
}

export async function enter(text) {
  await person.type(text);
  await person.press('Enter');
}

const statusOf = ({ error }) =>
  error ? `${error.unknown ? 'unknown' : 'failed'} ${error.code}` : 'done';

/** Insists on how the call ended and on what the server holds. */
export async function ends(page, answer, status, writes) {
  const result = await answer;
  expect([statusOf(result), await page.writes()]).to.eql([status, writes], JSON.stringify(result));
  expect(note()).to.equal(undefined);
  return result;
}
