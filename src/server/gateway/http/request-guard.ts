import type { IncomingMessage } from 'node:http';
import { isLoopback } from '../../../bridge/origins.js';
import { DirectoryError } from '../../directory.js';
import type { Settings } from '../settings.js';

const HOST = /^(\[[\da-f:.]+\]|[\w.-]+)(?::\d{1,5})?$/;

/**
 * The one check of Host and Origin, before every route. It throws the refusal. Any site may link
 * to a route that `isPage`, and only the page itself may post to it.
 */
export function guardRequest(request: IncomingMessage, settings: Settings, isPage = false): void {
  const { host = '', origin } = request.headers;
  const name = HOST.exec(host.toLowerCase())?.[1];
  if (!name || !(isLocalName(name) || settings.hosts.has(name) || isOwnAddress(name, request))) {
    throw new DirectoryError(
      'HOST_NOT_ALLOWED',
      'The gateway does not answer to this Host. Name it in publicUrl or hosts.',
    );
  }
  if (origin === undefined) return;
  if (isPage) {
    if (request.method === 'GET' || origin === publicOrigin(request, settings)) return;
    throw new DirectoryError('ORIGIN_NOT_ALLOWED', 'Another site sent this, so it was ignored.');
  }
  if (!settings.origins().includes(origin)) {
    throw new DirectoryError(
      'ORIGIN_NOT_ALLOWED',
      'The gateway does not accept this Origin. Add it to origins (--origin).',
    );
  }
}

/** Browsers resolve the names under `localhost` themselves, so no DNS server can rebind one. */
export function isLocalName(name: string): boolean {
  return isLoopback(name) || name.endsWith('.localhost');
}

/** Health probes name the address that they dial, and DNS rebinding cannot forge an address. */
function isOwnAddress(name: string, request: IncomingMessage): boolean {
  const address = request.socket.localAddress;
  return name === `[${address}]` || name === address?.replace(/^::ffff:/, '');
}

/** The origin at which the gateway was reached. The Host has passed the guard by now. */
export function publicOrigin(request: IncomingMessage, { publicUrl }: Settings): string {
  const scheme = 'encrypted' in request.socket ? 'https' : 'http';
  return publicUrl ?? `${scheme}://${request.headers.host!.toLowerCase()}`;
}

/** Counts from the right, since only what our own proxies appended can be trusted. */
export function clientAddress(request: IncomingMessage, proxies: number): string {
  const direct = request.socket.remoteAddress ?? 'unknown';
  if (proxies === 0) return direct;
  const forwarded = String(request.headers['x-forwarded-for'] ?? '').split(',');
  return forwarded.at(-proxies)?.trim().slice(0, 64) || direct;
}

export function bearerToken(request: IncomingMessage): string {
  const token = /^bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (!token) {
    throw new DirectoryError('AUTH_REQUIRED', 'Send the header "Authorization: Bearer TOKEN".');
  }
  return token;
}
