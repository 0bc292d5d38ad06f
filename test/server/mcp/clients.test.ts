import { describe, expect, test } from 'vitest';
import { aborted, eventually, startGateway, WAYS } from './harness.js';

const FIXED = ['pling_describe', 'pling_invoke', 'pling_result'];
const names = (tools) => tools.map(({ name }) => name);

describe.each(WAYS)('the $sdk client over $transport', (way) => {
  test('reaches every capability with a list read before any page', async () => {
    const gateway = await startGateway({ noSurfaceHint: () => 'Open this link.' });
    const agent = await gateway.agent(way);
    expect(names(await agent.tools())).toEqual(FIXED);
    expect(await agent.call('pling_describe')).toEqual({
      status: 'failed',
      code: 'NO_SURFACE',
      message: 'No page is connected. Open this link.',
    });

    const page = await gateway.page();
    const { capabilities } = await agent.call('pling_describe');
    expect(capabilities.map(({ id }) => id)).toEqual(['todo.count', 'todo.add', 'todo.clear']);
    const added = await agent.call('pling_invoke', {
      capability: 'todo.add',
      input: { text: 'Milk' },
    });
    expect(added).toMatchObject({
      status: 'done',
      basis: 'app',
      changed: { added: [{ id: 't1', fields: { text: 'Milk' } }] },
    });
    expect(page.todos).toEqual(['Milk']);
  });

  test('hears when the tool list changes, and only then', async () => {
    const gateway = await startGateway();
    const agent = await gateway.agent(way);
    const notices = await agent.listen();
    const page = await gateway.page();
    await eventually(() => expect(notices).toHaveBeenCalledTimes(1));
    const tools = await agent.tools();
    expect(names(tools)).toEqual([...FIXED, 'todo_add', 'todo_clear', 'todo_count']);

    const second = await gateway.page({ title: 'Second tab' });
    await gateway.page({ token: 'bob', app: 'other', expose: ['todo.add'] });
    expect(await agent.tools()).toEqual(tools);
    await second.leave();
    await page.leave();
    await eventually(() => expect(notices).toHaveBeenCalledTimes(2));
    expect(names(await agent.tools())).toEqual(FIXED);
    expect(notices).toHaveBeenCalledTimes(2);
  });

  test('reads a success in both forms, and a denial as an error in the text', async () => {
    const gateway = await startGateway();
    await gateway.page({ confirm: () => false });
    const agent = await gateway.agent(way);
    const done = await agent.raw('todo_count');
    expect(done.isError).toBeFalsy();
    expect(done.content).toEqual([
      { type: 'text', text: '{"status":"done","basis":"app","data":0}' },
    ]);
    expect(done.structuredContent).toEqual({ status: 'done', basis: 'app', data: 0 });

    const denied = await agent.raw('todo_clear');
    expect(denied.isError).toBe(true);
    expect(denied.structuredContent).toBeUndefined();
    expect(JSON.parse(denied.content[0].text)).toMatchObject({
      status: 'failed',
      code: 'PERMISSION_DENIED',
    });
  });

  test.each([undefined, 'k'])('withdraws the prompt by cancelling (key %s)', async (key) => {
    const gateway = await startGateway();
    const page = await gateway.page();
    page.todos.push('Milk');
    const agent = await gateway.agent(way);
    const controller = new AbortController();
    const call = agent.call('todo_clear', { key }, { signal: controller.signal });
    const prompt = await page.nextPrompt();
    controller.abort();
    await expect(call).rejects.toThrow();
    await aborted(prompt.signal);
    prompt.decide(true);
    expect(await agent.call('todo_count')).toMatchObject({ data: 1 });
  });

  test('gets progress, then pending, then the outcome from the handle', async () => {
    const gateway = await startGateway({ waitMs: 200 });
    const page = await gateway.page();
    page.todos.push('Milk');
    const agent = await gateway.agent(way);
    const progress = [];
    const pending = await agent.raw('todo_clear', {}, { onprogress: (p) => progress.push(p) });
    expect(pending.isError).toBeFalsy();
    const { status, call } = pending.structuredContent;
    expect(status).toBe('pending');
    expect(progress.at(-1).message).toBe('Waiting for the person to approve');
    expect(await agent.call('pling_result', { call })).toMatchObject({ status: 'pending', call });

    (await page.nextPrompt()).decide(true);
    await eventually(async () =>
      expect(await agent.call('pling_result', { call })).toMatchObject({ status: 'done', data: 1 }),
    );
  });

  test('is shown to the person on the page', async () => {
    const gateway = await startGateway();
    const page = await gateway.page();
    const given = way.transport === 'http' && { agentId: 'Desk agent' };
    const agent = await gateway.agent({ ...way, name: 'Desk\u202e\nagent', ...given });
    await agent.tools();
    expect((await page.frame('agents')).agents).toEqual([{ id: 'Desk agent', name: 'Desk agent' }]);
  });
});
