import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { ROOT } from '../support/pling.js';
import { STRICT, useProjects } from './projects.js';

const projects = useProjects();

async function built(body, main, head = '') {
  const html = `<!doctype html><html lang="en"><head><link rel="icon" href="/icon.svg">${head}
    <script type="module" src="/main.js"></script></head><body>
    <pling-surface expose="add wipe">${body}<pling-approval></pling-approval></pling-surface>`;
  const icon = '<svg xmlns="http://www.w3.org/2000/svg"/>';
  const files = { 'index.html': html, 'main.js': main, 'public/icon.svg': icon };
  files['public/pling.js'] = readFileSync(join(ROOT, 'dist/pling.js'));
  return projects.build(await projects.folder(files));
}

const row = (id, note) =>
  `<li data-pling-record="${id}"><b data-pling-field="text">${note}</b></li>`;

test.for([
  {
    name: 'Turbo',
    main: "import '@hotwired/turbo';",
    form: 'action="/add" method="post"',
    type: 'text/vnd.turbo-stream.html',
    wrap: (html) =>
      `<turbo-stream action="append" target="notes"><template>${html}</template></turbo-stream>`,
  },
  {
    name: 'htmx',
    main: "import 'htmx.org';",
    form: 'hx-post="/add" hx-target="#notes" hx-swap="beforeend"',
    type: 'text/html',
    wrap: (html) => html,
  },
])('a form that $name sends is validated, and not reloaded', async (library) => {
  const folder = await built(
    `<form ${library.form} data-pling-action="add" data-pling-expect="added">
      <input name="text" aria-label="Note" required pattern="\\w+"><button>Add</button></form>
    <ul id="notes" data-pling-records="notes"></ul>`,
    `import 'pling-elements'; ${library.main}`,
  );
  const posted = [];
  const url = await projects.host(folder, async (request, response) => {
    if (request.method !== 'POST') return false;
    const note = new URLSearchParams(await text(request)).get('text');
    response
      .setHeader('content-type', library.type)
      .end(library.wrap(row(posted.push(note), note)));
    return true;
  });
  const { page, invoke, complaints } = await projects.open(url);
  await page.evaluate('window.neverReloaded = true');

  expect((await invoke('add', { text: 'a b' })).result.error.code).toBe('INVALID_PARAMS');
  for (const [id, note] of [
    ['1', 'one'],
    ['2', 'two'],
  ]) {
    const { after } = await invoke('add', { text: note });
    expect(after.records).toEqual([{ id, fields: { text: note } }]);
  }
  expect(posted).toEqual(['one', 'two']);
  expect([await page.evaluate('window.neverReloaded'), complaints]).toEqual([true, []]);
});

const LIT_HOST = `import { html, render } from 'lit';
  render(html\`<button data-pling-action="wipe" data-pling-effect="destructive"
    @click=\${(event) => event.target.nextElementSibling.append('!')}>Wipe</button><b data-pling-state="wiped"></b>\`,
    document.querySelector('main'));`;

test.for([
  ['the module', 'lit-html', "import 'pling-elements';", ''],
  [
    'the script',
    "lit-html 'allow-duplicates'",
    '',
    '<script vite-ignore src="/pling.js"></script>',
  ],
])("%s and the host's Lit both render with trusted-types %s", async ([, allowed, main, head]) => {
  const url = await projects.host(
    await built('<main></main>', main + LIT_HOST, head),
    (_, response) =>
      response.setHeader('content-security-policy', `${STRICT}; trusted-types ${allowed}`),
  );
  const { page, invoke, complaints } = await projects.open(url);
  const wiping = invoke('wipe');
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  expect([(await wiping).after.state, complaints]).toEqual([{ wiped: '!' }, []]);
});

test('a checkbox that is only a Vue component changes its model', async () => {
  const folder = await built(
    '<main></main>',
    `import 'pling-elements';
    import { createApp, h, ref } from 'vue';
    const urgent = ref(false);
    const sent = ref('');
    const onSubmit = (event) => (event.preventDefault(), (sent.value = String(urgent.value)));
    createApp(() =>
      h('form', { onSubmit, 'data-pling-action': 'add', 'aria-label': 'Add' }, [
        h('div', {
          role: 'checkbox', name: 'urgent', 'aria-label': 'Urgent', 'aria-checked': urgent.value,
          onClick: () => (urgent.value = !urgent.value),
        }),
        h('b', { 'data-pling-state': 'sent' }, sent.value),
      ]),
    ).mount('main');`,
  );
  const { invoke } = await projects.open(await projects.host(folder));
  for (const urgent of [true, false]) {
    expect((await invoke('add', { urgent })).after.state).toEqual({ sent: String(urgent) });
  }
});

test.for([
  [
    'React',
    `import { createElement as h, useEffect, useState } from 'react';
    import { createRoot } from 'react-dom/client';
    function App() {
      const [[text, setText], [saved, save], [sent, send]] = [useState(''), useState('old'), useState('')];
      useEffect(() => {
        const timer = text && setTimeout(save, 200, text);
        return () => clearTimeout(timer);
      }, [text]);
      return h('form', { 'data-pling-action': 'add', onSubmit: (event) => (event.preventDefault(), send(saved)) },
        h('input', { name: 'text', value: text, onChange: (event) => setText(event.target.value) }),
        h('b', { 'data-pling-state': 'sent' }, sent));
    }
    createRoot(document.querySelector('main')).render(h(App));`,
  ],
  [
    'Vue',
    `import { createApp, h, ref, watch } from 'vue';
    const [text, saved, sent] = [ref(''), ref('old'), ref('')];
    watch(text, (now) => setTimeout(() => (saved.value = now), 200));
    createApp(() => h('form', { 'data-pling-action': 'add', onSubmit: (event) => (event.preventDefault(), (sent.value = saved.value)) }, [
      h('input', { name: 'text', value: text.value, onInput: (event) => (text.value = event.target.value) }),
      h('b', { 'data-pling-state': 'sent' }, sent.value),
    ])).mount('main');`,
  ],
])('a binding that %s debounces in an effect sends the new value', async ([, app]) => {
  const folder = await built('<main></main>', `import 'pling-elements'; ${app}`);
  const { page, invoke } = await projects.open(await projects.host(folder));
  await page.locator('input').waitFor();
  await invoke('add', { text: 'new' });
  expect(await page.locator('[data-pling-state=sent]').textContent()).toBe('new');
});
