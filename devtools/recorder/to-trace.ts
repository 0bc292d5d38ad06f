import type { InspectEvent } from '../../components/index.js';
import { classify } from '../../src/protocol/classify.js';
import { capture } from '../../src/trace/capture.js';
import type { TraceEvent } from '../../src/trace/event.js';
import { pickText } from '../../src/trace/value.js';

const MAX_ROWS = 100;
const MAX_LABEL = 200;

/** What the recorder knows that an event does not. */
export interface Circumstances {
  readonly surface: string;
  readonly caller?: string;
  /** Of the request that a response answers. */
  readonly method?: string;
  nameOf(opaqueId: string): string | undefined;
  stepsOf(capability: string): readonly string[] | undefined;
}

const label = (value: unknown, key: string): string | undefined =>
  pickText(value, key)?.slice(0, MAX_LABEL);

let clockOffset = 0;

/** Unix milliseconds with a fraction. The fine clock stops while a machine sleeps, so it is reset. */
export function preciseNow(): number {
  const elapsed = performance.now();
  if (Math.abs(Date.now() - elapsed - clockOffset) > 50) clockOffset = Date.now() - elapsed;
  return Math.round((clockOffset + elapsed) * 100) / 100;
}

export function toTraceEvent(event: InspectEvent, known: Circumstances): TraceEvent | undefined {
  const { surface } = known;
  const at = preciseNow();
  switch (event.type) {
    case 'request': {
      const capability = label(event.envelope, 'capability');
      return {
        type: 'request',
        at,
        surface,
        call: event.call,
        method: label(event.envelope, 'method') ?? 'malformed',
        capability,
        steps: known.stepsOf(capability ?? '')?.slice(),
        transport: event.caller.transport ?? 'script',
        caller: known.caller,
        callId: label(event.caller, 'callId'),
        ...capture(event.envelope),
      };
    }
    case 'stage':
      return { type: 'stage', at, surface, call: event.call, stage: event.stage };
    case 'heard': {
      const { call, testimony } = event;
      return { type: 'heard', at, surface, call, ...capture({ testimony }) };
    }
    case 'response': {
      const { rows = [] } = event;
      const { outcome, code } = classify(event.response, known);
      return {
        type: 'response',
        at,
        surface,
        call: event.call,
        outcome,
        code,
        ...capture(event.response),
        rows: rows.length ? capture(rows.slice(0, MAX_ROWS)).body : undefined,
        rowsOmitted: rows.length > MAX_ROWS ? rows.length - MAX_ROWS : undefined,
      };
    }
    case 'frame': {
      const opaqueId = label(event.frame, 'opaqueActionId');
      return {
        type: 'frame',
        at,
        surface,
        direction: event.direction,
        kind: label(event.frame, 'type') ?? 'unreadable',
        callId: label(event.frame, 'callId'),
        opaqueId,
        name: opaqueId && known.nameOf(opaqueId),
        ...capture(event.frame),
        bytes: event.bytes,
      };
    }
    case 'status': {
      const { status, reason } = event;
      return { type: 'status', at, surface, status, code: reason?.code, message: reason?.message };
    }
    case 'diagnostic': {
      const { code, capability, message } = event.diagnostic;
      if (code !== 'HANDLER_THREW' || !capability) return undefined;
      return { type: 'exception', at, surface, capability, ...capture(message) };
    }
  }
}
