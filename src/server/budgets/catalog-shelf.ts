import { LRUCache } from 'lru-cache';
import type { Capability } from '../../protocol/envelopes.js';
import type { PageSummary } from '../directory.js';
import type { Refusal } from '../refusal.js';
import type { Hold, MemoryBudget } from './memory-budget.js';

const CAPABILITY_BYTES = 200;
/** The memory for one reference to a capability, in one page's list. */
export const PLACE_BYTES = 8;
const RECENT_TEXT_BYTES = 2 ** 20;

/** Parsed, a schema can take 30 times the memory of its text, so these are parsed for each use. */
const [DESCRIPTION, SCHEMA] = (['description', 'inputSchema'] as const).map((field) => ({
  enumerable: true,
  get(this: Capability): unknown {
    return (JSON.parse(textOf(this)) as Capability)[field];
  },
})) as [PropertyDescriptor, PropertyDescriptor];

/** Its public fields are those of a `Capability`. */
class Shelved {
  readonly #shelf: CatalogShelf;
  readonly #userId: string;
  readonly #text: string;
  #keepers = 0;

  constructor(shelf: CatalogShelf, userId: string, text: string) {
    this.#shelf = shelf;
    this.#userId = userId;
    this.#text = text;
    const { description: _, inputSchema, ...rest } = JSON.parse(text) as Capability;
    Object.assign(this, rest);
    Object.defineProperty(this, 'description', DESCRIPTION);
    if (inputSchema) Object.defineProperty(this, 'inputSchema', SCHEMA);
  }

  static textOf(capability: object): string {
    return (capability as Shelved).#text;
  }

  static keep(capabilities: readonly object[], change: 1 | -1): void {
    for (const each of capabilities as readonly Shelved[]) {
      const wasKept = each.#keepers > 0;
      each.#keepers += change;
      if (wasKept !== each.#keepers > 0) each.#shelf.count(each.#userId, each, change);
    }
  }
}

/** A user's capabilities, each held once however many tabs offer it, and counted while in use. */
export class CatalogShelf {
  readonly #budget: MemoryBudget;
  /** By user, and then by text. */
  readonly #users = new Map<string, Map<string, object>>();
  /** An app's users mostly offer the same capabilities. Each is charged, but one copy serves all. */
  readonly #recentTexts = new LRUCache<string, string>({
    maxSize: RECENT_TEXT_BYTES,
    sizeCalculation: bytesOf,
    memoMethod: (text) => text,
  });

  constructor(budget: MemoryBudget) {
    this.#budget = budget;
  }

  /** The capabilities that these JSON texts describe, kept until `release`. */
  take(userId: string, texts: readonly string[]): Capability[] | Refusal {
    const known = this.#users.get(userId);
    const places = texts.length * PLACE_BYTES;
    let bytes = places;
    for (const text of texts) if (!known?.has(text)) bytes += bytesOf(text);
    const refusal = this.#budget.objection(userId, bytes);
    if (refusal) return refusal;
    const taken = texts.map(
      (text) => known?.get(text) ?? new Shelved(this, userId, this.#recentTexts.memo(text)),
    );
    Shelved.keep(taken, 1);
    this.#budget.count(userId, places);
    return taken as Capability[];
  }

  release(userId: string, taken: readonly Capability[]): void {
    Shelved.keep(taken, -1);
    this.#budget.count(userId, -taken.length * PLACE_BYTES);
  }

  /** For `Shelved`, when it gets its first keeper or loses its last. */
  count(userId: string, capability: object, change: 1 | -1): void {
    const text = Shelved.textOf(capability);
    const known = this.#users.get(userId) ?? new Map<string, object>();
    this.#budget.count(userId, change * bytesOf(text));
    if (change > 0) known.set(text, capability);
    else known.delete(text);
    if (known.size > 0) this.#users.set(userId, known);
    else this.#users.delete(userId);
  }
}

/** The JSON of a capability that came from a shelf. */
export function textOf(capability: Capability): string {
  return Shelved.textOf(capability);
}

/**
 * A call can outlast both its request and the catalogs that it has listed. This keeps them all
 * counted until the result is called.
 */
export function keepForCall(hold: Hold, pages: readonly PageSummary[]): () => void {
  hold.keep();
  for (const { capabilities } of pages) {
    hold.count(capabilities.length * PLACE_BYTES);
    Shelved.keep(capabilities, 1);
  }
  return () => {
    hold.release();
    for (const { capabilities } of pages) Shelved.keep(capabilities, -1);
  };
}

/** Counts the JSON and the parsed id, at two bytes a character. The id precedes the description. */
function bytesOf(text: string): number {
  return CAPABILITY_BYTES + 2 * (text.length + text.indexOf('"description":'));
}
