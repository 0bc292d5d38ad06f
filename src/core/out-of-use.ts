import { coreError, type CallError } from './call-error.js';
import { whyUnavailable, type Declarations } from './declarations.js';
import type { Allows } from './session.js';

/** An action that the page has, or has on another screen, and that cannot run now. */
export interface OutOfUse {
  readonly id: string;
  /** Empty for one that only another screen declares. */
  readonly description: string;
  readonly reason?: string;
  /** The action that leads to it. */
  readonly via?: string;
}

export const ELSEWHERE = 'it is not on this screen';

/** Each id that an action in scope leads to, with that action. One that can run now is preferred. */
function waysOf(page: Declarations, allows: Allows): Map<string, string> {
  const ways = new Map<string, string>();
  for (const binding of page.bindings()) {
    const { id: via, offers = [] } = binding;
    if (!offers.length || !allows(via)) continue;
    const isUsable = whyUnavailable(binding) === undefined;
    for (const id of offers.filter((one) => one !== via)) {
      const known = ways.get(id);
      if (!known || (isUsable && whyUnavailable(page.binding(known)!))) ways.set(id, via);
    }
  }
  return ways;
}

/** `present` are those on the page. The rest are offered, or have a first step that is not here. */
export function outOfUse(
  page: Declarations,
  allows: Allows,
  present: readonly OutOfUse[] = [],
): OutOfUse[] {
  const ways = waysOf(page, allows);
  const flows = new Map(page.flows().map(({ id, description }) => [id, description]));
  const absent = [...new Set([...ways.keys(), ...flows.keys()])]
    .filter((id) => !page.binding(id) && allows(id))
    .map((id) => ({ id, description: flows.get(id) ?? '', reason: ELSEWHERE }));
  return [...present, ...absent].map((one) =>
    ways.has(one.id) ? { ...one, via: ways.get(one.id) } : one,
  );
}

/** The action on another screen that this id names, or names a row of. */
export const findElsewhere = (
  page: Declarations,
  allows: Allows,
  named: string,
): OutOfUse | undefined =>
  outOfUse(page, allows).find(({ id }) => named === id || named.startsWith(`${id}:`));

export function unavailable({ id, reason, via }: Omit<OutOfUse, 'description'>): CallError {
  const next = via
    ? `${via} leads to it: call that first, unless you just have.`
    : 'Describe the page to see what it offers now.';
  return coreError('ACTION_UNAVAILABLE', `${id} is unavailable: ${reason}. ${next}`);
}
