import { z } from 'zod';
import type { Capability } from '../../protocol/envelopes.js';

export interface Catalog {
  readonly app: string;
  readonly title: string;
  readonly path?: string;
  readonly capabilities: readonly Capability[];
}

export interface CatalogLimits {
  /** The most that one page may offer. Default 1,000. */
  readonly maxCapabilities: number;
  /** The size of one page's capabilities, as JSON. Default 512 KiB. */
  readonly maxCatalogBytes: number;
}

export const CATALOG_DEFAULTS: CatalogLimits = { maxCapabilities: 1000, maxCatalogBytes: 2 ** 19 };

const capabilitySchema = z.object({
  id: z.string().min(1).max(512),
  description: z.string().transform((text) => clip(text, 4096)),
  effect: z.enum(['read', 'write', 'destructive']),
  approval: z.enum(['ask', 'always']).optional(),
  inputSchema: z.record(z.string(), z.unknown()).optional(),
  source: z.literal('derived').optional().catch(undefined),
  record: z.object({ param: z.literal('record'), total: z.number().min(0) }).optional(),
  flowSteps: z.int().min(1).optional().catch(undefined),
  handoff: z
    .object({ reason: z.string().transform((text) => clip(text, 1024)) })
    .optional()
    .catch(undefined),
});

/** Keeps the capabilities that are well formed, distinct and within the limits, and their JSON. */
export function readCatalog(
  given: Omit<Catalog, 'capabilities'> & { capabilities: readonly unknown[] },
  { maxCapabilities, maxCatalogBytes }: CatalogLimits,
): { catalog: Catalog; texts: string[]; dropped: number } {
  const kept = new Map<string, Capability>();
  const texts: string[] = [];
  let room = maxCatalogBytes;
  for (const entry of given.capabilities.slice(0, maxCapabilities)) {
    const { data } = capabilitySchema.safeParse(entry);
    if (!data || kept.has(data.id)) continue;
    const text = JSON.stringify(data);
    const bytes = Buffer.byteLength(text);
    if (bytes > room) continue;
    room -= bytes;
    kept.set(data.id, data);
    texts.push(text);
  }
  // A query, a fragment or a segment's parameters may hold a secret. The path is copied, since a V8
  // substring would keep the whole in memory.
  const path = clip(Buffer.from(given.path?.split(/[?#;]/, 1)[0] ?? '').toString(), 200);
  return {
    catalog: {
      app: clip(given.app, 200),
      title: clip(given.title, 200),
      ...(path && { path }),
      capabilities: [...kept.values()],
    },
    texts,
    dropped: given.capabilities.length - kept.size,
  };
}

/** The round trip through bytes mends a split character, and frees the long original. */
function clip(text: string, length: number): string {
  return text.length > length ? `${Buffer.from(text.slice(0, length - 1)).toString()}…` : text;
}
