import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload } from 'jose';
import type { JwtOptions } from '../options.js';
import { expired } from '../errors.js';

/** Between our clock and the issuer's. It does not lengthen a token's life. */
const CLOCK_TOLERANCE_SECONDS = 30;

/** The key set could not be fetched or read, which says nothing about the token. */
const KEY_SET_FAILURES = new Set(['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID']);

/** Verifies JWTs against a key set, and refuses any that is also addressed to `otherAudience`. */
export function jwtVerifier(
  { jwksUrl, issuer, audience, identify }: JwtOptions<object>,
  otherAudience: string | undefined,
): (token: string) => Promise<object | undefined> {
  if (!issuer || !audience || !URL.canParse(jwksUrl)) {
    throw new TypeError('To verify JWTs, give jwksUrl (a URL), issuer and audience.');
  }
  if (audience === otherAudience) {
    throw new TypeError(
      "Give pages and agents different audiences, or a page's token is an agent's.",
    );
  }
  const keys = createRemoteJWKSet(new URL(jwksUrl));

  return async (token) => {
    let claims: JWTPayload;
    try {
      ({ payload: claims } = await jwtVerify(token, keys, {
        issuer,
        audience,
        requiredClaims: ['sub', 'iat', 'exp'],
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      }));
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw expired();
      if (error instanceof errors.JOSEError && !KEY_SET_FAILURES.has(error.code)) return undefined;
      throw error;
    }
    // It would count as later than any revocation.
    if (claims.iat! > Date.now() / 1000 + CLOCK_TOLERANCE_SECONDS) return undefined;
    if (otherAudience && [claims.aud].flat().includes(otherAudience)) return undefined;
    // An `identify` written as async must not pass as an empty answer.
    const own = await Promise.resolve(identify ? identify(claims) : {});
    if (!own) return undefined;
    return {
      userId: claims.sub,
      agentId: claims.client_id ?? claims.azp,
      sessionId: claims.sid ?? claims.jti,
      issuedAt: claims.iat! * 1000,
      expiresAt: claims.exp! * 1000,
      ...own,
    };
  };
}
