import type { JsonObject } from '../core/json.js';
import { toAgentDescription, toAgentResult } from './agent-result.js';
import type { Status } from './classify.js';
import {
  SURFACE_PROTOCOL,
  type DescribeInput,
  type DescribeRequest,
  type Description,
  type InvokeRequest,
  type InvokeResponse,
  type SurfaceRequest,
  type SurfaceResponse,
} from './envelopes.js';

// A tool call's way to a surface and back, for MCP, WebMCP and the agent server alike.

/** What a tool tells the agent. */
export interface Answer {
  readonly status: Status;
}

/** MCP's `CallToolResult`. */
export type ToolResult = {
  content: [{ type: 'text'; text: string }];
  structuredContent?: Answer;
  isError?: true;
};

/** Models fill an argument that they mean to leave out with null or an empty string. */
export function isBlank(value: unknown): boolean {
  return value == null || (typeof value === 'string' && !value.trim());
}

export function describeRequest(id: string, args: JsonObject): DescribeRequest {
  const input = Object.fromEntries(Object.entries(args).filter(([, value]) => !isBlank(value)));
  return { protocol: SURFACE_PROTOCOL, id, method: 'describe', input };
}

/** A key that is neither text nor a number is passed on, for the page to refuse. */
export function invokeRequest(
  id: string,
  capability: string,
  { input, key }: { readonly input?: JsonObject; readonly key?: unknown },
): InvokeRequest {
  const name = isBlank(key) ? undefined : typeof key === 'number' ? String(key) : (key as string);
  return { protocol: SURFACE_PROTOCOL, id, method: 'invoke', capability, input, key: name };
}

export function describeAnswer(
  description: Description,
  input?: DescribeInput,
): Answer & JsonObject {
  return { status: 'done', untrusted: true, ...toAgentDescription(description, input) };
}

export function toAnswer(request: SurfaceRequest, response: SurfaceResponse): Answer {
  return request.method === 'describe' && response.ok
    ? describeAnswer(response.result as Description, request.input)
    : toAgentResult(response as InvokeResponse, request);
}

/** Clients drop one form or the other, so each stands alone. On errors they keep only the text. */
export function toToolResult(answer: Answer, indent?: number): ToolResult {
  const content: ToolResult['content'] = [
    { type: 'text', text: JSON.stringify(answer, null, indent) },
  ];
  return answer.status === 'failed' || answer.status === 'unknown'
    ? { content, isError: true }
    : { content, structuredContent: answer };
}
