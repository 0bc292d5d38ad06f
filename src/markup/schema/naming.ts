import { declared, isCustom, matches, tagOf } from '../dom.js';
import { widgetOf } from '../drivers/checkbox.js';
import { isPrivate } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { combobox } from '../drivers/widgets/combobox.js';
import { editor } from '../drivers/widgets/editor.js';
import {
  ADDED,
  isUnseenInput,
  ownMirrorsOf,
  ownNameOf,
  sharedNameOf,
  wrapperOf,
} from '../drivers/widgets/parts.js';
import { originalOf } from '../drivers/widgets/mirrored-text.js';
import { fieldDriverOf } from '../drivers/widgets/widgets.js';
import { showsWith } from '../text.js';

/** What the controls of one form are called. */
export interface Names {
  /** A control that is absent is only a part of another's widget. A name may be empty. */
  readonly of: Map<Control, string>;
  /** The hidden inputs to which each widget copies its value. */
  readonly mirrors: Map<Control, Control[]>;
  readonly unusable: [Element, string][];
}

/** A widget with no choice may have no hidden input either, and is still the same argument. */
const lastNames = new WeakMap<Element, string>();

/** The name that an element has itself. */
export function argumentOf(element: Element): string {
  const name: unknown = ownNameOf(element) || (isCustom(element) && (element as Control).name);
  return (typeof name === 'string' && name) || (declared(element, 'field') ?? '');
}

/** Of the controls in a wrapper, those that a person gives the value to. */
function principalsIn(wrapper: Element, controls: Control[]): Control[] {
  const is = (selector: string) => (control: Control) => matches(control, selector);
  const isDrivenBy = (driver: unknown) => (control: Control) =>
    fieldDriverOf(control, true) === driver;
  const narrowings = [
    is(':not([type=hidden i],[role=toolbar] *)'),
    (control: Control) => !isUnseenInput(control),
    (control: Control) => showsWith(control, wrapper),
    isDrivenBy(editor),
    // A slider may have a number beside it, a combobox its list, and a field a button for a calendar.
    is('[role=slider],[type=range]'),
    is(':not([role=listbox])'),
    is(':not([aria-haspopup]:not(input,[role=combobox],[aria-haspopup=listbox]))'),
  ];
  return narrowings.reduce((left, test) => (left.some(test) ? left.filter(test) : left), controls);
}

/** Several controls are one argument only as a group of choices, or a value for each. */
function isOneWidget([first, ...rest]: Control[]): boolean {
  const driver = fieldDriverOf(first!, true)!;
  const standsAlone = !!driver.options || driver === editor;
  return rest.every((other) => !standsAlone && fieldDriverOf(other, true) === driver);
}

function mirrorsOf(control: Control): Control[] {
  const driver = fieldDriverOf(control, true)!;
  if (!driver.widget) return [];
  if (driver.typed && !matches(control, '[role]')) return [originalOf(control) ?? []].flat();
  const mirrors = ownMirrorsOf(control);
  const [value, mirror] = [driver.read(control), mirrors[0]];
  if (mirror?.type !== 'hidden' || matches(mirror, ADDED)) return mirrors;
  // An unrelated hidden input may lie as near, so a toggle's or a number's must hold its value.
  if (typeof value === 'number')
    return mirrors.some((one) => one.value.split(/[,;]/).map(Number).includes(value))
      ? mirrors
      : [];
  const isOff = /^(|0|false|off|no)$/i.test(mirror.value);
  return typeof value === 'boolean' && value === isOff ? [] : mirrors;
}

/** Nothing that a person sees is there to take its value, so setting it would only seem to work. */
function hasUnknownWidget(control: Control): boolean {
  const { typed } = fieldDriverOf(control, true)!;
  return (
    !!typed &&
    !isCustom(control) &&
    (matches(control, '[aria-hidden=true][tabindex="-1"]') ||
      (tagOf(control) === 'textarea' &&
        isUnseenInput(control) &&
        !!control.nextElementSibling?.querySelector('iframe')))
  );
}

/** Names each control: by `data-pling-name` on it or around it, its `name`, or its hidden input's. */
export function nameControls(controls: Control[]): Names {
  const names: Names = { of: new Map(), mirrors: new Map(), unusable: [] };
  const wrapped = new Map<Element, Control[]>();
  for (const control of controls) {
    const wrapper = !declared(control, 'name') && wrapperOf(control);
    if (wrapper) wrapped.set(wrapper, [...(wrapped.get(wrapper) ?? []), control]);
    names.of.set(control, argumentOf(control));
  }
  for (const [wrapper, inside] of wrapped) {
    const principals = principalsIn(wrapper, inside);
    const isUsable = isOneWidget(principals);
    if (!isUsable) names.unusable.push([wrapper, 'holds more than one widget']);
    for (const control of inside) {
      if (isUsable && principals.includes(control))
        names.of.set(control, declared(wrapper, 'name')!);
      else if (!argumentOf(control) || isUnseenInput(control)) names.of.delete(control);
    }
  }
  // A native checkbox behind its widget has the value that a group of them needs.
  for (const [control, name] of names.of) {
    const widget = name && (widgetOf(control) as Control | undefined);
    if (widget && !declared(widget, 'name')) names.of.delete(widget);
  }
  const taken = new Set<Control>();
  const isFirst = (control: Control): number => Number(fieldDriverOf(control, true) === combobox);
  for (const control of [...names.of.keys()].sort((a, b) => isFirst(b) - isFirst(a))) {
    const mirrors = mirrorsOf(control).filter((mirror) => !taken.has(mirror));
    const name = names.of.get(control) || sharedNameOf(mirrors) || lastNames.get(control) || '';
    if (!fieldDriverOf(control, true)!.widget) continue;
    for (const mirror of mirrors) {
      taken.add(mirror);
      names.of.delete(mirror);
    }
    if (mirrors.length) lastNames.set(control, sharedNameOf(mirrors));
    names.of.set(control, name);
    names.mirrors.set(control, mirrors);
  }
  for (const [control, name] of names.of) {
    if (!name || isPrivate(control) || !hasUnknownWidget(control)) continue;
    names.unusable.push([control, 'is hidden behind a widget that follows no ARIA pattern']);
    names.of.delete(control);
  }
  return names;
}
