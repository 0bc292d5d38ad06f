import { randomUUID } from 'node:crypto';
import type { VerifiedAgent } from '../../bridge/frames.js';
import { opaqueActionId } from '../../bridge/opaque-id.js';
import { SURFACE_PROTOCOL } from '../../protocol/envelopes.js';
import type { Code } from '../../protocol/codes.js';
import type { OutgoingCall, Reply } from '../bridge/open-calls.js';
import { waitOf } from '../bridge/page-loads.js';
import { HANDLE_ID, verifiedFacts } from '../bridge/surface-call.js';
import { bridgeFailure, type Envelope } from './envelope.js';
import type { Clearance } from './gate.js';
import type { Member } from './members.js';
import type { SeatedPage } from './page-seat.js';
import { project, type CapabilityProjectionLimits } from './projection.js';

export function toArguments(params: unknown): unknown[] {
  if (Array.isArray(params)) return params;
  return params == null ? [] : [params];
}

/** What travels to the page. A surface gets an envelope, so that it learns who is calling. */
export function toOutgoingCall(
  { tag, name, kind }: Member,
  args: unknown[],
  { claims }: Clearance,
  { attachment, catalog }: SeatedPage,
): Pick<OutgoingCall, 'opaqueActionId' | 'args' | 'operation' | 'waitMs'> {
  if (kind !== 'envelope' && !(kind === 'action' && catalog?.app === tag)) {
    const operation = kind === 'write' ? kind : undefined;
    return { opaqueActionId: opaqueActionId(tag, name), args, operation };
  }
  const [first] = args;
  const envelope =
    kind === 'envelope'
      ? first
      : {
          protocol: SURFACE_PROTOCOL,
          id: randomUUID(),
          method: 'invoke',
          capability: name,
          input: first,
        };
  // The page trusts the second argument as the agent's identity, so the caller never supplies it.
  const facts = claims ? [verifiedFacts(agentOf(claims), attachment.skew)] : [];
  return { opaqueActionId: HANDLE_ID, args: [envelope, ...facts], waitMs: waitOf(envelope) };
}

function agentOf({
  sub,
  client_id,
  azp,
  sid,
  exp,
}: NonNullable<Clearance['claims']>): VerifiedAgent {
  const text = (claim: unknown): string | undefined =>
    (typeof claim === 'string' && claim) || undefined;
  return {
    userId: sub,
    agentId: text(client_id) ?? text(azp) ?? sub,
    sessionId: text(sid) ?? sub,
    expiresAt: typeof exp === 'number' ? exp * 1000 : Infinity,
  };
}

/** Callers know each of a page's own errors as `BRIDGE_ERROR`, with its cause in the message. */
const PAGE_FAULTS = new Set<Code>([
  'BRIDGE_UNKNOWN_ACTION',
  'DEADLINE_EXCEEDED',
  'RESULT_NOT_JSON',
  'RESULT_TOO_LARGE',
]);

export function toEnvelope(
  reply: Reply,
  isRead: boolean,
  projection: readonly string[] | undefined,
  limits: Required<CapabilityProjectionLimits>,
): Envelope {
  if (reply.kind !== 'result') {
    const cause = `${reply.code}: ${reply.message}`;
    if (reply.kind === 'lost' && !isRead) {
      const message = `The action may have run, so check before repeating it. ${cause}`;
      return bridgeFailure({ code: 'BRIDGE_RESULT_WITHHELD', message });
    }
    return bridgeFailure(
      PAGE_FAULTS.has(reply.code) ? { code: 'BRIDGE_ERROR', message: cause } : reply,
    );
  }
  try {
    const { result } = reply;
    return { result: projection === undefined ? result : project(result, projection, limits) };
  } catch (error) {
    const message = `The result cannot be projected. ${(error as Error).message}`;
    return bridgeFailure({ code: 'CAPABILITY_UNAVAILABLE', message });
  }
}
