import { randomBytes, webcrypto } from 'node:crypto';
import { LRUCache } from 'lru-cache';

export type TokenKind = 'page' | 'agent';

/** Tells our tokens from the host's, and gives the version of their format. */
export const ISSUED_PREFIX = 'pling1_';
/** The same for the access tokens of `oauth`, which are stored and not signed. */
export const ACCESS_PREFIX = 'plingoa1_';

const MAX_REMEMBERED = 2000;

/** The gateway's own tokens. They are signed, not stored, so they outlive Redis and each node. */
export interface IssuedTokens {
  sign(kind: TokenKind, identity: object): Promise<string>;
  /** The signed identity, expired or not, or `undefined` for any other token. */
  open(kind: TokenKind, token: string): Promise<unknown>;
}

export function createIssuedTokens(secret: string | undefined): IssuedTokens {
  // Only the signature is remembered as good. Expiry and revocation are checked each time.
  const opened = new LRUCache<string, object>({ max: MAX_REMEMBERED });
  let imported: Promise<CryptoKey> | undefined;
  const key = (): Promise<CryptoKey> =>
    (imported ??= webcrypto.subtle.importKey(
      'raw',
      secret === undefined ? randomBytes(32) : Buffer.from(secret),
      { name: 'HMAC', hash: 'SHA-256' },
      false,
      ['sign', 'verify'],
    ));

  return {
    async sign(kind, identity) {
      const { SignJWT } = await import('jose');
      const jwt = new SignJWT({ ...identity }).setProtectedHeader({ alg: 'HS256' });
      return ISSUED_PREFIX + (await jwt.setAudience(`pling:${kind}`).sign(await key()));
    },
    async open(kind, token) {
      const known = opened.get(kind + token);
      if (known) return known;
      const { jwtVerify } = await import('jose');
      const verified = await jwtVerify(token.slice(ISSUED_PREFIX.length), await key(), {
        algorithms: ['HS256'],
        audience: `pling:${kind}`,
      }).catch(() => undefined);
      // A page presents its token once, and an agent with every request.
      if (verified && kind === 'agent') opened.set(kind + token, verified.payload);
      return verified?.payload;
    },
  };
}
