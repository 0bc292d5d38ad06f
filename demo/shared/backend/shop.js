import { sampleCustomers, sampleOrders, STATUSES } from './sample.js';

export const MAX_TEXT = 80;

const byId = (rows) => new Map(rows.map((row) => [String(row.id), row]));
const textOf = (value) => (typeof value === 'string' ? value.trim() : '');

/** The fields of a customer that a request may set. */
export function customerFields({ name, email, city, status } = {}) {
  return { name: textOf(name), email: textOf(email), city: textOf(city), status: textOf(status) };
}

/** Customers and their orders, kept for as long as the server runs. */
export function createShop() {
  const customers = sampleCustomers();
  const tables = { customers: byId(customers), orders: byId(sampleOrders(customers)) };

  const find = (table, id) => tables[table].get(String(id));

  /** `q` is text to find in any field, or in the name of an order's customer.
   * Every other key names a field, and its value or values. */
  function list(table, { q, ...wanted } = {}) {
    const text = textOf(q).toLowerCase();
    const hasText = (value) => String(value).toLowerCase().includes(text);
    return [...tables[table].values()].filter(
      (row) =>
        [...Object.values(row), find('customers', row.customerId)?.name ?? ''].some(hasText) &&
        Object.entries(wanted).every(([name, values]) => [values].flat().includes(row[name])),
    );
  }

  return {
    find,
    list,

    /** What is wrong with these fields for the customer `id`: a message by field name. */
    check(id, fields) {
      const errors = {};
      if (!/^[^\s@]+@[^\s@]+$/.test(fields.email)) errors.email = 'Enter an email address.';
      if (list('customers', { email: fields.email }).some((other) => other.id !== id)) {
        errors.email = 'Another customer has this address.';
      }
      if (!STATUSES.includes(fields.status)) errors.status = 'Choose a status.';
      for (const [name, value] of Object.entries(fields)) {
        if (!value) errors[name] = 'Fill in this field.';
        if (value.length > MAX_TEXT) errors[name] = `Use at most ${MAX_TEXT} characters.`;
      }
      return errors;
    },

    remove(table, id) {
      tables[table].delete(String(id));
      if (table !== 'customers') return;
      for (const order of list('orders', { customerId: id })) tables.orders.delete(`${order.id}`);
    },
  };
}
