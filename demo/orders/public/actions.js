// Markup reaches only what the person has in view. These actions are in script, so that agents
// can work on any order while that view stays where the person left it.
import { CallError } from '/browser/pling.js';
import { rows } from './app.js';
import { euros, find, flag, orders, recall, refund, ship } from './orders.js';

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

function refundable({ record, amount }) {
  const order = orderOf(record);
  const left = order.recent ? order.total - order.refunded : 0;
  if (Math.round(amount * 100) > left) {
    throw new CallError('TOO_MUCH', `The amount can be at most ${euros(left)}.`);
  }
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
      const order = orderOf(record);
      const was = order.flagged;
      rows.get(order).apply(flag)({ value });
      return { record, was };
    },
    undo: ({ record, was }) => rows.get(orderOf(record)).apply(flag)({ value: was }),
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
      return { record };
    },
    undo: ({ record }) => rows.get(orderOf(record)).apply(recall)(),
  },
  {
    id: 'orders.refund',
    description: 'Refund part or all of a recent order',
    effect: 'destructive',
    input: object({
      record: { ...RECORD, title: 'Order' },
      amount: { type: 'number', minimum: 0.01, title: 'Amount in euros' },
      reason: { type: 'string', minLength: 1, maxLength: 120, title: 'Reason' },
    }),
    // Its CallError spares the person a prompt for a refund that cannot be made.
    preview(input) {
      const { customer, total } = refundable(input);
      return `Refund €${input.amount.toFixed(2)} of €${euros(total)} to ${customer}`;
    },
    run: (input) => rows.get(refundable(input)).apply(refund)(input),
  },
];

export function registerActions(surface) {
  for (const action of ACTIONS) surface.register(action);
}
