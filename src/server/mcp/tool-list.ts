import type { Tool as McpTool } from '@modelcontextprotocol/server';
import type { Capability } from '../../protocol/envelopes.js';
import { DESCRIBE_TOOL } from '../../protocol/tool-describe.js';
import { toolNames, toTool, type Tool } from '../../protocol/tools.js';
import type { PageSummary } from '../directory.js';

/** Some clients refuse a list of more than 128. `pling_invoke` reaches the rest. */
const MAX_CAPABILITY_TOOLS = 125;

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
    description: 'Run a capability that pling_describe lists.',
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

export type ToolTable = ReadonlyMap<string, Tool>;

const mapped = new WeakMap<Capability, Tool>();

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
  const table = new Map<string, Tool>();
  for (const [id, name] of toolNames(capabilities)) {
    const capability = byId.get(id)!;
    let tool = mapped.get(capability);
    if (tool?.definition.name !== name) mapped.set(capability, (tool = toTool(capability, name)));
    table.set(name, tool);
  }
  return table;
}

export function listTools(table: ToolTable): McpTool[] {
  return [...FIXED_TOOLS, ...Array.from(table.values(), (tool) => tool.definition as McpTool)];
}

const byOwnId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);
