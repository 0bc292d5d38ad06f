// Markup reaches only what the person has in view. These actions are in script, so that agents
// can work on any order while that view stays where the person left it.
import { rows } from './app.js';
import { euros, find, orders, refund, ship } from './orders.js';

const { CallError } = window.Pling;
const RECORD = { type: 'string', description: 'An order number, such as SO-20000' };

const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

function orderOf(record) {
  const order = orders.find(({ id }) => id === record);
  if (!order) throw new CallError('NO_SUCH_ORDER', 'No order has that number. Search for it.');
  return order;
}

const ACTIONS = [
  {
    id: 'orders.search',
    description: 'Find orders by number, customer or status',
    effect: 'read',
    input: object(
      {
        text: { type: 'string', description: 'Part of an order number or a customer' },
        status: { enum: ['Paid', 'Shipped', 'Delivered', 'Refunded'] },
        offset: { type: 'integer', minimum: 0 },
      },
      [],
    ),
    // A handler's result goes to whoever may call it, so this one leaves the amounts out.
    run({ offset = 0, ...filter }) {
      const found = find(filter);
      const page = found.slice(offset, offset + 10);
      return {
        total: found.length,
        orders: page.map(({ id, customer, status }) => ({ id, customer, status })),
      };
    },
  },
  {
    id: 'orders.flag',
    description: 'Flag an order for a person to look at, or unflag it',
    input: object({ record: RECORD, value: { type: 'boolean' } }),
    run({ record, value }) {
      const box = rows.get(orderOf(record)).element.querySelector('input');
      if (box.checked !== value) box.click();
    },
  },
  {
    id: 'orders.ship',
    description: 'Ship a paid order',
    input: object({
      record: RECORD,
      carrier: { enum: ['Post', 'Courier', 'Freight'] },
      tracking: { type: 'string', pattern: '^[A-Z0-9]{6,12}$' },
    }),
    run({ record, ...shipment }) {
      const order = orderOf(record);
      if (order.status !== 'Paid') throw new CallError('NOT_PAID', 'Only a paid order can ship.');
      rows.get(order).apply(ship)(shipment);
    },
  },
  {
    id: 'orders.refund',
    description: 'Refund part or all of a recent order',
    effect: 'destructive',
    input: object({
      record: RECORD,
      amount: { type: 'number', minimum: 0.01, description: 'In euros' },
      reason: { type: 'string', minLength: 1, maxLength: 120 },
    }),
    run({ record, amount }) {
      const order = orderOf(record);
      const left = order.recent ? order.total - order.refunded : 0;
      if (Math.round(amount * 100) > left) {
        throw new CallError('TOO_MUCH', `The amount can be at most ${euros(left)}.`);
      }
      rows.get(order).apply(refund)({ amount });
    },
  },
];

export function registerActions(surface) {
  for (const action of ACTIONS) surface.register(action);
}
