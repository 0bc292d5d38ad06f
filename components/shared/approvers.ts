import type { Dispose } from '../../src/core/action.js';
import type { Confirm } from '../../src/core/approval.js';

const approvers = new WeakMap<Element, Set<Confirm>>();

/** Offers a surface a way to ask the person. The surface's own `confirm` comes first. */
export function addApprover(surface: Element, confirm: Confirm): Dispose {
  const offered = approvers.get(surface) ?? new Set();
  approvers.set(surface, offered.add(confirm));
  return () => offered.delete(confirm);
}

export function approverOf(surface: Element): Confirm | undefined {
  return [...(approvers.get(surface) ?? [])].at(-1);
}
