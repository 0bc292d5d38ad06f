import { keyPart, type Key, type Reader, type Records } from './records.js';

/** One revocation, as it is stored. */
export interface Entry {
  /** The token issuers of the gateway that wrote it. Every gateway that shares one must obey it. */
  readonly authorities: readonly string[];
  /** As `revocationKey` gives it. */
  readonly key: string;
  readonly at: number;
  /** Gateways in one folder may keep revocations for different times. */
  readonly until: number;
}

const HEAD: Key = ['head'];
const MAX_DROPPED_PER_WRITE = 100;

const entryKey = (position: number): Key => ['revocation', position];
const sinceKey = (authority: string): Key => ['since', authority];
const positionKey = ({ authorities, key }: Entry): Key => [
  'position',
  keyPart(`${authorities.join()} ${key}`),
];

/** Grows with each change, so that a gateway can tell at a glance that there is nothing new. */
export function headOf(records: Reader): number {
  return records.get<number>(HEAD) ?? 0;
}

export function entriesAfter(records: Reader, position: number): Iterable<[Key, Entry]> {
  return records.range<Entry>(['revocation'], entryKey(position + 1));
}

/** The time from which the log holds every revocation of an authority's tokens. */
export function sinceOf(records: Reader, authority: string): number {
  return records.get<number>(sinceKey(authority)) ?? Infinity;
}

/** For a gateway that knows of every revocation since that time, and has appended them. */
export function markWhole(records: Records, authority: string, since: number): void {
  if (sinceOf(records, authority) <= since) return;
  records.put(sinceKey(authority), since);
  advance(records);
}

/** An earlier entry for the same revocation is replaced, so that repeats take no more room. */
export function append(records: Records, entry: Entry): void {
  const earlier = records.get<number>(positionKey(entry));
  if (earlier !== undefined) {
    if (records.get<Entry>(entryKey(earlier))!.at >= entry.at) return;
    records.remove(entryKey(earlier));
  }
  const position = advance(records);
  records.put(entryKey(position), entry);
  records.put(positionKey(entry), position);
}

export function dropLapsed(records: Records): void {
  const lapsed: Key[] = [];
  for (const [key, entry] of entriesAfter(records, 0)) {
    if (entry.until > Date.now() || lapsed.length >= 2 * MAX_DROPPED_PER_WRITE) break;
    lapsed.push(key, positionKey(entry));
  }
  for (const key of lapsed) records.remove(key);
}

function advance(records: Records): number {
  const head = headOf(records) + 1;
  records.put(HEAD, head);
  return head;
}
