import type { PageIndex } from '../declarations/page-index.js';
import {
  attribute,
  closest,
  CONTROLS,
  declared,
  findAll,
  isCustom,
  matches,
  tagOf,
} from '../dom.js';
import { isButton, isPrivate, isReadOnly, isSubmitButton, SECRET } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { driverOf } from '../drivers/drivers.js';
import type { Field } from '../drivers/fields.js';
import { isDrawn, obstacle } from '../reach/reach.js';
import { isInValue } from '../text.js';

export interface Form {
  readonly element: HTMLFormElement;
  /** The arguments that it takes now. */
  readonly fields: Map<string, Field>;
  /** The names of fields that are hidden or disabled now, which filling may bring within reach. */
  readonly dormant: Set<string>;
  /** Every control whose value it may send, whether or not a call may fill it. */
  readonly controls: Control[];
  /** The submit buttons that this action may press, usable or not. */
  readonly buttons: Control[];
  /** It has a submit button that is another action, or may be a user's HTML. */
  hasOtherButton?: boolean;
  /** Controls that a person can use and an agent cannot, with the reason. */
  readonly unusable: [Element, string][];
}

const WIDGETS =
  '[role=checkbox],[role=switch],[role=radiogroup],[role=slider],[role=textbox],[contenteditable]';

export function argumentOf(element: Element): string {
  const name: unknown =
    attribute(element, 'name') || (isCustom(element) && (element as Control).name);
  return (typeof name === 'string' && name) || (declared(element, 'field') ?? '');
}

function isCandidate(element: Element): unknown {
  return (
    matches(element, `${CONTROLS},button`) ||
    driverOf(element, !!argumentOf(element)) ||
    (isCustom(element) && isButton(element))
  );
}

export const formAround = (element: Element): HTMLFormElement | undefined =>
  (tagOf(element) !== 'form' && (element as Control).form) ||
  (closest(element, (at) => tagOf(at) === 'form') as HTMLFormElement | undefined);

/**
 * The form that an action on this element fills: itself, or the one around a plain wrapper of
 * named controls. A form with an action of its own is filled by that action alone.
 */
export function formOf(element: Element): HTMLFormElement | undefined {
  if (tagOf(element) === 'form') return element as HTMLFormElement;
  if (driverOf(element) || !matches(element, 'div:not([role]),span:not([role])')) return undefined;
  const form = formAround(element);
  if (!form || declared(form, 'action') !== undefined) return undefined;
  return findAll(element, (at) => argumentOf(at) && driverOf(at, true)).length ? form : undefined;
}

function candidatesIn({ element: form, unusable }: Form, page: PageIndex): Control[] {
  const inside = findAll(form, (element) => {
    if (isCandidate(element)) return true;
    if (isCustom(element) && attribute(element, 'name') && !matches(element, ':defined')) {
      unusable.push([element, 'is not defined yet']);
    } else if (matches(element, WIDGETS) && !element.querySelector('input')) {
      unusable.push([element, 'has no name or value']);
    }
    return false;
  });
  const linked = page.linked('form', form);
  const all = [...new Set([...inside, ...linked])] as Control[];
  // In document order, which decides the default button.
  if (linked.length) all.sort((a, b) => (a.compareDocumentPosition(b) & 2 ? 1 : -1));
  return all.filter((control) => {
    const owner = attribute(control, 'form');
    return !owner || owner === attribute(form, 'id');
  });
}

const known = new WeakMap<Element, { form: Form; stillHolds(page: PageIndex): boolean }>();

/** A form, or the part of one that a wrapper holds. The same object while nothing has changed. */
export function readForm(holder: Element, page: PageIndex): Form {
  const last = known.get(holder);
  if (last?.stillHolds(page)) return last.form;
  const form = readAfresh(holder, page);
  const { version } = page;
  // A stylesheet shows and hides with no mutation, and a custom control's properties change so.
  const parts = [...form.controls, ...form.buttons];
  const drawn = parts.map(isDrawn);
  const varies = findAll(form.element, isCustom).length > 0;
  const stillHolds = (now: PageIndex): boolean =>
    !varies &&
    now === page &&
    now.version === version &&
    parts.every((part, at) => isDrawn(part) === drawn[at]);
  known.set(holder, { form, stillHolds });
  return form;
}

function readAfresh(holder: Element, page: PageIndex): Form {
  const form = formOf(holder) ?? (holder as HTMLFormElement);
  const read: Form = {
    element: form,
    fields: new Map(),
    dormant: new Set(),
    controls: [],
    buttons: [],
    unusable: [],
  };
  const home = page.scopeOf(holder);
  for (const control of candidatesIn(read, page)) {
    // A control with an action of its own is that action's to allow, never this one's.
    const owner = closest(control, (at) => at === form || declared(at, 'action') !== undefined);
    const isForeign = !!owner && owner !== form && owner !== holder;
    if (isSubmitButton(control)) {
      if (isForeign || isInValue(control)) read.hasOtherButton = true;
      else read.buttons.push(control);
    }
    const driver = driverOf(control, true);
    if (!driver) continue;
    read.controls.push(control);
    if (isForeign || (holder !== form && owner !== holder)) continue;
    if (isPrivate(control)) {
      const isCard = matches(control, SECRET) && !matches(control, '[type=password i]');
      if (control.type !== 'hidden' && (isCard || control.required)) {
        read.unusable.push([control, 'only a person may fill']);
      }
      continue;
    }
    const scope = page.scopeOf(control);
    if (isReadOnly(control) || scope?.requires.length !== home?.requires.length) continue;
    let name = argumentOf(control);
    // In a row, `record` is the argument that picks the row.
    if (home?.row && name === 'record') name = 'record_';
    if (obstacle(control, form)) {
      if (name) read.dormant.add(name);
      continue;
    }
    if (!name) {
      const shadowed =
        matches(control, '[aria-hidden=true]') ||
        control.nextElementSibling?.matches('input[aria-hidden=true]');
      if (scope?.row === home?.row && !shadowed) read.unusable.push([control, 'has no name']);
      continue;
    }
    const field = read.fields.get(name) ?? { name, driver, controls: [] };
    if (field.driver !== driver)
      read.unusable.push([control, 'shares its name with another kind of control']);
    else field.controls.push(control);
    const isList = name.endsWith('[]') && !control.multiple && !driver.opaque;
    if (driver.group === 'one' || field.controls.length > 1 || isList) {
      field.group = field.driver.group ?? 'each';
    }
    read.fields.set(name, field);
  }
  for (const name of read.fields.keys()) read.dormant.delete(name);
  return read;
}
