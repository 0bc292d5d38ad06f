import type { IncomingMessage } from 'node:http';
import type { Code } from '../../../protocol/codes.js';
import type { Settings } from '../settings.js';

export const METADATA_PATH = '/.well-known/oauth-protected-resource';

/** The Host has passed the guard by now. */
function publicOrigin(request: IncomingMessage, { publicUrl }: Settings): string {
  return publicUrl ?? `http${'encrypted' in request.socket ? 's' : ''}://${request.headers.host}`;
}

/** RFC 9728. */
export function resourceMetadata(request: IncomingMessage, settings: Settings): object {
  return {
    resource: `${publicOrigin(request, settings)}${settings.basePath}/mcp`,
    authorization_servers: settings.authorizationServers,
    bearer_methods_supported: ['header'],
  };
}

/** The `WWW-Authenticate` of RFC 6750, which names no error when no token was sent. */
export function challenge(request: IncomingMessage, settings: Settings, code: Code): string {
  const metadata = `${publicOrigin(request, settings)}${METADATA_PATH}${settings.basePath}/mcp`;
  const error =
    code === 'AUTH_REQUIRED' ? '' : `error="invalid_token", error_description="${code}", `;
  return `Bearer ${error}resource_metadata="${metadata}"`;
}
