import type { JsonObject } from '../../core/json.js';
import type { Proposal } from '../../core/source.js';
import type { PageIndex } from '../declarations/page-index.js';
import { toRecord, type Row } from '../declarations/records.js';
import { attribute, findAll, matches, own, someChild, viewOf } from '../dom.js';
import { isBlank, isChecked, isPrivate, optionValue } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { driverOf } from '../drivers/drivers.js';
import { readField } from '../drivers/fields.js';
import { contentOf } from '../person.js';
import { obstacle, isUnseen } from '../reach/reach.js';
import { argumentOf, type Form } from '../schema/form.js';
import { hintOf, type Reader } from '../schema/schema.js';
import { nameOf } from '../text.js';
import { identityOf } from './subject.js';

/** How many ticked rows a prompt lists. */
const MAX_SELECTION = 100;

/** How many rows calls have opened on each page. What a form or a button acts on may follow them. */
export const rowsOpened = new WeakMap<PageIndex, number>();

export const labelOf = (control: Element, page: PageIndex): string =>
  argumentOf(control) ||
  nameOf(control, page) ||
  hintOf(control, false) ||
  own(control, 'localName');

/** What a form sends beside the given arguments: what the person can see of it, and the rest. */
export function valuesOf(
  form: Form,
  given: JsonObject,
  page: PageIndex,
): { shown: JsonObject; hidden: JsonObject } {
  const fields = [...form.fields.values()];
  const shown = new Map(fields.map((field) => [field.name, readField(field)]));
  const hidden = new Map<string, unknown>();
  const named = new Set(fields.flatMap(({ controls }) => controls));
  const ignored = [...own(form.element, 'elements')].filter(
    (at) => !page.scopeOf(at) && matches(at, '[name]:not(button)'),
  );
  const editors = findAll(form.element, (at) => matches(at, '[contenteditable]'));
  for (const control of [...form.controls, ...ignored, ...editors] as Control[]) {
    if (named.has(control) || (form.dormant.has(control.name) && control.name in given)) continue;
    const driver = driverOf(control, true);
    const isSecret = isPrivate(control) || ignored.includes(control);
    const value = driver?.group
      ? isChecked(control) && optionValue(control)
      : driver && !isSecret
        ? driver.read(control)
        : contentOf(control);
    if (isBlank(value)) continue;
    const values = isSecret || isUnseen(obstacle(control, form.element)) ? hidden : shown;
    let name = labelOf(control, page);
    while (values.has(name) || (values === shown && Object.hasOwn(given, name))) name += '′';
    values.set(name, value);
  }
  const kept = [...shown].filter(
    ([name, value]) => !Object.hasOwn(given, name) && (value === false || !isBlank(value)),
  );
  return { shown: Object.fromEntries(kept), hidden: Object.fromEntries(hidden) };
}

/** Visits every row, so it is for a prompt alone. `except` are ticks that the call itself sets. */
export function selectionOf(
  { page, allows }: Reader,
  except: readonly Element[],
): Pick<Proposal, 'selection' | 'ticked'> {
  const isTicked = (row: Row, at: Element): boolean => {
    if (at !== row.element && page.rowAt(at)) return false;
    const ticked =
      matches(at, '[aria-selected=true]:not([role=option],[role=tab]),[aria-checked=true]') ||
      (at as Control).checked === true ||
      (at === row.element && attribute(at, 'aria-selected') === 'true');
    return ticked ? !except.includes(at) : someChild(at, (child) => isTicked(row, child));
  };
  const rows = [...page.lists.values()]
    .flatMap((list) => [...list.rows.values()].flat())
    .filter((row) => isTicked(row, row.element));
  if (!rows.length) return {};
  const records = rows.slice(0, MAX_SELECTION).map((row) => toRecord(row, allows));
  return { selection: { records, total: rows.length }, ticked: rows.map(({ id }) => id).sort() };
}

/** Where an action outside rows would act: the address, and whatever names the open record. */
export function placeOf(
  page: PageIndex,
  element: Element,
  form: Form | undefined,
  row: Row | undefined,
): unknown {
  const { href, pathname } = viewOf(element).location;
  if (row) return pathname;
  const target = form?.element ?? element;
  return [
    href,
    rowsOpened.get(page),
    ['action', 'href', 'formaction', 'value'].map((name) => attribute(target, name)),
    [...identityOf(page, { element, controls: form?.controls ?? [] })],
  ];
}
