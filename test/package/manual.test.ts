import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useProjects } from '../frameworks/projects.js';
import { examples } from '../support/docs.js';

const projects = useProjects();

test.for([
  ['docs/surface.md', 'done 1\n'],
  ['docs/testing.md', ''],
])('the example of %s runs', async ([page, stdout]) => {
  const folder = await projects.folder({ 'example.js': examples(page, 'js')[0] });
  const ran = await projects.box.run([], { script: join(folder, 'example.js') });
  expect(ran).toEqual({ code: 0, stdout, stderr: '' });
});

test('the examples of markup, of an adapter and of an action in script work together', async () => {
  const html = examples('docs/markup.md', 'html')[0].replace('expose="', 'expose="stock.take ');
  const folder = await projects.folder({
    'index.html': `<link rel="icon" href="data:,">${html}<script type="module" src="/main.js"></script>`,
    'main.js': examples('docs/elements.md', 'js')[0] + examples('docs/controls.md', 'js')[0],
  });
  const { url, agent } = await projects.develop(folder);
  const { page, complaints } = await projects.open(url);
  await page.evaluate(() => {
    document.forms[0].onsubmit = (event) => {
      event.preventDefault();
      const row = document.querySelector('li').cloneNode(true);
      row.dataset.plingRecord = 'o2';
      row.firstElementChild.textContent = event.target.lastChild.textContent;
      document.querySelector('ul').append(row);
    };
  });

  const { records, state } = await agent.connected();
  expect(records).toContainEqual({ id: 'o1', list: 'orders', fields: { item: 'Lamp' } });
  expect(state).toEqual({ open: '1' });
  expect((await agent.call('order_add', { item: 'Desk', tags: ['a', 'b'] })).changed.added).toEqual(
    [{ id: 'o2', fields: { item: 'a b' } }],
  );
  expect((await agent.call('stock_take', { item: 'Lamp', count: 2 })).changed.updated).toEqual([
    { id: 's1', fields: { item: 'Lamp', count: 1 } },
  ]);
  expect((await agent.call('stock_take', { item: 'Sofa', count: 1 })).code).toBe('NO_SUCH_ITEM');
  expect(complaints).toEqual([]);
});
