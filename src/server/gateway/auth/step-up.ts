import { isObject } from '../../../core/json.js';
import { scopeOffersRows } from '../../../core/scope.js';
import { toolNames } from '../../../protocol/tools.js';
import type { PageDirectory, PageSummary } from '../../directory.js';
import { offered } from '../../mcp/target.js';
import type { GatewayAgent } from './credentials.js';
import { SCOPE_TOKEN, type NamedScopes } from './scopes.js';

/** What a request calls, as the agent wrote it. */
export type Called = { readonly capability: string } | { readonly tool: string };

export function calledByEnvelope(envelope: unknown): Called | undefined {
  if (!isObject(envelope) || envelope.method !== 'invoke') return undefined;
  return byCapability(envelope);
}

export function calledByMcp(message: unknown): Called | undefined {
  if (!isObject(message) || message.method !== 'tools/call' || !isObject(message.params)) {
    return undefined;
  }
  const { name, arguments: args } = message.params;
  if (name === 'pling_invoke') return byCapability(args);
  const fixed = name === 'pling_describe' || name === 'pling_result';
  return typeof name === 'string' && !fixed ? { tool: name } : undefined;
}

function byCapability(call: unknown): Called | undefined {
  if (!isObject(call) || typeof call.capability !== 'string') return undefined;
  return { capability: call.capability.trim().normalize() };
}

/**
 * The scope that the agent should ask its provider for, if one of its pages exposes what it calls
 * and only its token's scope is in the way. This grants nothing: the page checks every call.
 */
export async function missingScope(
  directory: PageDirectory,
  named: NamedScopes,
  agent: GatewayAgent,
  called: Called | undefined,
): Promise<string | undefined> {
  const { scope } = agent;
  if (!called || !scope || !agent.canStepUp) return undefined;
  // Most calls are plainly within scope, and need no list.
  if ('tool' in called ? idOfTool(called.tool, scope) : scopeOffersRows(scope, called.capability)) {
    return undefined;
  }
  // A failed list is ignored here: the call itself meets the same outage, and reports it.
  const pages = await directory.list({ ...agent, scope: undefined }).catch(() => []);
  const id = exposedId(pages, called);
  return id === undefined || scopeOffersRows(scope, id) ? undefined : narrowestFor(id, named);
}

function exposedId(pages: readonly PageSummary[], called: Called): string | undefined {
  if ('capability' in called) {
    return pages.map((page) => offered(page, called.capability)).find(Boolean)?.id;
  }
  const ids = pages.flatMap((page) => page.capabilities.map(({ id }) => id));
  return idOfTool(called.tool, ids);
}

function idOfTool(tool: string, ids: readonly string[]): string | undefined {
  const names = toolNames(Array.from(new Set(ids), (id) => ({ id })));
  return [...names].find(([, name]) => name === tool)?.[0];
}

/** With no names, a provider's scopes are the capability ids themselves. */
function narrowestFor(id: string, named: NamedScopes): string | undefined {
  if (!named.size) return SCOPE_TOKEN.test(id) ? id : undefined;
  const breadth = (ids: readonly string[] | '*'): number =>
    ids === '*' ? Number.MAX_VALUE : ids.length;
  return [...named]
    .filter(([, ids]) => ids === '*' || scopeOffersRows(ids, id))
    .sort(([, a], [, b]) => breadth(a) - breadth(b))[0]?.[0];
}
