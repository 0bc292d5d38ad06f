import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startDemo } from '../support/shop-demo.js';

let demo;
beforeAll(async () => (demo = await startDemo('admin')));
afterAll(() => demo.close());

describe('a person in the react-admin demo', () => {
  it('finds a customer, is refused a taken address, and saves a city', async () => {
    const customer = await demo.customer();
    const page = await demo.open({ mode: 'pessimistic' });
    await page.getByPlaceholder('Search').fill(customer.name);
    await page.getByRole('row', { name: customer.name }).getByLabel('Edit').click();

    await page.getByLabel('Email').fill('alder.bakery@example.com');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.locator('form').getByText('Another customer has this address.').waitFor();
    expect(await demo.held(customer)).toEqual(customer);

    await page.getByLabel('Email').fill(customer.email);
    await page.getByLabel('City').fill('Porto');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByRole('cell', { name: 'Porto' }).waitFor();
    expect(await demo.held(customer)).toEqual({ ...customer, city: 'Porto' });
  });
});
