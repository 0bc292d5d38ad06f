import type { PageIndex } from '../declarations/page-index.js';
import {
  attribute,
  closest,
  CONTROLS,
  declared,
  findAll,
  isCustom,
  isWithin,
  matches,
} from '../dom.js';
import { isButton, isPrivate, isSubmitButton, SECRET, SUBMITS } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import type { Field } from '../drivers/fields.js';
import { fieldDriverOf, isFixed } from '../drivers/widgets/widgets.js';
import { isDrawn, obstacle } from '../reach/reach.js';
import { isInValue } from '../text.js';
import { formOf } from './holder.js';
import { argumentOf, nameControls } from './naming.js';

export interface Form {
  /** A `<form>`, or a wrapper that stands in for one. */
  readonly element: Element;
  /** The arguments that it takes now. */
  readonly fields: Map<string, Field>;
  /** The names of fields that are hidden or disabled now, which filling may bring within reach. */
  readonly dormant: Set<string>;
  /** Every control whose value it may send, whether or not a call may fill it. */
  readonly controls: Control[];
  /** The hidden inputs to which each of its widgets copies its value. */
  readonly mirrors: Map<Control, Control[]>;
  /** The submit buttons that this action may press, usable or not. */
  readonly buttons: Control[];
  /** It has a submit button that is another action, or may be a user's HTML. */
  hasOtherButton?: boolean;
  /** Controls that a person can use and an agent cannot, with the reason. */
  readonly unusable: [Element, string][];
}

const MAY_HOLD_VALUE =
  '[role=textbox],[role=tree],[role=grid],[role=radiogroup],[role=application],canvas';

function isCandidate(element: Element): unknown {
  return (
    matches(element, `${CONTROLS},button,${SUBMITS}`) ||
    fieldDriverOf(element, !!argumentOf(element)) ||
    (isCustom(element) && isButton(element))
  );
}

function candidatesIn(form: Element, unusable: Form['unusable'], page: PageIndex): Control[] {
  const named: Element[] = [];
  const inside = findAll(form, (element) => {
    const isNamed =
      declared(element, 'name') ||
      (attribute(element, 'name') && matches(element, `${MAY_HOLD_VALUE},:not(:defined)`));
    if (isNamed && page.scopeOf(element)) named.push(element);
    return isCandidate(element);
  });
  for (const element of named) {
    if (inside.some((at) => isWithin(at, element) && fieldDriverOf(at, true))) continue;
    const isDefined = matches(element, ':defined');
    unusable.push([
      element,
      isDefined ? 'follows no ARIA pattern that can be operated' : 'is not defined yet',
    ]);
  }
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
  const form = formOf(holder) ?? holder;
  const unusable: Form['unusable'] = [];
  const candidates = candidatesIn(form, unusable, page);
  const controls = candidates.filter((control) => fieldDriverOf(control, true));
  const names = nameControls(controls);
  const read: Form = {
    element: form,
    fields: new Map(),
    dormant: new Set(),
    controls,
    mirrors: names.mirrors,
    buttons: [],
    unusable: [...unusable, ...names.unusable],
  };
  // A control with an action of its own is that action's to allow, never this one's.
  const ownerOf = (control: Element): Element | undefined =>
    closest(control, (at) => at === form || declared(at, 'action') !== undefined);
  const isForeign = (control: Element, owner = ownerOf(control)): boolean =>
    !!owner && owner !== form && owner !== holder;

  const buttons = candidates.filter(isSubmitButton);
  const own = buttons.filter((button) => !isForeign(button) && !isInValue(button));
  const marked = own.filter((button) => matches(button, SUBMITS));
  read.buttons.push(...(marked.length || !matches(form, 'form') ? marked : own));
  read.hasOtherButton = own.length < buttons.length;

  const home = page.scopeOf(holder);
  for (const [control, given] of names.of) {
    if (isForeign(control) || (holder !== form && !isWithin(control, holder))) continue;
    const driver = fieldDriverOf(control, true)!;
    const isSecret = names.mirrors.get(control)?.some((mirror) => matches(mirror, SECRET));
    if (isPrivate(control) || isSecret) {
      const isCard = matches(control, SECRET) && !matches(control, '[type=password i]');
      if (control.type !== 'hidden' && (isCard || isSecret || control.required)) {
        read.unusable.push([control, 'only a person may fill']);
      }
      continue;
    }
    const scope = page.scopeOf(control);
    if (isFixed(control) || scope?.requires.length !== home?.requires.length) continue;
    // In a row, `record` is the argument that picks the row.
    const name = home?.row && given === 'record' ? 'record_' : given;
    if (obstacle(control, form)) {
      if (name) read.dormant.add(name);
      continue;
    }
    if (!name) {
      const isPart = matches(control, '[aria-hidden=true],[role=toolbar] *');
      if (scope?.row === home?.row && !isPart) read.unusable.push([control, 'has no name']);
      continue;
    }
    const field = read.fields.get(name) ?? { name, driver, controls: [] };
    if (field.driver !== driver)
      read.unusable.push([control, 'shares its name with another kind of control']);
    else field.controls.push(control);
    const isList = name.endsWith('[]') && !control.multiple && !driver.opaque && !driver.isMultiple;
    if (driver.group === 'one' || field.controls.length > 1 || isList) {
      field.group = field.driver.group ?? 'each';
    }
    read.fields.set(name, field);
  }
  for (const name of read.fields.keys()) read.dormant.delete(name);
  return read;
}
