import { classify } from '../../protocol/classify.js';
import type { SurfaceRequest } from '../../protocol/envelopes.js';
import type { Delivery } from '../directory.js';
import type { GatewayAgent } from './auth/credentials.js';
import type { CallOutcome, GatewayAuditEvent } from './audit-event.js';

/** What the audit says of a call that has ended. */
export function callEvent(
  agent: GatewayAgent,
  pageId: string,
  request: SurfaceRequest,
  delivery: Delivery,
  durationMs: number,
): Omit<GatewayAuditEvent, 'at'> {
  return {
    event: 'call',
    correlationId: agent.correlationId,
    requestId: clip(request.id),
    userId: agent.userId,
    agentId: agent.agentId,
    sessionId: agent.sessionId,
    pageId: clip(pageId),
    ...subjectOf(request),
    ...outcomeOf(request, delivery),
    durationMs: Math.round(durationMs * 100) / 100,
  };
}

/** Agents and pages write these, so they may be of any type and length. */
function clip(text: unknown): string | undefined {
  return typeof text === 'string' ? text.slice(0, 128) : undefined;
}

function subjectOf(request: SurfaceRequest): { method: string; capability?: string } {
  if (request.method === 'invoke') {
    return { method: 'invoke', capability: clip(request.capability) };
  }
  return { method: ['describe', 'result'].includes(request.method) ? request.method : 'unknown' };
}

function outcomeOf(
  request: SurfaceRequest,
  delivery: Delivery,
): { outcome: CallOutcome; code?: string } {
  if (delivery.kind !== 'answered') return { outcome: delivery.kind, code: clip(delivery.code) };
  const { status, code } = classify(delivery.response, request);
  return { outcome: status, code: clip(code) };
}
