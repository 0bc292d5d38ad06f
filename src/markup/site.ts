import { coreError } from '../core/call-error.js';
import type { Diagnostic } from '../core/diagnostic.js';
import type { Step } from '../core/step.js';
import type { Terms, Verdict } from '../core/verdict.js';
import type { Declaration, Family } from './declarations/family.js';
import { parseRequestPatterns, type RequestPattern } from './declarations/request-patterns.js';
import { declared, tagOf } from './dom.js';
import { isFixed } from './drivers/widgets/widgets.js';
import { obstacle } from './reach/reach.js';
import { Operation, type OperationOptions, type ShowHandoff } from './run/operation.js';
import type { Plan } from './run/plan.js';

/** What the surface lends to its bindings. */
export interface BindingHost {
  /** The requests that decide nothing. */
  ignored(): readonly RequestPattern[];
  onVerdict(id: string, verdict: Verdict): void;
  report(diagnostic: Diagnostic): void;
  readonly showHandoff: ShowHandoff | undefined;
}

/** Where a step is made, and whom it tells. */
export type Site = Omit<OperationOptions, 'context' | 'terms' | 'declared'>;

/** The declaration to operate, or why there is none. */
export function locate(family: Family | undefined, record = ''): Declaration | string {
  const all = family?.places.get(record) ?? [];
  let reason: string | undefined;
  const usable = all.filter(({ element }) => {
    const found =
      obstacle(element) ??
      (tagOf(element) !== 'form' && isFixed(element) ? 'read-only' : undefined);
    reason ??= found;
    return !found;
  });
  if (usable.some(({ row }) => row !== usable[0]!.row)) return 'several rows have this id';
  return usable[0] ?? (reason ? `its control is ${reason}` : 'it has left the page');
}

export function requireLocated(id: string, found: Declaration | string): Declaration {
  if (typeof found === 'object') return found;
  throw coreError('ACTION_UNAVAILABLE', `${id} is unavailable: ${found}.`);
}

/** The step that carries out a plan. `onBegin` may add witnesses before its first gesture. */
export function toStep(
  site: Site,
  plan: Plan,
  more: Pick<Terms, 'expect' | 'leads' | 'read'>,
  onBegin?: (operation: Operation) => void,
): Step {
  const { proposal, fills, submits, handoff } = plan;
  const request = declared(site.element, 'request');
  const read = proposal.effect === 'read';
  const terms = { read, fills, submits, handoff, request: request !== undefined, ...more };
  return {
    terms,
    run(context) {
      // Half of a malformed list would be a guess at which requests decide.
      const { patterns, fault } = parseRequestPatterns(request ?? '');
      const operation = new Operation({ ...site, terms, context, declared: fault ? [] : patterns });
      onBegin?.(operation);
      return plan.run(operation);
    },
  };
}
