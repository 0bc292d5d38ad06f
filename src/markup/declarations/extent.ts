import type { RecordList } from '../../core/source.js';
import { attribute, closest, declared, matches, own, parentOf } from '../dom.js';
import { first } from './multimap.js';
import type { List } from './records.js';

/** How many of a list's containers are asked. */
const MAX_CONTAINERS = 50;
const TABLE = 'table,[role=table i],[role=grid i],[role=treegrid i]';
const TABLE_PART = 'tbody,tr,[role=rowgroup i],[role=row i]';

/** A count as pages write it: `1,234`, `1 234` or `1.234`. */
export function parseTotal(text: string): number | undefined {
  const isCount = /^(\d+|\d{1,3}([,.'’\s]\d{2,3})*[,.'’\s]\d{3})$/.test(text);
  return isCount ? Number(text.replace(/\D/g, '')) : undefined;
}

const firstRowOf = ({ rows }: List): Element | undefined =>
  rows.values().next().value?.[0]!.element;

function tableOf(list: List): Element | undefined {
  const [container] = list.containers;
  const part = firstRowOf(list) ?? container;
  const isPart = part && matches(part, `${TABLE_PART},${TABLE}`);
  return isPart ? closest(part, (at) => matches(at, TABLE)) : undefined;
}

/** The elements that may speak for a list: its containers, and its table. */
export function holdersOf(list: List): Element[] {
  const containers = first(list.containers, MAX_CONTAINERS);
  const row = containers.length ? undefined : firstRowOf(list);
  return [...new Set([...containers, row && parentOf(row), tableOf(list)])].filter((one) => !!one);
}

/** `aria-rowcount` counts headers and footers too. */
function rowCountOf(table: Element | undefined): number | undefined {
  const count = table && parseInt(attribute(table, 'aria-rowcount')!);
  if (!table || !count) return undefined;
  const { tHead, tFoot } = table as Partial<HTMLTableElement>;
  const header = (): unknown =>
    own(table, 'querySelector').call(table, '[role=columnheader i],th[scope=col i]');
  const others = (tHead?.rows.length ?? Number(!!header())) + (tFoot?.rows.length ?? 0);
  return count < 0 ? NaN : count - others;
}

/** How many rows the page says that a list has. NaN if it says only that there are more. */
function statedTotal(list: List): number | undefined {
  const stated = holdersOf(list).flatMap((holder) => declared(holder, 'total') ?? []);
  if (stated.length) return stated.reduce((sum, text) => sum + (parseTotal(text) ?? NaN), 0);
  const row = firstRowOf(list);
  const size = row && parseInt(attribute(row, 'aria-setsize')!);
  return rowCountOf(tableOf(list)) ?? (size ? (size < 0 ? NaN : size) : undefined);
}

export function wholeOf(list: List): RecordList['whole'] {
  const total = statedTotal(list);
  if (total === undefined || total <= list.rows.size) return undefined;
  return isNaN(total) ? {} : { total };
}

export const searchOf = (list: List): string | undefined =>
  holdersOf(list)
    .map((holder) => declared(holder, 'search'))
    .find(Boolean);
