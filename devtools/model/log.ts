import type { Outcome } from '../../src/protocol/classify.js';
import type { Code } from '../../src/protocol/codes.js';
import type { EventOf, TraceEvent } from '../../src/trace/event.js';
import { unsentCall } from './unsent.js';

export interface Row {
  /** The number of the event that began the row. */
  readonly number: number;
  /** Whether it passed the last filter, kept so that live updates search only new rows. */
  match?: { readonly filter: object; readonly passes: boolean };
}

/** The frames that share a call id, and the call that they carried. */
export interface FrameGroup {
  readonly frames: Frame[];
  call?: TracedCall;
}

export interface TracedCall extends Row {
  readonly request: EventOf<'request'>;
  readonly stages: EventOf<'stage'>[];
  /** One for each step that was run. */
  readonly heard: EventOf<'heard'>[];
  readonly group?: FrameGroup;
  /** The latest. A call that was answered `pending` gets a second. */
  response?: EventOf<'response'>;
  exception?: EventOf<'exception'>;
  /** When the caller was told `pending`. */
  pendingAt?: number;
  /** The page unloaded before the call ended. */
  interrupted?: true;
  /** The gateway refused it. `skipped` counts the refusals before it of which it sent no word. */
  readonly unsent?: { readonly skipped: number };
}

/** A row of the Frames view: a frame, a change of status or a page load. */
export interface Frame extends Row {
  readonly event: EventOf<'frame' | 'status' | 'load'>;
  readonly group?: FrameGroup;
}

export type CallState = Outcome | 'running';

export const STATE_LABELS: Record<CallState, string> = {
  done: 'Done',
  running: 'Running',
  pending: 'Pending',
  unknown: 'Unknown',
  refused: 'Refused',
  failed: 'Failed',
  protocol: 'Protocol failure',
};

/** Faults of the envelope itself. Most are found after the session has passed, before any other stage. */
const MALFORMED: readonly unknown[] = [
  'INVALID_REQUEST',
  'PROTOCOL_VERSION_UNSUPPORTED',
  'METHOD_NOT_SUPPORTED',
] satisfies Code[];

export function hasReached({ stages }: TracedCall, name: string): boolean {
  return stages.some(({ stage }) => stage === name);
}

/** A retry or a look-up speaks for another call, and reaches none of that call's stages. */
function cannotHaveStarted(call: TracedCall): boolean {
  if (call.request.method === 'describe') return true;
  const isOwn = hasReached(call, 'queue') || hasReached(call, 'availability');
  return isOwn && !hasReached(call, 'handler');
}

export function stateOf(call: TracedCall): CallState {
  if (call.interrupted) return cannotHaveStarted(call) ? 'refused' : 'unknown';
  return call.response?.outcome ?? 'running';
}

export function isOpen(call: TracedCall): boolean {
  return stateOf(call) === 'running' || stateOf(call) === 'pending';
}

export function hasGoneWrong(call: TracedCall): boolean {
  return !isOpen(call) && stateOf(call) !== 'done';
}

/** When the call ended, or `now` while it goes on. */
export function endOf(call: TracedCall, now: number): number {
  const last = Math.max((call.stages.at(-1) ?? call.request).at, call.response?.at ?? 0);
  return isOpen(call) ? Math.max(now, last) : last;
}

function dropBefore<Item extends Row>(rows: Item[], first: number): Item[] {
  const kept = rows.findIndex((row) => row.number >= first);
  return rows.splice(0, kept < 0 ? rows.length : kept);
}

const callKey = (event: { surface: string; call: number }): string =>
  `${event.call} ${event.surface}`;
const exchangeKey = (event: { surface: string; callId?: string }): string =>
  JSON.stringify([event.surface, event.callId]);

/** A trace's events, gathered into calls and frames. */
export class Log {
  readonly events: TraceEvent[] = [];
  readonly calls: TracedCall[] = [];
  readonly frames: Frame[] = [];
  /** Each surface that has events here, with the number of its latest. */
  readonly surfaces = new Map<string, number>();
  /** The number that the next event will get. */
  end = 0;
  readonly #open = new Map<string, TracedCall>();
  readonly #groups = new Map<string, FrameGroup>();

  add(event: TraceEvent): void {
    const number = this.end++;
    this.events.push(event);
    if (event.type !== 'load') this.surfaces.set(event.surface, number);
    switch (event.type) {
      case 'request':
        return this.#begin(number, event);
      case 'stage':
        return void this.#changing(event)?.stages.push(event);
      case 'heard':
        return void this.#changing(event)?.heard.push(event);
      case 'response':
        return this.#answer(event);
      case 'exception':
        return this.#blame(event);
      case 'frame':
        return this.#addFrame(number, event);
      case 'load':
        for (const call of this.#open.values()) {
          Object.assign(call, { interrupted: true, match: undefined });
        }
        this.#open.clear();
        this.#groups.clear();
    }
    this.frames.push({ number, event });
  }

  /** Forgets all that began before event number `first`. */
  trim(first: number): void {
    this.events.splice(0, first - (this.end - this.events.length));
    this.end = Math.max(this.end, first);
    for (const [name, latest] of this.surfaces) if (latest < first) this.surfaces.delete(name);
    for (const call of dropBefore(this.calls, first)) {
      const key = callKey(call.request);
      if (this.#open.get(key) === call) this.#open.delete(key);
    }
    for (const { event, group } of dropBefore(this.frames, first)) {
      if (!group || event.type !== 'frame') continue;
      const key = exchangeKey(event);
      if (this.#groups.get(key) === group) this.#groups.delete(key);
    }
  }

  #begin(number: number, request: EventOf<'request'>): void {
    const group = this.#groups.get(exchangeKey(request));
    const call: TracedCall = { number, request, stages: [], heard: [], group };
    if (group) group.call = call;
    this.calls.push(call);
    this.#open.set(callKey(request), call);
  }

  /** The open call that an event adds to, which the filter must then search again. */
  #changing(event: EventOf<'stage' | 'heard' | 'response'>): TracedCall | undefined {
    const call = this.#open.get(callKey(event));
    if (call) call.match = undefined;
    return call;
  }

  #answer(response: EventOf<'response'>): void {
    const call = this.#changing(response);
    if (!call) return;
    call.response = response;
    if (
      MALFORMED.includes(response.code) &&
      call.stages.every(({ stage }) => stage === 'session')
    ) {
      const { at, surface, call: number } = call.request;
      call.stages.splice(0, Infinity, {
        type: 'stage',
        at,
        surface,
        call: number,
        stage: 'envelope',
      });
    }
    if (response.outcome === 'pending') call.pendingAt = response.at;
    else this.#open.delete(callKey(response));
  }

  /** An exception names no call, so it goes to the oldest running one of its capability. */
  #blame(exception: EventOf<'exception'>): void {
    const call = [...this.#open.values()].find(
      (open) =>
        !open.exception &&
        open.request.surface === exception.surface &&
        open.request.capability?.split(':', 1)[0] === exception.capability.split(':', 1)[0] &&
        hasReached(open, 'handler'),
    );
    if (call) Object.assign(call, { exception, match: undefined });
  }

  #addUnsent(number: number, event: EventOf<'frame'>): FrameGroup {
    const group: FrameGroup = { frames: [] };
    group.call = { number, heard: [], group, ...unsentCall(event) };
    this.calls.push(group.call);
    return group;
  }

  #addFrame(number: number, event: EventOf<'frame'>): void {
    const key = exchangeKey(event);
    // A restarted gateway may use a call id again, so each invoke begins a group.
    if (event.kind === 'invoke' && event.callId) this.#groups.set(key, { frames: [] });
    const group = event.kind === 'unsent' ? this.#addUnsent(number, event) : this.#groups.get(key);
    const frame = { number, event, group };
    frame.group?.frames.push(frame);
    this.frames.push(frame);
  }
}
