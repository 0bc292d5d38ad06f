import type { Expectation } from './action.js';
import type { Call } from './call.js';
import type { Declarations } from './declarations.js';
import { compare, takeSnapshot, type Difference, type Snapshot } from './evidence.js';
import type { Limits } from './limits.js';
import { nextTask } from './next-task.js';
import type { ActionError, Changed } from './receipt.js';
import type { Binding, Watch } from './source.js';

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
  async settle(settle: Settle, limits: Limits): Promise<Difference & { error?: ActionError }> {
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
      const invalid = !holds('changed', changed) && newErrors(changed).find(({ field }) => field);
      const fail = (
        code: string,
        message: string,
        unknown?: true,
      ): Difference & { error: ActionError } => ({
        ...difference,
        error: { code, message, ...(unknown && { unknown }) },
      });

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
        return difference;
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
        // An action that disabled itself is most likely still saving.
        const saving = changed.actions?.removed.includes(id) && this.#page.binding(id);
        const quietMs = saving ? limits.expectMs : limits.quietMs;
        if (now - idleSince >= quietMs || !(derived || this.#page.watchable())) return difference;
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
  return !holds('changed', changed) && newErrors(changed).length
    ? 'The page showed an alert and changed no data.'
    : undefined;
}
