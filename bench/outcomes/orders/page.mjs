import { shell } from '../page.mjs';
import { STEPS } from './plan.mjs';

const CITY = JSON.stringify({ type: 'object', properties: { city: { type: 'string' } } });

const action = (name, attributes = '') =>
  `<pling-action name="${name}" description="${name} an order" steps="${STEPS[name].join(' ')}"
   ${attributes}></pling-action>`;

export const ordersPage = (options) =>
  shell(options, {
    script: '/orders/app.js',
    exposed: Object.keys(STEPS),
    body: `${action('refund')}
      ${action('delete', 'effect="destructive"')}
      ${action('edit', `input='${CITY}'`)}
      <pling-approval></pling-approval>
      <main></main>`,
  });

/** The arguments of `pling_invoke` that do a planned job. */
export const invocation = ({ id, action: capability, isBatch, records, city, keyed }) => ({
  capability,
  input: { ...(isBatch ? { records } : { record: records[0] }), ...(city && { city }) },
  ...(keyed && { key: id }),
});
