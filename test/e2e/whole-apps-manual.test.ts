import { expect, test } from 'vitest';
import { useAppStage } from '../support/app-stage.js';
import { examples } from '../support/docs.js';

const stage = useAppStage();

const APP = `
  function open(role, name, onclick) {
    $('#layer')?.remove();
    document.body.insertAdjacentHTML('beforeend', \`<div id="layer" role="\${role}"><button class="\${name}">Go</button></div>\`);
    $('#layer button').onclick = onclick;
  }
  $('.more').onclick = () => open('menu', 'delete', () => open('alertdialog', 'yes', async () => {
    $('#layer').remove();
    await send(200, 0, 'delete');
    $('tr').remove();
  }));
  $('form').onsubmit = (event) => (event.preventDefault(), send(200, 0, 'pay'));
  $('pling-surface').expose = 'orders.delete pay';
  $('pling-surface').confirm = () => true;`;

test('the examples of steps, selectors, a handoff and a list on a server work together', async (context) => {
  const app = await stage(context);
  const { page, routes, saved, call, invoke, diagnostics } = app;
  routes.set('/api/parts', ({ searchParams }) => {
    const records = [{ id: 'p1', fields: { name: searchParams.get('query') } }];
    return [200, JSON.stringify({ records, total: 1 })];
  });
  await app.open(
    `${examples('docs/whole-apps.md', 'html').join('')}
    <table><tr data-id="o1"><td>Lamp<td><button class="more">More</button></table>`,
    examples('docs/whole-apps.md', 'js').join('') + APP,
  );

  expect((await call('pling_describe', { query: 'lamp' })).records).toEqual([
    { id: 'o1', list: 'orders', fields: { item: 'Lamp' } },
    { id: 'p1', list: 'parts', fields: { name: 'lamp' } },
  ]);
  expect((await invoke('orders.delete', { records: ['o1'] })).rows).toEqual({ done: ['o1'] });
  const paying = invoke('pay', { amount: '40' });
  await page.getByText('Enter your PIN').waitFor();
  await page.getByLabel('PIN', { exact: true }).fill('8351');
  await page.getByRole('button', { name: 'Pay' }).click();
  expect((await paying).status).toBe('done');
  expect(saved).toEqual(['delete', 'pay']);
  expect((await diagnostics()).filter(({ code }) => code !== 'NOT_DECLARED')).toEqual([]);
});
