import type { Tool as McpTool } from '@modelcontextprotocol/server';
import type { Capability } from '../../protocol/envelopes.js';
import { DESCRIBE_TOOL } from '../../protocol/tool-describe.js';
import { toolNames, toTool, type Tool } from '../../protocol/tools.js';
import { weightOf } from '../budgets/measure-json.js';
import type { Hold } from '../budgets/memory-budget.js';
import { refusalError, type PageSummary } from '../directory.js';

/** Some clients refuse a list of more than 128. `pling_invoke` reaches the rest. */
const MAX_CAPABILITY_TOOLS = 125;

/** A listed tool's closure and tables, and each argument's places in them. */
const LISTED_BYTES = 1024;
const ARGUMENT_BYTES = 200;

const text = { type: 'string' };

/** Always listed, for the clients that read the list once, before any page connects. */
const FIXED_TOOLS: readonly McpTool[] = [
  {
    ...DESCRIBE_TOOL,
    inputSchema: {
      type: 'object',
      properties: {
        surface: { ...text, description: 'Page id, if several are open' },
        ...DESCRIBE_TOOL.inputSchema.properties,
      },
    },
  },
  {
    name: 'pling_invoke',
    description:
      'Run a capability that pling_describe lists. A row action takes input.record, or input.records for several rows on the page.',
    inputSchema: {
      type: 'object',
      properties: {
        capability: text,
        input: { type: 'object' },
        surface: text,
        key: { ...text, description: 'Unique per write; a retry with it never runs twice' },
      },
      required: ['capability'],
    },
  },
  {
    name: 'pling_result',
    description: 'Get the outcome of a pending or unknown call.',
    inputSchema: { type: 'object', properties: { call: text }, required: ['call'] },
    annotations: { readOnlyHint: true },
  },
];

/** By tool name. A tool is made only when needed, as inlining can make it far larger than its schema. */
export type ToolTable = ReadonlyMap<string, Capability>;

/** What a call needs of a tool. It holds no schema, since a session may keep it for long. */
export interface ListedTool {
  readonly id: string;
  readonly toCall: Tool['toCall'];
}

export interface ToolList {
  readonly tools: McpTool[];
  readonly listed: ReadonlyMap<string, ListedTool>;
  /** The memory that `listed` takes. */
  readonly bytes: number;
}

const CAUTION = { read: 0, write: 1, destructive: 2 };

/** One tool for each capability id, however many pages offer it, so that tabs rename nothing. */
export function toolTable(pages: readonly PageSummary[]): ToolTable {
  const byId = new Map<string, Capability>();
  for (const page of pages.toSorted(byOwnId)) {
    for (const capability of page.capabilities) {
      const other = byId.get(capability.id);
      // A client may skip its own prompt for a read, so the most cautious effect is the one shown.
      if (!other || CAUTION[capability.effect] > CAUTION[other.effect]) {
        byId.set(capability.id, capability);
      }
    }
  }
  const capabilities = [...byId.values()].sort(byOwnId).slice(0, MAX_CAPABILITY_TOOLS);
  return new Map(Array.from(toolNames(capabilities), ([id, name]) => [name, byId.get(id)!]));
}

export function listedTool(table: ToolTable, name: string): ListedTool | undefined {
  const capability = table.get(name);
  return capability && { id: capability.id, toCall: toTool(capability, name).toCall };
}

/** Throws `DirectoryError` as soon as the list outgrows what `hold` may take. */
export function listTools(table: ToolTable, hold: Hold | undefined): ToolList {
  const tools = [...FIXED_TOOLS];
  const listed = new Map<string, ListedTool>();
  let bytes = 0;
  for (const [name, capability] of table) {
    const { definition, toCall } = toTool(capability, name);
    const refusal = hold?.take(weightOf(definition));
    if (refusal) throw refusalError(refusal);
    tools.push(definition as McpTool);
    listed.set(name, { id: capability.id, toCall });
    bytes += LISTED_BYTES;
    for (const key in definition.inputSchema.properties) bytes += ARGUMENT_BYTES + 2 * key.length;
  }
  return { tools, listed, bytes };
}

/** A tool that is listed is within the token's scope, so it names none. */
const SCHEMES = { securitySchemes: [{ type: 'oauth2', scopes: [] }] };

/** In `_meta` too, for the clients that drop a key which MCP does not define. */
export function withOAuthScheme(tool: McpTool): McpTool {
  return { ...tool, ...SCHEMES, _meta: SCHEMES };
}

const byOwnId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);
