import type { Inspector, InspectEvent, PlingSurface } from '../../components/index.js';
import type { EventOf, TraceEvent } from '../../src/trace/event.js';
import type { Callers } from './callers.js';
import type { Problem, SurfaceSummary } from './contract.js';
import { openingTag } from './highlight.js';
import { toTraceEvent } from './to-trace.js';

const MAX_INCIDENTS = 50;
/** Mistakes in an element that only a call brings to light. */
const FOUND_BY_CALLS = /^(STEP_FAILED|OUT_OF_REACH|SUBMIT_WITHHELD|SEND_STOPPED)$/;

type Diagnostic = ReturnType<Inspector['diagnostics']>[number];

interface Incident {
  readonly problem: Problem;
  /** The capability whose markup is at fault. */
  readonly at?: string;
}

export interface TapHost {
  readonly callers: Callers;
  isPaused(): boolean;
  /** A name that no other surface on the page has. */
  nameFor(surface: PlingSurface): string;
  record(event: TraceEvent): void;
}

/** Listens to one surface for as long as it exists. Only the surface holds on to its tap. */
export class Tap {
  readonly surface: PlingSurface;
  inspector?: Inspector;
  /** Chosen on first use, by when a framework has set the attributes. */
  givenName?: string;
  lastStatus?: EventOf<'status'>;
  /** Diagnostics that report something that happened, such as a handler that threw. */
  readonly incidents = new Map<string, Incident>();
  readonly #host: TapHost;
  readonly #atApproval = new Set<number>();
  /** The method of each open call. */
  readonly #methods = new Map<number, string>();
  #lastRecordedCall = -1;

  constructor(surface: PlingSurface, host: TapHost) {
    this.surface = surface;
    this.#host = host;
    void surface
      .inspect((event) => this.#hear(event))
      .then((inspector) => (this.inspector = inspector));
  }

  get name(): string {
    return (this.givenName ??= this.#host.nameFor(this.surface));
  }

  get summary(): SurfaceSummary {
    return { name: this.name, status: this.surface.status };
  }

  /** Our own prompt is in the top layer. One that the page draws itself may be anywhere. */
  get prompting(): boolean {
    return this.#atApproval.size > 0 && !!this.surface.confirm;
  }

  /** The incidents, each with its element as the page has it now. */
  get problems(): Problem[] {
    return [...this.incidents.values()].map(({ problem, at }) => {
      const element = at && this.inspector?.elementOf(at);
      return element ? { ...problem, capability: at, element: openingTag(element) } : problem;
    });
  }

  #hear(event: InspectEvent): void {
    const host = this.#host;
    if (event.type === 'stage' && event.stage === 'approval') this.#atApproval.add(event.call);
    else if (event.type === 'stage') this.#atApproval.delete(event.call);

    if (event.type === 'diagnostic') this.#note(event.diagnostic);

    // A connection fault is reported both ways, and stands only as long as its status.
    if (event.type === 'status') this.incidents.delete(`${event.reason?.code} undefined`);

    const traced = toTraceEvent(event, {
      surface: this.name,
      caller: event.type === 'request' ? host.callers.note(event) : undefined,
      method: event.type === 'response' ? this.#methods.get(event.call) : undefined,
      nameOf: (opaqueId) => this.inspector?.nameOf(opaqueId),
      // The extension may inspect a page whose release of the elements lacks `stepsOf`.
      stepsOf: (capability) => this.inspector?.stepsOf?.(capability),
    });
    if (traced?.type === 'request') this.#methods.set(traced.call, traced.method);
    if (traced?.type === 'response' && traced.outcome !== 'pending') {
      this.#atApproval.delete(traced.call);
      this.#methods.delete(traced.call);
    }
    if (traced && this.#admits(traced)) host.record(traced);
  }

  #note({ code, message, fix, capability, element }: Diagnostic): void {
    const at = FOUND_BY_CALLS.test(code) ? capability : undefined;
    // The diagnostics that stand, which the inspector lists, always name an element.
    if (element && !at) return;
    const { incidents } = this;
    const problem = { surface: this.name, code, message: message.slice(0, 1000), fix };
    incidents.set(`${code} ${capability}`, { problem, at });
    if (incidents.size > MAX_INCIDENTS) incidents.delete(incidents.keys().next().value!);
  }

  #admits(event: TraceEvent): boolean {
    const isPaused = this.#host.isPaused();
    if (event.type === 'status') {
      // Each failed redial reports the same status again.
      const last = this.lastStatus;
      this.lastStatus = event;
      return !isPaused && (event.status !== last?.status || event.code !== last.code);
    }
    if (event.type === 'request' && !isPaused) this.#lastRecordedCall = event.call;
    // A call that began before the pause is followed to its end.
    return !isPaused || ('call' in event && event.call <= this.#lastRecordedCall);
  }
}
