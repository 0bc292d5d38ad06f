import { isIP } from 'node:net';
import { normalizeOrigin } from '../shared-port/origins.js';
import { SetupError } from '../shared-port/setup-error.js';

const MAX_WAIT_SECONDS = 3600;

export interface DoctorFlags {
  readonly origin?: string[];
  readonly port: number;
}

export interface McpFlags extends DoctorFlags {
  /** Seconds. */
  readonly wait?: number;
}

export interface ServeFlags extends McpFlags {
  readonly host?: string;
  readonly redis?: string;
  readonly config?: string;
}

/** One argument may hold several, as when a client's configuration joins them. */
export function parseOrigins(text: string, earlier: string[] = []): string[] {
  const typed = text.replace(/[\s,]+$/, '').split(/[\s,]+(?=https?:\/\/)/i);
  return [
    ...new Set([...earlier, ...typed.filter((part) => part || !typed[1]).map(normalizeOrigin)]),
  ];
}

export function parsePort(text: string): number {
  if (/^\s*\d+\s*$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new SetupError(
    'INVALID_PORT',
    `--port takes a whole number up to 65535, or 0 for any free port, not ${JSON.stringify(text)}.`,
  );
}

export function parseWait(text: string): number {
  const seconds = Number(/^\s*(\d*\.?\d+)s?\s*$/.exec(text)?.[1]);
  if (seconds <= MAX_WAIT_SECONDS) return seconds;
  throw new SetupError(
    'INVALID_WAIT',
    `--wait takes seconds, from 0 to ${MAX_WAIT_SECONDS}, not ${JSON.stringify(text)}.`,
  );
}

export function parseHost(text: string): string {
  const host = text
    .trim()
    .toLowerCase()
    .replace(/^\[(.*)\]$/, '$1');
  if (isIP(host) || /^\w[\w.-]*$/.test(host)) return host;
  throw new SetupError(
    'INVALID_HOST',
    '--host takes a name or an address with no scheme or port, such as 0.0.0.0.',
  );
}

export function parseRedis(text: string): string {
  if (/^rediss?:$/.test(URL.parse(text)?.protocol ?? '')) return text.trim();
  // The address is not repeated: it may hold a password.
  throw new SetupError('INVALID_REDIS', '--redis takes an address such as redis://127.0.0.1:6379.');
}

export function waitMs({ wait }: McpFlags): number | undefined {
  return wait === undefined ? undefined : Math.round(wait * 1000);
}
