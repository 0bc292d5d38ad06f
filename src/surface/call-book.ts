import type { Declarations } from '../core/declarations.js';
import { judgeArrival, type Arrival, type Departure } from '../core/departure.js';
import type { Heard } from '../core/heard.js';
import { DEFAULT_LIMITS } from '../core/limits.js';
import { asFinal, executionAt } from '../core/position.js';
import type { Execution } from '../core/receipt.js';
import { toExecution } from '../core/to-execution.js';
import { createMemoryOutcomes } from '../outcomes/memory-store.js';
import { OutcomeRecord } from '../outcomes/record.js';
import type { OutcomeStore, StoredOutcome } from '../outcomes/store.js';
import { SURFACE_PROTOCOL } from '../protocol/envelopes.js';
import { contextAfter } from './describe.js';
import type { SurfaceCall } from './surface-call.js';
import { Unanswered, type Shelf } from './unanswered.js';
import { withdrawal } from './withdrawal.js';

const LOADED = 'The step before it loaded a new page, so it was not begun.';

/** A call between the page that began it and the page that it loaded. Plain JSON. */
export interface Crossing {
  /** Its entries in the outcome record, but for the response. */
  readonly entries: readonly StoredOutcome[];
  readonly departure: Departure;
  readonly userId?: string;
}

/** All that is known of calls, open and ended. A document's surfaces share one. */
export class CallBook {
  readonly record: OutcomeRecord;
  readonly unanswered: Unanswered;
  /** The open calls, and those that have settled as unknown while their saves may still end. */
  readonly calls = new Set<SurfaceCall>();
  /** Present while this page finishes a call that the previous page began. Requests wait for it. */
  arriving: Promise<void> | undefined;
  /** What was heard of that call, for devtools to show with its look-up. */
  arrived: { id: string; heard: readonly Heard[]; decided: readonly Heard[] } | undefined;

  constructor(store: OutcomeStore = createMemoryOutcomes(), shelf?: Shelf) {
    this.record = new OutcomeRecord(store);
    this.unanswered = new Unanswered(shelf);
  }

  findOpen(test: (call: SurfaceCall) => boolean): SurfaceCall | undefined {
    for (const call of this.calls) if (call.state !== 'settled' && test(call)) return call;
    return undefined;
  }

  entryOf(call: SurfaceCall, id = call.ids[0]): StoredOutcome {
    const { invocation, ids, crossed, erased, record, needs } = call;
    const keyed = !!invocation.key && id === ids[0];
    const entry = this.record.entry(id, keyed, invocation.capability, invocation.digest());
    return {
      ...entry,
      record,
      needs: [...needs],
      ...(crossed && { crossed }),
      ...(erased && { erased }),
    };
  }

  /** The user has signed out. No outcome keeps the page's text, not even one that is yet to come. */
  async erase(): Promise<void> {
    for (const call of this.calls) call.erased = true;
    if (this.arriving) await this.arriving;
    await this.record.erase(Date.now());
  }

  /** The document is going. Gives the call that is loading the next one, which is to finish it. */
  depart(): (Crossing & { readonly app: string | undefined }) | undefined {
    let crossing: ReturnType<CallBook['depart']>;
    for (const call of this.calls) {
      const departure = call.leave?.();
      const loads = departure?.heard.some(
        (fact) => fact.witness === 'page load' && (fact.end === 'open' || fact.end === 'stayed'),
      );
      if (call.state !== 'settled' && call.was('started') && call.twin !== undefined) {
        this.unanswered.add(call.twin, call.ids, []);
      }
      if (!loads && call.state !== 'settled' && call.was('started') && call.position) {
        this.#keepPosition(call);
      }
      // A crossing holds the page's text, so none is stored after a sign-out.
      if (!loads || call.erased) continue;
      if (call.state !== 'settled' && call.stage !== 'load') call.enter('load');
      const entries = call.ids.map((id) => this.entryOf(call, id));
      crossing = {
        app: call.exchange.app,
        entries,
        departure: departure!,
        userId: call.session?.userId,
      };
      // The next page records the outcome, even if this one comes back from the browser's cache.
      this.calls.delete(call);
    }
    this.unanswered.shelve();
    return crossing;
  }

  /** So that a look-up on a later page still learns how far it got. */
  #keepPosition(call: SurfaceCall): void {
    const response = call.cutOff(withdrawal('PAGE_CLOSED'), 'Check the page before you repeat it.');
    for (const id of call.ids) this.record.keep(this.entryOf(call, id), response);
  }

  /** Finishes a call that the previous page began, once `arrival` says that this one has loaded. */
  arrive(
    page: Declarations,
    { entries, departure }: Crossing,
    arrival: Promise<Arrival>,
    onEnd?: (id: string, execution: Execution) => void,
  ): void {
    this.arriving = arrival
      .then((how) => {
        const { heard, verdict, difference } = judgeArrival(page, departure, how);
        const { action, position } = departure;
        const [last, at] = position ? asFinal(verdict, position, LOADED) : [verdict];
        const execution = toExecution(last, { action, difference }, DEFAULT_LIMITS);
        const ended = executionAt(execution, at);
        const { evidence, ...result } = ended;
        const after = evidence && contextAfter(evidence);
        for (const entry of entries) {
          this.record.keep(entry, { protocol: SURFACE_PROTOCOL, id: '', ok: true, result, after });
        }
        this.arrived = { id: entries[0]!.id, heard, decided: verdict.restsOn };
        onEnd?.(entries[0]!.id, ended);
      })
      // With no outcome in the record, the call reads as unknown.
      .catch(() => {})
      .finally(() => (this.arriving = undefined));
  }
}
