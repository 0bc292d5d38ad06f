import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { createSandbox, ROOT } from './pling.js';

export const TIMEOUT_MS = 300_000;

/**
 * A sandbox for a file's runs of one script in `bench/`. A run's `count` reads a row of its report,
 * and is NaN for a row that is not there.
 */
export function useBench(file) {
  let box;
  beforeAll(async () => (box = await createSandbox()));
  afterAll(() => box.close());

  return {
    folder: (files) => box.folder(files),
    async run(...flags) {
      const { code, stdout, stderr } = await box.run(flags, { script: join(ROOT, 'bench', file) });
      const count = (name) => Number(new RegExp(`^ *${name} +(\\d+)`, 'm').exec(stdout)?.[1]);
      return { code, count, output: stdout + stderr };
    },
  };
}
