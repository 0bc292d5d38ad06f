export type Multimap<Item> = Map<string, Item[]>;

/** Files an item under a key, or takes it out again. A key with no items is dropped. */
export function file<Item>(map: Multimap<Item>, key: string, item: Item, present: boolean): void {
  const items = map.get(key);
  if (present) {
    if (items) items.push(item);
    else map.set(key, [item]);
  } else if (items!.length > 1) items!.splice(items!.indexOf(item), 1);
  else map.delete(key);
}

export function count(map: Map<string, number>, key: string, present: boolean): void {
  const total = (map.get(key) ?? 0) + (present ? 1 : -1);
  if (total) map.set(key, total);
  else map.delete(key);
}

export function toggle<Item>(set: Set<Item>, item: Item, present: unknown): void {
  if (present) set.add(item);
  else set.delete(item);
}

export function first<Item>(items: Iterable<Item>, limit: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) === limit) break;
  return taken;
}
