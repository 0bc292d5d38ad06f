import type { DataRecord } from '../../core/action.js';
import type { Allows } from '../../core/session.js';
import { readCell, requirements, toFields, type Cell } from './cells.js';
import { same } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { attribute, declared, isFence, matches, Walk } from '../dom.js';
import type { Multimap } from './multimap.js';

/** Elements whose text is feedback. */
export const MESSAGES = '[role=alert i],[data-pling-feedback]';
export const NOTES = `${MESSAGES},[aria-invalid]:not([aria-invalid=false i],[aria-invalid=""])`;

/** All the rows under one name. A board's columns are one list with several containers. */
export interface List {
  readonly key: string;
  readonly name: string;
  readonly requires: readonly string[];
  readonly containers: Set<Element>;
  readonly rows: Multimap<Row>;
  /** The ids that more than one row has. */
  readonly twins: Set<string>;
  /** The first ids in page order, as many as were asked for since rows last came or went. */
  order: readonly string[];
  /** Some row sits in another row, or outside the list's own containers. */
  irregular?: boolean;
}

export interface Row {
  readonly id: string;
  readonly element: Element;
  readonly list: List;
  readonly requires: readonly string[];
  readonly outer: Row | undefined;
  /** Replaced whole and never edited, so that a watch can keep the old one. */
  cells: readonly Cell[];
}

/** A row's own fields, and its alerts and invalid controls. Rows inside it have their own. */
export function readRow(row: Row): { cells: Cell[]; notes: Element[] } {
  const cells: Cell[] = [];
  const notes: Element[] = [];
  const walk = new Walk<readonly string[]>();
  const visit = (element: Element, outer: readonly string[]): void => {
    const requires = requirements(element, outer);
    const name = declared(element, 'field');
    const cell = name && readCell(element, name, requires);
    if (cell) cells.push(cell);
    if (!requires.length && matches(element, NOTES)) notes.push(element);
    // Nothing inside a field or a state declares anything.
    if ((name ?? declared(element, 'state')) === undefined) walk.enter(element, requires);
  };
  visit(row.element, row.requires);
  for (let at; (at = walk.next());) {
    if (!isFence(at) && attribute(at, 'data-pling-record') === null) visit(at, walk.state);
  }
  return { cells, notes };
}

/** Whether a script changed one of the row's controls without a mutation or an event. */
export function isStale(row: Row): boolean {
  return row.cells.some(
    ({ element, driver, value }) => driver && !same(driver.read(element as Control), value),
  );
}

export function toRecord(row: Row, allows: Allows): DataRecord {
  return { id: row.id, fields: toFields(isStale(row) ? readRow(row).cells : row.cells, allows) };
}
