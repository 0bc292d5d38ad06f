import { expect, test } from 'vitest';
import { useProjects } from '../frameworks/projects.js';

const projects = useProjects();

const form = (id, controls) =>
  `<form data-pling-action="${id}" aria-label="${id}">${controls}<button>Save</button></form>`;

test('only a call to a widget loads what operates widgets', async () => {
  const native = `<input name="city"><input name="due" type="date"><input name="count" type="number">
    <select name="size"><option>s<option>m</select><input name="gift" type="checkbox">`;
  const root = await projects.folder({
    'index.html': `<link rel="icon" href="data:,"><pling-surface expose="native widget">
      ${form('native', native)}${form('widget', '<div contenteditable data-pling-name="note"></div>')}
      <b data-pling-state="saves">0</b></pling-surface><script type="module" src="/main.js"></script>`,
    'main.js': `import 'pling-elements';
      onsubmit = (event) => (event.preventDefault(), document.querySelector('b').textContent++);`,
  });
  const loaded = [];
  const url = await projects.host(await projects.build(root), ({ url }) => void loaded.push(url));
  const { page, invoke } = await projects.open(url);
  const operators = () => loaded.filter((path) => path.includes('operators'));

  const input = { city: 'Rome', due: '2027-01-31', count: 3, size: 'm', gift: true };
  expect((await invoke('native', input)).after.state).toEqual({ saves: '1' });
  await page.evaluate(() =>
    document
      .querySelector('pling-surface')
      .handle({ protocol: 'pling.surface/0.1', id: 'describe', method: 'describe' }),
  );
  expect(operators()).toEqual([]);

  expect((await invoke('widget', { note: 'Hello' })).after.state).toEqual({ saves: '2' });
  expect(operators()).toHaveLength(1);
});
