import { LONGEST_TIMER_MS } from '../within.js';

export interface BridgeLimits {
  /** For each of the host's hooks. A slower one counts as a refusal. Default 5,000. */
  readonly securityHookTimeoutMs: number;
  /** For the page to answer or acknowledge a call. Default: `securityHookTimeoutMs`. */
  readonly bridgeCallTimeoutMs: number;
  /** For an acknowledged call whose envelope has no `wait`. Default 600,000. */
  readonly bridgeCallCeilingMs: number;
  /** For a new connection to say hello. Default 10,000. */
  readonly bridgeHelloTimeoutMs: number;
  /** Between pings. A page that leaves two unanswered is dropped. Default 15,000. */
  readonly bridgeHeartbeatMs: number;
  /** How long a frozen page keeps its connection. Default 3,600,000. */
  readonly bridgeFrozenTimeoutMs: number;
  /** Default 86,400,000. */
  readonly bridgeRevocationTtlMs: number;
  /** While this many are held, new handshakes fail. Default 10,000. */
  readonly bridgeRevocationMaxEntries: number;
  /** Calls that await one page's reply. Default 64. */
  readonly maxPendingBridgeCalls: number;
  /** Calls that await any page's reply. Default 1,024. */
  readonly maxPendingBridgeCallsTotal: number;
  /** Calls between admission and their last authorisation. Default 1,024. */
  readonly maxInFlightBridgeCalls: number;
  /** The same for one tenant. Default 64. */
  readonly maxInFlightBridgeCallsPerTenant: number;
  /** Connections that are not verified yet. Default 1,024. */
  readonly maxUnverifiedConnections: number;
  /** A call's arguments, or its result. Default 1 MiB. */
  readonly maxMessageBytes: number;
}

/**
 * Fills in the defaults, and throws `RangeError` for a limit that would never hold. The limits
 * named in `untimed` are only compared with the clock, so they may be longer than any timer.
 */
export function withDefaults<Name extends string>(
  defaults: Record<Name, number>,
  given: Partial<Record<NoInfer<Name>, number>>,
  untimed: readonly NoInfer<Name>[] = [],
): Record<Name, number> {
  const limits = { ...defaults };
  for (const name in defaults) {
    const value = given[name] ?? defaults[name];
    const most = untimed.includes(name) ? Number.MAX_SAFE_INTEGER : LONGEST_TIMER_MS;
    if (!Number.isInteger(value) || value < 1 || value > most) {
      throw new RangeError(`${name} must be a whole number from 1 to ${most}, not ${value}.`);
    }
    limits[name] = value;
  }
  return limits;
}

export function resolveLimits(given: Partial<BridgeLimits>): BridgeLimits {
  return withDefaults(
    {
      securityHookTimeoutMs: 5000,
      bridgeCallTimeoutMs: given.securityHookTimeoutMs ?? 5000,
      bridgeCallCeilingMs: 600_000,
      bridgeHelloTimeoutMs: 10_000,
      bridgeHeartbeatMs: 15_000,
      bridgeFrozenTimeoutMs: 3_600_000,
      bridgeRevocationTtlMs: 86_400_000,
      bridgeRevocationMaxEntries: 10_000,
      maxPendingBridgeCalls: 64,
      maxPendingBridgeCallsTotal: 1024,
      maxInFlightBridgeCalls: 1024,
      maxInFlightBridgeCallsPerTenant: 64,
      maxUnverifiedConnections: 1024,
      maxMessageBytes: 2 ** 20,
    },
    given,
    ['bridgeRevocationTtlMs'],
  );
}
