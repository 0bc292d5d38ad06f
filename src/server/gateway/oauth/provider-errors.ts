import type { errors, Provider } from 'oidc-provider';
import { isLoopback } from '../../../bridge/origins.js';
import type { Log } from '../telemetry.js';

const DOCUMENT_UNREAD = 'client_id metadata document fetch failed';

/** Logs the library's refusals, and changes the two that would do harm as they are. */
export function handleErrors(provider: Provider, log: Log): void {
  provider.on('authorization.error', ({ oidc, query }, error) => {
    // Anyone can register any address, so an error that goes back before the person has seen a page
    // would make the app's origin an open redirector (RFC 9700, 4.11.2).
    const host = URL.parse(String(query.redirect_uri))?.hostname ?? '';
    if (oidc.route === 'authorization' && !isLoopback(host)) error.allow_redirect = false;
  });
  provider.on('grant.error', (ctx, { error_description }) => {
    if (error_description !== DOCUMENT_UNREAD) return;
    // After `invalid_client` a client drops its tokens, so its host's outage would sign everyone out.
    ctx.status = 503;
    ctx.body = { error: 'temporarily_unavailable', error_description };
  });
  logErrors(provider, log);
}

/** A client is told little, so whoever sets one up needs the log. */
function logErrors(provider: Provider, log: Log): void {
  const refused = (_ctx: unknown, error: errors.OIDCProviderError): void => {
    const causes = [error.error_description, error.error_detail, deepestCause(error)];
    const reason = [...new Set(causes.filter(Boolean))].join(': ').slice(0, 500);
    log.warn({ error: error.error, reason }, 'OAuth request refused');
  };
  provider.on('authorization.error', refused);
  provider.on('grant.error', refused);
  provider.on('registration_create.error', refused);
  provider.on('revocation.error', refused);
  provider.on('server_error', (_ctx, err) => log.error({ err }, 'OAuth request failed'));
  // Koa would print these, most of which are clients that hung up.
  provider.onerror = (error) => log.debug({ kind: error.name }, 'OAuth error');
}

/** A parser's message may quote what was sent, which can hold a secret. */
function deepestCause({ cause }: Error): string | undefined {
  if (!(cause instanceof Error) || cause instanceof SyntaxError) return undefined;
  return deepestCause(cause) ?? cause.message;
}
