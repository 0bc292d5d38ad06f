import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { recordIn, SAVES, startDemo } from '../support/shop-demo.js';

let demo;
beforeAll(async () => (demo = await startDemo('admin')));
afterAll(() => demo.close());

describe('a person in the react-admin demo', () => {
  it('finds a customer, is refused a taken address, and saves a city', async (test) => {
    const { page, customer, stored } = await demo.open({ mode: 'pessimistic' }, test);
    await page.getByPlaceholder('Search').fill(customer.name);
    await page.getByRole('row', { name: customer.name }).getByLabel('Edit').click();

    await page.getByRole('textbox', { name: 'Email' }).fill('alder.bakery@example.com');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.locator('form').getByText('Another customer has this address.').waitFor();
    expect(await stored()).toEqual(customer);

    await page.getByRole('textbox', { name: 'Email' }).fill(customer.email);
    await page.getByRole('textbox', { name: 'City' }).fill('Porto');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByRole('cell', { name: 'Porto' }).waitFor();
    expect(await stored()).toEqual({ ...customer, city: 'Porto' });
  });
});

describe('an agent in the react-admin demo', () => {
  it('goes to the orders and back, and each answer has the rows that it brought', async (test) => {
    const { succeed } = await demo.open({ mode: 'undoable' }, test);
    const orders = await succeed('orders_list');
    expect(orders.changed.added[0]).toMatchObject({
      id: '1001',
      fields: { customer: 'Alder Bakery' },
    });
    recordIn(await succeed('customers_list'), 'Alder Bakery');
  });

  describe.each(['undoable', 'pessimistic', 'optimistic'])('in %s mode', (mode) => {
    it.concurrent.for(SAVES)(
      'searches, opens and saves, and is told $answer.status when the server is set to $writes',
      async ({ writes, held, answer }, test) => {
        const { customer, call, succeed, stored } = await demo.open({ mode, writes }, test);

        const found = await succeed('customers_search', { value: customer.name });
        await succeed('customers_open', { record: recordIn(found, customer.name).id });
        const saved = await call('customers_save', { city: 'Porto' });

        expect(saved, JSON.stringify(saved)).toMatchObject(answer);
        expect(await stored()).toEqual(held ? { ...customer, city: 'Porto' } : customer);
        // In optimistic mode the app queues the reason behind its notice of success, for seconds.
        if (writes === 'refuse' && mode !== 'optimistic') {
          expect(JSON.stringify(saved)).toContain('could not be verified');
        }
      },
    );
  });
});
