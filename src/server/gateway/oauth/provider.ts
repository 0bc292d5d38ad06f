import { generateKeyPairSync } from 'node:crypto';
import Provider, { errors, type Configuration, type KoaContextWithOIDC } from 'oidc-provider';
import { ACCESS_PREFIX } from '../auth/issued-tokens.js';
import { clientAddress } from '../http/request-guard.js';
import { adapterFor } from './adapter.js';
import { MAX_METADATA_BYTES, tidyMetadata } from './clients.js';
import { consentPath, grantFor } from './consent.js';
import { rethrowForProvider } from './errors.js';
import type { Ledger } from './ledger.js';
import { explain } from './explain.js';
import type { OAuthParts } from './parts.js';
import { handleErrors } from './provider-errors.js';
import { fetchPublic } from './public-fetch.js';
import { OFFLINE_ACCESS } from './scope.js';
import { hashOf } from './table.js';
import { successorOf } from './tokens.js';

/** Under the base path. */
export const ENDPOINTS = {
  authorization: '/oauth/authorize',
  token: '/oauth/token',
  registration: '/oauth/register',
  revocation: '/oauth/revoke',
  jwks: '/oauth/jwks',
} as const;
export const DISCOVERY = '/.well-known/openid-configuration';

const ACCESS_SECONDS = 3600;
const CODE_SECONDS = 60;
/** Long enough to find a password, or to reset it. */
const SIGN_IN_SECONDS = 1800;
const MAX_CLIENT_ID_LENGTH = 512;
const MAX_KEY_SET_BYTES = 65_536;

/** The authorization server at one origin. It takes requests whose URL lacks the base path. */
export function createProvider(origin: string, parts: OAuthParts): Provider {
  const { basePath, proxies, scopes } = parts.settings;
  const provider = new Provider(origin + basePath, configure(origin + basePath, parts));

  // Its addresses and cookies follow `publicUrl`, whatever a proxy did to the request.
  const { protocol, host } = new URL(origin);
  Object.defineProperties(provider.request, {
    protocol: { value: protocol.slice(0, -1) },
    host: { value: host },
  });
  provider.context.mountPath = basePath;

  useOwnSecrets(provider);
  provider.use(async (ctx, next) => {
    await next();
    // The library would add `openid`, and a client that asks for that expects an ID token.
    if (ctx.path === DISCOVERY) {
      Object.assign(ctx.body as object, { scopes_supported: [...scopes.keys(), OFFLINE_ACCESS] });
    }
    if (ctx.status === 429 || ctx.status === 503)
      ctx.set('retry-after', ctx.status === 429 ? '60' : '1');
    if (ctx.status >= 400) await parts.pace.slowRefusal(`oauth ${clientAddress(ctx.req, proxies)}`);
  });
  handleErrors(provider, parts.telemetry.log);
  return provider;
}

/** The library has no settings for the form of a token, or for secrets that are stored as hashes. */
function useOwnSecrets({ AccessToken, RefreshToken, Client }: Provider): void {
  const reshape = (model: object, shape: (random: string) => string): void => {
    const random = Reflect.get(model, 'generateTokenId') as (this: object) => string;
    Reflect.set(model, 'generateTokenId', function (this: object) {
      return shape(random.call(this));
    });
  };
  reshape(AccessToken.prototype, (random) => ACCESS_PREFIX + random);
  reshape(RefreshToken.prototype, (random) => {
    const used = Provider.ctx?.oidc.entities.RotatedRefreshToken;
    return used ? successorOf(used.jti, random) : random;
  });
  // Comparing hashes tells nothing by its timing.
  Client.prototype.compareClientSecret = function (secret) {
    return this.clientSecret === hashOf(secret);
  };
}

function configure(issuer: string, parts: OAuthParts): Configuration {
  const { settings, ledger, pages } = parts;
  const names = [...settings.scopes.keys()];
  const idleSeconds = Math.ceil(settings.limits.maxSessionTtlMs / 1000);
  const off = { enabled: false };

  return {
    adapter: adapterFor(ledger),
    routes: ENDPOINTS,
    responseTypes: ['code'],
    pkce: { required: () => true },
    clientAuthMethods: ['none', 'private_key_jwt', 'client_secret_basic', 'client_secret_post'],
    extraClientMetadata: {
      // Named only so that the validator runs, once.
      properties: ['application_type'],
      validator: (_ctx, _key, _value, metadata) => tidyMetadata(metadata),
    },

    scopes: [...names, OFFLINE_ACCESS],
    // The library insists on a key for ID tokens. None is issued, as no grant has `openid`.
    jwks: {
      keys: [
        generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' }),
      ],
    },
    clientDefaults: { id_token_signed_response_alg: 'ES256' },

    interactions: { url: (_ctx, { uid }) => settings.basePath + consentPath(uid) },
    cookies: {
      names: { session: 'pling_session', interaction: 'pling_consent', resume: 'pling_resume' },
      long: { path: settings.basePath + ENDPOINTS.authorization },
    },
    findAccount: (_ctx, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    loadExistingGrant: (ctx) => grantFor(ctx, parts).catch(rethrowForProvider),
    renderError(ctx, _out, error) {
      const { headers, html } = pages.problem(ctx.oidc.issuer, ...explain(error));
      ctx.set(headers);
      ctx.status = Math.max(ctx.status, 400);
      ctx.body = html;
    },

    expiresWithSession: () => false,
    issueRefreshToken: () => true,
    rotateRefreshToken: (ctx) => mayRefresh(ctx, ledger).catch(rethrowForProvider),
    revokeGrantPolicy: () => true,
    ttl: {
      // A client that refreshes only on expiry must find its grant still there.
      AccessToken: Math.min(ACCESS_SECONDS, Math.ceil(idleSeconds / 2)),
      RefreshToken: idleSeconds,
      Grant: idleSeconds,
      AuthorizationCode: CODE_SECONDS,
      Interaction: SIGN_IN_SECONDS,
      Session: 1,
    },

    fetch: fetchPublic,
    fetchResponseBodyLimits: {
      'client_id metadata document': MAX_METADATA_BYTES,
      jwks_uri: MAX_KEY_SET_BYTES,
    },
    features: {
      devInteractions: off,
      dPoP: off,
      pushedAuthorizationRequests: off,
      rpInitiatedLogout: off,
      userinfo: off,
      registration: { enabled: true, issueRegistrationAccessToken: false },
      revocation: {
        enabled: true,
        allowedPolicy: (_ctx, client, token) => token.clientId === client.clientId,
      },
      clientIdMetadataDocument: {
        enabled: true,
        ack: 'draft-03',
        async allowFetch(ctx, clientId) {
          const address = clientAddress(ctx!.req, settings.proxies);
          await parts.limitSignIns(address).catch(rethrowForProvider);
          return clientId.length <= MAX_CLIENT_ID_LENGTH;
        },
      },
      resourceIndicators: {
        enabled: true,
        defaultResource: (_ctx, _client, oneOf) => oneOf?.[0] ?? `${issuer}/mcp`,
        useGrantedResource: () => true,
        getResourceServerInfo(_ctx, resource) {
          const audience = `${issuer}/mcp`;
          if (new URL(resource).href.replace(/\/$/, '') !== audience) {
            throw new errors.InvalidTarget(`the only resource here is ${audience}`);
          }
          const scope = names.join(' ') || OFFLINE_ACCESS;
          return { audience, scope, accessTokenFormat: 'opaque' };
        },
      },
    },
  };
}

/** Asked last, when all else about a refresh is in order and its token is still unspent. */
async function mayRefresh({ oidc }: KoaContextWithOIDC, { grants }: Ledger): Promise<true> {
  if (!(await grants.refusesRefresh(oidc.entities.Grant!.jti))) return true;
  throw new errors.ConsentRequired('a refresh cannot widen the scope: ask the user for it');
}
