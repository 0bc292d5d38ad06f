import { httpStatusOf, type Code } from '../../protocol/codes.js';
import { within } from '../within.js';
import { gateFailure, type Failure } from './envelope.js';

type Answer<Value> = Value | Promise<Value>;

export interface RequestContext {
  /** Never taken as identity: only a verified `jwt` is. */
  readonly userId?: string | null;
  readonly jwt?: string | null;
  /** Cancels the call. */
  readonly signal?: AbortSignal;
}

/** A verified token's claims. */
export interface VerifiedClaims {
  readonly sub?: string;
  readonly [claim: string]: unknown;
}

export interface AuthPlugin {
  /** Checks the signature, issuer, audience and expiry, and gives null for a bad token. */
  verify?(jwt: string): Answer<VerifiedClaims | null | undefined>;
  /** Asked only about a verified token. Default: its `scope` claim lists the scope. */
  checkScope?(jwt: string, scope: string): Answer<boolean>;
}

export interface RateLimitPlugin {
  /** Counts one call under `key`, which is `sub:tag`, and says whether it is within `quota`. */
  checkRateLimit(quota: string, key: string): Answer<boolean>;
}

/** Who a token stands for now, by the host's own records. */
export interface Actor {
  /** The tenant whose caps the call counts against. */
  readonly organizationId: string;
  readonly [fact: string]: unknown;
}

export interface ActorResolver {
  resolve(claims: VerifiedClaims): Answer<Actor | null | undefined>;
}

/** `projection` lists the dotted paths that the agent may see. Without it, it sees everything. */
export type CapabilityGrantResolver = (request: {
  readonly actor: Actor;
  readonly tag: string;
  readonly member: string;
}) => Answer<{ readonly allow: boolean; readonly projection?: readonly string[] } | boolean | null>;

export interface GateOptions {
  readonly authPlugin?: AuthPlugin;
  readonly rateLimitPlugin?: RateLimitPlugin;
  readonly actorResolver?: ActorResolver;
  readonly authorizeDataRead?: CapabilityGrantResolver;
  /** Given with every 401, so that an agent can find where to get a token. */
  readonly authDiscoveryUrl?: string;
}

export interface GateRequest {
  readonly tag: string;
  readonly member: string;
  readonly isRead: boolean;
  readonly scope: string | undefined;
  readonly rateLimit: string | undefined;
  readonly jwt: unknown;
}

/** What the gate established. It is empty for an anonymous call. */
export interface Clearance {
  readonly claims?: VerifiedClaims & { readonly sub: string };
  readonly actor?: Actor;
  readonly projection?: readonly string[];
}

/** Decides whether a call may go ahead. Only an exact `true` from a hook is a yes. */
export async function passGate(
  options: GateOptions,
  timeoutMs: number,
  { tag, member, isRead, scope, rateLimit, jwt }: GateRequest,
): Promise<Clearance | Failure> {
  const { authPlugin, rateLimitPlugin, actorResolver, authorizeDataRead, authDiscoveryUrl } =
    options;
  const refuse = (code: Code, message: string): Failure => {
    const failure = gateFailure(httpStatusOf(code), `${code}: ${message}`);
    return failure.code === 401 && authDiscoveryUrl ? { ...failure, authDiscoveryUrl } : failure;
  };
  const token = typeof jwt === 'string' ? jwt : '';
  const isOpen = !isRead && scope === undefined && rateLimit === undefined;
  if (isOpen && !(token && authPlugin?.verify)) return {};
  if (!authPlugin) return refuse('AUTH_MISSING', 'the server has no authPlugin.');
  if (!authPlugin.verify) return refuse('AUTH_UNVERIFIABLE', 'the authPlugin has no verify.');
  if (!token) return refuse('AUTH_REQUIRED', 'this tool needs a token.');

  /** What to answer if the hook that is being asked throws or hangs. */
  let outage: Code = 'AUTH_UNAVAILABLE';
  try {
    const verified = await within(timeoutMs, authPlugin.verify!(token));
    if (typeof verified?.sub !== 'string' || !verified.sub) {
      return refuse('AUTH_INVALID', 'the token was not accepted. Get a new one.');
    }
    const claims = { ...verified, sub: verified.sub };
    if (scope !== undefined) {
      const allowed = await within(
        timeoutMs,
        authPlugin.checkScope ? authPlugin.checkScope(token, scope) : claimsScope(claims, scope),
      );
      if (allowed !== true) return refuse('SCOPE_DENIED', `the token lacks ${scope}.`);
    }

    outage = 'ACTOR_UNAVAILABLE';
    let actor: Actor | undefined;
    if (actorResolver) {
      actor = (await within(timeoutMs, actorResolver.resolve(claims))) ?? undefined;
      if (typeof actor?.organizationId !== 'string') {
        return refuse('ACTOR_DENIED', 'the token stands for nobody who has access.');
      }
    }

    outage = 'RATE_LIMIT_UNAVAILABLE';
    if (rateLimit !== undefined) {
      if (!rateLimitPlugin) {
        return refuse('RATE_LIMIT_MISSING', 'the server has no rateLimitPlugin.');
      }
      const key = `${claims.sub}:${tag}`;
      const inQuota = await within(timeoutMs, rateLimitPlugin.checkRateLimit(rateLimit, key));
      if (inQuota !== true) return refuse('RATE_LIMITED', `the quota is ${rateLimit}.`);
    }
    if (!isRead) return { claims, actor };

    outage = 'CAPABILITY_UNAVAILABLE';
    if (!actor) return refuse('ACTOR_UNAVAILABLE', 'a read needs an actorResolver.');
    if (!authorizeDataRead) {
      return refuse('CAPABILITY_UNAVAILABLE', 'a read needs authorizeDataRead.');
    }
    const grant = await within(timeoutMs, authorizeDataRead({ actor, tag, member }));
    if (grant === true) return { claims, actor };
    if (grant && grant.allow === true) return { claims, actor, projection: grant.projection };
    return refuse('CAPABILITY_DENIED', 'this actor may not read that.');
  } catch {
    return refuse(outage, 'the check failed or was slow. Try again later.');
  }
}

function claimsScope({ scope: granted }: VerifiedClaims, scope: string): boolean {
  const scopes: unknown = typeof granted === 'string' ? granted.split(' ') : granted;
  return Array.isArray(scopes) && scopes.includes(scope);
}
