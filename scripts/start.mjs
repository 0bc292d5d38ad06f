// `npm start`: installs and builds what is missing, then serves the todo demo with its gateway.
// Arguments go to `pling serve`, as in `npm start -- --port 8000`.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const cli = join(root, 'dist/cli.js');

function npm(command) {
  const { status } = spawnSync(`npm ${command}`, { cwd: root, stdio: 'inherit', shell: true });
  if (status !== 0) process.exit(status ?? 1);
}

const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isBuilt() {
  const sources = ['src', 'components', 'devtools'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
  );
  const builtAt = Math.min(
    ...['cli', 'pling', 'pling-devtools'].map((to) => changedAt(`dist/${to}.js`)),
  );
  return sources.every((source) => changedAt(source) < builtAt);
}

/** It joins the demo's port with the key in the user's config folder, so it needs no secret. */
function clientConfiguration(port) {
  const origins = ['127.0.0.1', 'localhost'].map((host) => `http://${host}:${port}`);
  // MCP clients pass on little of their environment, and may not have the shell's PATH.
  const { XDG_CONFIG_HOME } = process.env;
  const pling = {
    command: process.execPath,
    args: [cli, 'mcp', '--port', port, '--origin', ...origins],
    ...(XDG_CONFIG_HOME && { env: { XDG_CONFIG_HOME } }),
  };
  return JSON.stringify({ mcpServers: { pling } }, null, 2);
}

if (!existsSync(join(root, 'node_modules/vite'))) npm('ci --include=dev --no-audit --no-fund');
if (!isBuilt()) npm('run build');

const server = spawn(
  process.execPath,
  [cli, 'serve', join(root, 'demo/todo'), ...process.argv.slice(2)],
  { stdio: ['ignore', 'pipe', 'inherit'] },
);
server.stdout.setEncoding('utf8').on('data', (text) => {
  process.stdout.write(text);
  const port = /listening on .*, port (\d+)/.exec(text)?.[1];
  if (!port) return;
  console.log(`\nOpen the demo, and give your MCP client this configuration:\n`);
  console.log(clientConfiguration(port));
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => server.kill(signal));
server.on('close', (code) => process.exit(code ?? 1));
