import { revokes } from '../../bridge/revocation.js';
import { createBudgets, type Budgets } from '../budgets/budgets.js';
import type { Revocation } from '../directory.js';
import { createMcpHttp, type McpHttp } from '../mcp/index.js';
import { adviseOpening } from './app-address.js';
import type { Backend, LocalNode } from './backend.js';
import { Aliases, namesOf } from './auth/aliases.js';
import { THIS_PROCESS } from './auth/authorities.js';
import { createCredentials, type Credentials } from './auth/credentials.js';
import { Disconnections } from './disconnections.js';
import { guardDirectory, type GuardedDirectory } from './guarded-directory.js';
import { OpenRequests } from './http/open-requests.js';
import { paceScale } from './limits.js';
import { loadAuthorizationServer } from './oauth/load.js';
import type { AuthorizationServer } from './oauth/server.js';
import { openBackend, timeAfter } from './open-backend.js';
import type { GatewayOptions } from './options.js';
import { PageSockets } from './page-sockets.js';
import { memoryRateLimit, type RateLimit } from './rate-limit.js';
import { fromBeforeLoss, revoked } from './errors.js';
import { Revocations, type Credential } from './auth/revocations.js';
import { resolveSettings, type Settings } from './settings.js';
import { createTelemetry, type Telemetry } from './telemetry.js';
import { findWithdrawn } from './withdrawals.js';

/** The parts of one gateway, wired together. */
export interface GatewayNode {
  readonly options: GatewayOptions;
  readonly settings: Settings;
  readonly telemetry: Telemetry;
  readonly credentials: Credentials;
  readonly local: LocalNode;
  readonly backend: Backend;
  readonly pages: PageSockets;
  readonly directory: GuardedDirectory;
  readonly mcp: McpHttp;
  readonly oauth: AuthorizationServer | undefined;
  readonly open: OpenRequests;
  readonly budgets: Budgets;
  readonly limitAddress: RateLimit;
  /** Rejects if the credential is revoked, or if that cannot be known. */
  checkRevocation(credential: Credential): Promise<void>;
  revoke(revocation: Revocation): Promise<void>;
  draining: boolean;
}

export async function createNode(options: GatewayOptions): Promise<GatewayNode> {
  const settings = resolveSettings(options);
  const { limits } = settings;
  const oauthModule = options.oauth && (await loadAuthorizationServer());
  const startedAt = await timeAfter(Date.now());
  const telemetry = await createTelemetry(options);
  const credentials = await createCredentials(options, settings, telemetry.log, (token, response) =>
    oauth!.identify(token, response),
  );
  const revocations = new Revocations(limits.maxSessionTtlMs);
  const aliases = new Aliases(revocations, (revocation, at) => {
    restate(revocation, at).catch((err) => telemetry.log.warn({ err }, 'revocation not restated'));
  });
  const budgets = createBudgets(limits, paceScale(limits));
  const open = new OpenRequests(limits, budgets);
  const disconnections = new Disconnections();
  // A back end hands over what is revoked while it opens, before there are agents to tell.
  let directory: GuardedDirectory | undefined;
  let mcp: McpHttp | undefined;

  /** Why the credential no longer stands, if it does not. Rejects if that cannot be known. */
  async function objectionTo(credential: Credential): Promise<Error | undefined> {
    const names = namesOf(credential);
    await Promise.all(names.map((name) => backend.refreshRevocations(name)));
    aliases.onToken(credential);
    if (names.some((name) => revocations.covers(name))) return revoked();
    const { authority, issuedAt = 0 } = credential;
    if (!authority) return undefined;
    const since = authority === THIS_PROCESS ? startedAt : backend.wholeSince(authority);
    return issuedAt < since ? fromBeforeLoss() : undefined;
  }

  async function checkRevocation(credential: Credential): Promise<void> {
    const objection = await objectionTo(credential);
    if (objection) throw objection;
  }

  function applyRevocation(revocation: Revocation, at: number): void {
    if (!revocations.add(revocation, at)) return;
    void pages.hub.withdraw(revocation);
    directory?.revoke(revocation);
    mcp?.revoke(revocation);
    open.endStreams(revocation.userId, (agent) => revokes(revocation, agent));
    aliases.onRevocation(revocation, at);
  }

  async function restate(revocation: Revocation, at: number): Promise<void> {
    revocations.checkRoom(revocation);
    applyRevocation(revocation, at);
    await backend.shareRevocation(revocation, at);
  }

  async function revoke(revocation: Revocation): Promise<void> {
    const at = Date.now();
    revocations.checkRoom(revocation);
    applyRevocation(revocation, at);
    telemetry.audit?.({ event: 'revoked', ...revocation });
    await backend.shareRevocation(revocation, at);
    await oauth?.onRevoked(revocation.userId);
    // A token that is made next must count as later than the revocation.
    await timeAfter(at);
  }

  const pages = new PageSockets(
    async (token, context, turn) => {
      const page = await credentials.verifyPage(token, context);
      await turn?.(page.userId);
      await checkRevocation(page);
      return page;
    },
    {
      isRevoked: (agent) => revocations.covers(agent),
      findWithdrawn: (userId, calls) =>
        findWithdrawn(userId, calls, backend.cancellations, objectionTo),
      onDisconnected(userId, page) {
        disconnections.add(userId, page);
        backend.shareDisconnected(userId, page);
      },
    },
    limits,
    telemetry,
    budgets,
  );
  const local: LocalNode = {
    startedAt,
    directory: options.redis ? pages.countingCalls() : pages.hub,
    budgets,
    revocations,
    applyRevocation,
    onPageClaim(claim) {
      disconnections.clear(claim);
      pages.yieldTo(claim);
    },
    onDisconnected: (userId, page) => disconnections.add(userId, page),
    onMcpCancellation: ({ agent, sessionId, requestId }) =>
      mcp?.cancel(agent, sessionId, requestId),
  };
  const backend = await openBackend(options, local, settings, telemetry.log);
  pages.onClaim = (claim) => {
    disconnections.clear(claim);
    backend.sharePageClaim(claim);
  };

  const oauth = oauthModule?.createAuthorizationServer(
    options,
    { settings, telemetry, pace: budgets.pace, isDraining: () => node.draining },
    backend.rows!,
    {
      isRevoked: async (grant) =>
        !!(await objectionTo({ ...grant, authority: settings.authorities.oauth })),
      revoke,
    },
  );

  directory = guardDirectory(backend, disconnections, limits, telemetry);
  mcp = createMcpHttp({
    directory,
    waitMs: options.waitMs,
    noSurfaceHint: options.noSurfaceHint ?? ((agent) => adviseOpening(agent, options, settings)),
    usesOAuth: settings.hasOAuth,
    maxBodyBytes: limits.maxMessageBytes,
    // An agent with one session takes about 25 kB, so idle ones keep an eighth of the budget at most.
    maxAgentsWithIdle: limits.maxHeldBytes / 8 / 25_000,
    holdOf: (agent) => open.holdOf(agent),
    onFailure: (agent) => open.noteFailure(agent),
    // Such an error may quote what a client sent.
    onError: (error) => telemetry.log.debug({ kind: error.name }, 'MCP error'),
  });

  const node: GatewayNode = {
    options,
    settings,
    telemetry,
    credentials,
    local,
    backend,
    pages,
    directory,
    mcp,
    oauth,
    open,
    budgets,
    limitAddress: memoryRateLimit('addressRequestsPerMinute', limits.addressRequestsPerMinute),
    checkRevocation,
    revoke,
    draining: false,
  };
  return node;
}
