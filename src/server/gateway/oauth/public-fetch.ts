import dns from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Agent } from 'undici';
import { isLocalName } from '../http/request-guard.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(GLOBAL_IPV6));
}

const notPublic = (): Error => new Error('its host has no public address');

/** The socket is given the very addresses that were checked, so a second answer changes nothing. */
const lookup: LookupFunction = (hostname, options, done) => {
  dns.lookup(hostname, { ...options, all: true }, (error, found) => {
    if (error) return done(error, []);
    if (!found.every(({ address }) => isPublicAddress(address))) return done(notPublic(), []);
    done(null, found);
  });
};

const dispatcher = new Agent({ connect: { lookup, autoSelectFamily: true } });

/**
 * Fetches an address that a stranger has named: a client's metadata document, or its keys. The
 * guard of `oidc-provider` acts only after it has connected, which would let anyone probe ports.
 */
export async function fetchPublic(
  address: string | URL | Request,
  init?: RequestInit,
): Promise<Response> {
  const url = new URL(address instanceof Request ? address.url : address);
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (url.protocol !== 'https:') throw new Error('it is not an https address');
  if (isIP(host) ? !isPublicAddress(host) : isLocalName(host)) throw notPublic();
  // Some hosts turn away a request that names no user agent.
  const headers = new Headers(init?.headers);
  headers.set('user-agent', 'pling-elements');
  return fetch(url.href, { ...init, headers, redirect: 'manual', dispatcher } as RequestInit);
}
