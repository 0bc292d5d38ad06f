import express from 'express';
import { z } from 'zod';
import { customerFields } from '../shared/backend/shop.js';

const json = (schema) =>
  z.preprocess((text, context) => {
    try {
      return JSON.parse(text);
    } catch {
      context.addIssue('Not JSON.');
    }
  }, schema);

const listQuery = z.object({
  filter: json(z.looseObject({})).default({}),
  sort: json(z.tuple([z.string(), z.enum(['ASC', 'DESC'])])).default(['id', 'ASC']),
  range: json(z.tuple([z.int().min(0), z.int().min(0)])).default([0, 999]),
});

const compare = (a, b) => (typeof a === 'number' ? a - b : String(a).localeCompare(b));

/** The REST dialect that ra-data-simple-rest speaks. */
export function api(backend) {
  const { shop } = backend;
  const router = express.Router().use(backend.latency, express.json());
  const notFound = (response) => response.status(404).json({ message: 'There is no such record.' });

  function answer(response, { status, errors }, record) {
    if (status === 200) response.json(record);
    if (status === 422) {
      response.status(422).json({ message: Object.values(errors).join(' '), errors });
    }
    if (status === 500) response.status(500).json({ message: 'Something went wrong.' });
  }

  for (const table of ['customers', 'orders']) {
    router.get(`/${table}`, (request, response) => {
      const { data, error } = listQuery.safeParse(request.query);
      if (error) return void response.status(400).json({ message: z.prettifyError(error) });
      const [field, order] = data.sort;
      const [first, last] = data.range;
      const rows = shop.list(table, data.filter).sort((a, b) => compare(a[field], b[field]));
      if (order === 'DESC') rows.reverse();
      response.set('content-range', `${table} ${first}-${last}/${rows.length}`);
      response.json(rows.slice(first, last + 1));
    });

    router
      .route(`/${table}/:id`)
      .all((request, response, next) => {
        request.record = shop.find(table, request.params.id);
        if (request.record) next();
        else notFound(response);
      })
      .get(({ record }, response) => response.json(record))
      .delete(async (request, response) => {
        answer(response, await backend.remove(request, table, request.record), request.record);
      });
  }

  return router.put('/customers/:id', async (request, response) => {
    const { record, body } = request;
    answer(response, await backend.saveCustomer(request, record, customerFields(body)), record);
  });
}
