import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { COST, costOfWeight } from '../../budgets/pace.js';
import { DirectoryError } from '../../directory.js';
import type { GatewayAgent } from '../auth/credentials.js';
import type { GatewayNode } from '../node.js';
import { challenge } from '../auth/protected-resource.js';
import { httpStatusOf } from '../../../protocol/codes.js';
import { refusalOf } from '../errors.js';
import { discardBody, inTurn } from './connections.js';
import { clientAddress, guardRequest } from './request-guard.js';
import { refuseUpgrade, sendRefusal } from './responses.js';
import type { HttpContext, Route } from './route.js';
import { routesOf } from './routes.js';

export interface Router {
  /** Serves a request. With `next` it is middleware, which passes on every path but its own. */
  readonly handle: (request: IncomingMessage, response: ServerResponse, next?: () => void) => void;
  /** The same for a server's `upgrade` event, by which pages connect. */
  readonly upgrade: (
    request: IncomingMessage,
    socket: Duplex,
    head: Buffer,
    next?: () => void,
  ) => void;
}

/** Takes every request and upgrade through the guard and the address limit to its route. */
export function createRouter(node: GatewayNode): Router {
  const { settings, options, telemetry } = node;
  const { pace } = node.budgets;
  const routes = routesOf(node);
  const bridgePath = `${settings.basePath}/bridge`;
  const upgrades = new Map(Object.entries(options.upgrades ?? {}));

  /** Audits a refusal, and returns what the client may be told. */
  function refuse(
    error: unknown,
    request: IncomingMessage,
    correlationId: string,
    agent?: GatewayAgent,
  ): DirectoryError {
    const refusal = refusalOf(error);
    if (refusal !== error) telemetry.log.error({ err: error, correlationId }, 'request failed');
    telemetry.audit?.({
      event: 'request-refused',
      correlationId,
      code: refusal.code,
      address: clientAddress(request, settings.proxies),
      origin: request.headers.origin?.slice(0, 256),
      userId: agent?.userId,
      agentId: agent?.agentId,
      sessionId: agent?.sessionId,
    });
    return refusal;
  }

  /**
   * The key under which an unknown caller's refusals are slowed. It includes the code, so that one
   * client's loop does not delay a different refusal to another client at the same address.
   */
  function strangerOf(request: IncomingMessage, { code }: DirectoryError): string {
    return `${code} ${clientAddress(request, settings.proxies)}`;
  }

  async function serve(route: Route | undefined, context: HttpContext): Promise<void> {
    const { request, response, correlationId } = context;
    try {
      guardRequest(request, settings, route?.isPage);
      if (!route && options.fallback) return options.fallback(request, response);
      response.setHeader('x-request-id', correlationId);
      if (!route) throw new DirectoryError('NOT_FOUND', 'No such route. Agents use /mcp.');
      if (!route.isPage && allowCrossOrigin(request, response, route)) return;
      if (!route.methods.includes(request.method!)) {
        const allowed = route.methods.join(', ');
        response.setHeader('allow', allowed);
        throw new DirectoryError('METHOD_NOT_ALLOWED', `This route takes ${allowed}.`);
      }
      // A flood must not make the node look dead to its load balancer.
      if (route.name !== 'healthz')
        await node.limitAddress(clientAddress(request, settings.proxies));
      await route.serve(context);
    } catch (error) {
      const refusal = refuse(error, request, correlationId, context.agent);
      if (response.headersSent) return void response.destroy();
      const traffic = context.tenant === undefined ? 'strangers' : 'agents';
      const payer = context.tenant ?? strangerOf(request, refusal);
      if (traffic === 'agents') pace.spend(traffic, payer, COST.refusal);
      else await pace.slowRefusal(payer);
      discardBody(request, (bytes) => pace.work(traffic, payer, costOfWeight(bytes)));
      if (httpStatusOf(refusal.code) === 401) {
        response.setHeader('www-authenticate', challenge(request, settings, refusal.code));
      }
      sendRefusal(response, refusal, route?.writeRefusal);
    }
  }

  async function serveUpgrade(
    path: string,
    request: IncomingMessage,
    socket: Duplex,
    head: Buffer,
  ): Promise<void> {
    const correlationId = correlationIdOf(request);
    // Node has taken its own listener off, and an unheard error would end the process.
    socket.on('error', ignore);
    try {
      guardRequest(request, settings);
      const address = clientAddress(request, settings.proxies);
      await node.limitAddress(address);
      const other = upgrades.get(path);
      if (other) return other(request, socket, head);
      if (path !== bridgePath) {
        throw new DirectoryError('NOT_FOUND', `No such route. Pages use ${bridgePath}.`);
      }
      const { origin } = request.headers;
      if (!origin) throw new DirectoryError('ORIGIN_NOT_ALLOWED', 'A page must send its Origin.');
      node.pages.accept(request, socket, head, { origin, address, correlationId });
    } catch (error) {
      const refusal = refuse(error, request, correlationId);
      await pace.slowRefusal(strangerOf(request, refusal));
      refuseUpgrade(socket, refusal);
    }
  }

  return {
    handle(request, response, next) {
      const [path, query] = targetOf(request);
      const route = routes.get(path) ?? routes.get(`${path.slice(0, path.lastIndexOf('/'))}/*`);
      if (!route && next) return next();
      const { metrics } = telemetry;
      if (metrics) {
        response.once('close', () =>
          metrics.countRequest(route?.name ?? 'other', response.statusCode),
        );
      }
      const context = { request, response, path, query, correlationId: correlationIdOf(request) };
      inTurn(request, response, () => void serve(route, context));
    },
    upgrade(request, socket, head, next) {
      const [path] = targetOf(request);
      if (next && path !== bridgePath && !upgrades.has(path)) return next();
      void serveUpgrade(path, request, socket, head);
    },
  };
}

function ignore(): void {}

/** The path and the query. Express keeps the whole in `originalUrl` when it mounts under a path. */
function targetOf(request: IncomingMessage & { originalUrl?: string }): [string, string] {
  const url = request.originalUrl ?? request.url ?? '';
  const mark = url.indexOf('?');
  const path = mark < 0 ? url : url.slice(0, mark);
  return [path.endsWith('/') ? path.slice(0, -1) : path, mark < 0 ? '' : url.slice(mark + 1)];
}

/** A proxy's own id is kept, if it is plain enough to put in a log. */
function correlationIdOf({ headers }: IncomingMessage): string {
  const given = headers['x-request-id'];
  if (typeof given === 'string' && /^[\w.:-]{1,128}$/.test(given)) return given;
  // `toLowerCase` flattens the string. V8 holds a new UUID as joined pieces at ten times the size,
  // and a page's socket keeps this id for as long as it is open.
  return randomUUID().toLowerCase();
}

/** For an agent that runs in a page of a listed origin. Returns true if it answered a preflight. */
function allowCrossOrigin(
  request: IncomingMessage,
  response: ServerResponse,
  route: Route,
): boolean {
  const { origin, 'access-control-request-headers': wanted = '' } = request.headers;
  if (origin === undefined) return false;
  response.setHeader('access-control-allow-origin', origin);
  response.setHeader('access-control-expose-headers', '*');
  response.setHeader('vary', 'origin');
  if (request.method !== 'OPTIONS') return false;
  response.writeHead(204, {
    'access-control-allow-methods': route.methods.join(', '),
    'access-control-allow-headers': wanted,
    'access-control-max-age': '600',
  });
  response.end();
  return true;
}
