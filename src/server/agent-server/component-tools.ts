import { randomUUID } from 'node:crypto';
import { SURFACE_MEMBER, SURFACE_TAG } from '../../bridge/frames.js';
import { describeRequest, invokeRequest } from '../../protocol/tool-call.js';
import { DESCRIBE_TOOL } from '../../protocol/tool-describe.js';
import { toTool } from '../../protocol/tools.js';
import type { JsonObject } from '../../core/json.js';
import { ArgumentError } from '../mcp/arguments.js';
import type { Catalog } from '../bridge/catalog.js';
import { WRITE_PREFIX, type ActionMetadata, type AgentMetadata } from './members.js';

export const HANDLE_TOOL: string = `${SURFACE_TAG}/${SURFACE_MEMBER}`;

export interface ComponentTool {
  readonly definition: {
    readonly name: string;
    readonly description: string;
    readonly inputSchema: { type: 'object'; properties: JsonObject; required?: string[] };
    readonly annotations?: { readonly readOnlyHint: boolean };
  };
  /** The arguments for `callTool`. Throws `ArgumentError`. */
  toCall(args: JsonObject): [toolName: string, params: unknown[]];
}

export function metadataTools({
  tag,
  actions = {},
  state = {},
  writes = {},
}: AgentMetadata): ComponentTool[] {
  const value = { properties: { value: {} }, required: ['value'] };
  const tools = [
    ...Object.entries(writes).map(([member, describe]) =>
      memberTool(`${tag}/${WRITE_PREFIX}${member}`, { describe, params: value }),
    ),
    ...Object.entries(state).map(([member, describe]) =>
      memberTool(`${tag}/${member}`, { describe, params: { properties: {} } }, true),
    ),
  ];
  // An action hides a read or a write of the same name, as it does at the gate.
  const own = Object.entries(actions).map(([member, action]) =>
    memberTool(`${tag}/${member}`, action),
  );
  const names = new Set(own.map(({ definition }) => definition.name));
  return [...own, ...tools.filter(({ definition }) => !names.has(definition.name))];
}

function memberTool(
  name: string,
  { describe, params }: ActionMetadata,
  isRead = false,
): ComponentTool {
  const properties = params?.properties ?? { args: { type: 'array', items: {} } };
  const required = [...(params?.required ?? [])];
  return {
    definition: {
      name,
      description: describe || name,
      inputSchema: { type: 'object', properties, ...(required.length > 0 && { required }) },
      annotations: { readOnlyHint: isRead },
    },
    toCall(args) {
      const missing = required.find((key) => !Object.hasOwn(args, key));
      if (missing) throw new ArgumentError(`\`${missing}\` is required.`);
      if (!params) {
        if (Array.isArray(args.args ?? [])) return [name, (args.args ?? []) as unknown[]];
        throw new ArgumentError('`args` must be an array.');
      }
      // JSON would turn a missing argument into null, which defeats the action's own default.
      const keys = Object.keys(properties);
      const given = keys.findLastIndex((key) => Object.hasOwn(args, key)) + 1;
      return [name, keys.slice(0, given).map((key) => args[key])];
    },
  };
}

export function surfaceTools({ app, capabilities }: Catalog): ComponentTool[] {
  const describe: ComponentTool = {
    definition: { ...DESCRIBE_TOOL, name: `${SURFACE_TAG}/describe` },
    toCall: (args) => [HANDLE_TOOL, [describeRequest(randomUUID(), args)]],
  };
  const invokers = capabilities.map((capability): ComponentTool => {
    const tool = toTool(capability, `${app}/${capability.id}`, ['key']);
    return {
      definition: tool.definition,
      toCall: (args) => [
        HANDLE_TOOL,
        [invokeRequest(randomUUID(), capability.id, tool.toCall(args))],
      ],
    };
  });
  return [describe, ...invokers];
}
