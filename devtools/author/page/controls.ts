import { attribute, isCustom, matches, own, parentOf, tagOf } from '../../../src/markup/dom.js';
import { innerOf, isButton } from '../../../src/markup/drivers/controls.js';
import { driverOf } from '../../../src/markup/drivers/drivers.js';
import { isListButton, isUnseenInput } from '../../../src/markup/drivers/widgets/parts.js';
import { fieldDriverOf } from '../../../src/markup/drivers/widgets/widgets.js';
import { nameOf, squeeze, textOf, type Labels } from '../../../src/markup/text.js';
import { isLastingClass, moduleStem } from './stable-names.js';
import { descendantsOf, selfAndAncestors, perTask } from './tree.js';

const PRESSED =
  'a,summary,[role=button],[role=link],[role=tab],[role^=menuitem],[role=treeitem],[onclick]';
/** How many elements are looked at inside a control, and inside what may hold controls. */
const MAX_INNER = 30;
export const MAX_HELD = 2000;

const LABELS: Labels = {
  labelsOf: (control) => [...(own(control as HTMLInputElement, 'labels') ?? [])],
  isPublic: () => true,
};

/** Whether it takes a value. A custom element counts if it wraps a native control or has a role's. */
export const isField = perTask((element: Element): boolean => {
  if (isButton(element)) {
    const isChoice = matches(element, '[role],[aria-haspopup=listbox]') && !isListButton(element);
    return isChoice && !!fieldDriverOf(element);
  }
  if (fieldDriverOf(element, !!attribute(element, 'name'))) return !isUnseenInput(element);
  return isCustom(element) && !!innerOf(element) && 'name' in element && !!driverOf(element, true);
});

export const isTick = (element: Element): boolean =>
  matches(element, '[type=checkbox],[role=checkbox],[role=switch]');

const isPressed = (element: Element): boolean =>
  !isField(element) && (isButton(element) || matches(element, PRESSED));

export const isControl = (element: Element): boolean => isField(element) || isPressed(element);

/** With neither tag nor role, only its cursor says that it takes a click. */
export function looksPressed(element: Element): boolean {
  const hasHand = (at: Element | undefined): boolean =>
    !!at && getComputedStyle(at).cursor === 'pointer';
  return tagOf(element) !== 'label' && hasHand(element) && !hasHand(parentOf(element));
}

/** The outermost controls in an element. */
export const controlsIn = perTask((element: Element): Element[] =>
  descendantsOf(element, MAX_HELD, (one) => !isControl(one)).filter(isControl),
);

/** The control that a press on this element works. For a widget's part, that is the widget. */
export function controlAt(element: Element): Element | undefined {
  const line = selfAndAncestors(element);
  const inner = line.find(isControl);
  const label = line.find((at) => tagOf(at) === 'label') as HTMLLabelElement | undefined;
  if (!inner) return label?.control ?? undefined;
  const isWhole = (at: Element): boolean =>
    isField(at) || (isButton(at) && !own(at, 'contains').call(at, inner));
  return line.findLast(isWhole) ?? inner;
}

/** The text just before a control, for a label that is not tied to it. */
function textBefore(control: Element): string {
  for (const at of selfAndAncestors(control).slice(0, 6)) {
    if (at !== control && controlsIn(at).filter(isField).length > 1) break;
    const before = own(at, 'previousElementSibling');
    const isCaption = before && !isControl(before) && !controlsIn(before).length;
    if (isCaption && !matches(before, 'h1,h2,td') && textOf(before)) return textOf(before);
  }
  return '';
}

const firstOf = (element: Element, ...names: string[]): string | undefined =>
  names.map((name) => attribute(element, name)?.trim()).find(Boolean);

/** The label of a field, or of a group of them. */
export function fieldLabelOf(field: Element): string {
  // Some libraries put the label on the box around the input, and some inside their own element.
  const around = firstOf(parentOf(field) ?? field, 'aria-label');
  const inside = (isTick(field) || 'checked' in field) && textOf(field);
  const legend = own(field, 'querySelector').call(field, ':scope > legend');
  const text =
    nameOf(field, LABELS) ||
    around ||
    inside ||
    (legend && textOf(legend)) ||
    firstOf(field, 'placeholder', 'title') ||
    textBefore(field);
  return squeeze(text).replace(/\s*[*:]+$/, '');
}

/** What the person knows a control by. Empty for a bare icon. */
export function labelOf(control: Element): string {
  if (isField(control)) return fieldLabelOf(control);
  const named = nameOf(control, LABELS);
  const inner = descendantsOf(control, MAX_INNER).map(
    (part) => attribute(part, 'aria-label') ?? attribute(part, 'alt'),
  );
  const caption = matches(control, 'input') ? firstOf(control, 'value', 'alt') : textOf(control);
  const words = [named, caption, firstOf(control, 'title'), ...inner].find((text) =>
    /\p{L}/u.test(text ?? ''),
  );
  return squeeze(words ?? caption ?? '');
}

/** The names in an element's own markup that may say what it is for. */
export function namesOn(element: Element): string[] {
  const classes = attribute(element, 'class')?.split(/\s+/) ?? [];
  const names = 'data-testid data-action data-method data-turbo-method data-icon id name'.split(
    ' ',
  );
  return [
    ...names.map((name) => attribute(element, name) ?? ''),
    ...classes.map((name) => moduleStem(name) ?? (isLastingClass(name) ? name : '')),
    isCustom(element) ? tagOf(element) : '',
  ].filter((name) => name && !/\d|^(Mui|Ra)[A-Z]|^_r_|^[:«]/.test(name));
}

/** The names in the markup of a control and of its icon. */
export const namesIn = (control: Element): string[] =>
  [control, ...(isField(control) ? [] : descendantsOf(control, MAX_INNER))].flatMap(namesOn);
