import { expect, it } from 'vitest';
import { TIMEOUT_MS, useBench } from '../support/bench.js';

const bench = useBench('interleaving.mjs');

it(
  "keeps the person's text, and each value in its record, while an agent calls",
  async () => {
    const { code, count, output } = await bench.run('--sessions', 12, '--rounds', 2);
    expect(code, output).toBe(0);
    expect(count('kinds that never happened'), output).toBe(0);
  },
  TIMEOUT_MS,
);
