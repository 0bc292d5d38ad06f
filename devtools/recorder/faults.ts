import type { EventOf, TraceEvent } from '../../src/trace/event.js';
import type { Problem } from './contract.js';

const FIXES: readonly (readonly [codes: RegExp, fix: string])[] = [
  [
    /UNREACHABLE/,
    'Start `pling mcp` or `pling serve` with this page’s origin as `--origin`. `pling doctor` finds what is wrong.',
  ],
  [
    /LOOPBACK/,
    'Allow local network access in the site settings. The page then connects by itself.',
  ],
  [/BLOCKED/, 'Give `bridge` a `wss:` address that the page’s `connect-src` allows.'],
  [/TOKEN_FAILED/, 'Make the surface’s `token` function resolve to the page’s token.'],
  [
    /UNVERIFIED|REVOKED|EXPIRED|PAIR/,
    'Give the surface a token that the gateway accepts, or pair the page again from a new link.',
  ],
  [/OVERLOADED|SHUTTING_DOWN|UNAVAILABLE/, 'The page retries by itself. See the gateway’s log.'],
];

export function fixFor(code: string): string {
  const fix = FIXES.find(([codes]) => codes.test(code))?.[1];
  return fix ?? 'Run `pling doctor`: it checks the port, the origin and the token.';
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
