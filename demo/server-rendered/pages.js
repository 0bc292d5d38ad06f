import { html } from 'hono/html';
import { STATUSES } from '../shared/backend/sample.js';
import { MAX_TEXT } from '../shared/backend/shop.js';
import { badge, customerTable, orderTable, paged } from './tables.js';

export const customerList = (customers, q, page) => ({
  title: 'Customers',
  content: html`
    <div class="heading">
      <h1>Customers</h1>
      <form
        class="buttons"
        role="search"
        action="/customers"
        data-pling-action="customers.search"
        data-pling-description="Search all customers"
        data-pling-effect="read"
      >
        <input
          type="search"
          name="q"
          value="${q}"
          aria-label="Name, email or city"
          placeholder="Name, email or city"
        />
        <button>Search</button>
      </form>
    </div>
    ${paged(customerTable, customers, page, { q })}
  `,
});

export const orderList = (orders, page) => ({
  title: 'Orders',
  content: html`
    <h1>Orders</h1>
    ${paged(orderTable, orders, page)}
  `,
});

export const customerPage = ({ id, name, email, city, status }, orders) => ({
  title: name,
  content: html`
    <div class="heading">
      <h1>${name}</h1>
      <a
        class="button primary"
        href="/customers/${id}/edit"
        data-pling-action="customers.edit"
        data-pling-description="Show the form for the open customer"
        data-pling-effect="read"
        >Edit</a
      >
    </div>
    <div class="card padded" data-pling-records="customers">
      <dl class="columns" data-pling-record="${id}">
        ${detail('Name', html`<span data-pling-field="name">${name}</span>`)}
        ${detail('Email', html`<span data-pling-field="email">${email}</span>`)}
        ${detail('City', html`<span data-pling-field="city">${city}</span>`)}
        ${detail('Status', badge(status))}
      </dl>
    </div>
    <h2>Orders</h2>
    ${orderTable(orders)}
  `,
});

const detail = (term, value) => html`
  <div>
    <dt>${term}</dt>
    <dd>${value}</dd>
  </div>
`;

/** After a refusal, `values` are those that were sent, and `errors` say what is wrong with them. */
export function editPage(customer, values = customer, errors) {
  const field = (label, name, control) => {
    const error = errors?.[name];
    const invalid = error && html`aria-invalid="true" aria-describedby="${name}-error"`;
    return html`
      <div class="field">
        <label for="${name}">${label}</label>
        ${control(html`id="${name}" name="${name}" ${invalid}`, values[name])}
        ${error && html`<small class="problem" id="${name}-error">${error}</small>`}
      </div>
    `;
  };
  return {
    title: `Edit ${customer.name}`,
    content: html`
      <h1>Edit <span data-pling-state="customer">${customer.name}</span></h1>
      ${errors && problem('The customer was not saved. Correct the marked fields.')}
      <form
        class="card padded narrow"
        method="post"
        action="/customers/${customer.id}/edit"
        data-pling-action="customers.save"
        data-pling-description="Save the open customer"
      >
        ${field('Name', 'name', input('text'))} ${field('Email', 'email', input('email'))}
        ${field('City', 'city', input('text'))} ${field('Status', 'status', select(STATUSES))}
        <div class="buttons">
          <button class="primary">Save</button>
          <a class="button" href="/customers/${customer.id}">Cancel</a>
        </div>
      </form>
    `,
  };
}

const input = (type) => (attributes, value) =>
  html`<input type="${type}" ${attributes} value="${value}" maxlength="${MAX_TEXT}" required />`;

const select = (options) => (attributes, value) => html`
  <select ${attributes}>
    ${options.map((option) => html`<option ${option === value && 'selected'}>${option}</option>`)}
  </select>
`;

const problem = (text) =>
  html`<p class="notice problem" role="alert" data-pling-feedback="error">${text}</p>`;

export const errorPage = (title, text) => ({
  title,
  content: html`
    <h1>${title}</h1>
    ${problem(text)}
    <p><a href="/customers">Back to the customers</a></p>
  `,
});
