import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import { DirectoryError, type Agent } from '../../directory.js';
import { within } from '../../within.js';
import { ANY_HOOK, THIS_PROCESS } from './authorities.js';
import { sessionIdOf } from './claims.js';
import {
  ACCESS_PREFIX,
  createIssuedTokens,
  ISSUED_PREFIX,
  type TokenKind,
} from './issued-tokens.js';
import type { JwtFacts, JwtRules } from './jwt.js';
import { stampOf } from './stamp.js';
import { expandScope } from './scopes.js';
import { DAY_MS } from '../limits.js';
import type { AgentIdentity, GatewayOptions, PageIdentity, VerifyContext } from '../options.js';
import { expired, TokenRefused } from '../errors.js';
import type { Settings } from '../settings.js';
import type { Log } from '../telemetry.js';

/** An agent as one request presented it. */
export interface GatewayAgent extends Agent, JwtFacts {
  readonly issuedAt?: number;
  readonly authority?: string;
  readonly correlationId?: string;
}

/** The holder of an access token that the gateway's own authorization server issued. */
export type GrantedAgent = AgentIdentity & Required<Pick<AgentIdentity, 'sessionId' | 'expiresAt'>>;

export interface SessionOptions extends Omit<AgentIdentity, 'issuedAt' | 'expiresAt'> {
  /** Default: one day. */
  readonly ttlMs?: number;
}

export interface IssuedSession {
  /** The agent's bearer token. The gateway keeps no copy. */
  readonly token: string;
  readonly sessionId: string;
  /** Unix milliseconds. */
  readonly expiresAt: number;
}

export interface Credentials {
  /** These two reject with a `DirectoryError`. They know nothing of revocations. */
  verifyPage(token: string, context: VerifyContext): Promise<PageIdentity>;
  verifyAgent(
    token: string,
    context: VerifyContext,
    response: ServerResponse,
  ): Promise<GatewayAgent>;
  createSession(options: SessionOptions): Promise<IssuedSession>;
  createPageToken(options: { readonly userId: string; readonly ttlMs?: number }): Promise<string>;
}

const PAGE_TOKEN_TTL_MS = 3_600_000;
/** Common proxies refuse a header line of over 8 KiB. */
const MAX_TOKEN_LENGTH = 8000;
const MAX_REASON_LENGTH = 500;

/** An id, or a name for the person. */
export const name: z.ZodString = z.string().max(512).regex(/\S/);
const common = { userId: name, issuedAt: z.number().optional(), expiresAt: z.number().optional() };
const pageShape = z.object({ ...common, token: z.string().optional() });
const agentShape = z.object({
  ...common,
  agentId: name,
  sessionId: name.optional(),
  agentName: name.optional(),
  scope: z.array(z.string()).or(z.literal('*')).optional(),
  origins: z.array(z.string()).optional(),
  tenant: name.optional(),
  delegationId: name.optional(),
});

export async function createCredentials(
  options: GatewayOptions,
  { limits: { securityHookTimeoutMs, maxSessionTtlMs }, scopes, authorities }: Settings,
  log: Log,
  identifyGranted: (token: string, response: ServerResponse) => Promise<GrantedAgent>,
): Promise<Credentials> {
  const issued = createIssuedTokens(options.secret);
  const { verifyPage, verifyAgent } = options;
  const hostPage = await hostVerifier(verifyPage, verifyAgent, {
    kind: 'page',
    shape: pageShape,
    scopes,
  });
  const hostAgent = await hostVerifier(verifyAgent, verifyPage, {
    kind: 'agent',
    shape: agentShape,
    scopes,
  });

  async function openOwn(kind: TokenKind, token: string): Promise<unknown> {
    const identity = await issued.open(kind, token);
    if (identity) return identity;
    throw new TokenRefused('It was made with another secret, or is not of this kind.');
  }

  /** Logs why a token was not accepted, and returns what its holder is told. */
  function refusal(kind: TokenKind, token: string, error: unknown): DirectoryError {
    if (error instanceof DirectoryError) return error;
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
    // Masked and cut: the error may quote the token, or any text that was put in its header.
    const reason = cause.replaceAll(token, '[token]').slice(0, MAX_REASON_LENGTH);
    if (error instanceof TokenRefused) {
      log.warn({ kind, reason }, 'token refused');
      return new DirectoryError('AUTH_INVALID', `The ${kind} token was refused. Get a new one.`);
    }
    log.error({ kind, reason }, 'verifier failed');
    return new DirectoryError('AUTH_UNAVAILABLE', 'The token could not be checked. Try again.');
  }

  async function verify<Who extends PageIdentity>(
    kind: TokenKind,
    shape: z.ZodType<Who>,
    token: string,
    askHost: () => Promise<Who & JwtFacts>,
  ): Promise<Who & JwtFacts> {
    let who: Who & JwtFacts;
    try {
      who = token.startsWith(ISSUED_PREFIX)
        ? shape.parse(await openOwn(kind, token))
        : await within(securityHookTimeoutMs, askHost());
    } catch (error) {
      throw refusal(kind, token, error);
    }
    const expiresAt = Math.min(
      who.expiresAt ?? Infinity,
      (who.issuedAt ?? Infinity) + maxSessionTtlMs,
    );
    if (expiresAt <= Date.now()) throw expired();
    const authority = token.startsWith(ISSUED_PREFIX)
      ? (authorities.own ?? THIS_PROCESS)
      : authorities[kind];
    return {
      ...who,
      ...(expiresAt !== Infinity && { expiresAt }),
      ...(authority !== ANY_HOOK && { authority }),
    };
  }

  /**
   * For an OAuth access token. `maxSessionTtlMs` does not apply, since its `issuedAt` is the time
   * of consent, and refreshing may keep a grant alive for any time.
   */
  async function verifyGranted(
    token: string,
    response: ServerResponse,
  ): Promise<GrantedAgent & JwtFacts & { authority?: string }> {
    try {
      const who = await identifyGranted(token, response);
      return { ...who, authority: authorities.oauth, canStepUp: true };
    } catch (error) {
      throw refusal('agent', token, error);
    }
  }

  async function issue(
    kind: TokenKind,
    shape: z.ZodType<object>,
    who: object,
    ttlMs: number,
  ): Promise<{ token: string; expiresAt: number }> {
    if (options.redis && !options.secret) {
      throw new TypeError('Give every node the same secret, so that each accepts this token.');
    }
    if (!(ttlMs > 0 && ttlMs <= maxSessionTtlMs)) {
      throw new RangeError(`ttlMs must be from 1 to ${maxSessionTtlMs} (limit maxSessionTtlMs).`);
    }
    const issuedAt = Date.now();
    const expiresAt = issuedAt + ttlMs;
    const identity = shape.safeParse({ ...who, issuedAt, expiresAt });
    if (!identity.success) throw new TypeError(z.prettifyError(identity.error));
    const token = await issued.sign(kind, identity.data);
    if (token.length > MAX_TOKEN_LENGTH) {
      throw new RangeError('The token would not fit in a header. Shorten its scope.');
    }
    return { token, expiresAt };
  }

  return {
    verifyPage: (token, context) =>
      verify('page', pageShape, token, () => hostPage(token, context)),
    async verifyAgent(token, context, response) {
      const who =
        options.oauth && token.startsWith(ACCESS_PREFIX)
          ? await verifyGranted(token, response)
          : await verify('agent', agentShape, token, () => hostAgent(token, context));
      return {
        ...who,
        stamp: stampOf(who),
        scope: expandScope(who.scope, scopes),
        sessionId: who.sessionId ?? sessionIdOf(token),
        expiresAt: who.expiresAt ?? Date.now() + maxSessionTtlMs,
      };
    },
    async createSession({ ttlMs = Math.min(DAY_MS, maxSessionTtlMs), ...who }) {
      const sessionId = who.sessionId ?? randomUUID();
      return { sessionId, ...(await issue('agent', agentShape, { ...who, sessionId }, ttlMs)) };
    },
    async createPageToken({ userId, ttlMs = Math.min(PAGE_TOKEN_TTL_MS, maxSessionTtlMs) }) {
      return (await issue('page', pageShape, { userId }, ttlMs)).token;
    },
  };
}

type Verifier = GatewayOptions['verifyPage'] | GatewayOptions['verifyAgent'];

/** Checks the tokens of one kind that the gateway did not make. */
async function hostVerifier<Who extends PageIdentity>(
  verifier: Verifier,
  other: Verifier,
  rules: Omit<JwtRules<Who>, 'otherAudience'>,
): Promise<(token: string, context: VerifyContext) => Promise<Who & JwtFacts>> {
  if (typeof verifier === 'object') {
    const { jwtVerifier } = await import('./jwt.js');
    const otherAudience = typeof other === 'object' ? other.audience : undefined;
    return jwtVerifier(verifier, { ...rules, otherAudience });
  }
  return async (token, context) => {
    if (!verifier) throw new TokenRefused("It is not the gateway's own, and there is no verifier.");
    const answer = await verifier(token, context);
    if (!answer) throw new TokenRefused('The hook refused it.');
    return rules.shape.parse(answer);
  };
}
