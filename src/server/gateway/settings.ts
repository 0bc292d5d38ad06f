import { exactOrigin, siteAddress } from '../../bridge/origins.js';
import { authoritiesOf, type Authorities } from './auth/authorities.js';
import { resolveScopes, type NamedScopes } from './auth/scopes.js';
import { resolveLimits, type Limits } from './limits.js';
import { checkOAuth } from './oauth/check-options.js';
import type { GatewayOptions } from './options.js';

/** The options that need checking or tidying, checked and tidied. */
export interface Settings {
  readonly origins: () => readonly string[];
  readonly hosts: ReadonlySet<string>;
  readonly publicUrl: string | undefined;
  readonly appUrl: string | undefined;
  readonly basePath: string;
  readonly proxies: number;
  readonly authorizationServers: readonly string[];
  readonly authorities: Authorities;
  readonly hasOAuth: boolean;
  readonly scopes: NamedScopes;
  readonly limits: Limits;
}

const MIN_SECRET_LENGTH = 32;

/** Throws on a mistake, so that it shows at start-up and not as a refused user. */
export function resolveSettings(options: GatewayOptions): Settings {
  const { origins, verifyAgent, secret, dataDir, proxies = 0 } = options;
  if (typeof origins !== 'function' && !Array.isArray(origins)) {
    throw new TypeError('List your pages\' origins, as in origins: ["https://app.example.com"].');
  }
  if (secret !== undefined && !(secret.length >= MIN_SECRET_LENGTH)) {
    throw new RangeError(`secret must be a string of ${MIN_SECRET_LENGTH} characters or more.`);
  }
  for (const verifier of [options.verifyPage, verifyAgent]) {
    if (!['undefined', 'function', 'object'].includes(typeof verifier) || verifier === null) {
      throw new TypeError('A verifier must be a function, or { jwksUrl, issuer, audience }.');
    }
  }
  if (dataDir !== undefined && !(typeof dataDir === 'string' && dataDir.trim())) {
    throw new TypeError('dataDir must be the path of a folder.');
  }
  if (!Number.isInteger(proxies) || proxies < 0) {
    throw new RangeError('proxies must be the number of proxies in front of the gateway.');
  }
  if (options.oauth !== undefined) checkOAuth(options);
  const listed = typeof origins === 'function' ? [] : origins.map((url) => requireOrigin(url));
  const publicUrl = options.publicUrl === undefined ? undefined : requireOrigin(options.publicUrl);
  const hosts = (options.hosts ?? []).map((host) => requireOrigin(`http://${host.trim()}`));
  if (publicUrl) hosts.push(publicUrl);
  const basePath = basePathOf(options.basePath ?? '');
  return {
    origins: typeof origins === 'function' ? origins : () => listed,
    hosts: new Set(hosts.map((url) => new URL(url).hostname)),
    publicUrl,
    appUrl: options.appUrl === undefined ? undefined : requirePage(options.appUrl),
    basePath,
    proxies,
    authorizationServers:
      options.authorizationServers ?? (typeof verifyAgent === 'object' ? [verifyAgent.issuer] : []),
    authorities: authoritiesOf(options, { publicUrl, basePath, listed }),
    hasOAuth: options.oauth !== undefined,
    scopes: resolveScopes(options.scopes),
    limits: resolveLimits(options.limits),
  };
}

/** The origin as a browser sends it. Extensions and native shells have schemes of their own. */
function requireOrigin(text: string): string {
  const url = siteAddress(text);
  if (!url || !['', '/'].includes(url.pathname)) {
    throw new TypeError(
      `"${text}" is not an origin. Write it like https://app.example.com, with no path or wildcard.`,
    );
  }
  return `${url.protocol}//${url.host}`;
}

function requirePage(text: string): string {
  if (exactOrigin(text)) return new URL(text).href;
  throw new TypeError(
    `appUrl "${text}" must be a whole address, such as https://app.example.com/inbox.`,
  );
}

function basePathOf(text: string): string {
  const segments = text.trim().split('/').filter(Boolean);
  if (!segments.every((segment) => /^[\w~-][\w.~-]*$/.test(segment))) {
    throw new TypeError(`basePath "${text}" must be a plain path, such as /pling.`);
  }
  return segments.map((segment) => `/${segment}`).join('');
}
