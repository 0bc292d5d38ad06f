import type { BridgeDiagnostic } from '../bridge/client.js';
import type { AgentDispatcher, BridgeCall } from '../bridge/dispatcher.js';
import { SURFACE_MEMBER, SURFACE_TAG, type VerifiedAgent } from '../bridge/frames.js';
import { opaqueActionId } from '../bridge/opaque-id.js';
import type { SurfacePort } from '../surface/port.js';
import { SURFACE_PROTOCOL, type Capability, type SurfaceResponse } from '../protocol/envelopes.js';
import type { Session } from '../core/session.js';

export const BRIDGE_TRANSPORT = 'bridge';

const everything = (): boolean => true;

/** A surface's members on the bridge. Every one of them goes through `port.handle`. */
export function surfaceActions(
  port: Pick<SurfacePort, 'app' | 'handle'>,
  capabilities: readonly Capability[],
): AgentDispatcher['actions'] {
  const handle = (envelope: unknown, call: BridgeCall, session?: Session): unknown =>
    port.handle(envelope, {
      session,
      transport: BRIDGE_TRANSPORT,
      callId: call.id,
      signal: call.signal,
      deadline: call.deadline,
      onPending: call.pending,
      trackAnswer: call.trackAnswer,
    });

  const actions: AgentDispatcher['actions'] = {};
  for (const { id: capability } of capabilities) {
    // The agent chose these arguments, so none of them is trusted as a session.
    actions[opaqueActionId(port.app ?? '', capability)] = ([input], call) =>
      handle(
        { protocol: SURFACE_PROTOCOL, id: call.id, method: 'invoke', capability, input },
        call,
      );
  }
  actions[opaqueActionId(SURFACE_TAG, SURFACE_MEMBER)] = (args, call) => {
    const agent = args[1] as VerifiedAgent | undefined;
    return handle(
      args[0],
      call,
      agent ? { ...agent, scope: agent.scope ?? everything } : undefined,
    );
  };
  return actions;
}

/** Keeps the status of a response whose details cannot be sent, so that no write is hidden. */
export function abridgeResponse(full: unknown, problem: BridgeDiagnostic): SurfaceResponse {
  const response = full as SurfaceResponse;
  const head = { protocol: response.protocol, id: response.id };
  if (response.ok) {
    const { result, replayed } = response;
    if ('result' in result) {
      const warning = `${problem.code}: ${problem.message}`;
      const { action, basis, rows } = result.result;
      const receipt = { ok: true, action, basis, warning, rows } as const;
      return { ...head, ok: true, replayed, result: { result: receipt } };
    }
    if ('error' in result) {
      const message = result.error.message.slice(0, 500);
      const error = { ...result.error, message, changed: undefined };
      return { ...head, ok: true, replayed, result: { error } };
    }
  }
  const message = `${problem.message} Ask for fewer records.`;
  return { ...head, ok: false, error: { code: problem.code, message } };
}
