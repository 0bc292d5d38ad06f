// The official checkers need a later Node than the package does.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const PREFIX = join(import.meta.dirname, 'node_modules/.node');

/** The path of a Node that runs the checkers: this one, or else conda-forge's build. */
export function checkersNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;

  const node = join(PREFIX, 'bin/node');
  if (existsSync(node)) return node;
  const create = ['create', '--yes', '--quiet', '--prefix', PREFIX];
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const { status, error } = spawnSync('micromamba', [...create, ...channel, 'nodejs>=22.19,<23'], {
    stdio: 'inherit',
  });
  if (status === 0) return node;
  console.error(
    `The MCP checkers need Node 22.19 or later, and micromamba did not install it (${error?.message ?? `exit ${status}`}).`,
    'Run this on a later Node, or put a working micromamba on PATH.',
  );
  process.exit(1);
}
