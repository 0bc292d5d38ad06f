// Classic pages: every link and form asks the server for a new one. After `npm run build`:
//   node demo/server-rendered/server.js [--mode plain|turbo|htmx] [--port 7472]
import express from 'express';
import { file, serve } from '../shared/backend/serve.js';
import { customerFields } from '../shared/backend/shop.js';
import { layout } from './layout.js';
import { customerList, customerPage, editPage, errorPage, orderList } from './pages.js';

const SCRIPTS = {
  '/pling.js': 'pling-elements/dist/pling.js',
  '/turbo.js': '@hotwired/turbo/dist/turbo.es2017-umd.js',
  '/htmx.js': 'htmx.org/dist/htmx.min.js',
};

await serve({
  port: 7472,
  modes: {
    plain: ['Plain', 'The browser loads each page'],
    turbo: ['Turbo', 'Turbo Drive swaps the body'],
    htmx: ['htmx', 'Boosted links and forms swap its content'],
  },
  createApp,
});

function createApp(backend, pairing) {
  const { shop, settings } = backend;
  const app = express.Router();

  async function render(response, view, status = 200) {
    const { path, headers } = response.req;
    const saved = /(^|; )flash=saved\b/.test(headers.cookie ?? '');
    if (saved) response.clearCookie('flash');
    const flash = saved && 'The customer was saved.';
    const page = await layout({ ...view, path, flash, pairing, mode: settings.mode });
    response.status(status).set('cache-control', 'no-store').send(String(page));
  }

  const notFound = (request, response) =>
    render(response, errorPage('Not found', 'There is no such page.'), 404);

  const withCustomer = (order) => ({
    ...order,
    customer: shop.find('customers', order.customerId),
  });

  for (const [path, name] of Object.entries(SCRIPTS))
    app.get(path, file(import.meta.resolve(name)));
  app.use(backend.latency);

  app.param('id', (request, response, next, id) => {
    request.customer = shop.find('customers', id);
    if (request.customer) next();
    else return notFound(request, response);
  });

  app.get('/', (request, response) => response.redirect('/customers'));

  app.get('/customers', ({ query }, response) => {
    const q = typeof query.q === 'string' ? query.q : '';
    return render(response, customerList(shop.list('customers', { q }), q, query.page));
  });

  app.get('/customers/:id', ({ customer }, response) => {
    const orders = shop.list('orders', { customerId: customer.id }).map(withCustomer);
    return render(response, customerPage(customer, orders));
  });

  app.get('/customers/:id/edit', ({ customer }, response) => render(response, editPage(customer)));

  app.post('/customers/:id/edit', express.urlencoded(), async (request, response) => {
    const { customer } = request;
    const fields = customerFields(request.body);
    const { status, errors } = await backend.saveCustomer(request, customer, fields);
    if (status === 200) {
      response.cookie('flash', 'saved', { httpOnly: true, sameSite: 'lax' });
      response.redirect(303, `/customers/${customer.id}`);
    } else if (status === 422) {
      return render(response, editPage(customer, fields, errors), 422);
    } else if (status === 500) {
      return render(response, errorPage('Something went wrong', 'The change was not saved.'), 500);
    }
  });

  app.get('/orders', ({ query }, response) => {
    return render(response, orderList(shop.list('orders').map(withCustomer), query.page));
  });

  return app.use(notFound);
}
