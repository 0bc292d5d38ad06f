// Runs the official MCP conformance suite and the Inspector against the built gateway.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { checkersNode } from './checkers-node.mjs';

const HERE = import.meta.dirname;
const BIN = join(HERE, 'node_modules/.bin');

const ON_BOTH = [
  'tools-list',
  'tools-call-simple-text',
  'tools-call-error',
  'tools-call-with-progress',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];

/** docs/mcp.md says why the other scenarios, and the checks below, do not apply. */
const SCENARIOS = {
  '2025-11-25': [...ON_BOTH, 'server-initialize', 'server-session-lifecycle', 'ping'],
  '2026-07-28': [...ON_BOTH, 'server-stateless', 'http-header-validation', 'caching'],
};
const INAPPLICABLE_CHECKS = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2549-prompts-list-caching-hints',
  'sep-2549-resources-list-caching-hints',
  'sep-2549-resources-templates-list-caching-hints',
];

function prepare() {
  const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, stdio: 'inherit' });
  const modified = (path) => statSync(join(HERE, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
    npm(HERE, 'ci', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
  }
  const root = join(HERE, '../..');
  if (!existsSync(join(root, 'node_modules'))) npm(root, 'ci');
  if (!existsSync(join(root, 'dist/pling.js'))) npm(root, 'run', 'build:js');
}

/** Runs a checker with a home folder of its own. */
async function checker(name, ...args) {
  const child = spawn(node, [join(BIN, name), ...args], {
    env: { ...process.env, HOME: scratch, PATH: dirname(node) + delimiter + process.env.PATH },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 120_000,
  });
  const [[code], stdout, stderr] = await Promise.all([
    once(child, 'close'),
    text(child.stdout),
    text(child.stderr),
  ]);
  return { code, stdout, stderr };
}

function verdict(label, faults) {
  console.log(faults.length ? `FAIL ${label}\n  ${faults.join('\n  ')}` : `ok   ${label}`);
  if (faults.length) process.exitCode = 1;
}

async function runScenario(url, revision, scenario) {
  const results = mkdtempSync(join(scratch, 'results-'));
  const { stderr } = await checker(
    'conformance',
    'server',
    `--url=${url}`,
    `--scenario=${scenario}`,
    `--spec-version=${revision}`,
    `--output-dir=${results}`,
  );
  const checks = readdirSync(results, { recursive: true })
    .filter((path) => path.endsWith('checks.json'))
    .flatMap((path) => JSON.parse(readFileSync(join(results, path), 'utf8')));
  const passed = checks.filter(({ status }) => status === 'SUCCESS').length;
  const faults = checks
    .filter(({ id, status }) => /FAILURE|WARNING/.test(status) && !INAPPLICABLE_CHECKS.includes(id))
    .map(({ id, errorMessage }) => `${id}: ${errorMessage}`);
  if (!passed) faults.push(`No check passed. ${stderr}`);
  verdict(`${revision} ${scenario} (${passed} passed)`, faults);
}

async function runInspector(url, era) {
  const { code, stdout, stderr } = await checker(
    'mcp-inspector',
    ...`--cli ${url} --protocol-era ${era} --method tools/list --strict --format json`.split(' '),
  );
  const listed = ['test_keys', 'test_union', 'test_nested'].every((name) => stdout.includes(name));
  verdict(`Inspector, strict, ${era}`, code === 0 && listed ? [] : [`Exit ${code}. ${stderr}`]);
}

prepare();
const node = checkersNode();
const { startFixture } = await import('./gateway.mjs');
const scratch = mkdtempSync(join(tmpdir(), 'pling-conformance-'));
const fixture = await startFixture();
try {
  for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
    for (const scenario of scenarios) await runScenario(fixture.url, revision, scenario);
  }
  for (const era of ['legacy', 'modern']) await runInspector(fixture.url, era);
} finally {
  await fixture.close();
  rmSync(scratch, { recursive: true, force: true });
}
