import { form, openApp } from '../harm/app.js';
import { expect } from 'chai';

export { closeApps, form, input } from '../harm/app.js';

/** An app whose action `save` is judged by what its server receives. */
export function openPage(html, options = {}) {
  const page = openApp(html, options);
  page.saving.ms = 0;
  const held = () =>
    [...page.surface.querySelectorAll('input,select,textarea')].map((control) => [
      control.name,
      control.value,
      control.checked,
    ]);
  return Object.assign(page, {
    schema: async () => (await page.capability('save')).inputSchema,
    /** Insists that the call is done, and that the server got one write: these pairs, unescaped. */
    async saves(args, wanted) {
      await page.run('save', args);
      const bodies = (await page.writes()).map((body) =>
        decodeURIComponent(body.replaceAll('+', ' ')),
      );
      expect(bodies).to.eql([wanted]);
    },
    /** Insists that the call fails, sends nothing and leaves the form as it was. Gives the error. */
    async fails(args, code = 'INVALID_PARAMS') {
      const before = held();
      const call = page.invoke('save', args);
      await page.expectRefused(code, call);
      expect(held()).to.eql(before);
      return (await call).error;
    },
    /** As `fails`, and no field is even set and put back. */
    async failsUntouched(args) {
      let events = 0;
      page.surface.addEventListener('input', () => events++);
      const error = await page.fails(args);
      expect({ events, started: !!error.started }).to.eql({ events: 0, started: false });
      return error;
    },
  });
}

export const openForm = (controls, attributes?, buttons?) =>
  openPage(form(controls, attributes, buttons));

/** Options, from their values and labels. */
export const options = (labels) =>
  Object.entries(labels)
    .map(([value, label]) => `<option value="${value}">${label as string}</option>`)
    .join('');

export const list = (name, labels, more = '') =>
  `<select name="${name}" aria-label="${name}" ${more}>${options(labels)}</select>`;
