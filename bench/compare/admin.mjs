// The admin task: on stock react-admin, find a customer from page three, change their city and
// status, and delete their three orders. Each side is judged by what the app's server then holds.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { connectPlaywright, newPage, startAdminDemo } from './contenders.mjs';

const CHANGE = { city: 'Porto', status: 'paused' };
/** One for each way, by place in the list. Each is active, on page three, and has three orders. */
const CUSTOMERS = [21, 24, 28];
const PATIENCE_MS = 30_000;

/** Keeps Pling from connecting, so that its note is in none of Playwright's snapshots. */
const UNPAIR = `document.addEventListener('readystatechange', () =>
  document.querySelector('meta[name=pling-pairing]')?.remove());`;

async function until(what, attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const found = await attempt();
    if (found) return found;
    await sleep(50);
  }
  throw new Error(`Waited in vain for ${what}.`);
}

/** Every id comes from an earlier answer. The person approves the deletion once. */
async function withPling({ call }, page, name, count) {
  async function ask(tool, input) {
    const answer = JSON.parse(count(await call(tool, input)));
    if (answer.status !== 'done') throw new Error(JSON.stringify(answer));
    return answer;
  }
  const run = (capability, input) => ask('pling_invoke', { capability, input });

  const home = await ask('pling_describe', {});
  const { changed } = await run(home.lists[0].search, { value: name });
  const customer = changed.added.find(({ fields }) => fields.name === name);
  const edit = home.capabilities.find(({ input }) => input?.properties.city);
  await run(edit.id, { record: customer.id, ...CHANGE });

  const remove = home.unavailable.find(({ id }) => id.includes('delete'));
  const { capabilities } = await run(remove.via);
  const search = capabilities.find(({ effect, input }) => effect === 'read' && input);
  const records = (await run(search.id, { value: name })).changed.added.map(({ id }) => id);
  await Promise.all([
    run(remove.id, { records }),
    page.getByRole('button', { name: 'Approve', exact: true }).click(),
  ]);
}

/**
 * It looks once at each new screen and after each save, and acts only on what it has seen. A look
 * that came too soon is not counted, nor is a wait, since the page would be ready by the time that a model asked.
 */
async function withPlaywright({ call }, name, count, { finds }) {
  const act = async (tool, input) => count(await call(`browser_${tool}`, input));
  const click = (target) => act('click', { target });

  /** Gives a function from a node's line to its ref. `sought` is what `browser_find` asks for. */
  async function look(sought) {
    const seen = await until(sought, async () => {
      const text = await (finds
        ? call('browser_find', { regex: sought })
        : call('browser_snapshot'));
      return !text.includes('No matches') && new RegExp(sought).test(text) && text;
    });
    count(seen);
    return (line) => new RegExp(`${line}.*?\\[ref=(\\w+)`).exec(seen)[1];
  }
  const gone = (text) => call('browser_wait_for', { textGone: text });
  const shown = (text) => call('browser_wait_for', { text });

  let ref = await look('textbox "Search"');
  await act('type', { target: ref('textbox "Search"'), text: name });
  ref = await look(`cell "${name}"`);
  await click(ref(`cell "${name}"`));

  ref = await look('textbox "City"|combobox "Status"|button "Save"');
  const city = { target: ref('textbox "City"'), name: 'City', type: 'textbox', value: CHANGE.city };
  await act('fill_form', { fields: [city] });
  // `browser_fill_form` operates only a native select.
  await click(ref('combobox "Status"'));
  await click((await look(`option "${CHANGE.status}"`))(`option "${CHANGE.status}"`));
  // A disabled button has no ref. A selector saves a look.
  await click('role=button[name="Save"]');
  await shown('Element updated');
  const saved = await look(`cell "${CHANGE.city}"`);

  await click(finds ? 'role=menuitem[name="Orders"]' : saved('paragraph(?=.*: Orders)'));
  await shown('1001');
  ref = await look('textbox "Search"');
  await act('type', { target: ref('textbox "Search"'), text: name });
  await gone('1001');
  await shown(name);
  ref = await look(`checkbox "Select all"|link "${name}"`);
  // The list's own bulk action takes fewer calls than each row's button and dialog.
  await click(ref('checkbox "Select all"'));
  await shown('3 items selected');
  ref = await look('3 items selected|button "Delete"');
  await click(ref('button "Delete"'));
  await gone('3 items selected');
  await look('No Orders? found');
}

/** Has `work` do the task for a customer, and waits until the server holds that and no more. */
async function measure(url, at, work) {
  async function held() {
    const { customers, orders } = await (await fetch(`${url}/backend`)).json();
    return { customers, orders };
  }
  const before = await held();
  const customer = before.customers[at];
  const wanted = {
    customers: before.customers.with(at, { ...customer, ...CHANGE }),
    orders: before.orders.filter(({ customerId }) => customerId !== customer.id),
  };
  const spent = { calls: 0, tokens: 0 };
  const began = performance.now();
  const seconds = () => (performance.now() - began) / 1000;
  await work(customer.name, (answer) => {
    spent.calls++;
    spent.tokens += encode(answer).length;
    return answer;
  });
  const answered = seconds();
  await until('the server to hold the change', async () => isDeepStrictEqual(await held(), wanted));
  return { ...spent, answered, stored: seconds() };
}

export async function* admin() {
  const { url, agent } = await startAdminDemo();
  const page = await newPage();
  await page.goto(url);
  await page.getByRole('cell', { name: 'Alder Bakery' }).waitFor();
  await until('its tools', async () =>
    (await agent.tools()).some(({ name }) => name === 'customers_search'),
  );
  const ours = await measure(url, CUSTOMERS[0], (name, count) =>
    withPling(agent, page, name, count),
  );
  await page.close();

  const playwright = await connectPlaywright({ initScript: UNPAIR });
  async function theirs(at, way) {
    await playwright.call('browser_close');
    await playwright.call('browser_navigate', { url });
    await playwright.call('browser_wait_for', { text: 'Alder Bakery' });
    return measure(url, at, (name, count) => withPlaywright(playwright, name, count, way));
  }
  const [looking, finding] = [
    await theirs(CUSTOMERS[1], { finds: false }),
    await theirs(CUSTOMERS[2], { finds: true }),
  ];

  const values = (key) => ({ Pling: ours[key], 'Playwright MCP': looking[key] });
  yield { measure: 'The admin task: calls', most: looking.calls - 1, values: values('calls') };
  yield {
    measure: 'The admin task: tokens',
    most: Math.floor(looking.tokens / 10),
    values: values('tokens'),
    detail: `Playwright MCP with \`browser_find\` ${finding.tokens}`,
  };
  yield {
    measure: 'The admin task: seconds until the server holds it',
    values: values('stored'),
    detail: `Playwright MCP last answered after ${looking.answered.toFixed(1)}`,
  };
}
