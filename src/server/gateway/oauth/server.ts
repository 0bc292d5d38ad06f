import type { IncomingMessage, ServerResponse } from 'node:http';
import { DirectoryError } from '../../directory.js';
import type { GatewayAgent, GrantedAgent } from '../auth/credentials.js';
import { resourceOf } from '../auth/protected-resource.js';
import { expired, revoked, TokenRefused } from '../errors.js';
import type { Route } from '../http/route.js';
import type { GatewayOptions } from '../options.js';
import { memoryRateLimit } from '../rate-limit.js';
import type { ConnectedAgent } from './grants.js';
import { openLedger, type Revoker } from './ledger.js';
import { Pages } from './pages.js';
import type { GatewayParts } from './parts.js';
import { personFinder } from './person.js';
import { RefreshTurns } from './refresh-turns.js';
import { oauthRoutes } from './routes.js';
import type { RowStore } from './table.js';

const SIGN_INS_PER_REGISTRATION = 10;
/** From a challenge to the refresh with which a client answers it. */
const REFRESH_FOLLOWS_MS = 5000;

/** The gateway as its own authorization server. */
export interface AuthorizationServer {
  readonly routes: ReadonlyMap<string, Route>;
  /** Who holds the access token of the request that `response` answers. It knows nothing of revocations. */
  identify(token: string, response: ServerResponse): Promise<GrantedAgent>;
  /** The agent is about to be told to ask for more scope. */
  onScopeDenied(agent: GatewayAgent, request: IncomingMessage): Promise<void>;
  /** Deletes what a revocation has ended. What is missed is refused all the same. */
  onRevoked(userId: string): Promise<void>;
  listAgents(userId: string): Promise<ConnectedAgent[]>;
}

export function createAuthorizationServer(
  options: GatewayOptions,
  gateway: GatewayParts,
  store: RowStore,
  revoker: Revoker,
): AuthorizationServer {
  const { limits, scopes } = gateway.settings;
  const ledger = openLedger(store, limits.maxSessionTtlMs, revoker);
  const { grants } = ledger;
  const turns = new RefreshTurns(grants);
  const routes = oauthRoutes({
    ...gateway,
    ledger,
    pages: new Pages(options.oauth!, options.scopes),
    findPerson: personFinder(options.oauth!, limits.securityHookTimeoutMs, gateway.telemetry.log),
    limitSignIns: memoryRateLimit(
      'registrationsPerMinute',
      SIGN_INS_PER_REGISTRATION * limits.registrationsPerMinute,
    ),
  });
  // A name that the host has since dropped must not be taken for a capability's id.
  const current = (names: readonly string[]): string[] => names.filter((name) => scopes.has(name));

  return {
    routes,
    async identify(token, response) {
      const facts = await ledger.accessTokens.find(token);
      if (!facts || facts.consumed) {
        throw new DirectoryError(
          'AUTH_INVALID',
          'The token is not known, or has been replaced. Refresh it, or sign in again.',
        );
      }
      if (facts.aud !== resourceOf(response.req, gateway.settings)) {
        throw new TokenRefused(`It was issued for ${String(facts.aud)}.`);
      }
      if (facts.exp! * 1000 <= Date.now()) {
        await turns.wait(facts.grantId!);
        throw expired();
      }
      const grant = await grants.get(facts.grantId!);
      if (!grant) throw revoked();
      turns.passAfter(response, grant, token);
      await grants.noteUse(grant).catch(ignoreOutage);
      const { userId, agentId, sessionId, issuedAt, name: agentName } = grant;
      const scope = grant.scope === '*' ? '*' : current((facts.scope ?? '').split(' '));
      // The grant outlives this token, so a call that was let in may run past the token's expiry.
      const expiresAt = facts.exp! * 1000 + limits.bridgeCallCeilingMs;
      return { userId, agentId, sessionId, agentName, scope, issuedAt, expiresAt };
    },
    async onScopeDenied({ sessionId }, { headers }) {
      // The MCP SDK's 1.x client answers the challenge with a refresh, and goes to the person only
      // if that fails. It speaks the 2025 revision, which alone has sessions.
      const refuseRefreshMs = 'mcp-session-id' in headers ? REFRESH_FOLLOWS_MS : 0;
      await grants.noteScopeDenied(sessionId, refuseRefreshMs).catch(ignoreOutage);
    },
    async onRevoked(userId) {
      await grants.prune(userId).catch(ignoreOutage);
    },
    async listAgents(userId) {
      return (await grants.listAgents(userId)).map((agent) =>
        agent.scope === '*' ? agent : { ...agent, scope: current(agent.scope) },
      );
    },
  };
}

/** The store has logged it. */
function ignoreOutage(error: unknown): void {
  if (!(error instanceof DirectoryError)) throw error;
}
