import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { TIMEOUT_MS, useBench } from '../support/bench.js';
import { ROOT } from '../support/pling.js';

/** Among so few forms one refusal is over the limit, so this seed has no job that is known to be. */
const SEED = 80;
const MAIN_KINDS = [
  'sent by fetch',
  'sent by xhr',
  'sent by page load',
  'several buttons',
  'chosen button',
  'barred button',
  'button with formaction',
  'button that sets a value',
  'button that prevents',
  'button that confirms',
  'button attached by form=',
  'field attached by form=',
  'field barred by attribute',
  'field barred by class',
  'field barred by popover',
  'revealed field',
  'list that loads late',
  'debounced binding',
  'self-submit by requestSubmit',
  'self-submit by submit',
  'self-submit by click',
  'a field is out of reach',
  'the button is out of reach',
];

const bench = useBench('differential.mjs');

it(
  'sends by a call what a person sends by keys and clicks, or sends nothing',
  async () => {
    const { code, count, output } = await bench.run('--forms', 25, '--seed', SEED);
    expect(code, output).toBe(0);
    expect(MAIN_KINDS.filter((kind) => !count(kind))).toEqual([]);
    expect(count('same requests'), output).toBeGreaterThan(12);
  },
  TIMEOUT_MS,
);

it(
  "fails a build that skips the button's click handler",
  async () => {
    const folder = await bench.folder({
      'pling.js': `${readFileSync(join(ROOT, 'dist/pling.js'), 'utf8')}
        addEventListener('click', (event) => {
          if (event.target.type === 'submit') event.stopPropagation();
        }, true);`,
    });
    // The only button of this form sets a hidden value.
    const flags = ['--seed', 400, '--only', 6, '--script', join(folder, 'pling.js')];
    const { code, count, output } = await bench.run(...flags);
    expect(count('different requests'), output).toBe(1);
    expect(code).toBe(1);
  },
  TIMEOUT_MS,
);
