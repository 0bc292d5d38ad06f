import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';
import { build } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useAppStage } from '../support/app-stage.js';
import { examples } from '../support/docs.js';
import { ROOT } from '../support/pling.js';

const stage = useAppStage();
const [driver, witness] = examples('docs/architecture.md', 'ts');
const added = [];
let copy;

/** Does to the copy what the manual says: saves the example, and adds it to a list. */
function add(example, listFile, list) {
  const path = join(copy, /^\/\/ (.+)/.exec(example)[1]);
  const [, name] = /^export \w+ (\w+)/m.exec(example);
  const holder = join(copy, listFile);
  const from = relative(dirname(holder), path).replaceAll('\\', '/').replace(/ts$/, 'js');
  const listed = readFileSync(holder, 'utf8').replace(`${list} = [`, `$&${name},`);
  writeFileSync(path, example);
  writeFileSync(holder, `import { ${name} } from './${from}';\n${listed}`);
  added.push(path);
}

beforeAll(() => {
  copy = mkdtempSync(join(tmpdir(), 'pling-extended-'));
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  for (const name of ['src', 'components', 'package.json', 'tsconfig.json']) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  add(driver, 'src/markup/drivers/widgets/widgets.ts', 'WIDGETS');
  add(witness, 'src/markup/run/operation.ts', 'WITNESSES');
});
afterAll(() => rmSync(copy, { recursive: true }));

test("the manual's driver and witness fit the interfaces", () => {
  const { config } = ts.readConfigFile(join(copy, 'tsconfig.json'), (path) =>
    ts.sys.readFile(path),
  );
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, copy);
  const program = ts.createProgram(added, { ...options, types: [] });
  const faults = added.flatMap((path) =>
    program.getSemanticDiagnostics(program.getSourceFile(path)),
  );
  expect(faults.map(({ messageText }) => messageText)).toEqual([]);
});

test('with them, a call fills a toggle button and hears an invalid control', async (context) => {
  const lib = { formats: ['iife'], name: 'Pling', entry: 'components/index.ts' };
  const [{ output }] = await build({
    root: copy,
    configFile: false,
    logLevel: 'error',
    build: { write: false, minify: false, lib },
  });
  const app = await stage(context);
  const { routes, invoke, saved } = app;
  routes.set('/pling.js', output[0].code);
  await app.open(
    `<form data-pling-action="save" aria-label="Save">
      <div role="button" aria-pressed="false" data-pling-name="urgent">Urgent</div>
      <button>Save</button>
    </form>
    <input required aria-label="Reason"><button id="send" data-pling-action="send">Send</button>`,
    `const toggle = $('[aria-pressed]');
    toggle.onclick = () => (toggle.ariaPressed = toggle.ariaPressed !== 'true');
    $('form').onsubmit = (event) => (event.preventDefault(), send(200, 0, toggle.ariaPressed));
    $('#send').onclick = () => $('input').reportValidity();`,
  );

  expect(await invoke('save', { urgent: true })).toMatchObject({ status: 'done' });
  expect(saved).toEqual(['true']);
  expect(await invoke('send')).toMatchObject({ status: 'failed', code: 'PAGE_REFUSED' });
});
