import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createSandbox, ROOT } from '../support/pling.js';

const TIMEOUT_MS = 300_000;
let box;
beforeAll(async () => (box = await createSandbox()));
afterAll(() => box.close());

it(
  "keeps the person's text, and each value in its record, while an agent calls",
  async () => {
    const script = join(ROOT, 'bench/interleaving.mjs');
    const { code, stdout, stderr } = await box.run(['--sessions', 12, '--rounds', 2], { script });
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/^kinds that never happened +0$/m);
  },
  TIMEOUT_MS,
);
