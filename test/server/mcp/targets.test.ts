import { expect, test } from 'vitest';
import { createRegistry } from '../../../src/surface/assemble.js';
import { DirectoryError } from '../../../src/server/directory.js';
import { eventually, startGateway } from './harness.js';

function registryOf(...actions) {
  const registry = createRegistry();
  for (const action of actions) {
    registry.register({
      description: 'Echo',
      effect: 'read',
      run: (input) => ({ id: action.id, input }),
      ...action,
    });
  }
  return registry;
}

test('with three tabs and none named, nothing is guessed', async () => {
  const gateway = await startGateway();
  const tabs = [];
  for (const title of ['One', 'Two', 'Three']) tabs.push(await gateway.page({ title }));
  const agent = await gateway.agent();
  for (const [tool, args] of [
    ['todo_add', { text: 'Milk' }],
    ['todo_add', { text: 'Milk', key: 'k' }],
    ['pling_describe', {}],
    ['pling_describe', { surface: 'todo' }],
  ]) {
    expect(await agent.call(tool, args)).toMatchObject({
      status: 'failed',
      code: 'AMBIGUOUS_SURFACE',
      surfaces: ['One', 'Two', 'Three'].map((title, n) => ({ id: tabs[n].id, app: 'todo', title })),
    });
  }
  expect(tabs.flatMap(({ todos }) => todos)).toEqual([]);
});

test('each call carries its own target', async () => {
  const gateway = await startGateway();
  const tabs = [await gateway.page(), await gateway.page()];
  const agents = [await gateway.agent(), await gateway.agent({ transport: 'http' })];
  await Promise.all(
    [0, 1, 2, 3, 4, 5].map((n) =>
      agents[n % 2].call('todo_add', { text: `${n}`, surface: tabs[n % 2].id }),
    ),
  );
  expect(tabs.map(({ todos }) => todos.toSorted().join(''))).toEqual(['024', '135']);
});

test('a page id that is gone is refused with the live pages', async () => {
  const gateway = await startGateway();
  const old = await gateway.page();
  await old.leave();
  const live = await gateway.page();
  const agent = await gateway.agent();
  expect(await agent.call('todo_add', { text: 'Milk', surface: old.id })).toEqual({
    status: 'failed',
    code: 'NO_SURFACE',
    message: expect.stringContaining('`surface`'),
    surfaces: [{ id: live.id, app: 'todo', title: 'Tasks' }],
  });
  expect(live.todos).toEqual([]);
});

test('a capability that only one page offers, or an app with one page, needs no id', async () => {
  const gateway = await startGateway();
  await gateway.page();
  await gateway.page({ app: 'mail', registry: registryOf({ id: 'mail.unread' }) });
  const agent = await gateway.agent();
  expect(await agent.call('mail_unread')).toMatchObject({ data: { id: 'mail.unread' } });
  expect(await agent.call('pling_describe', { surface: 'mail' })).toMatchObject({ app: 'mail' });
  expect(await agent.call('pling_invoke', { capability: 'todo.delete' })).toMatchObject({
    status: 'failed',
    code: 'CAPABILITY_NOT_EXPOSED',
  });
});

test('pages that disagree on an effect are listed with the more cautious one', async () => {
  const gateway = await startGateway();
  for (const effect of ['read', 'destructive', 'write']) {
    await gateway.page({ registry: registryOf({ id: 'sync', effect }) });
  }
  const [tool, ...others] = (await (await gateway.agent()).tools()).slice(3);
  expect(others).toEqual([]);
  expect(tool.annotations).toEqual({ readOnlyHint: false, destructiveHint: true });
});

test.each(['1.x', '2026'])('awkward ids and schemas work with %s', async (sdk) => {
  const long = `report.${'x'.repeat(83)}`;
  const text = { type: 'string' };
  const object = (properties) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
  });
  const gateway = await startGateway();
  const registry = registryOf(
    ...['todo.add', 'todo_add', long].map((id) => ({ id })),
    { id: 'form', input: object({ 'user[email]': { ...text, 'x-mcp-header': 'not valid' } }) },
    { id: 'union', input: { oneOf: [object({ a: text }), object({ b: text })] } },
  );
  await gateway.page({ registry });
  const agent = await gateway.agent({ sdk, transport: 'http' });
  const args = { form: { user_email: 'a@b.test' }, union: { input: { b: 'B' } } };
  const answers = [];
  for (const { name } of (await agent.tools()).slice(3)) {
    answers.push((await agent.call(name, args[name])).data);
  }
  expect(answers).toEqual([
    { id: 'form', input: { 'user[email]': 'a@b.test' } },
    { id: long, input: {} },
    { id: 'todo.add', input: {} },
    { id: 'todo_add', input: {} },
    { id: 'union', input: { b: 'B' } },
  ]);
});

test('a name keeps its meaning until the client lists again', async () => {
  const gateway = await startGateway();
  await gateway.page({ registry: registryOf({ id: 'todo_add' }) });
  const agent = await gateway.agent();
  await agent.tools();
  await gateway.page({ registry: registryOf({ id: 'todo.add' }) });
  expect(await agent.call('todo_add')).toMatchObject({ data: { id: 'todo_add' } });
  await agent.tools();
  expect(await agent.call('todo_add')).toMatchObject({ data: { id: 'todo.add' } });
});

test('the list stops at 128 tools, and pling_invoke reaches the rest', async () => {
  const gateway = await startGateway();
  const actions = Array.from({ length: 130 }, (_, n) => ({ id: `a${100 + n}` }));
  await gateway.page({ registry: registryOf(...actions) });
  const agent = await gateway.agent();
  expect(await agent.tools()).toHaveLength(128);
  expect(await agent.call('pling_invoke', { capability: 'a229' })).toMatchObject({
    status: 'done',
  });
});

test('a long list with a huge field is paged and visibly cut', async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  page.todos.push('x'.repeat(1_000_000), ...Array.from({ length: 9999 }, (_, n) => `Task ${n}`));
  const agent = await gateway.agent();
  const first = await agent.call('pling_describe', { limit: 10_000 });
  expect(first).toMatchObject({ total: 10_000, next: 100 });
  expect(first.records[0].fields.text).toMatch(/^x+…$/);
  expect(JSON.stringify(first).length).toBeLessThan(10_000);
  const second = await agent.call('pling_describe', { offset: first.next, limit: 1 });
  expect(second.records).toEqual([{ id: 't101', fields: { text: 'Task 99' } }]);
});

test('record text is marked untrusted, and stays out of the tool list', async () => {
  const gateway = await startGateway();
  const page = await gateway.page({ title: 'Planted title' });
  const agent = await gateway.agent();
  await agent.call('todo_add', { text: 'Planted command' });
  expect(page.todos).toEqual(['Planted command']);
  expect(JSON.stringify(await agent.tools())).not.toContain('Planted');
  expect(await agent.call('pling_describe')).toMatchObject({ untrusted: true, total: 1 });
  expect(agent.client.getInstructions()).toContain('untrusted');
});

test('arguments as models send them are read, or refused by name', async () => {
  const gateway = await startGateway();
  const page = await gateway.page();
  const agent = await gateway.agent();
  const capability = 'todo.add';
  await agent.call('pling_invoke', { capability, input: '{"text":"A"}', surface: null, key: '' });
  await agent.call('todo_add', { text: 'B', key: 7 });
  await agent.call('todo_add', { text: 'B', key: '7' });
  expect(await agent.call('pling_describe', { query: '', record: null })).toMatchObject({
    total: 2,
  });

  for (const [tool, args, name] of [
    ['pling_invoke', {}, 'capability'],
    ['pling_invoke', { capability, text: 'C' }, 'text'],
    ['pling_invoke', { capability, input: [] }, 'input'],
    ['todo_add', { text: 'C', key: {} }, 'key'],
    ['pling_result', { call: 'nonsense' }, 'call'],
    ['pling_describe', { limit: -1 }, 'limit'],
  ]) {
    expect(await agent.call(tool, args)).toEqual({
      status: 'failed',
      code: 'INVALID_REQUEST',
      message: expect.stringContaining(`\`${name as string}\``),
    });
  }
  await expect(agent.call('todo_delete')).rejects.toMatchObject({ code: -32602 });
  expect(page.todos).toEqual(['A', 'B']);
});

test('with the directory down, the fixed tools list and name the fault', async () => {
  const list = () => Promise.reject(new DirectoryError('BACKEND_DOWN', 'Try again.'));
  const agent = await (await startGateway({ directory: { list } })).agent();
  expect(await agent.tools()).toHaveLength(3);
  expect(await agent.call('todo_add')).toMatchObject({ status: 'failed', code: 'BACKEND_DOWN' });
  expect(await agent.call('todo_add', { key: 'k' })).toMatchObject({ status: 'unknown' });
});

test('a hint that throws costs only the hint', async () => {
  const errors = [];
  const gateway = await startGateway({
    noSurfaceHint: () => Promise.reject(new Error('No link')),
    onError: (error) => errors.push(error.message),
  });
  expect(await (await gateway.agent()).call('pling_describe')).toMatchObject({
    code: 'NO_SURFACE',
  });
  await eventually(() => expect(errors).toEqual(['No link']));
});
