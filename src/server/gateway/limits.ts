import { CATALOG_DEFAULTS } from '../bridge/catalog.js';
import type { PageLimits } from '../bridge/hub-types.js';
import {
  resolveLimits as resolveBridgeLimits,
  withDefaults,
  type BridgeLimits,
} from '../bridge/limits.js';
import { memoryDefaults, type MemoryLimits } from '../budgets/memory-budget.js';

interface OwnLimits extends MemoryLimits {
  /** Of all the agents of one user, on all nodes together. Default 60,000. */
  readonly userRequestsPerMinute: number;
  /** Of one client address on one node, counted before any token is read. Default 300,000. */
  readonly addressRequestsPerMinute: number;
  /** With `oauth`: of one address on one node. It may begin ten times as many sign-ins. Default 60. */
  readonly registrationsPerMinute: number;
  /** Requests and streams that one user's agents hold open on one node. Default 512. */
  readonly maxOpenRequestsPerUser: number;
  /** For the whole of a request's body, and for the client to read its answer. Default 30,000. */
  readonly bodyTimeoutMs: number;
  /** No token is good for longer after its issue, so revocations last as long. Default 30 days. */
  readonly maxSessionTtlMs: number;
  /** How long a request id or a key stays tied to the page that got it. Default 3,600,000. */
  readonly replayWindowMs: number;
  /** For Redis to answer. A node that is silent for three times this is gone. Default 2,000. */
  readonly redisTimeoutMs: number;
  /** How long `close()` lets running calls finish. Default 10,000. */
  readonly drainMs: number;
}

/** The gateway keeps its own revocations, so the bridge's limits on them do not apply. */
type SharedLimits = Omit<BridgeLimits, `bridgeRevocation${string}`>;

export interface GatewayLimits extends OwnLimits, SharedLimits, PageLimits {}

/** The hub fills in the limits on pages. */
export type Limits = OwnLimits & SharedLimits & Partial<PageLimits>;

export const DAY_MS = 86_400_000;

const DEFAULTS: Omit<OwnLimits, keyof MemoryLimits> = {
  userRequestsPerMinute: 60_000,
  addressRequestsPerMinute: 300_000,
  registrationsPerMinute: 60,
  maxOpenRequestsPerUser: 512,
  bodyTimeoutMs: 30_000,
  maxSessionTtlMs: 30 * DAY_MS,
  replayWindowMs: 3_600_000,
  redisTimeoutMs: 2000,
  drainMs: 10_000,
};

/** A host that allows more requests than by default has its tenants slowed that much less. */
export function paceScale({ userRequestsPerMinute }: Limits): number {
  return Math.min(1, DEFAULTS.userRequestsPerMinute / userRequestsPerMinute);
}

export function resolveLimits(given: Partial<GatewayLimits> = {}): Limits {
  const resolved = {
    ...withDefaults(DEFAULTS, given, ['maxSessionTtlMs']),
    ...withDefaults(memoryDefaults(given.maxHeldBytes), given, [
      'maxHeldBytes',
      'maxHeldBytesPerTenant',
    ]),
    ...resolveBridgeLimits(given),
  };
  const known = [
    ...Object.keys({ ...resolved, ...CATALOG_DEFAULTS }),
    'maxPages',
    'maxPagesPerUser',
  ];
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown) throw new TypeError(`There is no limit "${unknown}". See docs/gateway.md.`);
  return { ...given, ...resolved };
}
