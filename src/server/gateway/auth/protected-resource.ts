import type { IncomingMessage } from 'node:http';
import type { Code } from '../../../protocol/codes.js';
import { DirectoryError } from '../../directory.js';
import { publicOrigin } from '../http/request-guard.js';
import type { Settings } from '../settings.js';

export const METADATA_PATH = '/.well-known/oauth-protected-resource';

/** Proxies refuse 4 KiB of response headers. Without `scope`, clients read `scopes_supported`. */
const MAX_SCOPE_LENGTH = 2000;

/** The address of `/mcp`, which is the audience of agents' tokens. */
export function resourceOf(request: IncomingMessage, settings: Settings): string {
  return `${publicOrigin(request, settings)}${settings.basePath}/mcp`;
}

/** The gateway's own comes first, since clients use the first. */
function issuersOf(request: IncomingMessage, settings: Settings): readonly string[] {
  const own = settings.hasOAuth ? [publicOrigin(request, settings) + settings.basePath] : [];
  return [...own, ...settings.authorizationServers];
}

/** RFC 9728. MCP allows no such document without an authorization server. */
export function resourceMetadata(request: IncomingMessage, settings: Settings): object {
  const { scopes } = settings;
  const issuers = issuersOf(request, settings);
  if (!issuers.length) {
    throw new DirectoryError(
      'NOT_FOUND',
      'This gateway names no authorization server. Get a bearer token from the app.',
    );
  }
  return {
    resource: resourceOf(request, settings),
    authorization_servers: issuers,
    scopes_supported: scopes.size ? [...scopes.keys()] : undefined,
    bearer_methods_supported: ['header'],
  };
}

/**
 * The `WWW-Authenticate` of RFC 6750, which names no error when no token was sent. `needed` is the
 * scope that a good token lacks.
 */
export function challenge(
  request: IncomingMessage,
  settings: Settings,
  code: Code,
  needed?: string,
): string {
  const scope = needed ?? [...settings.scopes.keys()].join(' ');
  const parameters = {
    ...(code !== 'AUTH_REQUIRED' && {
      error: needed ? 'insufficient_scope' : 'invalid_token',
      error_description: code,
    }),
    ...(issuersOf(request, settings).length
      ? {
          ...(scope && scope.length <= MAX_SCOPE_LENGTH && { scope }),
          resource_metadata: `${publicOrigin(request, settings)}${METADATA_PATH}${settings.basePath}/mcp`,
        }
      : // The scheme must have some parameter.
        { realm: 'pling' }),
  };
  const written = Object.entries(parameters).map(([name, value]) => `${name}="${value}"`);
  return `Bearer ${written.join(', ')}`;
}
