import type { Fields } from '../../core/action.js';
import type { Allows } from '../../core/session.js';
import { isPrivate, optionValue } from '../drivers/controls.js';
import type { Control, Driver } from '../drivers/driver.js';
import { driverOf } from '../drivers/drivers.js';
import { attribute, declared, isCustom, matches } from '../dom.js';
import { holdsEntry } from '../entries.js';
import { joinRuns, runsOf, textOf } from '../text.js';

/** One declared value, a record's field or a state key, as it was last read. */
export interface Cell {
  readonly element: Element;
  readonly name: string;
  /** Set for a control, whose value can change with no mutation. */
  readonly driver: Driver | undefined;
  readonly requires: readonly string[];
  /** Read without styles. Only `shownValue` may leave the page. */
  readonly value: unknown;
  /** Set for text with elements in it, any of which a stylesheet may hide. */
  readonly runs: readonly string[] | undefined;
}

/** What an element requires, with what its ancestors do. An empty value is met by nobody. */
export function requirements(element: Element, outer: readonly string[]): readonly string[] {
  const ids = declared(element, 'requires')?.split(/[\s,]+/);
  return ids ? [...new Set([...outer, ...ids])] : outer;
}

export function meets(requires: readonly string[], allows: Allows): boolean {
  return requires.every((id) => id && allows(id));
}

export function readCell(
  element: Element,
  name: string,
  requires: readonly string[],
): Cell | undefined {
  // A custom element that merely has a `value`, such as a badge, is read as its text.
  const driver = driverOf(element, !isCustom(element) || attribute(element, 'name') !== null);
  if (driver && (isPrivate(element) || holdsEntry(element))) return undefined;
  const runs = driver || matches(element, 'progress,meter') ? undefined : runsOf(element);
  const value = driver
    ? driver.read(element as Control)
    : runs
      ? joinRuns(runs)
      : (element as HTMLMeterElement).value;
  return {
    element,
    name,
    driver,
    requires,
    value,
    runs: runs?.[1] === undefined ? undefined : runs,
  };
}

/** A cell's value as the person sees it now. It may work out styles, so no index asks for it. */
export function shownValue({ element, value, runs }: Cell): unknown {
  return runs ? textOf(element) : value;
}

/** Radios that share a name give the chosen value, and other repeated cells an array. */
export function joinCells(cells: readonly Cell[], read = shownValue): unknown {
  if (cells.length < 2) return cells[0] && read(cells[0]);
  if (cells.some((cell) => cell.driver?.group !== 'one')) return cells.map(read);
  const chosen = cells.find((cell) => cell.value);
  return chosen ? optionValue(chosen.element as Control) : null;
}

export function toFields(cells: readonly Cell[], allows: Allows, read = shownValue): Fields {
  const named = new Map<string, Cell[]>();
  for (const cell of cells) {
    if (meets(cell.requires, allows)) named.set(cell.name, [...(named.get(cell.name) ?? []), cell]);
  }
  return Object.fromEntries([...named].map(([name, group]) => [name, joinCells(group, read)]));
}
