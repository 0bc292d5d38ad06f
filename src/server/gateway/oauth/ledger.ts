import type { AdapterPayload } from 'oidc-provider';
import type { Revocation } from '../../directory.js';
import type { Credential } from '../auth/revocations.js';
import { Clients } from './clients.js';
import { Grants } from './grants.js';
import { Table, type RowStore } from './table.js';
import { Tokens } from './tokens.js';

const KEEP_CODES_MS = 3_600_000;
const MAX_SIGN_INS = 5000;
const MAX_ASSERTIONS = 10_000;

/** The gateway's revocations, which decide whether a grant stands. */
export interface Revoker {
  isRevoked(credential: Credential): Promise<boolean>;
  revoke(revocation: Revocation): Promise<void>;
}

/** All that the authorization server keeps. */
export interface Ledger {
  readonly clients: Clients;
  readonly grants: Grants;
  readonly codes: Tokens;
  readonly accessTokens: Tokens;
  readonly refreshTokens: Tokens;
  /** Authorization requests that await the person. */
  readonly signIns: Table<AdapterPayload>;
  /** The signed assertions that clients have presented, each of which is good once. */
  readonly assertions: Table<{ readonly until: number }>;
  /** Also withdraws the prompts and streams of its session. */
  endGrant(sessionId: string): Promise<void>;
}

export function openLedger(store: RowStore, grantIdleMs: number, revoker: Revoker): Ledger {
  const grants = new Grants(store, grantIdleMs, (grant) => revoker.isRevoked(grant));
  return {
    grants,
    clients: new Clients(store, grantIdleMs),
    codes: new Tokens(store, 'code', 1, KEEP_CODES_MS),
    accessTokens: new Tokens(store, 'access', 5, grantIdleMs),
    refreshTokens: new Tokens(store, 'refresh', 1, grantIdleMs),
    signIns: new Table(store, 'sign-in', ({ exp }) => ({
      until: exp! * 1000,
      group: '',
      max: MAX_SIGN_INS,
    })),
    assertions: new Table(store, 'assertion', ({ until }) => ({
      until,
      group: '',
      max: MAX_ASSERTIONS,
    })),
    async endGrant(sessionId) {
      const grant = await grants.delete(sessionId);
      if (grant) await revoker.revoke({ userId: grant.userId, agentId: grant.agentId, sessionId });
    },
  };
}
