import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { startMcpB, startPlaywright, startPling } from './contenders.mjs';

const rows = 1000;
const text = 'Buy oat milk';
const count = (...texts) => texts.reduce((sum, one) => sum + encode(one).length, 0);

function confirmed(answer) {
  if (!answer.includes(text)) throw new Error(`The new task is not in: ${answer.slice(0, 300)}`);
  return answer;
}

async function withPling({ call, page }) {
  const added = await call('todo_add', { text });
  const found = confirmed(await call('pling_describe', { query: 'oat milk' }));
  const clearing = call('todo_clear_completed');
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  return count(added, found, await clearing);
}

async function withMcpB({ call, reset }, search) {
  await reset(rows);
  const added = await call('todo_add', { text });
  const found = confirmed(await call('todo_list', search ? { query: 'oat milk' } : {}));
  return count(added, found, await call('todo_clear_completed'));
}

async function withPlaywright({ call, reset }, search) {
  await reset(rows);
  const look = (words) =>
    search ? call('browser_find', { text: words }) : call('browser_snapshot');
  const before = await look('Clear completed');
  const ref = (name) => new RegExp(`"${name}".*?\\[ref=(\\w+)`).exec(before)[1];
  const added = await call('browser_type', { target: ref('Task'), text, submit: true });
  const found = confirmed(await look('oat milk'));
  return count(
    before,
    added,
    found,
    await call('browser_click', { target: ref('Clear completed') }),
  );
}

/** What a model reads, in o200k tokens. */
export async function* tokens() {
  const pling = await startPling({ rows, expose: 'todo.add todo.toggle todo.clear_completed' });
  const mcpB = await startMcpB({ tools: ['todo_add', 'todo_list', 'todo_clear_completed'] });
  const playwright = await startPlaywright({ tools: [] });
  const list = async (side) => count(JSON.stringify(await side.tools()));
  const described = count(await pling.call('pling_describe'));

  const searching = [await withMcpB(mcpB, true), await withPlaywright(playwright, true)];
  yield {
    measure: 'Tokens to add, confirm and clear at 1,000 rows',
    most: 120,
    chart: true,
    values: {
      Pling: await withPling(pling),
      'MCP-B': await withMcpB(mcpB),
      'Playwright MCP': await withPlaywright(playwright),
    },
    detail: `MCP-B with a search tool written by hand ${searching[0]}; Playwright MCP with \`browser_find\` ${searching[1]}`,
  };
  yield {
    measure: 'Tokens of the tool list, with three capabilities',
    most: 600,
    chart: true,
    values: {
      Pling: await list(pling),
      'MCP-B': await list(mcpB),
      'Playwright MCP': await list(playwright),
    },
  };
  yield {
    measure: 'Tokens of a default `pling_describe`',
    most: 500,
    values: { Pling: described },
  };
}
