import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import pkg from '../../package.json' with { type: 'json' };
import { ROOT } from '../support/pling.js';
import { EXTENSIONS, FRAMEWORKS, useProjects } from './projects.js';

const projects = useProjects();

const CHECKERS = {
  react: ['tsc', '-p', '.'],
  vue: ['vue-tsc', '-p', '.'],
  svelte: ['svelte-check', '--fail-on-warnings'],
};

test.for(FRAMEWORKS)(
  "%s's own checker passes the demo and the manual's example, and finds wrong keywords",
  { timeout: 180_000 },
  async (framework) => {
    const root = await projects.demo(framework);
    const [program, ...args] = CHECKERS[framework];
    const script = join(ROOT, 'node_modules/.bin', program);
    const check = () => projects.box.run(args, { script, cwd: root });
    const app = `App.${EXTENSIONS[framework]}`;
    const example = await readFile(join(await projects.example(framework), app), 'utf8');
    const write = (code) => writeFile(join(root, `Example${app}`), code);

    await write(example);
    const passed = await check();
    expect(passed.code, passed.stdout).toBe(0);

    await write(
      example
        .replace('effect="read"', 'effect="raed"')
        .replace('<form', '<form data-pling-expect="aded"'),
    );
    const { code, stdout } = await check();
    expect(code).not.toBe(0);
    // Svelte's checker passes over the values of all data attributes.
    const typos = framework === 'svelte' ? ['raed'] : ['raed', 'aded'];
    for (const typo of typos) expect(stdout).toContain(`'"${typo}"'`);
  },
);

test('the manifest lists each element with its attributes', async () => {
  const { modules } = JSON.parse(await readFile(join(ROOT, pkg.customElements), 'utf8'));
  const listed = modules
    .flatMap(({ declarations }) => declarations)
    .map(({ tagName, attributes }) => [tagName, attributes.map(({ name }) => name).join(' ')]);
  expect(Object.fromEntries(listed)).toEqual({
    'pling-surface':
      'app expose bridge token root ignore-requests record-limit webmcp parent-origins',
    'pling-action': 'name description effect confirm input disabled for',
    'pling-approval': 'for timeout words',
    'pling-console': 'for',
    'pling-devtools': 'open',
  });
});
