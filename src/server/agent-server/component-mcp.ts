import { Server, type CallToolResult, type Tool } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { toAgentDescription, toAgentResult } from '../../protocol/agent-result.js';
import type { Description, InvokeResponse, SurfaceRequest } from '../../protocol/envelopes.js';
import { isObject } from '../../core/json.js';
import { ArgumentError } from '../mcp/arguments.js';
import { answers } from '../bridge/responses.js';
import { HANDLE_TOOL, metadataTools, surfaceTools, type ComponentTool } from './component-tools.js';
import type { Failure } from './envelope.js';
import type { AgentMetadata } from './members.js';
import type { AgentServer } from './options.js';

/**
 * An MCP server with a tool named `<tag>/<member>` for each member. Without `metas`, it lists
 * the target's metadata, or else follows what the surface exposes.
 */
export function createComponentMcpServer(
  agentServer: AgentServer,
  metas?: readonly AgentMetadata[],
): Server {
  const fixed = metas?.flatMap(metadataTools);
  const server = new Server(
    { name: 'pling-agent-server', version: '0.1.0' },
    { capabilities: { tools: { listChanged: !fixed } } },
  );

  async function tools(): Promise<ComponentTool[]> {
    if (fixed) return fixed;
    const { metadata, catalog } = await agentServer.offer();
    if (metadata) return metadataTools(metadata);
    return catalog ? surfaceTools(catalog) : [];
  }

  const definitions = async (): Promise<Tool[]> =>
    (await tools()).map(({ definition }) => definition as Tool);
  let listed: string | undefined;
  let stopFollowing: (() => void) | undefined;

  async function announceChange(): Promise<void> {
    const current = JSON.stringify(await definitions());
    if (!server.transport) return stopFollowing?.();
    if (current === listed) return;
    listed = current;
    await server.sendToolListChanged();
  }

  server.setRequestHandler('tools/list', async () => {
    const list = await definitions();
    listed = JSON.stringify(list);
    if (!fixed) stopFollowing ??= agentServer.onOfferChange(announceChange);
    return { tools: list };
  });

  server.setRequestHandler('tools/call', async ({ params }, { mcpReq: { signal } }) => {
    const { context, ...rest } = params.arguments ?? {};
    const jwt = isObject(context) && typeof context.jwt === 'string' ? context.jwt : undefined;
    const tool = (await tools()).find(({ definition }) => definition.name === params.name);
    if (!tool)
      return failure({ code: 404, error: 'no action: no tool has that name. List them again.' });
    // A tool may have an argument of its own called `context`, which must not receive a token.
    const ownsContext = 'context' in tool.definition.inputSchema.properties && jwt === undefined;
    let call: ReturnType<ComponentTool['toCall']>;
    try {
      call = tool.toCall(ownsContext ? (params.arguments ?? {}) : rest);
    } catch (error) {
      if (!(error instanceof ArgumentError)) throw error;
      return failure({ code: 400, error: `INVALID_REQUEST: ${error.message}` });
    }
    const envelope = await agentServer.callTool(...call, { jwt, signal });
    if ('error' in envelope) return failure(envelope);
    const [toolName, [request]] = call;
    return toolName === HANDLE_TOOL && isObject(request)
      ? fromSurface(request as unknown as SurfaceRequest, envelope.result)
      : text(envelope.result);
  });

  return server;
}

/** Serves `createComponentMcpServer` on standard input and output. */
export async function serveComponentMcp(
  agentServer: AgentServer,
  metas?: readonly AgentMetadata[],
): Promise<Server> {
  const server = createComponentMcpServer(agentServer, metas);
  await server.connect(new StdioServerTransport());
  return server;
}

/** A surface reports a denial inside a successful answer, which a client must see as an error. */
function fromSurface(request: SurfaceRequest, response: unknown): CallToolResult {
  // A projected description no longer has a response's outline.
  if (!answers(request, response)) return text(response);
  if (response.ok && request.method === 'describe') {
    return text(toAgentDescription(response.result as Description));
  }
  const result = toAgentResult(response as InvokeResponse);
  const isError = result.status === 'failed' || result.status === 'unknown';
  return isError ? { ...text(result), isError } : text(result);
}

function text(result: unknown): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(result ?? null, null, 2) }] };
}

function failure({ code, error, authDiscoveryUrl }: Failure): CallToolResult {
  const discovery = authDiscoveryUrl ? ` (auth discovery: ${authDiscoveryUrl})` : '';
  return { isError: true, content: [{ type: 'text', text: `[${code}] ${error}${discovery}` }] };
}
