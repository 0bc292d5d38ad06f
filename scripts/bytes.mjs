import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, minifySync } from 'vite';

const dist = (name) => fileURLToPath(new URL(`../dist/${name}`, import.meta.url));

export const gzipped = (code) => gzipSync(code, { level: 9 }).length;

/** The files of `dist/browser` that its entry imports before it runs, each gzipped apart. */
function measureBrowser() {
  const read = (name) => readFileSync(dist(`browser/${name}`), 'utf8');
  const eager = new Set(['./pling.js']);
  for (const name of eager) {
    for (const [, path] of read(name).matchAll(/\b(?:from|import)\s*"(\.\/[^"]+)"/g))
      eager.add(path);
  }
  return [...eager].reduce((sum, name) => sum + gzipped(read(name)), 0);
}

/** Gzipped bytes that load at once: by an app's bundler, by the module's tag and by the script's. */
export async function measureBytes() {
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    resolve: { conditions: ['browser', 'production'] },
    build: { write: false, rolldownOptions: { input: dist('index.js') } },
  });
  const eager = new Set(output.filter(({ isEntry }) => isEntry));
  for (const { imports } of eager) {
    for (const name of imports) eager.add(output.find(({ fileName }) => fileName === name));
  }
  return {
    atOnce: [...eager].reduce((sum, { code }) => sum + gzipped(code), 0),
    browser: measureBrowser(),
    script: gzipped(readFileSync(dist('pling.js'))),
  };
}

/** Each folder's and dependency's share of the script, largest first, when gzipped alone. */
export async function profileScript() {
  const root = fileURLToPath(new URL('..', import.meta.url));
  // The same modules, from the build that still tells them apart.
  const [{ output }] = await build({ root, mode: 'browser', build: { write: false } });
  const groups = new Map();
  for (const [id, { code }] of output.flatMap(({ modules = {} }) => Object.entries(modules))) {
    const path = relative(root, id);
    const dependency = path.includes('cfworker') ? 'JSON Schema validator' : 'Lit';
    const name =
      /^(src|components)\/\w+(?=\/)/.exec(path)?.[0] ??
      (path.startsWith('node_modules') && dependency);
    if (name)
      groups.set(name, `${groups.get(name) ?? ''}\n${minifySync('part.js', code ?? '').code}`);
  }
  const sizes = [...groups].map(([name, code]) => [name, gzipped(code)]);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  return sizes.map(([name, size]) => [name, size / total]).sort((a, b) => b[1] - a[1]);
}
