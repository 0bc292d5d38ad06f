import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { send } from '../support/pling.js';
import { recordIn, SAVES, startDemo } from '../support/shop-demo.js';

const MODES = ['plain', 'turbo', 'htmx'];

let demo;
beforeAll(async () => (demo = await startDemo('server-rendered')));
afterAll(() => demo.close());

describe('a person in the server-rendered demo', () => {
  it.for(MODES)('is refused a taken address, and saves markup as text (%s)', async (mode, test) => {
    const city = '"><b>Porto</b>';
    const { page, customer, stored } = await demo.open({ mode }, test);
    await page.evaluate('window.firstDocument = true');
    await page.getByRole('searchbox').fill(customer.name);
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: customer.name }).click();
    await page.getByRole('link', { name: 'Edit' }).click();

    await page.getByLabel('City').fill(city);
    await page.getByLabel('Email').fill('alder.bakery@example.com');
    await page.keyboard.press('Enter');
    await page.getByText('Another customer has this address.').waitFor();
    expect(await page.getByLabel('Email').getAttribute('aria-invalid')).toBe('true');
    expect(await stored()).toEqual(customer);

    await page.getByLabel('Email').fill(customer.email);
    await page.keyboard.press('Enter');
    await page.getByText('The customer was saved.').waitFor();
    await page.getByText(city).waitFor();
    expect(await stored()).toEqual({ ...customer, city });
    expect(await page.evaluate('"firstDocument" in window')).toBe(mode !== 'plain');
  });

  it('tells the back end to fail, and reads the write in its ledger', async (test) => {
    const { page } = await demo.open({ mode: 'plain' }, test);
    await page.goto(`${demo.url}/backend`);
    await page.getByLabel('Answers 500').check();
    await page.getByRole('button', { name: 'Apply' }).click();
    await page.getByRole('status').waitFor();

    await page.goto(`${demo.url}/customers/2/edit`);
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByRole('heading', { name: 'Something went wrong' }).waitFor();
    await page.goto(`${demo.url}/backend`);
    await page.getByRole('row', { name: /Alder Books.*Failed, 500 not stored/ }).waitFor();
  });
});

it('keeps other sites from reading its pages or posting to them', async () => {
  const { port } = new URL(demo.url);
  const read = await send(port, '/customers', { headers: { host: 'other.example' } });
  const headers = { origin: 'https://other.example' };
  const posted = await send(port, '/backend', { method: 'POST', headers });
  expect([read.status, posted.status]).toEqual([403, 403]);
});

describe.each(MODES)('an agent in the server-rendered demo (%s)', (mode) => {
  it.concurrent.for(SAVES)(
    'searches, opens and saves, and is told $answer.status when the server is set to $writes',
    async ({ writes, held, answer }, test) => {
      const { page, customer, call, succeed, stored } = await demo.open({ mode, writes }, test);
      // A dropped page load leaves the browser's error page, from which the person opens the app.
      let reopened = Promise.resolve();
      page.on('load', () => {
        if (page.url().startsWith('chrome-error:')) reopened = page.goto(demo.url);
      });

      const found = await succeed('customers_search', { q: customer.name });
      const { id, fields } = recordIn(found, customer.name);
      await succeed('customers_open', { record: id });
      await succeed('customers_edit');
      const saved = await call('customers_save', { ...fields, city: 'Porto' });
      await reopened;

      const text = JSON.stringify(saved);
      expect(saved, text).toMatchObject(answer);
      expect(await stored()).toEqual(held ? { ...customer, city: 'Porto' } : customer);
      if (answer.status === 'done') expect(text).toContain('The customer was saved.');
      if (writes === 'refuse') expect(text).toContain('could not be verified');
    },
  );
});
