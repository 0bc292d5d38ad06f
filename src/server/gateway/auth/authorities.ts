import { createHmac } from 'node:crypto';
import type { GatewayOptions } from '../options.js';

/**
 * The one name of all verifier functions, which cannot be told apart. It is safer that a revocation
 * reaches too far than that it is lost.
 */
export const ANY_HOOK = 'hook';

/** Stands for `own` when there is no `secret`. No other gateway accepts such a token. */
export const THIS_PROCESS = 'process';

/**
 * Names for whoever issues a gateway's tokens. Two gateways with a name in common accept
 * some of the same tokens, and so must share revocations.
 */
export interface Authorities {
  /** Absent with no `secret`, as the gateway's own tokens then end with the process. */
  readonly own: string | undefined;
  readonly page: string | undefined;
  readonly agent: string | undefined;
  /** The gateway's own authorization server. */
  readonly oauth: string | undefined;
}

/** `publicUrl`, `basePath` and the `listed` origins come tidied, so that spelling makes no difference. */
export function authoritiesOf(
  { secret, verifyPage, verifyAgent, oauth }: GatewayOptions,
  {
    publicUrl,
    basePath,
    listed,
  }: { publicUrl?: string; basePath: string; listed: readonly string[] },
): Authorities {
  // The steadiest thing that tells this app from the others that share its data folder.
  const app = publicUrl ?? secret ?? listed.join();
  return {
    own: secret && nameFor(secret),
    page: ofVerifier(verifyPage),
    agent: ofVerifier(verifyAgent),
    oauth: oauth && nameFor(`oauth ${app} ${basePath}`),
  };
}

export function namesIn({ own, page, agent, oauth }: Authorities): string[] {
  return [...new Set([own, page, agent, oauth])].filter((name) => name !== undefined);
}

function ofVerifier(
  verifier: GatewayOptions['verifyPage'] | GatewayOptions['verifyAgent'],
): string | undefined {
  if (typeof verifier !== 'object') return verifier && ANY_HOOK;
  return nameFor(JSON.stringify([verifier.issuer, verifier.audience]));
}

/** Short, and of no use as a credential. */
function nameFor(text: string): string {
  return createHmac('sha256', text).update('pling authority').digest('base64url').slice(0, 22);
}
