import { Server, type CallToolResult, type Tool } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { KEEP_THE_KEY } from '../../protocol/agent-result.js';
import { classify, type Asked } from '../../protocol/classify.js';
import { CODES } from '../../protocol/codes.js';
import type { SurfaceRequest } from '../../protocol/envelopes.js';
import { isBlank, toAnswer, toToolResult } from '../../protocol/tool-call.js';
import { isObject } from '../../core/json.js';
import { ArgumentError } from '../mcp/arguments.js';
import { abortIf, isNotice } from '../mcp/signals.js';
import { answers } from '../bridge/responses.js';
import { HANDLE_TOOL, metadataTools, surfaceTools, type ComponentTool } from './component-tools.js';
import type { Failure } from './envelope.js';
import type { AgentMetadata } from './members.js';
import type { AgentServer } from './options.js';

const INDENT = 2;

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
    if (!tool) {
      const gone = { code: 404, error: 'no action: no tool has that name. List them again.' };
      // A surface's tools vanish while its page reloads. A keyed call may be a retry of one that
      // ran, so it must not be told that it failed.
      return fixed || isBlank(rest.key) ? failure(gone) : surfaceFailure(gone, { key: rest.key });
    }
    // A tool may have an argument of its own called `context`, which must not receive a token.
    const ownsContext = 'context' in tool.definition.inputSchema.properties && jwt === undefined;
    let call: ReturnType<ComponentTool['toCall']>;
    try {
      call = tool.toCall(ownsContext ? (params.arguments ?? {}) : rest);
    } catch (error) {
      if (!(error instanceof ArgumentError)) throw error;
      return failure({ code: 400, error: `INVALID_REQUEST: ${error.message}` });
    }
    const [toolName, [first]] = call;
    if (toolName !== HANDLE_TOOL || !isObject(first)) {
      const envelope = await agentServer.callTool(...call, { jwt, signal });
      return 'error' in envelope ? failure(envelope) : text(envelope.result);
    }
    const request = first as unknown as SurfaceRequest;
    // A keyed call outlives its connection, because a retry can join it.
    const cancelled = first.key ? abortIf(signal, isNotice) : signal;
    const envelope = await agentServer.callTool(...call, { jwt, signal: cancelled });
    if ('error' in envelope) return surfaceFailure(envelope, request);
    // A grant's projection may have cut a description down to something that is no response.
    return answers(request, envelope.result)
      ? toToolResult(toAnswer(request, envelope.result), INDENT)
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

/** The server's own failure of a surface's tool, which also says what became of the call. */
function surfaceFailure(given: Failure, asked: Asked): CallToolResult {
  const [name = ''] = given.error.split(':', 1);
  // The failures without a code are those that found nothing to call.
  const code = Object.hasOwn(CODES, name) ? name : 'NO_SURFACE';
  const { status, outcome } = classify({ ok: false, error: { code } }, asked);
  const isRetry = asked.key && status === 'unknown' && outcome === 'protocol';
  const message = isRetry ? `${given.error} ${KEEP_THE_KEY}` : given.error;
  return { ...failure({ ...given, error: message }), structuredContent: { status, code, message } };
}

function text(result: unknown): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(result ?? null, null, INDENT) }] };
}

function failure({ code, error, authDiscoveryUrl }: Failure): CallToolResult {
  const discovery = authDiscoveryUrl ? ` (auth discovery: ${authDiscoveryUrl})` : '';
  return { isError: true, content: [{ type: 'text', text: `[${code}] ${error}${discovery}` }] };
}
