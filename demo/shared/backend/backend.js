import { setTimeout as sleep } from 'node:timers/promises';
import { createShop } from './shop.js';

const LEDGER_LENGTH = 200;

/** What the back end can be told to do with each write, and how the control page says it. */
export const TREATMENTS = {
  accept: ['Accept', 'Stores the change'],
  stall: ['Stall', 'Stores it after a long wait'],
  refuse: ['Refuse', 'Answers 422, with a reason'],
  fail: ['Fail', 'Answers 500'],
  'drop-before': ['Drop before storing', 'Cuts the connection, and the change is lost'],
  'drop-after': ['Drop after storing', 'Stores the change, then cuts the connection'],
};

/** A shop behind a network that can be told to misbehave. `mode` is for the app to interpret. */
export function createBackend(mode) {
  const shop = createShop();
  // `byCustomer` holds treatments by id, which win over `writes` for those customers' saves.
  const settings = { mode, writes: 'accept', byCustomer: {}, latencyMs: 150, stallMs: 6000 };
  const ledger = [];

  /**
   * Treats one write as the settings say, and enters it in the ledger. `errors` are the app's own
   * objections, by field. Resolves to `{ status, errors? }`, with no status if the connection was
   * cut.
   */
  async function write(request, { what, errors = {}, apply, writes = settings.writes }) {
    if (writes === 'stall') await sleep(settings.stallMs, undefined, { ref: false });
    if (writes === 'refuse') errors = { email: 'This address could not be verified.', ...errors };

    const valid = Object.keys(errors).length === 0;
    const stored = valid && writes !== 'fail' && writes !== 'drop-before';
    if (stored) apply();

    const dropped = writes === 'drop-before' || writes === 'drop-after';
    const status = dropped ? undefined : writes === 'fail' ? 500 : valid ? 200 : 422;
    ledger.push({ at: new Date().toISOString(), what, stored, status });
    if (ledger.length > LEDGER_LENGTH) ledger.shift();
    if (dropped) request.socket.destroy();
    return { status, errors };
  }

  return {
    shop,
    settings,
    ledger,

    /** Middleware that delays a request as a network would. */
    async latency(request, response, next) {
      await sleep(settings.latencyMs);
      next();
    },

    saveCustomer: (request, customer, fields) =>
      write(request, {
        what: `Save customer ${customer.id}: ${Object.values(fields).join(', ').slice(0, 200)}`,
        writes: settings.byCustomer[customer.id],
        errors: shop.check(customer.id, fields),
        apply: () => Object.assign(customer, fields),
      }),

    remove: (request, table, { id }) =>
      write(request, { what: `Delete ${id} from ${table}`, apply: () => shop.remove(table, id) }),
  };
}
