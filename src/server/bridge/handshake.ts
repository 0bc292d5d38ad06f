import { BRIDGE_PROTOCOL_VERSION, type BridgeHelloMessage } from '../../bridge/frames.js';
import { DirectoryError } from '../directory.js';
import { askHook } from './hooks.js';
import { helloSchema } from './page-frames.js';

export interface BridgeVerifiedSession {
  /** The user whose page this is. */
  readonly identity: string;
  readonly grantVersion?: string;
  /** Unix milliseconds. Then the page is told to connect again, with a fresh token. */
  readonly expiresAt?: number;
  /** Sent to the page, which presents it from then on. */
  readonly token?: string;
}

/** What the host knows about a connection before its hello. */
export interface BridgePeer {
  readonly origin?: string;
}

type Verdict = BridgeVerifiedSession | false | null | undefined;

/** It refuses by returning nothing, or by throwing `DirectoryError` to name the cause. */
export type BridgeSessionVerifier<Peer extends BridgePeer = BridgePeer> = (
  token: string,
  peer: Peer,
) => Verdict | Promise<Verdict>;

/** Why a connection ends. With `retry`, the page may connect again. */
export interface Refusal {
  readonly code: string;
  readonly message: string;
  readonly retry?: true;
}

export const REVOKED: Refusal = {
  code: 'BRIDGE_REVOKED',
  message: "The page's session was revoked. Sign in or pair again.",
};

export const AGENT_REVOKED: Refusal = {
  code: 'SESSION_REVOKED',
  message: 'Access was revoked. Ask the user to connect anew.',
};

export const EXPIRED: Refusal = {
  code: 'SESSION_EXPIRED',
  message: "The page's session expired. It needs to connect with a fresh token.",
  retry: true,
};

export function invalidHello(message: string): Refusal {
  return { code: 'BRIDGE_HELLO_INVALID', message };
}

interface Checks {
  readonly consumeNonce: (nonce: string) => boolean;
  readonly verify: ((token: string) => Verdict | Promise<Verdict>) | undefined;
  readonly timeoutMs: number;
}

/** Never rejects, and quotes nothing of the hello, which holds a credential. */
export async function verifyHello(
  hello: BridgeHelloMessage,
  { consumeNonce, verify, timeoutMs }: Checks,
): Promise<{ session: BridgeVerifiedSession } | { refusal: Refusal }> {
  const invalid = (message: string): { refusal: Refusal } => ({ refusal: invalidHello(message) });
  if (hello.protocol !== BRIDGE_PROTOCOL_VERSION) {
    return invalid(`This server speaks bridge protocol ${BRIDGE_PROTOCOL_VERSION} only.`);
  }
  const { data, error } = helloSchema.safeParse(hello);
  if (!data) {
    return invalid(`The hello's ${String(error.issues[0]?.path[0])} is missing or malformed.`);
  }
  if (!consumeNonce(data.nonce)) {
    return invalid('The nonce is spent, expired or for another connection. Connect again.');
  }
  if (!verify) return invalid('This server has no verifyBridgeSession, so it accepts no page.');

  let session: Verdict;
  try {
    session = await askHook(timeoutMs, () => verify(data.sessionToken));
  } catch (thrown) {
    const { code, message } =
      thrown instanceof DirectoryError
        ? thrown
        : { code: 'BRIDGE_AUTH_UNAVAILABLE', message: "The page's token could not be checked." };
    // An outage of the host's own store must not sign every page out for good.
    const passing = code.endsWith('_UNAVAILABLE') || code === 'RATE_LIMITED';
    return { refusal: passing ? { code, message, retry: true } : { code, message } };
  }
  if (!session || typeof session.identity !== 'string' || !session.identity) {
    return invalid("The page's token was not accepted. Sign in or pair again.");
  }
  if (data.sessionIdentity !== undefined && data.sessionIdentity !== session.identity) {
    return invalid("The hello's sessionIdentity is not that of its token.");
  }
  // A page that claims neither, as the element does, is bound to what its token says.
  const claims = data.sessionIdentity !== undefined || data.grantVersion !== undefined;
  if (claims && data.grantVersion !== session.grantVersion) {
    return invalid("The hello's grantVersion is not that of its token.");
  }
  return hasExpired(session) ? { refusal: EXPIRED } : { session };
}

export function hasExpired({ expiresAt }: { readonly expiresAt?: number }): boolean {
  return expiresAt !== undefined && !(Date.now() < expiresAt);
}
