import type { EventOf, TraceEvent } from '../../src/trace/event.js';
import type { Problem } from './contract.js';

const NEW_TOKEN =
  'Give the surface a token that the gateway accepts, or pair the page again from a new link.';
const RETRIES = 'The page retries by itself. See the gateway’s log.';

/** What a page's author does about a fault of the connection. The table of codes advises agents. */
const FIXES = new Map([
  [
    'GATEWAY_UNREACHABLE',
    'Start `pling mcp` or `pling serve` with this page’s origin as `--origin`. `pling doctor` finds what is wrong.',
  ],
  [
    'LOOPBACK_BLOCKED',
    'Allow local network access in the site settings. The page then connects by itself.',
  ],
  ['BRIDGE_BLOCKED', 'Give `bridge` a `wss:` address that the page’s `connect-src` allows.'],
  ['TOKEN_FAILED', 'Make the surface’s `token` function resolve to the page’s token.'],
  ['AUTH_INVALID', NEW_TOKEN],
  ['TOKEN_INVALID', NEW_TOKEN],
  ['BRIDGE_UNVERIFIED', NEW_TOKEN],
  ['BRIDGE_REVOKED', NEW_TOKEN],
  ['SESSION_REVOKED', NEW_TOKEN],
  ['SESSION_EXPIRED', NEW_TOKEN],
  ['PAIRING_EXPIRED', NEW_TOKEN],
  ['BRIDGE_OVERLOADED', RETRIES],
  ['SHUTTING_DOWN', RETRIES],
  ['AUTH_UNAVAILABLE', RETRIES],
  ['BRIDGE_AUTH_UNAVAILABLE', RETRIES],
  ['BACKEND_UNAVAILABLE', RETRIES],
]);

export function fixFor(code: string): string {
  return FIXES.get(code) ?? 'Run `pling doctor`: it checks the port, the origin and the token.';
}

/** Why the connection is down, if this status says that it is. */
export function faultOf({ surface, status, code, message }: EventOf<'status'>): Problem[] {
  if (!code) return [];
  return [{ surface, code, message: message ?? `The connection is ${status}.`, fix: fixFor(code) }];
}

/** The faults that stand at the end of a trace. */
export function lastFaults(events: readonly TraceEvent[]): Problem[] {
  const statuses = new Map<string, EventOf<'status'>>();
  for (const event of events) {
    if (event.type === 'load') statuses.clear();
    if (event.type === 'status') statuses.set(event.surface, event);
  }
  return [...statuses.values()].flatMap(faultOf);
}
