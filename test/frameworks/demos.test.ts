import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import axe from 'axe-core';
import { describe, expect, test } from 'vitest';
import { eventually, TODO_DEMO } from '../support/pling.js';
import { EXTENSIONS, FRAMEWORKS, STRICT, useProjects } from './projects.js';

const projects = useProjects();

async function start(root) {
  let url, agent;
  if (root === TODO_DEMO) {
    const server = await projects.box.serve([root]);
    ({ url } = server);
    agent = await projects.box.stdio(['--origin', url, '--port', server.port]);
  } else ({ url, agent } = await projects.develop(root));
  const opened = await projects.open(url);
  await agent.connected();
  const texts = () => opened.page.locator('li [data-pling-field=text]').allTextContents();
  return { ...opened, agent, texts };
}

test.for(['plain', ...FRAMEWORKS])('one scenario runs on the %s demo', async (name) => {
  const root = name === 'plain' ? TODO_DEMO : await projects.demo(name);
  const { page, agent, texts, complaints } = await start(root);
  await page.evaluate('window.neverReloaded = true');
  await page.getByLabel('Task', { exact: true }).pressSequentially('My draft');

  const adding = agent.call('todo_add', { text: 'Crème brûlée' });
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  expect(await adding).toMatchObject({
    status: 'done',
    changed: { added: [{ id: 't4', fields: { text: 'Crème brûlée', done: false } }] },
  });
  expect(await page.getByLabel('Task', { exact: true }).inputValue()).toBe('My draft');
  expect(await agent.call('todo_add', { text: '' })).toMatchObject({ code: 'INVALID_PARAMS' });
  expect(
    await agent.call('pling_invoke', { capability: 'todo.delete', input: { record: 't4' } }),
  ).toMatchObject({ code: 'CAPABILITY_NOT_EXPOSED' });

  for (const [button, outcome] of Object.entries({
    Deny: { status: 'failed', code: 'PERMISSION_DENIED' },
    Approve: { status: 'done', changed: { removed: ['t1'] } },
  })) {
    const clearing = agent.call('todo_clear_completed');
    await page.getByRole('button', { name: button, exact: true }).click();
    expect(await clearing).toMatchObject(outcome);
  }
  expect(await texts()).toEqual(['Send the invitations', 'Order the cake', 'Crème brûlée']);
  expect((await agent.call('todo_overview')).data).toEqual({
    total: 3,
    completed: 0,
    remaining: 3,
  });
  expect([await page.evaluate('window.neverReloaded'), complaints]).toEqual([true, []]);
});

describe.for(FRAMEWORKS)('%s', (framework) => {
  test('a bound checkbox, writes sent together, and a dialog with a slow save', async () => {
    const { page, agent, texts, complaints } = await start(await projects.demo(framework));
    for (const value of [true, true, false]) {
      expect((await agent.call('todo_toggle', { record: 't2', value })).status).toBe('done');
      expect(await page.getByLabel('Send the invitations').isChecked()).toBe(value);
      expect((await agent.call('todo_overview')).data.completed).toBe(value ? 2 : 1);
    }

    await Promise.all(
      ['a', 'b', 'c'].map((text) => agent.call('todo_add_many', { texts: [text] })),
    );
    expect((await texts()).slice(3)).toEqual(['a', 'b', 'c']);
    expect(await agent.call('todo_add_many', { texts: [] })).toMatchObject({
      code: 'INVALID_PARAMS',
    });

    const save = (input) => agent.call('pling_invoke', { capability: 'todo.save', input });
    expect((await agent.call('todo_edit', { record: 't3' })).status).toBe('done');
    expect(await save({ text: 'a' })).toMatchObject({
      status: 'failed',
      code: 'VALUE_REJECTED',
      message: expect.stringContaining('Another task has this text.'),
    });
    expect(await save({ text: 'Bake it', priority: 'high' })).toMatchObject({
      status: 'done',
      changed: { updated: [{ id: 't3', fields: { text: 'Bake it', priority: 'high' } }] },
    });
    expect([await page.getByRole('dialog').count(), complaints]).toEqual([0, []]);
  });

  test("the manual's example works, and after a hot reload has the newest handler", async () => {
    const root = await projects.example(framework);
    const { page, agent, complaints } = await start(root);
    expect((await agent.call('notes_add', { text: 'Hi' })).changed.added).toEqual([
      { id: expect.stringMatching(/^[\da-f-]{36}$/), fields: { text: 'Hi' } },
    ]);
    expect((await agent.call('notes_count')).data).toBe(1);

    await page.evaluate('window.neverReloaded = true');
    const app = join(root, `App.${EXTENSIONS[framework]}`);
    await writeFile(app, (await readFile(app, 'utf8')).replace('() => notes.length', '() => 42'));
    await eventually(async () => expect((await agent.call('notes_count')).data).toBe(42));
    await agent.connected();
    expect([await page.evaluate('window.neverReloaded'), complaints]).toEqual([true, []]);
  });

  test('its build works under a strict policy, and passes axe', async () => {
    const built = await projects.build(await projects.demo(framework));
    const url = await projects.host(built, (_, response) =>
      response.setHeader('content-security-policy', `${STRICT}; img-src data:`),
    );
    const { page, invoke, complaints } = await projects.open(url);
    await page.evaluate(axe.source);
    const findings = () => page.evaluate('axe.run({ preload: false }).then((r) => r.violations)');

    expect((await invoke('todo.add', { text: ['a'] })).result.error.code).toBe('INVALID_PARAMS');
    expect((await invoke('todo.add_many', { texts: ['a'] })).after.records).toHaveLength(1);
    expect(await findings()).toEqual([]);
    await invoke('todo.edit', { record: 't2' });
    expect(await findings()).toEqual([]);
    expect((await invoke('todo.clear_completed')).result.error.code).toBe('ACTION_UNAVAILABLE');
    await page.keyboard.press('Escape');
    const clearing = invoke('todo.clear_completed');
    await page.getByRole('button', { name: 'Approve', exact: true }).click();
    expect((await clearing).result.result.changed.records.removed).toEqual(['t1']);
    expect(complaints).toEqual([expect.stringContaining('OUT_OF_REACH')]);
  });
});
