import { errors, type JWTPayload } from 'jose';
import { z } from 'zod';
import type { AgentIdentity, JwtOptions, PageIdentity } from '../options.js';
import { expired, TokenRefused } from '../errors.js';
import type { Aliased } from './aliases.js';
import { audiencesOf, clientOf, scopeOf, sessionOf, statedSessionOf, userOf } from './claims.js';
import type { TokenKind } from './issued-tokens.js';
import { KeySet, KeysUnavailable } from './key-set.js';
import type { NamedScopes } from './scopes.js';

/** Between our clock and the issuer's. It does not lengthen a token's life. */
const CLOCK_TOLERANCE_SECONDS = 30;

/** What a JWT tells besides an identity. */
export interface JwtFacts extends Aliased {
  /** Its scope is what the provider granted, so its client may ask the provider for more. */
  readonly canStepUp?: boolean;
}

export interface JwtRules<Who> {
  readonly kind: TokenKind;
  readonly shape: z.ZodType<Who>;
  readonly scopes: NamedScopes;
  /** The audience of the other kind of token (page or agent), if that is a JWT too. */
  readonly otherAudience: string | undefined;
}

/** Verifies JWTs against a key set. One that can never work is refused with `TokenRefused`. */
export function jwtVerifier<Who extends PageIdentity>(
  { jwksUrl, issuer, audience, identify }: JwtOptions<Partial<AgentIdentity>>,
  { kind, shape, scopes, otherAudience }: JwtRules<Who>,
): (token: string) => Promise<Who & JwtFacts> {
  if (!issuer || !audience || !URL.canParse(jwksUrl)) {
    throw new TypeError('To verify JWTs, give jwksUrl (a URL), issuer and audience.');
  }
  if (audience === otherAudience) {
    throw new TypeError(
      "Give pages and agents different audiences, or a page's token is an agent's.",
    );
  }
  const keys = new KeySet(new URL(jwksUrl));
  const checks = {
    issuer,
    requiredClaims: ['sub', 'iat', 'exp'],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  };

  async function claimsOf(token: string): Promise<JWTPayload> {
    const claims = await keys.verify(token, checks).catch((error: Error) => {
      if (error instanceof KeysUnavailable) throw error;
      if (error instanceof errors.JWTExpired) throw expired();
      const foreign = error instanceof errors.JWTClaimValidationFailed && error.claim === 'iss';
      throw foreign ? mismatch('iss', error.payload.iss, issuer) : new TokenRefused(error.message);
    });
    const audiences = audiencesOf(claims);
    if (!audiences.includes(audience)) throw mismatch('aud', audiences, audience);
    if (otherAudience && audiences.includes(otherAudience)) {
      throw new TokenRefused('Its aud names both pages and agents.');
    }
    // A token dated in the future would escape every revocation made until then.
    if (claims.iat! > Date.now() / 1000 + CLOCK_TOLERANCE_SECONDS) {
      throw new TokenRefused('Its iat is in the future. Check the clocks.');
    }
    return claims;
  }

  return async (token) => {
    const claims = await claimsOf(token);
    // An `identify` written as async must not pass as an empty answer.
    const answer = await Promise.resolve(identify ? identify(claims) : {});
    if (!answer) throw new TokenRefused('identify refused it.');
    // A fact read from a missing claim must not lift the token's own scope or expiry.
    const own: Partial<AgentIdentity> = Object.fromEntries(
      Object.entries(answer).filter(([, value]) => value !== undefined),
    );
    const facts: Record<string, unknown> = {
      userId: userOf(claims, otherAudience !== undefined),
      issuedAt: claims.iat! * 1000,
      expiresAt: claims.exp! * 1000,
      ...own,
    };
    if (facts.userId === undefined) throw new TokenRefused('It is for an app, and names no user.');
    if (kind === 'agent') {
      facts.agentId ??= clientOf(claims);
      if (facts.agentId === undefined) {
        throw new TokenRefused('It has no client_id, azp, cid or appid. Give agentId in identify.');
      }
      facts.sessionId ??= sessionOf(claims, facts.agentId);
      if (!('scope' in own)) facts.scope = scopeOf(claims, scopes);
    }
    const { success, data: who, error } = shape.safeParse(facts);
    if (!success) throw new TokenRefused(z.prettifyError(error));
    const alias = {
      userId: own.userId ?? claims.sub!,
      sessionId: kind === 'agent' ? (own.sessionId ?? statedSessionOf(claims, token)) : undefined,
    };
    const differs = alias.userId !== facts.userId || alias.sessionId !== facts.sessionId;
    return { ...who, ...(differs && { alias }), canStepUp: !own.scope };
  };
}

function mismatch(claim: string, found: unknown, wanted: string): TokenRefused {
  return new TokenRefused(`Its ${claim} is ${JSON.stringify(found)}, not "${wanted}".`);
}
