import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, test } from 'vitest';
import pkg from '../../package.json' with { type: 'json' };
import { examples } from '../support/docs.js';
import { eventually, ROOT } from '../support/pling.js';
import { useProjects } from './projects.js';

const projects = useProjects();

async function operate(url, hydratesFunctions = true) {
  const { page, invoke, complaints } = await projects.open(url);
  await page.locator('html[data-hydrated]').waitFor({ state: 'attached' });
  const { result, error } = (await invoke('notes.count')).result;
  expect(result?.data ?? error.code).toBe(hydratesFunctions ? 0 : 'ACTION_UNAVAILABLE');
  expect((await invoke('notes.add', { text: 'Hi' })).after.records).toEqual([
    { id: expect.stringMatching(/^[\da-f-]{36}$/), fields: { text: 'Hi' } },
  ]);
  await eventually(async () => expect((await invoke('notes.count')).result.result?.data).toBe(1));
  expect(complaints).toEqual([]);
}

test('each entry point imports in bare Node, and touches no browser global', async () => {
  const entries = Object.keys(pkg.exports).filter((entry) => !/\.js(on)?$/.test(entry));
  const root = await projects.folder({
    'import.js': `for (const entry of ${JSON.stringify(entries)}) await import('pling-elements' + entry.slice(1));
      console.log(typeof window, typeof document);`,
  });
  expect(await projects.box.run([], { script: join(root, 'import.js') })).toEqual({
    code: 0,
    stdout: 'undefined undefined\n',
    stderr: '',
  });
});

const HYDRATED = "document.documentElement.dataset.hydrated = ''";
const RENDERERS = {
  react: {
    main: 'main.tsx',
    server: `import { createElement } from 'react';
      import { renderToString } from 'react-dom/server';
      import { App } from './App';
      export default renderToString(createElement(App));`,
    client: `import { StrictMode, useEffect } from 'react';
      import { hydrateRoot } from 'react-dom/client';
      import { App } from './App';
      const Root = () => (useEffect(() => { ${HYDRATED} }), <App />);
      hydrateRoot(document.querySelector('#app'), <StrictMode><Root /></StrictMode>);`,
  },
  vue: {
    main: 'main.ts',
    server: `import { createSSRApp } from 'vue';
      import { renderToString } from 'vue/server-renderer';
      import App from './App.vue';
      export default await renderToString(createSSRApp(App));`,
    client: `import { createSSRApp } from 'vue';
      import App from './App.vue';
      createSSRApp(App).mount('#app');
      ${HYDRATED};`,
  },
};

test.for(Object.keys(RENDERERS))(
  '%s hydrates quietly over elements that are already defined',
  async (framework) => {
    const { main, server, client } = RENDERERS[framework];
    const root = await projects.example(framework);
    await writeFile(join(root, 'server.js'), server);
    await writeFile(join(root, main), client);
    const vite = await createServer({
      ...(await projects.config(root, 0)),
      cacheDir: join(root, '.server'),
      server: { middlewareMode: true, ws: false },
    });
    const { default: html } = await vite.ssrLoadModule('/server.js').finally(() => vite.close());
    expect(html).toContain('<pling-surface app="notes"');
    const index = join(root, 'index.html');
    await writeFile(index, (await readFile(index, 'utf8')).replace('"app">', `"app">${html}`));

    await operate((await projects.develop(root)).url, framework !== 'react');
  },
);

test('SvelteKit prerenders the example, which then works', { timeout: 180_000 }, async () => {
  const root = await projects.folder({
    'vite.config.js': `import { sveltekit } from '@sveltejs/kit/vite';
      export default { plugins: [sveltekit()], cacheDir: '.cache' };`,
    'svelte.config.js': `import adapter from '@sveltejs/adapter-static';
      export default { kit: { adapter: adapter() } };`,
    'src/app.html': `<!doctype html><html lang="en"><head><link rel="icon" href="data:,">
      %sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>`,
    'src/routes/+layout.js': 'export const prerender = true;',
    'src/routes/+layout.svelte': `<script>
      const { children } = $props();
      $effect(() => { ${HYDRATED} });
      </script>{@render children()}`,
    'src/routes/+page.svelte': examples('docs/svelte.md', 'svelte')[0],
  });
  const script = join(ROOT, 'node_modules/.bin/vite');
  const env = { NODE_ENV: 'production' };
  const { code, stderr } = await projects.box.run(['build'], { script, cwd: root, env });
  expect(code, stderr).toBe(0);
  expect(await readFile(join(root, 'build/index.html'), 'utf8')).toContain('<pling-surface');
  await operate(await projects.host(join(root, 'build')));
});
