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
import type { Control } from './driver.js';

const BUTTON_TYPES = /^(submit|button|reset|image)$/;
/** A password, a one-time code or a payment card. A combobox says `new-password` to stop autofill. */
export const SECRET =
  '[type=password i],[autocomplete*=password i]:not([role=combobox][autocomplete=new-password i]),[autocomplete~=one-time-code i],[autocomplete*=cc- i]';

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

export const nativeOf = (control: Control): Control => innerOf(control) ?? control;

/** Never read, described or filled. */
export function isPrivate(element: Element): boolean {
  const isSecret = (at: Element): boolean =>
    passwords.has(at) || matches(at, `${SECRET},[type=file i]`);
  return (
    isSecret(element) ||
    matches(element, '[type=hidden i]') ||
    (isCustom(element) &&
      (/^(password|hidden|file)$/.test((element as Control).type) ||
        findAll(element, isSecret).length > 0))
  );
}

export function isButton(element: Element): boolean {
  const tag = tagOf(element);
  return /(?<!radio-)button$/.test(tag) || BUTTON_TYPES.test(own(element as Control, 'type'));
}

/** The author has said that it submits, as for a form that has no `<form>`. */
export const SUBMITS = '[data-pling-submit]:not([data-pling-submit=false i])';

export function isSubmitButton(element: Element): boolean {
  const isNative = isButton(element) && /^(submit|image)$/.test((element as Control).type);
  return isNative || matches(element, SUBMITS);
}

export function isReadOnly(control: Control): boolean {
  const typed = !/^(checkbox|radio)$/.test(control.type);
  return typed && (control.readOnly || matches(control, '[readonly]:not(select)'));
}

function joinsForms(control: Control): boolean {
  return (
    !!(control.constructor as { formAssociated?: boolean }).formAssociated || 'validity' in control
  );
}

export function isCustomControl(control: Control, named?: boolean): boolean {
  return isCustom(control) && !isButton(control) && (!!named || joinsForms(control));
}

/** A custom control that has a value, or a native one inside that does. */
export function isCustomInput(control: Control, named?: boolean): boolean {
  const hasValue = (): boolean =>
    'value' in (control as Element) || (joinsForms(control) && !!innerOf(control));
  return isCustomControl(control, named) && hasValue();
}

/** A constraint, from a custom control itself or else from the native one inside it. */
export function constraint(control: Control, name: string): string | undefined {
  return attribute(control, name) ?? attribute(nativeOf(control), name) ?? undefined;
}

export function limitOf(control: Control, name: string): number | undefined {
  const value = parseFloat(constraint(control, name)!);
  return Number.isFinite(value) ? value : undefined;
}

/** The browser's own verdict on a value, from a detached copy: the value as kept, if it is valid. */
export function tryValue(control: Control, value: string): string | undefined {
  const native = nativeOf(control);
  if (tagOf(native) !== 'input') return value;
  const copy = native.ownerDocument.createElement('input');
  for (const name of ['type', 'min', 'max', 'step', 'value', 'multiple', 'pattern']) {
    const given = attribute(native, name);
    if (given !== null) copy.setAttribute(name, given);
  }
  // A range would move to the nearest step, and a colour to black.
  if (copy.type === 'range') Object.assign(copy, { type: 'number', min: copy.min || '0' });
  if (copy.type === 'color') return value.toLowerCase();
  copy.value = value;
  return copy.validity.valid && copy.value ? copy.value : undefined;
}

/** A number, unless that would lose some of these digits. */
export function toNumber(digits: string): number | string {
  const number = Number(digits);
  const isExact =
    Number.isSafeInteger(number) || digits.replace(/^\D*0*|\D|e.*/gi, '').length <= 15;
  return isExact ? number : digits;
}

export function isChecked(control: Control): boolean {
  const state = control.checked ?? control.selected ?? innerOf(control)?.checked;
  return typeof state === 'boolean'
    ? state
    : matches(control, '[aria-checked=true],[aria-selected=true]');
}

export function optionValue(option: Control): string {
  return String(
    // A list item's own `value` is its number.
    (tagOf(option) === 'li' ? undefined : option.value) ??
      attribute(option, 'value') ??
      attribute(option, 'data-value') ??
      '',
  );
}

export function isBlank(value: unknown): boolean {
  return Array.isArray(value) ? value.every(isBlank) : !value && value !== 0;
}

export function same(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === 'object' && JSON.stringify(a) === JSON.stringify(b));
}

/** The same but for formatting that keeps the meaning: spacing, letter case, a trailing zero. */
export function alike(a: unknown, b: unknown): boolean {
  const [one, other] = [a, b].map((value) =>
    (typeof value === 'string' ? value : JSON.stringify(value ?? []))
      .toLowerCase()
      .replace(/[\s()"[\]]|(?<=\w)-|(?<=\d),(?=\d{3}\b)|\.0+$/g, '')
      .replace(/(\.\d*[1-9])0+$/, '$1'),
  );
  return one === other;
}
