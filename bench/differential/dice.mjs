import { createHash } from 'node:crypto';
import { seeded } from '../faults/random.mjs';
import { shuffled } from '../outcomes/plan.mjs';

/** The choices of one case. They depend on `names` alone, so that a case can run by itself. */
export function diceFor(...names) {
  // Neighbouring seeds would begin with neighbouring numbers.
  const random = seeded(createHash('sha256').update(names.join()).digest().readUInt32BE());
  const between = (least, most) => least + Math.floor(random() * (most - least + 1));
  return {
    between,
    chance: (odds) => random() < odds,
    pick: (items) => items[between(0, items.length - 1)],
    shuffled: (items) => shuffled(items, random),
  };
}
