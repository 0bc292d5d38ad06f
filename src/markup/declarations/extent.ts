import type { RecordList } from '../../core/source.js';
import { attribute, closest, declared, matches, parentOf } from '../dom.js';
import { first } from './multimap.js';
import type { List } from './records.js';

/** How many of a list's containers are asked. */
const MAX_CONTAINERS = 50;
const TABLE = 'table,[role=table i],[role=grid i],[role=treegrid i]';
const ROW = 'tr,[role=row i]';
const TABLE_PART = `tbody,[role=rowgroup i],${ROW}`;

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

/** The elements whose attributes may give a list's total: its containers, and its table. */
export function holdersOf(list: List): Element[] {
  const containers = first(list.containers, MAX_CONTAINERS);
  const row = containers.length ? undefined : firstRowOf(list);
  return [...new Set([...containers, row && parentOf(row), tableOf(list)])].filter((one) => !!one);
}

function headerRowsOf(table: Element): number {
  const isHeader = (row: Element): unknown =>
    !matches(row, '[data-pling-record]') && row.querySelector('th,[role=columnheader i]');
  let count = 0;
  for (let at = table.querySelector(ROW); at && isHeader(at); at = at.nextElementSibling) count++;
  return count;
}

/** `aria-rowcount` counts headers and footers too, and any other row that is no record. */
function rowCountOf(table: Element | undefined, shown: number): number | undefined {
  const count = table && parseInt(attribute(table, 'aria-rowcount')!);
  if (!table || !count) return undefined;
  if (count < 0) return NaN;
  const { tHead, tFoot } = table as Partial<HTMLTableElement>;
  const total = count - (tHead?.rows.length ?? headerRowsOf(table)) - (tFoot?.rows.length ?? 0);
  const isWhole =
    total <= shown || table.querySelectorAll(`:is(${ROW}):not([aria-hidden=true])`).length >= count;
  return isWhole ? shown : total;
}

/** How many rows the page says that a list has. NaN if it says only that there are more. */
function statedTotal(list: List, shown: number): number | undefined {
  const totalsOf = (holders: Element[]): number[] =>
    holders
      .flatMap((holder) => declared(holder, 'total') ?? [])
      .map((text) => parseTotal(text) ?? NaN);
  // A board's columns each count their own.
  const parts = totalsOf(first(list.containers, MAX_CONTAINERS));
  if (parts.length)
    return parts.length < list.containers.size ? NaN : parts.reduce((a, b) => a + b);
  const row = firstRowOf(list);
  const size = row && parseInt(attribute(row, 'aria-setsize')!);
  return (
    totalsOf(holdersOf(list))[0] ??
    rowCountOf(tableOf(list), shown) ??
    (size ? (size < 0 ? NaN : size) : undefined)
  );
}

export function wholeOf(list: List, lists: Iterable<List>): RecordList['whole'] {
  // Rows that require more than their list are kept in one apart, which the same total counts.
  const kin = [...lists].filter(({ name }) => name === list.name);
  const isApart = ({ containers, requires }: List): boolean =>
    !containers.size && kin.some((other) => other.requires.length < requires.length);
  if (isApart(list)) return undefined;
  const apart = kin.filter(isApart).reduce((sum, { rows }) => sum + rows.size, 0);
  const shown = list.rows.size + apart;
  const total = statedTotal(list, shown);
  if (total === undefined || total <= shown) return undefined;
  return isNaN(total) ? {} : { total: total - apart };
}

export const searchOf = (list: List): string | undefined =>
  holdersOf(list)
    .map((holder) => declared(holder, 'search'))
    .find(Boolean);
