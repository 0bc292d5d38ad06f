import type { TraceFile } from '../../src/trace/file.js';
import type { Included } from '../../src/trace/redact.js';
import type {
  CapabilityReport,
  ContextQuery,
  ContextReport,
  PageLink,
  Poll,
  Problem,
  Viewpoint,
} from '../recorder/contract.js';
import { lastFaults } from '../recorder/faults.js';
import { Filter } from './filter.js';
import { Log, type TracedCall, type Frame } from './log.js';
import { Resends } from './resends.js';

export type View = 'calls' | 'frames' | 'capabilities' | 'context' | 'problems' | 'author';
export type CallTab = 'overview' | 'request' | 'response' | 'changes' | 'frames' | 'resend';

const POLL_MS = 100;
const REPORT_MS = 1000;

/** What the person has chosen to see, and what the page last reported. */
export class State {
  view: View = 'calls';
  callTab: CallTab = 'overview';
  filters: Partial<Record<View, Filter>> = {};
  outcome = '';
  sequence = false;
  heartbeats = false;
  forAgent = false;
  exporting = false;
  contextQuery: ContextQuery = {};
  surface?: string;
  caller?: string;
  call?: TracedCall;
  /** The row of a batch whose steps are shown. */
  row?: { readonly call: TracedCall; readonly index: number };
  frame?: Frame;
  capability?: string;
  notice?: { readonly text: string; readonly isError?: boolean };
  imported?: {
    readonly name: string;
    readonly included: Included;
    readonly log: Log;
    readonly problems: readonly Problem[];
  };

  page?: Omit<Poll, 'events' | 'first' | 'from' | 'end'>;
  unreachable = false;
  capabilities?: readonly CapabilityReport[];
  context?: ContextReport;
  problems: readonly Problem[] = [];
}

const NO_FILTER = new Filter();

/** Mirrors the page's recorder by polling it, and tells the views when anything differs. */
export class Store extends EventTarget {
  readonly state = new State();
  readonly link: PageLink;
  readonly resends = new Resends();
  #live = new Log();
  #timer?: ReturnType<typeof setTimeout>;
  /** Identifies the current polling loop, so that a superseded one ends. */
  #loop?: object;
  #reportedAt = -Infinity;

  constructor(link: PageLink) {
    super();
    this.link = link;
  }

  get log(): Log {
    return this.state.imported?.log ?? this.#live;
  }

  get filter(): Filter {
    return this.state.filters[this.state.view] ?? NO_FILTER;
  }

  /** Those on the page, and those that have left it but are still in the trace. */
  get surfaces(): string[] {
    const { imported, page } = this.state;
    const mounted = (!imported && page?.surfaces.map(({ name }) => name)) || [];
    return [...new Set([...mounted, ...this.log.surfaces.keys()])];
  }

  /** The views that show one surface take the first unless the person chose another. */
  get viewpoint(): Viewpoint | undefined {
    const { surface = this.state.page?.surfaces[0]?.name, caller } = this.state;
    return surface === undefined ? undefined : { surface, caller };
  }

  /** The end of the time line, for calls that have not ended. */
  get now(): number {
    return this.state.imported ? (this.log.events.at(-1)?.at ?? 0) : Date.now();
  }

  set(changes: Partial<State>): void {
    Object.assign(this.state, changes);
    if (['view', 'surface', 'caller', 'contextQuery'].some((key) => key in changes)) {
      this.#reportedAt = -Infinity;
    }
    this.dispatchEvent(new Event('change'));
  }

  /** Polls until `stop()`. A panel that is out of sight needs only enough for its badge. */
  start(visible = true): void {
    this.stop();
    const loop = (this.#loop = {});
    const step = async (): Promise<void> => {
      let wait = visible ? POLL_MS : REPORT_MS;
      try {
        const poll = await this.link.ask('poll', this.state.page?.epoch ?? '', this.#live.end);
        if (loop !== this.#loop) return;
        this.#absorb(poll);
        if (this.#live.end < poll.end) wait = 0;
        else if (performance.now() - this.#reportedAt >= REPORT_MS) await this.#report(visible);
      } catch {
        if (!this.state.unreachable) this.set({ unreachable: true });
      }
      if (loop === this.#loop) this.#timer = setTimeout(() => void step(), wait);
    };
    void step();
  }

  stop(): void {
    this.#loop = undefined;
    clearTimeout(this.#timer);
  }

  /** Sends a command whose effect the next poll shows. A page that is away shows as unreachable. */
  readonly tell = (...[method, ...args]: Parameters<PageLink['ask']>): void => {
    this.link.ask(method, ...args).catch(() => this.set({ unreachable: true }));
  };

  /** Sends a call's edited envelope, unless the last is still on its way. Gives why it was not sent, if so. */
  async resend(call: TracedCall): Promise<string | undefined> {
    if (this.resends.isAwaited) return undefined;
    const { surface, caller } = call.request;
    const refusal = await this.link
      .ask('resend', { surface, caller }, this.resends.send(call))
      .catch(() => 'The page cannot be reached.');
    if (refusal) this.resends.stopAwaiting();
    return refusal;
  }

  /** Shows a file's events in place of the page's, or the page's again. Recording goes on. */
  show(file?: TraceFile & { name: string }): void {
    const log = new Log();
    for (const event of file?.events ?? []) log.add(event);
    const unselected = { call: undefined, frame: undefined, surface: undefined, notice: undefined };
    this.set({
      ...unselected,
      view: 'calls',
      imported: file && {
        name: file.name,
        included: file.included,
        log,
        problems: lastFaults(file.events),
      },
    });
  }

  #absorb({ events, first, from, end: _end, ...page }: Poll): void {
    const { state } = this;
    const reloaded = page.epoch !== state.page?.epoch;
    if (reloaded) this.#live = new Log();
    const log = this.#live;
    const held = log.events.length;
    log.trim(from > log.end ? from : first);
    const isSame = !events.length && held === log.events.length && same(page, state.page);
    if (isSame && !state.unreachable) return;

    const known = log.calls.length;
    for (const event of events) log.add(event);
    state.page = page;
    if (state.surface && !this.surfaces.includes(state.surface)) state.surface = undefined;
    if (state.caller && !page.callers.includes(state.caller)) state.caller = undefined;
    if (!state.imported) {
      const isGone = (row?: TracedCall | Frame): boolean => reloaded || (row?.number ?? 0) < first;
      if (isGone(state.call)) state.call = undefined;
      if (isGone(state.frame)) state.frame = undefined;

      this.#selectResent(log.calls.slice(known));
    }
    this.set({ unreachable: false });
  }

  #selectResent(calls: readonly TracedCall[]): void {
    const call =
      this.resends.isAwaited && calls.find(({ request }) => request.transport === 'devtools');
    if (!call) return;
    this.resends.stopAwaiting();
    this.set({ call, callTab: 'overview' });
  }

  /** Asks for what is not an event. It also redraws, which moves the times of open calls. */
  async #report(visible: boolean): Promise<void> {
    this.#reportedAt = performance.now();
    const { link, state } = this;
    const viewpoint = visible ? this.viewpoint : undefined;
    const report: Partial<State> = { problems: await link.ask('problems') };
    if (viewpoint && state.view === 'capabilities') {
      report.capabilities = await link.ask('capabilities', viewpoint);
    } else if (viewpoint && state.view === 'context') {
      report.context = await link.ask('context', viewpoint, state.contextQuery);
      if ('searching' in report.context && report.context.searching) this.#reportedAt = -Infinity;
    }
    this.set(report);
  }
}

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
