import { html } from 'hono/html';

const EXPOSED = [
  'customers.list customers.search customers.open customers.edit customers.save',
  'orders.list page.next page.previous',
].join(' ');

/** What every page shares. `html` escapes each value that is put into it. */
export const layout = ({ title, content, path, flash, mode, pairing }) => html`
  <!doctype html>
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>${title} · Wholesale</title>
      <link rel="icon" href="data:," />
      <link rel="stylesheet" href="/pages.css" />
      ${pairing}
      <script src="/pling.js"></script>
      ${mode !== 'plain' && html`<script src="/${mode}.js" defer></script>`}
    </head>
    <body ${mode === 'htmx' && html`hx-boost:inherited="true"`}>
      <pling-surface app="wholesale" expose="${EXPOSED}" record-limit="10">
        <header>
          <nav aria-label="Main">
            <strong>Wholesale</strong>
            <a
              href="/customers"
              aria-current="${path.startsWith('/customers') ? 'page' : 'false'}"
              data-pling-action="customers.list"
              data-pling-description="Go to the list of customers"
              data-pling-effect="read"
              >Customers</a
            >
            <a
              href="/orders"
              aria-current="${path === '/orders' ? 'page' : 'false'}"
              data-pling-action="orders.list"
              data-pling-description="Go to the list of orders"
              data-pling-effect="read"
              >Orders</a
            >
            <a href="/backend" target="_blank">Back end</a>
          </nav>
        </header>
        <main>
          ${flash && html`<p class="notice" role="status" data-pling-feedback="success">${flash}</p>`}
          ${content}
        </main>
        <pling-approval></pling-approval>
      </pling-surface>
    </body>
  </html>
`;
