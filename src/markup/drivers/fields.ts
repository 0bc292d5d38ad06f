import {
  isBlank,
  isButton,
  isChecked,
  isPrivate,
  kindOf,
  optionValue,
  same,
  valueOf,
  type Control,
  type Kind,
} from './controls.js';
import {
  attribute,
  closest,
  CONTROLS,
  declared,
  findAll,
  isCustom,
  matches,
  obstacle,
  tagOf,
} from '../dom.js';
import { write } from './gestures.js';
import type { PageIndex } from '../declarations/page-index.js';

/** One argument: a control, or several that share a name. */
export interface Field {
  readonly name: string;
  readonly kind: Kind;
  readonly controls: Control[];
  /** `one` of the controls, `some` of them, or a value for `each`. Absent for a single value. */
  group?: 'one' | 'some' | 'each';
}

export interface Form {
  readonly fields: Map<string, Field>;
  /** The submit buttons, usable or not. */
  readonly buttons: Control[];
  /** Controls that a person can use and an agent cannot, with the reason. */
  readonly unusable: [Element, string][];
}

const WIDGETS =
  '[role=checkbox],[role=switch],[role=radiogroup],[role=slider],[role=textbox],[contenteditable]';

function nameOf(element: Element): string {
  const name: unknown =
    attribute(element, 'name') || (isCustom(element) && (element as Control).name);
  return (typeof name === 'string' && name) || (declared(element, 'field') ?? '');
}

export function isReadOnly(control: Control): boolean {
  const typed = !/^(checkbox|radio)$/.test(control.type);
  return typed && (control.readOnly || matches(control, '[readonly]:not(select)'));
}

function isCandidate(element: Element): unknown {
  return (
    matches(element, `${CONTROLS},button`) ||
    kindOf(element, !!nameOf(element)) ||
    (isCustom(element) && isButton(element))
  );
}

/**
 * The form that an action on this element submits: itself, or the one around a plain wrapper of
 * named controls. A form with an action of its own is submitted by that action alone.
 */
export function formOf(element: Element): Element | undefined {
  if (tagOf(element) === 'form') return element;
  if (kindOf(element) || !matches(element, 'div:not([role]),span:not([role])')) return undefined;
  const form = closest(element, (at) => tagOf(at) === 'form');
  if (!form || declared(form, 'action') !== undefined) return undefined;
  return findAll(element, (at) => nameOf(at) && kindOf(at, true)).length ? form : undefined;
}

/** Reads the arguments of a form, or of a wrapper in one, from the page as it is now. */
export function readForm(holder: Element, page: PageIndex): Form {
  const form = formOf(holder) ?? holder;
  const read: Form = { fields: new Map(), buttons: [], unusable: [] };
  const home = page.scopeOf(holder);
  const inside = findAll(form, (element) => {
    if (isCandidate(element)) return true;
    const undefinedControl =
      isCustom(element) && attribute(element, 'name') && !matches(element, ':defined');
    if (undefinedControl) read.unusable.push([element, 'is not defined yet']);
    else if (matches(element, WIDGETS) && !element.querySelector('input')) {
      read.unusable.push([element, 'has no name or value']);
    }
    return false;
  });
  for (const control of new Set([...inside, ...page.linked('form', form)]) as Set<Control>) {
    const owner = attribute(control, 'form');
    const submits = isButton(control) && /^(submit|image)$/.test(control.type);
    // A control with an action of its own is that action's to allow, never this one's.
    const foreign = closest(control, (at) => at === form || declared(at, 'action') !== undefined);
    if (owner && owner !== attribute(form, 'id')) continue;
    if (foreign && foreign !== form && foreign !== holder) continue;
    if (submits) read.buttons.push(control);
    if (holder !== form && foreign !== holder) continue;
    let name = nameOf(control);
    const kind = kindOf(control, true);
    if (!kind || isPrivate(control)) {
      if (kind && control.required && tagOf(control) === 'input' && control.type !== 'hidden') {
        read.unusable.push([control, 'is required, and only a person may fill it']);
      }
      continue;
    }
    const scope = page.scopeOf(control);
    if (
      obstacle(control, form) ||
      isReadOnly(control) ||
      scope?.requires.length !== home?.requires.length
    )
      continue;
    if (!name) {
      const shadowed =
        matches(control, '[aria-hidden=true]') ||
        control.nextElementSibling?.matches('input[aria-hidden=true]');
      if (scope?.row === home?.row && !shadowed) read.unusable.push([control, 'has no name']);
      continue;
    }
    // In a row, `record` is the argument that picks the row.
    if (home?.row && name === 'record') name = 'record_';
    const field = read.fields.get(name) ?? { name, kind, controls: [] };
    if (field.kind !== kind)
      read.unusable.push([control, 'shares its name with another kind of control']);
    else field.controls.push(control);
    if (kind === 'radio') field.group = 'one';
    else if (
      field.controls.length > 1 ||
      (name.endsWith('[]') && !control.multiple && kind !== 'adapted')
    ) {
      field.group = kind === 'checkbox' ? 'some' : 'each';
    }
    read.fields.set(name, field);
  }
  return read;
}

export function readField({ controls, kind, group }: Field): unknown {
  if (!group) return valueOf(controls[0]!, kind);
  if (group === 'each') return controls.map((control) => valueOf(control, kind));
  const chosen = controls.filter(isChecked).map(optionValue);
  return group === 'one' ? (chosen[0] ?? '') : chosen;
}

/** Whether a field shows a value. A set of choices has no order, and trailing blanks say nothing. */
export function holds(field: Field, value: unknown): boolean {
  const shown = readField(field);
  if (!Array.isArray(shown) || !Array.isArray(value) || field.kind === 'adapted')
    return same(shown, value);
  if (field.group !== 'each')
    return same([...(shown as string[])].sort(), [...(value as string[])].sort());
  return shown.every((item, at) => (at < value.length ? same(item, value[at]) : isBlank(item)));
}

export async function writeField({ controls, kind, group }: Field, value: unknown): Promise<void> {
  const values = [value].flat();
  for (const [at, control] of controls.entries()) {
    const wanted = !group
      ? value
      : group === 'each'
        ? (values[at] ?? '')
        : values.includes(optionValue(control));
    if (same(valueOf(control, kind), wanted)) continue;
    if (group !== 'one' || wanted) await write(control, kind, wanted);
    // No gesture clears a radio group, yet a failed call must leave it as it was.
    else if (value === '') control.checked = false;
  }
}
