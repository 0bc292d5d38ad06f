import { isObject, type JsonObject, type JsonSchema } from '../core/json.js';

const MAX_NODES = 2000;
const MAX_DEPTH = 16;
const MAX_CHARACTERS = 32_768;

const TYPE = /^(object|array|string|number|integer|boolean|null)$/;
const TEXT_KEYWORD = /^(title|description|format|pattern)$/;
const NUMBER_KEYWORD = /^((min|max)(imum|Length|Items)|exclusiveM(in|ax)imum|multipleOf)$/;

/**
 * Rewrites a schema in the keywords that every client reads, with its references inlined. It
 * only guides the agent, for the page validates against the original, so it may be looser.
 * Gives nothing for a schema past the limits.
 */
export function portableSchema(root: JsonSchema): JsonSchema | undefined {
  let nodes = 0;

  function visit(node: unknown, path: readonly unknown[]): JsonSchema {
    if (++nodes > MAX_NODES) throw new RangeError();
    if (!isObject(node)) return {};
    if (path.includes(node) || path.length > MAX_DEPTH) {
      return { type: node.type === 'array' ? 'array' : 'object', ...arrayItems(node.type, {}) };
    }
    const child = (item: unknown): JsonSchema => visit(item, [...path, node]);
    const out = typeof node.$ref === 'string' ? child(resolve(root, node.$ref)) : {};

    for (const [keyword, value] of Object.entries(node)) {
      if (
        typeof value === 'string'
          ? TEXT_KEYWORD.test(keyword)
          : typeof value === 'number'
            ? NUMBER_KEYWORD.test(keyword)
            : keyword === 'uniqueItems' && value === true
      ) {
        out[keyword] = value;
      } else if (/^(any|one|all)Of$/.test(keyword) && Array.isArray(value) && value.length) {
        // Loosened branches may overlap, which `oneOf` would refuse.
        out[keyword === 'allOf' ? keyword : 'anyOf'] = value.map(child);
      }
    }
    if (node.default !== undefined) out.default = node.default;

    const values: unknown = 'const' in node ? [node.const] : node.enum;
    let declared = node.type ?? (node.properties ? 'object' : node.items ? 'array' : []);
    if (Array.isArray(values) && values.length) {
      out.enum = values;
      declared = node.type ?? values.map(typeOf);
    }
    const types = [...new Set([declared].flat())].filter(
      (type) => typeof type === 'string' && TYPE.test(type),
    );
    const typed = types.map((type): JsonSchema => {
      if (type !== 'object') {
        const items = node.prefixItems ?? node.items;
        const item = Array.isArray(items) ? { anyOf: items } : items;
        return { type, ...(type === 'array' && arrayItems(type, child(item))) };
      }
      const { properties, required, additionalProperties: others } = node;
      const entries = Object.entries(isObject(properties) ? properties : {})
        .filter(([, property]) => property !== false)
        .map(([key, property]) => [key, child(property)] as const);
      const needed = entries.map(([key]) => key).filter((key) => includes(required, key));
      return {
        type,
        ...(entries.length && { properties: Object.fromEntries(entries) }),
        ...(needed.length && { required: needed }),
        ...(isObject(others) && Object.keys(others).length
          ? { additionalProperties: child(others) }
          : {}),
      };
    });
    return { ...(typed.length > 1 ? { anyOf: typed } : typed[0]), ...out };
  }

  try {
    const schema = visit(root, []);
    return JSON.stringify(schema).length > MAX_CHARACTERS ? undefined : schema;
  } catch {
    return undefined;
  }
}

const arrayItems = (type: unknown, items: JsonSchema): JsonSchema =>
  type === 'array' ? { items } : {};

const includes = (list: unknown, item: string): boolean =>
  Array.isArray(list) && list.includes(item);

const typeOf = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;

/** Follows a JSON pointer within the schema. Any other reference leads nowhere. */
function resolve(root: JsonSchema, reference: string): unknown {
  const [start, ...steps] = decodeURIComponent(reference).split('/');
  return steps.reduce<unknown>(
    (node, step) =>
      (node as JsonObject | undefined)?.[step.replace(/~1/g, '/').replace(/~0/g, '~')],
    start === '#' ? root : undefined,
  );
}
