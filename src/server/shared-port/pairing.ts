import type { IncomingMessage } from 'node:http';
import { isLoopback } from '../../bridge/origins.js';
import { originToken, randomSecret, sameSecret } from './credentials.js';
import { DEFAULT_PORT } from './origins.js';
import type { Seat } from './seat.js';

export const PAIRING_TTL_MS = 10 * 60_000;

const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip', 'via'];

export interface PairingCodes {
  /** A link whose code has at least half its life left. */
  link(origin: string): string;
  /** True once, for the origin that the code was made for. */
  redeem(origin: string, code: string): boolean;
}

/** Holds at most two codes for each origin, and only in memory: they end with the process. */
export function createPairingCodes(now: () => number = Date.now): PairingCodes {
  let codes: { origin: string; code: string; expiresAt: number }[] = [];
  const live = (origin: string) => {
    codes = codes.filter((entry) => entry.expiresAt > now());
    return codes.filter((entry) => entry.origin === origin);
  };
  return {
    link(origin) {
      let entry = live(origin).find(({ expiresAt }) => expiresAt - now() > PAIRING_TTL_MS / 2);
      if (!entry) {
        // Letters and digits only: terminals and chat windows cut a link at a final dash.
        const code = randomSecret(18).replace(/[-_]/g, '0');
        entry = { origin, code, expiresAt: now() + PAIRING_TTL_MS };
        codes.push(entry);
      }
      return `${origin}/#pling-pair=${entry.code}`;
    },
    redeem(origin, code) {
      const found = live(origin).find((entry) => sameSecret(code, entry.code));
      codes = codes.filter((entry) => entry !== found);
      return found !== undefined;
    },
  };
}

export interface ServedPages {
  readonly origins: readonly string[];
  readonly pageToken: string;
  readonly bridge: string;
}

/**
 * The attributes of the `<meta>` with which a server pairs its own page. Only a browser on this
 * machine gets them: not one on the network, nor one that comes through a proxy or a tunnel.
 */
export function pairingMeta(
  { headers, socket }: IncomingMessage,
  { origins, pageToken, bridge }: ServedPages,
): Record<string, string> | undefined {
  const host = String(headers.host ?? headers[':authority']);
  const origin = URL.parse(`${'encrypted' in socket ? 'https' : 'http'}://${host}`)?.origin;
  const direct = isLoopback(socket.remoteAddress ?? '') && !PROXY_HEADERS.some((to) => headers[to]);
  if (!direct || !origin || !origins.includes(origin)) return undefined;
  return { name: 'pling-pairing', content: originToken(pageToken, origin), 'data-bridge': bridge };
}

/** What an agent with no page is told to do. */
export async function noSurfaceHint(seat: Pick<Seat, 'links'>, port: number): Promise<string> {
  const links = await seat.links().catch(() => []);
  const doctor = `pling doctor${port === DEFAULT_PORT ? '' : ` --port ${port}`}`;
  const open =
    links.length > 0 ? `Ask the person to open ${links.join(' or ')} ` : 'Open the page ';
  return `${open}in a browser, then try again. If it stays away, "${doctor}" says why.`;
}
