import type { SurfaceRequest } from '../../protocol/envelopes.js';
import type { Delivery, PageDirectory } from '../directory.js';
import type { Backend } from './backend.js';
import type { GatewayAgent } from './auth/credentials.js';
import { notSent, revoked } from './refusal.js';
import { invokeOnce } from './replay-guard.js';
import type { Revocations } from './auth/revocations.js';
import type { CallOutcome, Telemetry } from './telemetry.js';

export function withCall(directory: PageDirectory, call: PageDirectory['call']): PageDirectory {
  return {
    call,
    list: (agent) => directory.list(agent),
    announce: (agent) => directory.announce(agent),
    withdraw: (revocation) => directory.withdraw(revocation),
    onChange: (listener) => directory.onChange(listener),
  };
}

/** The last check before the page, as a revocation may overtake a request that was let in. */
export function checkingSessions(hub: PageDirectory, revocations: Revocations): PageDirectory {
  return withCall(hub, (agent, pageId, request, options) => {
    if (revocations.covers(agent)) return Promise.resolve(notSent(revoked()));
    return hub.call(agent, pageId, request, options);
  });
}

/** Request ids are reserved only where the agent chooses them, as nobody else repeats one. */
export function checkingReplays(backend: Backend, reserve: 'keys' | 'keys and ids'): PageDirectory {
  return withCall(backend.directory, (agent, pageId, request, options) => {
    const send = (): Promise<Delivery> => backend.directory.call(agent, pageId, request, options);
    if (request.method !== 'invoke') return send();
    if (request.key === undefined && reserve === 'keys') return send();
    return invokeOnce(backend, agent, pageId, request, send);
  });
}

export function audited(directory: PageDirectory, { audit }: Telemetry): PageDirectory {
  if (!audit) return directory;
  return withCall(directory, async (agent: GatewayAgent, pageId, request, options) => {
    const start = performance.now();
    const delivery = await directory.call(agent, pageId, request, options);
    audit({
      event: 'call',
      correlationId: agent.correlationId,
      requestId: clip(request.id),
      userId: agent.userId,
      agentId: agent.agentId,
      sessionId: agent.sessionId,
      pageId: clip(pageId),
      ...subjectOf(request),
      ...outcomeOf(delivery),
      durationMs: Math.round((performance.now() - start) * 100) / 100,
    });
    return delivery;
  });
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

interface Unchecked {
  readonly ok?: unknown;
  readonly error?: { readonly code?: unknown };
  readonly result?: Unchecked;
  readonly pending?: unknown;
}

function outcomeOf(delivery: Delivery): { outcome: CallOutcome; code?: string } {
  if (delivery.kind !== 'answered') return { outcome: delivery.kind, code: clip(delivery.code) };
  const { ok, error, result } = delivery.response as Unchecked;
  if (!ok || result?.error)
    return { outcome: 'failed', code: clip((error ?? result?.error)?.code) };
  return { outcome: result?.pending ? 'pending' : 'done' };
}
