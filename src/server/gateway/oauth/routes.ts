import { LRUCache } from 'lru-cache';
import type Provider from 'oidc-provider';
import { shuttingDown } from '../errors.js';
import { whileBodyComes } from '../http/body.js';
import { clientAddress, publicOrigin } from '../http/request-guard.js';
import { sendJson, type WriteRefusal } from '../http/responses.js';
import type { HttpContext, Route } from '../http/route.js';
import { memoryRateLimit, type RateLimit } from '../rate-limit.js';
import { CONSENT_PATH, serveConsent } from './consent.js';
import { oauthBodyOf } from './errors.js';
import { wordsFor } from './explain.js';
import { sendPage } from './pages.js';
import { createProvider, DISCOVERY, ENDPOINTS } from './provider.js';
import type { OAuthParts } from './parts.js';

/** With no `publicUrl`, each host that the gateway answers to is an issuer. */
const MAX_ISSUERS = 16;

const asJson: WriteRefusal = (response, status, refusal) =>
  sendJson(response, status, oauthBodyOf(refusal));

/** The authorization server's routes, by path. */
export function oauthRoutes(parts: OAuthParts): Map<string, Route> {
  const { settings, pages, limitSignIns } = parts;
  const { basePath, limits, proxies } = settings;
  const limitRegistrations = memoryRateLimit(
    'registrationsPerMinute',
    limits.registrationsPerMinute,
  );
  const providers = new LRUCache<string, Provider>({
    max: MAX_ISSUERS,
    memoMethod: (origin) => createProvider(origin, parts),
  });
  const providerOf = ({ request }: HttpContext): Provider =>
    providers.memo(publicOrigin(request, settings));

  /** Hands a request to the library, at its own path unless `path` is given. */
  const delegate =
    ({ limit, path }: { limit?: RateLimit; path?: string } = {}): Route['serve'] =>
    async (context) => {
      const { request, response, query } = context;
      if (parts.isDraining()) throw shuttingDown();
      await limit?.(clientAddress(request, proxies));
      request.url = `${path ?? context.path.slice(basePath.length)}${query && `?${query}`}`;
      await whileBodyComes(request, limits, providerOf(context).callback()(request, response));
    };

  const forClients = (method: string, serve: Route['serve']): Route => ({
    name: 'oauth',
    methods: [method],
    writeRefusal: asJson,
    serve,
  });
  const forPeople = (methods: string[], serve: Route['serve']): Route => ({
    name: 'oauth',
    methods,
    isPage: true,
    writeRefusal(response, status, refusal) {
      // A Host that was refused is anyone's text, and no address can be made of it.
      if (refusal.code === 'HOST_NOT_ALLOWED') return asJson(response, status, refusal);
      sendPage(
        response,
        status,
        pages.problem(publicOrigin(response.req, settings), wordsFor(refusal)),
      );
    },
    serve(context) {
      // The app's middleware may have set policies that would stop a form post to the client, or
      // cut a popup off from the client that opened it.
      context.response.setHeader('content-security-policy', "frame-ancestors 'none'");
      context.response.removeHeader('cross-origin-opener-policy');
      return serve(context);
    },
  });

  const discovery = forClients('GET', delegate({ path: DISCOVERY }));
  const under = (path: string, route: Route): [string, Route] => [basePath + path, route];
  return new Map([
    [`/.well-known/oauth-authorization-server${basePath}`, discovery],
    under(DISCOVERY, discovery),
    under(ENDPOINTS.jwks, forClients('GET', delegate())),
    under(ENDPOINTS.registration, forClients('POST', delegate({ limit: limitRegistrations }))),
    under(ENDPOINTS.token, forClients('POST', delegate())),
    under(ENDPOINTS.revocation, forClients('POST', delegate())),
    under(ENDPOINTS.authorization, forPeople(['GET'], delegate({ limit: limitSignIns }))),
    under(`${ENDPOINTS.authorization}/*`, forPeople(['GET'], delegate())),
    under(
      `${CONSENT_PATH}/*`,
      forPeople(['GET', 'POST'], (context) => serveConsent(context, providerOf(context), parts)),
    ),
  ]);
}
