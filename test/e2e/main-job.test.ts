import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { createSandbox, eventually, parseCall, ROOT, TODO_DEMO } from '../support/pling.js';

let browser;
let box;
let page;
beforeAll(async () => (browser = await launchChromium()));
afterAll(() => browser.close());
beforeEach(async () => {
  box = await createSandbox();
  page = await browser.newPage();
});
afterEach(async () => {
  await page.close();
  await box.close();
});

const tasks = () => page.locator('#tasks [data-pling-field="text"]').allTextContents();
const press = (name) => page.getByRole('dialog').getByRole('button', { name }).click();

const stdio = (server, options) =>
  box.stdio(['--origin', server.url, '--port', server.port], options);
const http = (server, options) => box.http(server, options);

describe('the main job', () => {
  it.each([
    ['stdio', '2025', stdio],
    ['stdio', '2026', stdio],
    ['HTTP', '2025', http],
    ['HTTP', '2026', http],
  ])('an MCP client operates the todo demo over %s (%s)', async (way, revision, connect) => {
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (entry) => entry.type() === 'error' && problems.push(entry.text()));
    const server = await box.serve([TODO_DEMO]);
    const agent = await connect(server, { name: 'Errand runner', modern: revision === '2026' });
    await page.goto(server.url);

    await eventually(async () => {
      const { tools } = await agent.client.listTools();
      expect(tools.map(({ name }) => name).sort()).toEqual([
        'pling_describe',
        'pling_invoke',
        'pling_result',
        'todo_add',
        'todo_clear_completed',
        'todo_overview',
      ]);
    });
    const description = JSON.stringify(await agent.connected());
    expect(description).toContain('Book the venue');
    expect(description).not.toMatch(/todo.(delete|toggle)/);

    const added = await agent.call('todo_add', { text: 'Buy milk' });
    expect(added).toMatchObject({
      status: 'done',
      changed: { added: [{ id: 't4', fields: { text: 'Buy milk', done: false } }] },
    });
    const all = ['Book the venue', 'Send the invitations', 'Order the cake', 'Buy milk'];
    expect(await tasks()).toEqual(all);

    const refused = await agent.client.callTool({
      name: 'pling_invoke',
      arguments: { capability: 'todo.delete', input: { record: 't4' } },
    });
    expect(refused.isError).toBe(true);
    expect(parseCall(refused)).toMatchObject({ status: 'failed', code: 'CAPABILITY_NOT_EXPOSED' });

    const denied = agent.call('todo_clear_completed');
    const asker = way === 'HTTP' ? 'An agent over HTTP' : 'Errand runner';
    await page.getByRole('dialog').getByText(asker).waitFor();
    await press('Deny');
    expect(await denied).toMatchObject({ status: 'failed', code: 'PERMISSION_DENIED' });
    expect(await tasks()).toEqual(all);

    const approved = agent.call('todo_clear_completed');
    await press('Approve');
    expect(await approved).toMatchObject({ status: 'done', changed: { removed: ['t1'] } });
    expect(await tasks()).toEqual(all.slice(1));
    expect((await agent.call('todo_overview')).data).toEqual({
      total: 3,
      completed: 0,
      remaining: 3,
    });
    expect(problems).toEqual([]);
  });

  it('npm start prints a configuration that works as pasted and holds no secret', async () => {
    const running = box.start(['--port', 0], { script: join(ROOT, 'scripts/start.mjs') });
    const [text] = await running.printed(/^\{\n.*^\}/ms);
    await page.goto(/Open +(\S+)/.exec(running.stdout)[1]);

    const agent = await box.stdio([], {
      server: { env: {}, ...JSON.parse(text).mcpServers.pling },
    });
    await agent.connected();
    expect((await agent.call('todo_add', { text: 'Pasted' })).status).toBe('done');
    for (const secret of Object.values(box.tokens()).slice(1)) {
      expect(running.stdout + running.stderr).not.toContain(secret);
    }
    expect(await running.stop()).toBe(0);
  });
});
