import { clipText } from '../core/clip.js';
import type { Execution } from '../core/receipt.js';
import type { Session } from '../core/session.js';
import { classify, type Outcome } from '../protocol/classify.js';
import { SURFACE_PROTOCOL, type SurfaceResponse } from '../protocol/envelopes.js';

/** Who asked for what, and how it ended. It never holds arguments, data or messages. */
export interface AuditEvent {
  readonly protocol: typeof SURFACE_PROTOCOL;
  /** ISO 8601. */
  readonly at: string;
  readonly requestId: string;
  readonly method: 'describe' | 'invoke' | 'result' | 'unknown';
  readonly transport?: string;
  readonly agentId?: string;
  readonly sessionId?: string;
  readonly userId?: string;
  readonly delegationId?: string;
  readonly approvalId?: string;
  readonly approvalMethod?: string;
  readonly capability?: string;
  readonly record?: string;
  /** The rows that a batch named. */
  readonly records?: readonly string[];
  /** A call that outlasts its answer gets a second event when it ends. */
  readonly outcome: 'completed' | 'pending' | 'business_error' | 'denied' | 'failed' | 'unknown';
  readonly code?: string;
  readonly replayed?: true;
  readonly durationMs: number;
}

interface AuditSink {
  onAudit?(this: void, event: AuditEvent): unknown;
  onAuditError?(this: void, error: unknown, event: AuditEvent): unknown;
}

/** What is known of a request so far. */
export interface AuditFacts {
  readonly began: number;
  readonly transport?: string;
  method: AuditEvent['method'];
  session?: Session;
  capability?: string;
  record?: string;
  records?: readonly string[];
  approval?: Execution['approval'];
}

const AUDITED: Record<Outcome, AuditEvent['outcome']> = {
  done: 'completed',
  pending: 'pending',
  unknown: 'unknown',
  failed: 'business_error',
  refused: 'business_error',
  protocol: 'denied',
};

function outcomeOf(
  response: SurfaceResponse,
  method: AuditEvent['method'],
): Pick<AuditEvent, 'outcome' | 'code' | 'replayed'> {
  const { outcome, code } = classify(response, { method });
  // The surface's own fault is neither a denial nor the app's doing.
  const isOurs = code === 'INTERNAL_ERROR' && outcome !== 'unknown';
  const replayed = response.ok ? response.replayed : undefined;
  return { outcome: isOurs ? 'failed' : AUDITED[outcome], code, replayed };
}

export function audit(sink: AuditSink, facts: AuditFacts, response: SurfaceResponse): void {
  const { onAudit, onAuditError } = sink;
  if (!onAudit) return;
  const { session, approval } = facts;
  const all = {
    protocol: SURFACE_PROTOCOL,
    at: new Date().toISOString(),
    requestId: response.id,
    method: facts.method,
    transport: facts.transport,
    agentId: session?.agentId,
    sessionId: session?.sessionId,
    userId: session?.userId,
    delegationId: session?.delegationId,
    approvalId: approval?.id,
    approvalMethod: approval?.method,
    capability: facts.capability,
    record: facts.record,
    records: facts.records?.map((id) => clipText(id, 256)),
    ...outcomeOf(response, facts.method),
    durationMs: Date.now() - facts.began,
  };
  const event: Record<string, unknown> = {};
  for (const key in all) {
    const value = all[key as keyof typeof all];
    if (value !== undefined) event[key] = typeof value === 'string' ? clipText(value, 256) : value;
  }
  // A failing sink must not change the answer.
  new Promise((resolve) => resolve(onAudit(event as unknown as AuditEvent)))
    .catch((error: unknown) => onAuditError?.(error, event as unknown as AuditEvent))
    .catch(() => {});
}
