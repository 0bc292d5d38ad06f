import { isObject, type JsonObject, type JsonSchema } from '../core/json.js';
import type { Capability } from './envelopes.js';
import { portableNames } from './tool-names.js';
import { portableSchema } from './tool-schema.js';

/** Leaves room for the prefix that clients add, within their 60 to 64 characters. */
const MAX_NAME = 40;
const MAX_DESCRIPTION = 1000;
const PORTABLE_KEY = /^_?[a-z][\w.-]{0,62}$/i;
const FIXED_NAMES = ['pling_describe', 'pling_invoke', 'pling_result'];
const TEXT = { type: 'string' };
const BATCH = { type: 'array', items: TEXT, description: 'Or up to 100 ids, run in order' };

/** A tool as an MCP client sees it. */
export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: { type: 'object'; properties: JsonObject; required?: string[] };
  readonly annotations: { readonly readOnlyHint: boolean; readonly destructiveHint?: boolean };
}

/** A tool's arguments, sorted into the capability's input and those that steer the call. */
export interface ToolCall {
  readonly input: JsonObject;
  readonly key?: unknown;
  readonly surface?: unknown;
}

export interface Tool {
  readonly capability: Capability;
  readonly definition: ToolDefinition;
  readonly toCall: (args: JsonObject) => ToolCall;
}

type Control = 'key' | 'surface';

/** Each capability's tool name. The ids must be distinct. */
export function toolNames(capabilities: readonly Pick<Capability, 'id'>[]): Map<string, string> {
  return portableNames(
    capabilities.map(({ id }) => id),
    MAX_NAME,
    FIXED_NAMES,
  );
}

/** One tool for each capability, whatever its id and schema. */
export function toTools(capabilities: readonly Capability[], controls?: Control[]): Tool[] {
  const names = toolNames(capabilities);
  return capabilities.map((capability) => toTool(capability, names.get(capability.id)!, controls));
}

export function toTool(
  capability: Capability,
  name: string,
  controls: Control[] = ['key', 'surface'],
): Tool {
  const { id, description, effect, approval, record, handoff, inputSchema = {} } = capability;
  const schema = portableSchema(inputSchema);
  // Clients take only a plain object at the root, so anything else goes under `input`.
  const wrapped = !schema || 'anyOf' in schema || 'allOf' in schema;
  const fields = (
    wrapped
      ? { input: schema ?? { type: 'object', description: 'See pling_describe for its schema.' } }
      : (schema.properties ?? {})
  ) as Record<string, JsonSchema>;

  const keys = Object.keys(fields);
  const aliases = portableNames(
    keys.filter((key) => !PORTABLE_KEY.test(key)),
    64,
    [...keys, 'record', 'records', ...controls],
  );
  const originals = new Map([...aliases].map(([key, alias]) => [alias, key]));
  const properties: JsonObject = record ? { record: { ...TEXT, description: 'Record id' } } : {};
  const takesBatch = record && effect !== 'read' && !keys.includes('records');
  if (takesBatch) properties.records = BATCH;
  const required = ((wrapped ? keys : (schema.required ?? [])) as string[]).map(
    (key) => aliases.get(key) ?? key,
  );
  if (record && !takesBatch && !required.includes('record')) required.unshift('record');
  for (const key of keys) {
    const alias = aliases.get(key);
    // The page's errors name the field by its own key.
    properties[alias ?? key] = alias ? { title: key, ...fields[key] } : fields[key];
  }
  const free: string[] = controls.filter((control) => !keys.includes(control));
  for (const control of free) {
    if (control !== 'key' || effect !== 'read') properties[control] = TEXT;
  }

  return {
    capability,
    definition: {
      name,
      description:
        (description || id).slice(0, MAX_DESCRIPTION) +
        (handoff ? ' (the person finishes it)' : approval ? ' (asks the person)' : ''),
      inputSchema: { type: 'object', properties, ...(required.length && { required }) },
      annotations:
        effect === 'read'
          ? { readOnlyHint: true }
          : { readOnlyHint: false, destructiveHint: effect !== 'write' },
    },
    toCall(args) {
      const call: JsonObject = {};
      let input: [string, unknown][] = [];
      for (const [key, value] of Object.entries(args)) {
        if (free.includes(key)) call[key] = value;
        else if (wrapped && key === 'input' && isObject(value)) {
          input = [...Object.entries(value), ...input];
        } else input.push([originals.get(key) ?? key, value]);
      }
      return { ...call, input: Object.fromEntries(input) };
    },
  };
}
