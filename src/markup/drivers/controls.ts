import type { JsonSchema } from '../../core/json.js';
import {
  attribute,
  CONTROLS,
  findAll,
  isCustom,
  isHidden,
  matches,
  own,
  shadowOf,
  tagOf,
} from '../dom.js';

/** Set as `plingAdapter` on a control, or on its class's prototype, to say how it is operated. */
export interface ControlAdapter {
  /** Default: a string. */
  readonly schema?: JsonSchema;
  read(control: Element): unknown;
  write(control: Element, value: unknown): unknown;
}

/** A native control, or a custom one, which has some of the same members. */
export type Control = HTMLInputElement & { plingAdapter?: ControlAdapter; selected?: unknown };

export type Kind = 'adapted' | 'checkbox' | 'radio' | 'choice' | 'text';

const BUTTON_TYPES = /^(submit|button|reset|image)$/;
const PRIVATE = '[type=password i],[type=hidden i],[type=file i],[autocomplete*=password i]';

/** A "show password" button turns the field into plain text, so each one seen is remembered. */
export const passwords = new WeakSet<Element>();

/** The one native control inside a custom one. */
export function innerOf(element: Element): Control | undefined {
  if (!shadowOf(element)) return undefined;
  const found = findAll(element, (child) => matches(child, CONTROLS)).filter(
    (child) => !isHidden(child),
  );
  return found.length === 1 ? (found[0] as Control) : undefined;
}

/** Headless libraries pair the widget that a person clicks with an unseen input for the form. */
export function widgetOf(control: Element): Element | undefined {
  const widget = matches(control, 'input[aria-hidden=true]') && control.previousElementSibling;
  return widget && matches(widget, '[aria-checked]') ? widget : undefined;
}

export function isPrivate(element: Element): boolean {
  return (
    passwords.has(element) ||
    matches(element, PRIVATE) ||
    (isCustom(element) &&
      (/^(password|hidden|file)$/.test((element as Control).type) ||
        findAll(
          element,
          (child) => passwords.has(child) || matches(child, '[type=password i],[type=file i]'),
        ).length > 0))
  );
}

export function isButton(element: Element): boolean {
  const tag = tagOf(element);
  return /(?<!radio-)button$/.test(tag) || BUTTON_TYPES.test(own(element as Control, 'type'));
}

export function optionsOf(element: Element): Control[] {
  const isOption = (child: Element): boolean =>
    /(^|-)(option|radio|radio-button)$/.test(tagOf(child)) ||
    matches(child, '[role=option],[role=radio]');
  const select = innerOf(element);
  return findAll(select?.localName === 'select' ? select : element, isOption) as Control[];
}

export function optionValue(option: Control): string {
  return String(
    option.value ?? attribute(option, 'value') ?? attribute(option, 'data-value') ?? '',
  );
}

/** How an element takes a value, if it does. `named` admits widgets that the author pointed out. */
export function kindOf(element: Element, named?: boolean): Kind | undefined {
  const control = element as Control;
  const tag = tagOf(element);
  if (tag === 'form') return undefined;
  if (control.plingAdapter) return 'adapted';
  if (tag === 'select') return 'choice';
  if (tag === 'textarea') return 'text';
  if (tag === 'input') {
    const { type } = control;
    return type === 'checkbox' || type === 'radio' ? type : isButton(element) ? undefined : 'text';
  }
  const role = named && attribute(element, 'role');
  if (role === 'checkbox' || role === 'switch') return 'checkbox';
  if (role === 'radiogroup') return 'choice';
  if (!tag.includes('-') || isButton(element)) return undefined;
  const joinsForms =
    (element.constructor as { formAssociated?: boolean }).formAssociated || 'validity' in control;
  if (!joinsForms && !named) return undefined;
  const inner = innerOf(element);
  if (typeof (control.checked ?? control.selected) === 'boolean' || inner?.type === 'checkbox') {
    return /radio/.test(tag + inner?.type) ? 'radio' : 'checkbox';
  }
  if (!('value' in element) && !(joinsForms && inner)) return undefined;
  return optionsOf(element).length ? 'choice' : 'text';
}

export function isChecked(control: Control): boolean {
  const state = control.checked ?? control.selected ?? innerOf(control)?.checked;
  return typeof state === 'boolean' ? state : attribute(control, 'aria-checked') === 'true';
}

export function isNumeric(control: Control): boolean {
  return (
    typeof control.value === 'number' || /^(number|range)$/.test((innerOf(control) ?? control).type)
  );
}

/** A control's live value. An empty number is `null`. */
export function valueOf(control: Control, kind: Kind): unknown {
  if (kind === 'adapted') return control.plingAdapter!.read(control);
  if (kind === 'checkbox' || kind === 'radio') return isChecked(control);
  if (kind === 'choice') {
    const chosen = (): string[] => optionsOf(control).filter(isChecked).map(optionValue);
    if (control.multiple)
      return Array.isArray(control.value) ? [...(control.value as unknown[])] : chosen();
    return control.value ?? chosen()[0] ?? '';
  }
  const value: unknown =
    ('value' in (control as Element) ? control : innerOf(control))?.value ?? '';
  return isNumeric(control) ? (value === '' ? null : Number(value)) : value;
}

export function isBlank(value: unknown): boolean {
  return Array.isArray(value) ? value.every(isBlank) : !value && value !== 0;
}

export function same(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === 'object' && JSON.stringify(a) === JSON.stringify(b));
}
