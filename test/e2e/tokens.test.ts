import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { createSandbox, parseCall } from '../support/pling.js';

const row = (n, text, done) => `<li data-pling-record="t${n}">
  <input type="checkbox" data-pling-field="done" data-pling-action="todo.toggle"
         data-pling-description="Mark a task as done or not done" ${done ? 'checked' : ''}>
  <span data-pling-field="text">${text}</span></li>`;

/** A thousand tasks, of which every third is done. */
const PAGE = `<!doctype html><html lang="en"><head><title>Tasks</title>
  <script src="/pling.js"></script></head><body>
  <pling-surface app="todo" expose="todo.add todo.toggle todo.clear_completed">
    <form data-pling-action="todo.add" data-pling-description="Add a task">
      <input name="text" aria-label="Task" required maxlength="200"> <button>Add</button>
    </form>
    <button id="clear" data-pling-action="todo.clear_completed" data-pling-effect="destructive"
            data-pling-description="Remove every completed task">Clear completed</button>
    <ul data-pling-records="todo">
      ${Array.from({ length: 1000 }, (_, n) => row(n + 1, `Task number ${n + 1}`, n % 3 === 0)).join('')}
    </ul>
    <pling-approval></pling-approval>
  </pling-surface>
  <script>
    const row = ${row.toString()};
    const list = document.querySelector('ul');
    document.forms[0].onsubmit = (event) => {
      event.preventDefault();
      list.insertAdjacentHTML('beforeend', row(1001, event.target.text.value));
      event.target.reset();
    };
    document.querySelector('#clear').onclick = () => {
      for (const box of list.querySelectorAll(':checked')) box.parentNode.remove();
    };
  </script></body></html>`;

let box, browser, page, agent;

beforeAll(async () => {
  box = await createSandbox();
  const server = await box.serve([await box.folder({ 'index.html': PAGE })]);
  browser = await launchChromium();
  page = await browser.newPage();
  await page.goto(server.url);
  agent = await box.http(server);
  await agent.connected();
});

afterAll(async () => {
  await browser.close();
  await box.close();
});

async function read(name, args = {}) {
  const result = await agent.client.callTool({ name, arguments: args });
  return { answer: parseCall(result), tokens: encode(result.content[0].text).length };
}

test('the tool list with three capabilities takes at most 600 tokens', async () => {
  const { tools } = await agent.client.listTools();
  expect(tools).toHaveLength(6);
  expect(encode(JSON.stringify(tools)).length).toBeLessThanOrEqual(600);
});

test('a default pling_describe takes at most 500 tokens', async () => {
  const { answer, tokens } = await read('pling_describe');
  expect(answer.total).toBeGreaterThan(600);
  expect(answer.capabilities).toHaveLength(3);
  expect(tokens).toBeLessThanOrEqual(500);
});

test('adding, confirming and clearing at 1,000 rows takes at most 120 tokens', async () => {
  const added = await read('todo_add', { text: 'Buy oat milk' });
  const confirmed = await read('pling_describe', { query: 'oat milk' });
  const clearing = read('todo_clear_completed');
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  const cleared = await clearing;

  const task = { id: 't1001', fields: { done: false, text: 'Buy oat milk' } };
  expect(added.answer.changed.added).toEqual([task]);
  expect(confirmed.answer.records).toEqual([task]);
  expect(cleared.answer).toMatchObject({ status: 'done', changed: { total: 667 } });
  expect(added.tokens + confirmed.tokens + cleared.tokens).toBeLessThanOrEqual(120);
});
