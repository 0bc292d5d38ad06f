import { clip, DATA_SHAPE } from './clip.js';
import type { Limits } from './limits.js';
import { warningFor, type Settled } from './observation.js';
import type { Receipt } from './receipt.js';
import type { Binding, Ran } from './source.js';

/** A JSON copy of a handler's data, or `undefined` if it is too large or not JSON. */
function whole(data: unknown, chars: number): unknown {
  try {
    const text = JSON.stringify(data);
    return text.length > chars ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The receipt of an action that ran. Whatever its data, it is still reported as done. */
export function writeReceipt(
  id: string,
  { description, effect, expect }: Binding,
  { data, navigatingTo }: Ran,
  settled: Settled | undefined,
  { resultChars }: Limits,
): Receipt {
  const receipt: { -readonly [Key in keyof Receipt]: Receipt[Key] } = {
    ok: true,
    action: { id, description },
  };
  const warnings: string[] = [];
  if (data !== undefined) {
    receipt.data = whole(data, resultChars);
    if (receipt.data === undefined) {
      receipt.data = clip(data, DATA_SHAPE);
      warnings.push(`The data was cut: it is not JSON of at most ${resultChars} characters.`);
    }
  }
  if (navigatingTo) {
    receipt.changed = { observed: true, page: { changed: ['path'], to: navigatingTo } };
    warnings.push('Submitted, and a new page is loading. Describe it to see the result.');
  } else if (settled) {
    const { changed, overlaps } = settled;
    receipt.changed = changed;
    const met = typeof expect === 'object' ? expect.desc : expect;
    if (typeof met === 'string') receipt.expect = met;
    const warning = !expect && effect !== 'read' && warningFor(changed);
    if (warning) warnings.push(warning);
    if (overlaps) warnings.push('An earlier call showed no outcome, so these changes may be its.');
  }
  if (warnings.length) receipt.warning = warnings.join(' ');
  return receipt;
}
