import { createHash, timingSafeEqual } from 'node:crypto';
import { isObject } from '../../../core/json.js';
import { COST } from '../../budgets/pace.js';
import { DirectoryError, tenantOf } from '../../directory.js';
import { tellRefusal } from '../../unsent.js';
import { readJson } from './body.js';
import type { GatewayAgent } from '../auth/credentials.js';
import type { GatewayNode } from '../node.js';
import { challenge, METADATA_PATH, resourceMetadata } from '../auth/protected-resource.js';
import { calledByEnvelope, calledByMcp, missingScope, type Called } from '../auth/step-up.js';
import { revoked, shuttingDown, tooFast } from '../errors.js';
import { bearerToken } from './request-guard.js';
import { asJsonRpc, send, sendJson } from './responses.js';
import type { HttpContext, Route } from './route.js';
import { serveEnvelope } from './surface-route.js';

type Serve = (context: HttpContext, node: GatewayNode) => void | Promise<void>;

const READ = ['GET', 'HEAD'];

/** By path, in which `*` stands for one last segment. No route depends on the environment. */
export function routesOf(node: GatewayNode): Map<string, Route> {
  const { settings, telemetry, oauth } = node;
  const { basePath } = settings;
  const route = (name: string, methods: string[], serve: Serve): Route => ({
    name,
    methods,
    serve: (context) => serve(context, node),
  });
  const metadata = route('metadata', READ, serveMetadata);
  const mcp = { ...route('mcp', ['POST', 'GET', 'DELETE'], serveMcp), writeRefusal: asJsonRpc };
  const routes = new Map<string, Route>([
    [`${basePath}/mcp`, mcp],
    [`${basePath}/surface`, route('surface', ['POST'], serveSurface)],
    [`${basePath}/healthz`, route('healthz', READ, serveHealth)],
    [`${basePath}/bridge`, route('bridge', READ, refusePlainRequest)],
    [`${METADATA_PATH}${basePath}/mcp`, metadata],
    ...(oauth?.routes ?? []),
  ]);
  // Under a base path, the root's metadata is the host's own to serve, unless the host has left
  // sign-in to the gateway: some hosted assistants look only there.
  if (!basePath || oauth) routes.set(METADATA_PATH, metadata);
  if (telemetry.metrics) {
    routes.set(`${basePath}/metrics`, route('metrics', READ, serveMetrics));
  }
  return routes;
}

/** All that an agent's request must pass before its body is read. */
async function admitAgent(context: HttpContext, node: GatewayNode): Promise<GatewayAgent> {
  const { request, correlationId } = context;
  const { headers } = request;
  const token = bearerToken(request);
  const verified = await node.credentials.verifyAgent(
    token,
    { headers, origin: headers.origin },
    context.response,
  );
  const agent = (context.agent = { ...verified, correlationId });
  // In this order, so that a revoked agent cannot spend its user's quota.
  await node.checkRevocation(agent);
  context.tenant = tenantOf(agent);
  if (!(await node.budgets.pace.turn('agents', context.tenant))) throw tooFast();
  await node.backend.limitUser(agent.userId);
  if (node.draining) throw shuttingDown();
  return agent;
}

/** Refuses a call in the way that makes an OAuth client ask its provider for more scope. */
async function requireScope(
  { request, response }: HttpContext,
  { directory, settings, oauth }: GatewayNode,
  agent: GatewayAgent,
  called: Called | undefined,
): Promise<void> {
  const needed = await missingScope(directory, settings.scopes, agent, called);
  if (needed === undefined) return;
  await oauth?.onScopeDenied(agent, request);
  response.setHeader('www-authenticate', challenge(request, settings, 'SCOPE_DENIED', needed));
  const refusal = new DirectoryError(
    'SCOPE_DENIED',
    `This needs a token with the scope ${needed}.`,
  );
  const pages = await directory.list(agent).catch(() => []);
  tellRefusal(directory, agent, pages, { method: 'invoke', ...called }, refusal);
  throw refusal;
}

async function serveMcp(context: HttpContext, node: GatewayNode): Promise<void> {
  const { request, response } = context;
  const agent = await admitAgent(context, node);
  if (response.destroyed) return;
  const markAsStream = node.open.add(agent, response, COST.mcpRequest);
  const hold = node.open.holdOf(agent);
  const body =
    request.method === 'POST' ? await readJson(request, node.settings.limits, hold) : undefined;
  await requireScope(context, node, agent, calledByMcp(body));
  // A revocation may have come while the body was read.
  if (node.local.revocations.covers(agent)) throw revoked();
  const { method, params } = isObject(body) ? body : { method: undefined, params: undefined };
  if (request.method === 'GET' || method === 'subscriptions/listen') markAsStream();

  const sessionId = request.headers['mcp-session-id'];
  if (method === 'notifications/cancelled' && typeof sessionId === 'string' && isObject(params)) {
    const { requestId } = params;
    if (typeof requestId === 'string' || typeof requestId === 'number') {
      node.backend.shareMcpCancellation({ agent, sessionId, requestId });
    }
  }
  await node.mcp.handle(request, response, agent, body);
}

async function serveSurface(context: HttpContext, node: GatewayNode): Promise<void> {
  const { request, response, query } = context;
  const agent = await admitAgent(context, node);
  if (response.destroyed) return;
  node.open.add(agent, response, COST.envelope);
  const envelope = await readJson(request, node.settings.limits, node.open.holdOf(agent));
  await requireScope(context, node, agent, calledByEnvelope(envelope));
  const surface = new URLSearchParams(query).get('surface');
  await serveEnvelope(node, agent, envelope, surface, response);
}

function serveHealth({ response }: HttpContext, { draining, backend }: GatewayNode): void {
  const status = draining ? 'draining' : backend.up ? 'ok' : 'unavailable';
  sendJson(response, status === 'ok' ? 200 : 503, { status });
}

async function serveMetrics({ request, response }: HttpContext, node: GatewayNode): Promise<void> {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (!timingSafeEqual(digest(bearerToken(request)), digest(node.options.metricsToken!))) {
    throw new DirectoryError('AUTH_INVALID', 'This route takes the metricsToken.');
  }
  const metrics = node.telemetry.metrics!;
  const text = await metrics.render({
    ...node.pages.hub.counts(),
    heldBytes: node.budgets.memory.used,
    backendUp: node.backend.up,
  });
  send(response, 200, metrics.contentType, text);
}

function serveMetadata({ request, response }: HttpContext, { settings }: GatewayNode): void {
  sendJson(response, 200, resourceMetadata(request, settings));
}

function refusePlainRequest(): never {
  throw new DirectoryError(
    'INVALID_REQUEST',
    'This route takes WebSockets. Have your proxy pass on the Upgrade and Connection headers.',
  );
}
