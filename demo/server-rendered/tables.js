import { html } from 'hono/html';

const PAGE_SIZE = 10;
const euros = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });

export const badge = (status) =>
  html`<span class="badge ${status}" data-pling-field="status">${status}</span>`;

export const customerTable = (customers) => html`
  <div class="card">
    <table>
      <thead>
        <tr>
          <th>Name</th>
          <th>Email</th>
          <th>City</th>
          <th>Status</th>
        </tr>
      </thead>
      <tbody data-pling-records="customers">
        ${customers.map(customerRow)}
      </tbody>
    </table>
    ${customers.length === 0 && html`<p class="empty">No customer matches.</p>`}
  </div>
`;

const customerRow = ({ id, name, email, city, status }) => html`
  <tr data-pling-record="${id}">
    <td>
      <a
        href="/customers/${id}"
        data-pling-field="name"
        data-pling-action="customers.open"
        data-pling-description="Open a customer"
        data-pling-effect="read"
        >${name}</a
      >
    </td>
    <td data-pling-field="email">${email}</td>
    <td data-pling-field="city">${city}</td>
    <td>${badge(status)}</td>
  </tr>
`;

export const orderTable = (orders) => html`
  <div class="card">
    <table>
      <thead>
        <tr>
          <th>Order</th>
          <th>Date</th>
          <th>Customer</th>
          <th>Status</th>
          <th class="amount">Total</th>
        </tr>
      </thead>
      <tbody data-pling-records="orders">
        ${orders.map(orderRow)}
      </tbody>
    </table>
  </div>
`;

const orderRow = ({ id, date, customer, status, total }) => html`
  <tr data-pling-record="${id}">
    <td>${id}</td>
    <td data-pling-field="date">${date}</td>
    <td data-pling-field="customer"><a href="/customers/${customer.id}">${customer.name}</a></td>
    <td>${badge(status)}</td>
    <td class="amount" data-pling-field="total">${euros.format(total)}</td>
  </tr>
`;

/** The page of `rows` nearest to the one asked for, with links that keep `query`. */
export function paged(table, rows, asked, query = {}) {
  const last = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  const page = Math.min(last, Math.max(1, Math.trunc(Number(asked)) || 1));
  const link = (label, to) => html`
    <a
      class="button"
      href="?${String(new URLSearchParams({ ...query, page: to }))}"
      data-pling-action="page.${label.toLowerCase()}"
      data-pling-description="Show the ${label.toLowerCase()} page of the list"
      data-pling-effect="read"
      >${label}</a
    >
  `;
  return html`
    ${table(rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE))}
    <nav class="pager" aria-label="Pages">
      <span data-pling-state="showing">Page ${page} of ${last}, ${rows.length} in all</span>
      ${page > 1 && link('Previous', page - 1)} ${page < last && link('Next', page + 1)}
    </nav>
  `;
}
