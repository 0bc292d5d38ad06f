import { isIP } from 'node:net';
import { exactOrigin, siteAddress } from '../../bridge/origins.js';
import { SetupError } from './setup-error.js';

export const DEFAULT_PORT = 7465;

/** The origin that a browser sends for a page at this address. */
export function normalizeOrigin(typed: string): string {
  const text = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  // An address can hold a password or a token, so only its scheme and host are repeated.
  const shown = text.replace(/[^/]*@/, '').replace(/[?#].*/s, '');
  const refuse = (cause: string): never => {
    throw new SetupError('INVALID_ORIGIN', `${JSON.stringify(shown)} ${cause}`);
  };
  if (shown.includes('*')) refuse('has a wildcard. Origins match exactly: list each one.');
  if (/^(file:|null$)/i.test(text)) {
    refuse('is a page opened from disk, which has no origin. Serve it with: pling serve DIR');
  }
  if (/^[./~]/.test(text)) refuse('is a path. A folder to serve goes before --origin.');
  if (!text.includes('://')) {
    const guess = /^[\w[]/.test(shown) ? exactOrigin(`http://${shown}`) : undefined;
    refuse(`has no scheme. Write it as in the address bar: ${guess ?? 'http://localhost:5173'}`);
  }
  const url = siteAddress(text) ?? refuse('is not an address. Check its host and its port.');
  if (url.username || url.password) refuse('came with a user name or password. Leave them out.');
  return (
    exactOrigin(text) ?? refuse("is not http or https. Give the page's address, not the bridge's.")
  );
}

export function originAt(host: string, port: number, scheme = 'http'): string {
  return new URL(`${scheme}://${isIP(host) === 6 ? `[${host}]` : host}:${port}`).origin;
}

/** Each way to write this machine's address in a browser. The first is the one we print. */
export function loopbackOrigins(port: number, scheme = 'http'): string[] {
  return ['127.0.0.1', 'localhost', '::1'].map((host) => originAt(host, port, scheme));
}

export function bridgeAddress(port: number, host = '127.0.0.1', basePath = ''): string {
  return `${originAt(host, port, 'ws')}${basePath}/bridge`;
}
