import { attribute, closest, declared, findAll, isWithin, matches, own } from '../dom.js';
import { VALUES } from '../text.js';
import type { PageIndex } from './page-index.js';

/** A batch asks for each of its rows in turn, so an answer is kept until the code yields. */
const known = new WeakMap<PageIndex, Map<string, Element[]>>();

/** Menus and dialogs are drawn in portals, which the index does not hold. */
function outsideRoot(page: PageIndex, name: string): Element[] {
  const { body } = own(page.root, 'ownerDocument');
  if (!known.has(page)) queueMicrotask(() => known.delete(page));
  const byName = known.get(page) ?? new Map<string, Element[]>();
  known.set(page, byName);
  if (!byName.has(name)) {
    const isStep = (at: Element): boolean => at !== page.root && declared(at, 'step') === name;
    const isEnd = (at: Element): boolean => at === page.root || isStep(at) || matches(at, VALUES);
    byName.set(name, isWithin(body, page.root) ? [] : findAll(body, isEnd).filter(isStep));
  }
  return byName.get(name)!;
}

/** The elements of a later step, shown or not, that are no other record's. */
export function stepElements(page: PageIndex, name: string, record: string | undefined): Element[] {
  page.sync();
  const places = page.steps.get(name)?.places;
  const [only, another] = places?.keys() ?? [];
  // An action that names no row can mean one only where there is no other.
  const ids = new Set(['', record ?? (another === undefined ? only : '') ?? '']);
  const inside = [...ids].flatMap((id) => places?.get(id) ?? []).map(({ element }) => element);
  const isOwn = (element: Element): boolean => {
    const row = closest(element, (at) => matches(at, '[data-pling-record]'));
    return !row || record === undefined || attribute(row, 'data-pling-record')!.trim() === record;
  };
  return [...inside, ...outsideRoot(page, name).filter(isOwn)];
}
