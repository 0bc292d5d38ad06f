import { PLACE_BYTES, type CatalogShelf } from '../../budgets/catalog-shelf.js';
import { leastWeight } from '../../budgets/measure-json.js';
import type { Capability } from '../../../protocol/envelopes.js';
import { refusalError, type PageSummary } from '../../directory.js';

/**
 * How long unpacked capabilities stay on the shelf: time for a call or the next list to reuse them.
 */
const KEEP_MS = 250;

/** Pages as they cross Redis: each capability once, as text, however many tabs offer it. */
export interface PackedList {
  readonly texts: readonly string[];
  /** Their capabilities are places in `texts`. */
  readonly pages: readonly (Omit<PageSummary, 'capabilities'> & { capabilities: number[] })[];
}

export function pack(
  list: readonly PageSummary[],
  textOf: (capability: Capability) => string,
): PackedList {
  const places = new Map<Capability, number>();
  const placeOf = (capability: Capability): number =>
    places.get(capability) ?? places.set(capability, places.size).size - 1;
  const pages = list.map((page) => ({ ...page, capabilities: page.capabilities.map(placeOf) }));
  return { texts: Array.from(places.keys(), (capability) => textOf(capability)), pages };
}

/** Throws if there is no room for the capabilities. */
export function unpack(
  { texts, pages }: PackedList,
  shelf: CatalogShelf,
  userId: string,
): PageSummary[] {
  const taken = shelf.take(userId, texts);
  if ('code' in taken) throw refusalError(taken);
  setTimeout(() => shelf.release(userId, taken), KEEP_MS).unref();
  return pages.map((page) => ({
    ...page,
    capabilities: page.capabilities.map((at) => taken[at]!),
  }));
}

export function weightOfList({ texts, pages }: PackedList): number {
  let weight = 0;
  for (const text of texts) weight += leastWeight(text.length);
  for (const { capabilities } of pages) weight += capabilities.length * PLACE_BYTES;
  return weight;
}
