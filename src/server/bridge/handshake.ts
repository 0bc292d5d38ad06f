import { BRIDGE_PROTOCOL_VERSION, type BridgeHelloMessage } from '../../bridge/frames.js';
import type { Code } from '../../protocol/codes.js';
import { DirectoryError } from '../directory.js';
import { within } from '../within.js';
import { EXPIRED, type Refusal } from '../refusal.js';
import { USER_CHANGED } from '../../bridge/user-changed.js';
import { helloSchema, MAX_TOKEN_LENGTH } from './page-frames.js';

export interface BridgeVerifiedSession {
  /** The user whose page this is. */
  readonly identity: string;
  readonly grantVersion?: string;
  /** Unix milliseconds. Then the page is told to connect again, with a fresh token. */
  readonly expiresAt?: number;
  /** Sent to the page, which presents it from then on. */
  readonly token?: string;
}

type HookAnswer = BridgeVerifiedSession | false | null | undefined;

/** It refuses by returning nothing, or by throwing `DirectoryError` to name the cause. */
export type BridgeSessionVerifier = (token: string) => HookAnswer | Promise<HookAnswer>;

/** Neither an outage of the host's own store nor an old token may sign a page out for good. */
const TEMPORARY = new Set<Code>([
  'AUTH_UNAVAILABLE',
  'BACKEND_UNAVAILABLE',
  'BRIDGE_AUTH_UNAVAILABLE',
  'BRIDGE_OVERLOADED',
  'RATE_LIMITED',
  'SESSION_EXPIRED',
]);

type Verification = { session: BridgeVerifiedSession } | { refusal: Refusal };

function invalid(message: string): Verification {
  return { refusal: { code: 'BRIDGE_HELLO_INVALID', message } };
}

export interface TokenChecks {
  readonly verify: BridgeSessionVerifier | undefined;
  readonly timeoutMs: number;
}

/** Never rejects, and quotes nothing of the hello, which holds a credential. */
export async function verifyHello(
  hello: BridgeHelloMessage,
  consumeNonce: (nonce: string) => boolean,
  checks: TokenChecks,
): Promise<Verification> {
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
  const verification = await verifyToken(data.sessionToken, data.page?.userId, checks);
  if ('refusal' in verification) return verification;
  const { session } = verification;
  if (data.sessionIdentity !== undefined && data.sessionIdentity !== session.identity) {
    return invalid("The hello's sessionIdentity is not that of its token.");
  }
  // A page that claims neither, as the element does, is bound to what its token says.
  const claims = data.sessionIdentity !== undefined || data.grantVersion !== undefined;
  if (claims && data.grantVersion !== session.grantVersion) {
    return invalid("The hello's grantVersion is not that of its token.");
  }
  return verification;
}

/** Never rejects. With `userId`, a token that is another user's is refused. */
export async function verifyToken(
  token: string,
  userId: string | undefined,
  { verify, timeoutMs }: TokenChecks,
): Promise<Verification> {
  if (!verify) return invalid('This server has no verifyBridgeSession, so it accepts no page.');
  if (token.length > MAX_TOKEN_LENGTH) {
    return invalid(
      `The page's token is over ${MAX_TOKEN_LENGTH} characters. Is it a sign-in page?`,
    );
  }
  let session: HookAnswer;
  try {
    session = await within(timeoutMs, verify(token));
  } catch (thrown) {
    return { refusal: refusalFor(thrown) };
  }
  if (!session || typeof session.identity !== 'string' || !session.identity) {
    return invalid("The page's token was not accepted. Sign in or pair again.");
  }
  if (hasExpired(session)) return { refusal: EXPIRED };
  return (userId ?? session.identity) === session.identity
    ? { session }
    : { refusal: USER_CHANGED };
}

/** What a page is told of an error in checking its credentials. */
export function refusalFor(thrown: unknown): Refusal {
  const { code, message }: Refusal =
    thrown instanceof DirectoryError
      ? thrown
      : { code: 'BRIDGE_AUTH_UNAVAILABLE', message: "The page's token could not be checked." };
  return TEMPORARY.has(code) ? { code, message, retry: true } : { code, message };
}

export function hasExpired({ expiresAt }: { readonly expiresAt?: number }): boolean {
  return expiresAt !== undefined && !(Date.now() < expiresAt);
}
