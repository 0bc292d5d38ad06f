import type { Expectation } from './action.js';
import type { Call } from './call.js';
import type { Declarations } from './declarations.js';
import { compare, takeSnapshot, type Difference, type Snapshot } from './evidence.js';
import type { Limits } from './limits.js';
import { nextTask } from './next-task.js';
import type { ActionError, Changed } from './receipt.js';
import type { Binding, Ran, Watch } from './source.js';

export type Settle = () => void | Promise<void>;

/** Gives the page one task in which to render. The executor then follows what changes. */
export const defaultSettle: Settle = nextTask;

/** Script state and a control's live value change without telling anyone. */
const POLL_MS = 30;

function holds(expect: Expectation, changed: Changed): boolean {
  if (typeof expect !== 'string') {
    const answer: unknown = typeof expect === 'function' ? expect() : expect.check();
    // A promise is truthy whatever it will say.
    if (answer instanceof Promise) throw new TypeError('An expectation must answer at once.');
    return Boolean(answer);
  }
  if (expect === 'changed') return Boolean(changed.records ?? changed.state ?? changed.page);
  return Boolean(changed.records?.[expect].length);
}

function newErrors(changed: Changed): { message: string; field?: string }[] {
  const { added = [], changed: altered = [] } = changed.feedback ?? {};
  return [...added, ...altered].filter(({ severity }) => severity === 'error');
}

/** A disabled button or a "Saving…" is work beginning, so neither counts. */
function isOutcome(changed: Changed): boolean {
  return (
    holds('changed', changed) || !!changed.actions?.added.length || !!newErrors(changed).length
  );
}

export interface Settled extends Difference {
  readonly error?: ActionError;
  /** The changes may be the late outcome of an earlier call. */
  readonly overlaps?: boolean;
}

/** When a gesture on each page last ended with its outcome still to show. */
const unsettledAt = new WeakMap<Declarations, number>();

/** Follows the page from just before a handler runs until it has settled. */
export class Observation {
  readonly #page: Declarations;
  readonly #call: Call;
  readonly #binding: Binding;
  readonly #before: Snapshot;
  readonly #watch: Watch;
  #wake: (() => void) | undefined;

  constructor(page: Declarations, call: Call, binding: Binding, record: string | undefined) {
    this.#page = page;
    this.#call = call;
    this.#binding = binding;
    this.#before = takeSnapshot(page, call.allows);
    this.#watch = page.watch({ action: binding.id, record }, () => this.#wake?.());
  }

  difference(): Difference {
    return compare(this.#page, this.#call.allows, this.#before, this.#watch);
  }

  stop(failed: boolean): void {
    this.#watch.stop(failed);
  }

  /** Waits for the action's outcome to show. `error` says that it did not. */
  async settle(settle: Settle, limits: Limits, form: Ran['form']): Promise<Settled> {
    const settled = await this.#wait(settle, limits, form);
    const { derived, effect, expect } = this.#binding;
    const page = this.#page;
    if (!holds('changed', settled.changed)) {
      const open = settled.error
        ? settled.error.code !== 'VALUE_REJECTED'
        : !isOutcome(settled.changed);
      if (open && effect !== 'read' && (derived || expect)) unsettledAt.set(page, Date.now());
      return settled;
    }
    const overlaps = Date.now() - (unsettledAt.get(page) ?? -Infinity) < limits.busyMs;
    unsettledAt.delete(page);
    return { ...settled, overlaps };
  }

  async #wait(settle: Settle, limits: Limits, form: Ran['form']): Promise<Settled> {
    const { id, expect, derived } = this.#binding;
    const expectMs = (typeof expect === 'object' ? expect.timeout : undefined) ?? limits.expectMs;
    const began = Date.now();
    let idleSince = began;
    this.#call.enter(expect ? 'expectation' : 'settle');
    for (;;) {
      await settle();
      const difference = this.difference();
      const { changed } = difference;
      const met = expect ? holds(expect, changed) : isOutcome(changed);
      const now = Date.now();
      const busy = this.#watch.busy();
      const errors = holds('changed', changed) ? [] : newErrors(changed);
      const invalid = errors.find(({ field }) => field);
      const fail = (code: string, message: string, unknown?: true): Settled => ({
        ...difference,
        error: { code, message, ...(unknown && { unknown }) },
      });
      // A field that was marked invalid before the call shows as no change.
      const unlessStillInvalid = (): Settled => {
        const complaint = form?.complaint();
        return complaint ? fail('VALUE_REJECTED', `The page refused${complaint}`) : difference;
      };

      if (busy) {
        idleSince = now;
        if (now - began >= limits.busyMs) {
          if (met && expect) return difference;
          return fail('PAGE_BUSY', `The page was still busy after ${limits.busyMs} ms.`, true);
        }
      } else if (invalid && !(expect && met)) {
        return fail('VALUE_REJECTED', `The page refused ${invalid.field}: ${invalid.message}`);
      } else if (met) {
        if (expect) this.#call.enter('settle');
        return errors.length && !expect ? unlessStillInvalid() : difference;
      } else if (expect) {
        if (now - idleSince >= expectMs) {
          const wanted =
            typeof expect === 'string' ? `Nothing was ${expect}` : 'The expectation did not hold';
          const message = `${wanted} within ${expectMs} ms`;
          return this.#watch.hidden()
            ? fail('EXPECTATION_FAILED', `${message}, but the tab is hidden and may be slow.`, true)
            : fail('EXPECTATION_FAILED', `${message}.`);
        }
      } else {
        // An action that disabled itself, or its submit button, is most likely still saving.
        const disabled = changed.actions?.removed.includes(id) && this.#page.binding(id);
        const quietMs = disabled || form?.saving() ? limits.expectMs : limits.quietMs;
        if (now - idleSince >= quietMs || !(derived || this.#page.watchable())) {
          return unlessStillInvalid();
        }
      }
      await this.#activity();
    }
  }

  #activity(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, POLL_MS);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

/** What an agent should know before it takes a receipt for success. */
export function warningFor(changed: Changed): string | undefined {
  if (!changed.observed) return 'No change was observed.';
  if (holds('changed', changed)) return undefined;
  if (newErrors(changed).length) return 'The page showed an alert and changed no data.';
  return changed.actions?.added.length ? undefined : 'No change of data was observed.';
}
