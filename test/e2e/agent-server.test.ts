import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { JSDOM } from 'jsdom';
import { createAgentServer } from 'pling-elements/server';
import { expect, onTestFinished, test, vi } from 'vitest';

const html = `<!doctype html>
<pling-surface app="todo" expose="todo.add todo.toggle todo.clear where">
  <form data-pling-action="todo.add"><input name="text" aria-label="Task" required><button>Add</button></form>
  <ul data-pling-records="todo"></ul>
  <button id="clear" data-pling-action="todo.clear" data-pling-effect="destructive">Clear</button>
  <button data-pling-action="todo.hidden">Hidden</button>
  <pling-approval></pling-approval>
</pling-surface>
<script>
  const list = document.querySelector('ul');
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    const row = document.createElement('li');
    row.dataset.plingRecord = 't' + (list.children.length + 1);
    row.innerHTML = '<input type="checkbox" data-pling-field="done" data-pling-action="todo.toggle"><span data-pling-field="text"></span>';
    row.lastChild.textContent = event.target.elements.text.value;
    list.append(row);
  };
  document.querySelector('#clear').onclick = () => list.replaceChildren();
  const surface = document.querySelector('pling-surface');
  surface.confirm = () => true;
  surface.register({ id: 'where', description: 'Where', effect: 'read', run: () => location.href });
</script>`;

function start(options) {
  const server = createAgentServer(options);
  onTestFinished(() => server.dispose());
  return server;
}

const ownHost = (options?) => () =>
  new JSDOM('<main></main>', options).window.document.querySelector('main');

test.each([
  ['a window of its own', undefined],
  ["createHost's element", ownHost({ runScripts: 'dangerously' })],
])('operates HTML in %s, and refuses what needs a person', async (_name, createHost) => {
  const server = start({ target: { html }, createHost });
  const added = await server.callTool('todo/todo.add', { text: 'Milk' });
  expect(added.result.after.records).toMatchObject([
    { id: 't1', fields: { text: 'Milk', done: false } },
  ]);
  const toggled = await server.callTool('todo/todo.toggle', { record: 't1', value: true });
  expect(toggled.result.after.records).toMatchObject([{ fields: { done: true } }]);
  const cleared = await server.callTool('todo/todo.clear');
  expect(cleared.result.result.error).toMatchObject({ code: 'PERMISSION_DENIED' });
  expect(await server.callTool('todo/todo.hidden')).toMatchObject({ code: 404 });
  expect(server.mount.host.localName).toBe(createHost ? 'main' : 'body');
  expect(server.mount.host.querySelectorAll('li')).toHaveLength(1);
});

test.each([
  [undefined, 'http://localhost/'],
  ['https://app.example/tasks', 'https://app.example/tasks'],
])('with the url %s, the page is at %s', async (url, href) => {
  const { result } = await start({ target: { html, url } }).callTool('todo/where');
  expect(result.result.result.data).toBe(href);
});

test('says why HTML cannot be served', async () => {
  const onBridgeDiagnostic = vi.fn();
  const server = start({ target: { html: '<script>missing()</script>' }, onBridgeDiagnostic });
  expect((await server.callTool('a/b')).error).toMatch(
    /^HEADLESS_UNAVAILABLE: .* no <pling-surface>/,
  );
  expect(onBridgeDiagnostic.mock.calls[0][0].detail.message).toContain('missing is not defined');
  expect(() => start({ target: { html }, createHost: ownHost() })).toThrow(/must run scripts/);
});

test('serveComponentMcp serves a headless page on stdio, whatever the page logs', async () => {
  const program = `
    import { createAgentServer, serveComponentMcp } from 'pling-elements/server';
    const server = createAgentServer({ target: { html: process.argv[1] } });
    (await serveComponentMcp(server)).onclose = server.dispose;`;
  const page = `${html}<script>console.log('noise')</script>`;
  const client = new Client({ name: 'test', version: '1' });
  client.onerror = vi.fn();
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: ['--input-type=module', '-e', program, page],
    }),
  );
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('todo/todo.add');
  const { content } = await client.callTool({ name: 'todo/todo.add', arguments: { text: 'Tea' } });
  expect(JSON.parse(content[0].text)).toMatchObject({
    status: 'done',
    changed: { added: [{ id: 't1' }] },
  });
  expect(client.onerror).not.toHaveBeenCalled();
});
