import express from 'express';
import { html } from 'hono/html';
import { z } from 'zod';
import { TREATMENTS } from './backend.js';

const MAX_DELAY_MS = 60_000;

/**
 * The back end's controls. A person gets a page. A program gets the settings, the ledger and the
 * records as JSON, and posts the settings that it wants changed.
 */
export function controls({ shop, settings, ledger }, modes) {
  const delay = z.coerce.number().int().min(0).max(MAX_DELAY_MS);
  const treatment = z.enum(Object.keys(TREATMENTS));
  const changes = z
    .strictObject({
      mode: z.enum(Object.keys(modes)),
      writes: treatment,
      byCustomer: z.record(z.string(), treatment),
      latencyMs: delay,
      stallMs: delay,
    })
    .partial();

  return express
    .Router()
    .get('/', (request, response) => {
      response.format({
        json: () =>
          response.json({
            settings,
            ledger,
            customers: shop.list('customers'),
            orders: shop.list('orders'),
          }),
        html: async () =>
          response.send(String(await page(settings, ledger, modes, 'applied' in request.query))),
      });
    })
    .post('/', express.json(), express.urlencoded(), (request, response) => {
      const { data, error } = changes.safeParse(request.body);
      if (error) return void response.status(400).type('text').send(z.prettifyError(error));
      Object.assign(settings, data);
      response.redirect(303, '/backend?applied');
    });
}

const choices = (legend, name, options, chosen) => html`
  <fieldset>
    <legend>${legend}</legend>
    ${Object.entries(options).map(
      ([value, [label, meaning]]) => html`
        <label class="choice">
          <input type="radio" name="${name}" value="${value}" ${value === chosen && 'checked'} />
          <span>${label} <small>${meaning}</small></span>
        </label>
      `,
    )}
  </fieldset>
`;

const milliseconds = (label, name, value) => html`
  <label class="field">
    ${label}
    <input type="number" name="${name}" value="${value}" min="0" max="${MAX_DELAY_MS}" required />
  </label>
`;

const ANSWERS = { 200: 'Accepted', 422: 'Refused, 422', 500: 'Failed, 500' };

const entry = ({ at, what, stored, status }) => html`
  <tr>
    <td>${new Date(at).toLocaleTimeString('en-GB')}</td>
    <td>${what}</td>
    <td>${ANSWERS[status] ?? 'Connection cut'}</td>
    <td><span class="badge ${stored && 'active'}">${stored ? 'stored' : 'not stored'}</span></td>
  </tr>
`;

const page = (settings, ledger, modes, applied) => html`
  <!doctype html>
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>Back end</title>
      <link rel="icon" href="data:," />
      <link rel="stylesheet" href="/pages.css" />
    </head>
    <body>
      <main>
        <div class="heading">
          <h1>Back end</h1>
          <a class="button" href="/">Open the app</a>
        </div>
        ${applied && html`<p class="notice" role="status">The settings are in force.</p>`}
        <form class="card padded" method="post" action="/backend">
          <div class="columns">
            ${choices('Each write', 'writes', TREATMENTS, settings.writes)}
            ${choices('The app, once you reload it', 'mode', modes, settings.mode)}
            <fieldset>
              <legend>Delays, in milliseconds</legend>
              ${milliseconds('Every request', 'latencyMs', settings.latencyMs)}
              ${milliseconds('A stalled write', 'stallMs', settings.stallMs)}
            </fieldset>
          </div>
          <button class="primary">Apply</button>
        </form>
        <div class="heading">
          <h2>Ledger of writes</h2>
          <a class="button" href="/backend">Refresh</a>
        </div>
        <div class="card">
          <table>
            <thead>
              <tr>
                <th>Time</th>
                <th>Write</th>
                <th>Answer</th>
                <th>Effect</th>
              </tr>
            </thead>
            <tbody>
              ${ledger.toReversed().map(entry)}
            </tbody>
          </table>
          ${ledger.length === 0 && html`<p class="empty">Nothing has been written yet.</p>`}
        </div>
      </main>
    </body>
  </html>
`;
