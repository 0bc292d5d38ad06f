import { isObject } from '../../core/json.js';
import { BridgeHost } from '../bridge/bridge-host.js';
import { notify } from '../bridge/notify.js';
import { withDefaults } from '../bridge/limits.js';
import { DETACHED, type Refusal } from '../refusal.js';
import { deliver } from './delivery.js';
import { bridgeFailure, gateFailure, type Envelope } from './envelope.js';
import { passGate, type RequestContext } from './gate.js';
import { mountHeadless } from './headless.js';
import { toArguments, toEnvelope, toOutgoingCall } from './outgoing-call.js';
import { findMember } from './members.js';
import { createMiddleware } from './middleware.js';
import type { AgentServer, AgentServerOptions } from './options.js';
import { PageSeat, type SeatedPage } from './page-seat.js';

const NO_REAUTHORIZATION: Refusal = {
  code: 'BRIDGE_AUTH_UNAVAILABLE',
  message: 'The server has no reauthorizeBridgeInvoke, so no call reaches a page.',
};

/** Puts one page, or a headless target, behind a gate. For many pages, use `createGateway`. */
export function createAgentServer(options: AgentServerOptions = {}): AgentServer {
  const { target = {}, verifyBridgeSession, reauthorizeBridgeInvoke, authorizeDataRead } = options;
  const { metadata, scope, rateLimit } = target;
  const host = new BridgeHost(options);
  const { bridgeHandshakeTimeoutMs } = withDefaults({ bridgeHandshakeTimeoutMs: 1000 }, options);
  const projectionLimits = withDefaults(
    { maxDepth: 32, maxNodes: 10_000 },
    options.projectionLimits ?? {},
  );
  if (target.dispatcher && !metadata) {
    throw new TypeError('target.dispatcher needs target.metadata, which names its members.');
  }
  const seat = new PageSeat(host, verifyBridgeSession);
  const headless = mountHeadless(target, options, () => seat.changes.emit('change'));
  let disposed = false;
  let admissions = 0;

  async function callTool(
    toolName: string,
    params?: unknown,
    context?: RequestContext,
  ): Promise<Envelope> {
    // The tenant is known only after the gate. Until then each call is a tenant of its own.
    let holder: string | undefined = `call ${++admissions}`;
    if (!host.inFlight.take(holder))
      return bridgeFailure(host.overloaded('maxInFlightBridgeCalls'));
    try {
      return await run(toolName, toArguments(params), context ?? {}, (tenant) => {
        host.inFlight.release(holder!);
        holder = host.inFlight.take(tenant) ? tenant : undefined;
        return holder !== undefined;
      });
    } finally {
      if (holder !== undefined) host.inFlight.release(holder);
    }
  }

  /** Where a call would run: on the attached page, else on the headless target, never on both. */
  async function locate(signal?: AbortSignal): Promise<SeatedPage | Refusal | undefined> {
    const cancelled = seat.isLoading && (await seat.loaded(signal));
    if (cancelled) return cancelled;
    const page = await seat.occupant(bridgeHandshakeTimeoutMs, !metadata);
    return disposed ? undefined : (page ?? headless?.page);
  }

  async function run(
    toolName: string,
    args: unknown[],
    { jwt, signal }: RequestContext,
    admitTenant: (tenant: string) => boolean,
  ): Promise<Envelope> {
    const noInstance = (): Envelope =>
      gateFailure(404, 'no live instance: no page is attached, and there is no headless target.');
    // Without `target.metadata`, only the surface can say what there is to call.
    let place = metadata && !seat.isLoading ? seat.page : await locate(signal);
    if (place && 'code' in place) return bridgeFailure(place);
    const member = findMember(toolName, { metadata, catalog: place?.catalog });
    if ('error' in member)
      return member.code === 404 && !metadata && !place ? noInstance() : member;

    const [first] = args;
    const describes = member.kind === 'envelope' && isObject(first) && first.method === 'describe';
    const isRead = member.kind === 'read';
    const clearance = await passGate(options, host.limits.securityHookTimeoutMs, {
      tag: member.kind === 'envelope' ? (place?.catalog?.app ?? member.tag) : member.tag,
      member: describes ? 'describe' : member.name,
      isRead: isRead || (describes && authorizeDataRead !== undefined),
      scope,
      rateLimit,
      jwt,
    });
    // The call was meant for that page, so it goes to no other.
    if (place?.attachment.ended && !place.attachment.calls.leftToLoad) {
      return bridgeFailure(place.attachment.ended);
    }
    if ('error' in clearance) return clearance;
    const { actor, projection } = clearance;
    const tenant = actor ? `organization ${actor.organizationId}` : 'anonymous';
    if (!admitTenant(tenant)) {
      return bridgeFailure(host.overloaded('maxInFlightBridgeCallsPerTenant'));
    }

    place ??= await locate(signal);
    if (!place) return noInstance();
    if ('code' in place) return bridgeFailure(place);
    const isPage = !place.headless;
    if (isPage && !reauthorizeBridgeInvoke) return bridgeFailure(NO_REAUTHORIZATION);
    const reply = await deliver(seat, place, {
      ...toOutgoingCall(member, args, clearance, place),
      tenant,
      signal,
      reauthorize: isPage
        ? (binding) => reauthorizeBridgeInvoke!(actor ? { ...binding, actor } : binding)
        : undefined,
    });
    return toEnvelope(reply, isRead || describes, projection, projectionLimits);
  }

  return {
    service: {
      handleToolCall: callTool,
      asMiddleware: () => createMiddleware(callTool, options.resolveAuth, host.limits),
    },
    mount: headless?.mount,
    callTool,
    serialize: () => seat.page?.snapshot ?? headless?.mount.serialize() ?? {},
    attachBridge(channel) {
      const detach = seat.attach(channel);
      if (disposed) detach();
      return detach;
    },
    issueBridgeNonce: (ttlMs) => seat.issueNonce(ttlMs),
    revokeBridgeSession: (identity, grant) => seat.revoke(identity, grant?.grantVersion),
    dispose() {
      disposed = true;
      host.close(DETACHED);
      seat.stopExpecting();
      headless?.mount.dispose();
    },
    async offer() {
      const place = seat.page ?? (await headless?.page);
      return { metadata, catalog: place && 'catalog' in place ? place.catalog : undefined };
    },
    onOfferChange(listener) {
      const tell = (): void => notify(listener, undefined);
      seat.changes.on('change', tell);
      return () => seat.changes.off('change', tell);
    },
  };
}
