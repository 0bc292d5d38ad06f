import type { JsonObject } from '../../src/core/json.js';
import type { Capability } from '../../src/protocol/envelopes.js';
import { exampleOf } from './example.js';

/** The most capabilities for which example arguments are sought. */
const MAX_TRIED = 50;

/** Gives a record on which a row action can run. */
export type RowFinder = (capability: string) => string | undefined;

/** Arguments that fit, if any are found. What cannot be undone is left to the person to fill. */
export function prefillOf(capability: Capability, rowFor: RowFinder): JsonObject | undefined {
  const input = capability.effect === 'destructive' ? undefined : exampleOf(capability.inputSchema);
  if (!input || !capability.record) return input;
  const record = rowFor(capability.id);
  return record === undefined ? undefined : { record, ...input };
}

/** Lower is safer, and then likelier to succeed. Each trait outweighs all that follow it. */
function riskOf({ effect, approval, handoff, inputSchema, record, source }: Capability): number {
  const isRead = effect === 'read';
  const needsGuess = [inputSchema?.required ?? []].flat().length > 0;
  // A read in markup operates the page, and one in script only answers.
  const traits = [!isRead, handoff, approval, isRead && needsGuess, record, isRead && source];
  return traits.reduce<number>((risk, trait) => 2 * risk + (trait ? 1 : 0), 0);
}

/** The capability that the console shows until the person chooses. Never a destructive one. */
export function openingOf(
  capabilities: readonly Capability[],
  rowFor: RowFinder,
): Capability | undefined {
  const ranked = capabilities
    .filter(({ effect }) => effect !== 'destructive')
    .sort((a, b) => riskOf(a) - riskOf(b));
  return ranked.slice(0, MAX_TRIED).find((one) => prefillOf(one, rowFor)) ?? ranked[0];
}
