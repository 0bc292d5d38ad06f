import { isObject } from '../../core/json.js';

export interface CapabilityProjectionLimits {
  /** Default 32. */
  readonly maxDepth?: number;
  /** Default 10,000. */
  readonly maxNodes?: number;
}

/** The keys to keep below a value, or `true` for all of it. */
type Selection = Map<string, Selection> | true;

/**
 * Keeps only the dotted paths of a JSON value, for each element of an array. Throws when the
 * value has no fields to choose from, or what is kept is past the limits.
 */
export function project(
  value: unknown,
  paths: readonly string[],
  { maxDepth, maxNodes }: Required<CapabilityProjectionLimits>,
): unknown {
  let nodes = 0;

  function keep(item: unknown, selection: Selection, depth: number): unknown {
    if (depth > maxDepth) throw new RangeError(`It is deeper than maxDepth (${maxDepth}).`);
    if (++nodes > maxNodes) throw new RangeError(`It has more than maxNodes (${maxNodes}) values.`);
    if (Array.isArray(item)) return item.map((each) => keep(each, selection, depth + 1) ?? null);
    if (!isObject(item)) return selection === true || item === null ? item : undefined;
    const entries: [string, unknown][] = [];
    for (const [key, field] of Object.entries(item)) {
      const below = selection === true || selection.get(key);
      const kept = below && keep(field, below, depth + 1);
      if (kept !== undefined) entries.push([key, kept]);
    }
    return Object.fromEntries(entries);
  }

  const kept = keep(value, select(paths), 0);
  if (kept === undefined) throw new TypeError('It has no fields.');
  return kept;
}

function select(paths: readonly string[]): Selection {
  if (!Array.isArray(paths) || paths.some((path) => typeof path !== 'string')) {
    throw new TypeError("The grant's projection is not a list of paths.");
  }
  const root = new Map<string, Selection>();
  for (const path of paths as string[]) {
    const keys = path.split('.');
    const last = keys.pop()!;
    let level: Selection = root;
    for (const key of keys) {
      if (level === true) break;
      if (!level.has(key)) level.set(key, new Map());
      level = level.get(key)!;
    }
    if (level !== true) level.set(last, true);
  }
  return root;
}
