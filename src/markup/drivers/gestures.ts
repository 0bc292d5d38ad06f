import {
  innerOf,
  isChecked,
  optionsOf,
  optionValue,
  same,
  valueOf,
  widgetOf,
  type Control,
  type Kind,
} from './controls.js';
import { nextTask } from '../../core/next-task.js';
import { closest, findAll, isCustom, matches, own, shadowOf, tagOf, viewOf } from '../dom.js';

type EventClass =
  'Event' | 'InputEvent' | 'FocusEvent' | 'KeyboardEvent' | 'MouseEvent' | 'PointerEvent';

const ENTER = { key: 'Enter', code: 'Enter', keyCode: 13, which: 13 };

/** Returns false when the page prevented the default. */
function fire(element: Element, type: string, kind: EventClass = 'Event', init?: object): boolean {
  const view = viewOf(element);
  const bubbles = type !== 'focus' && type !== 'blur';
  const cancelable = !/^(input|change|focus|blur)/.test(type);
  // jsdom has no pointer events.
  const event = new (view[kind] ?? view.MouseEvent)(type, {
    bubbles,
    cancelable,
    composed: type !== 'change',
    view,
    ...init,
  } as EventInit);
  return own(element, 'dispatchEvent').call(element, event);
}

// The events alone: real focus would force layout, and take the keyboard from the person.
function focus(element: Element): void {
  for (const type of ['focus', 'focusin']) fire(element, type, 'FocusEvent');
}

export function blur(control: Control): void {
  const element = innerOf(control) ?? control;
  if (element.isConnected)
    for (const type of ['blur', 'focusout']) fire(element, type, 'FocusEvent');
}

/** Where a pointer would land: a custom button's listeners are often on the native one inside. */
function hitTarget(element: Element): Element {
  const shadow = shadowOf(element);
  if (!shadow) return element;
  const inner = shadow.querySelectorAll('button,a[href],input,[role=button]');
  const parts = [...shadow.children].filter((child) => !matches(child, 'style,link'));
  const whole =
    tagOf(element).endsWith('button') || inner[0]?.querySelector('slot') || parts[0] === inner[0];
  return inner.length === 1 && whole ? inner[0]! : element;
}

export function click(element: Element, target = hitTarget(element)): void {
  const pointer = { pointerId: 1, pointerType: 'mouse', isPrimary: true, detail: 1 };
  const down = { ...pointer, buttons: 1, pressure: 0.5 };
  // Behind a modal, a press would count as one outside it, and close what the person has open.
  if (!closest(element, (at) => matches(at, '[aria-hidden=true]:not(input)'))) {
    const mouse = fire(target, 'pointerdown', 'PointerEvent', down);
    if (!mouse || fire(target, 'mousedown', 'MouseEvent', down)) focus(target);
    fire(target, 'pointerup', 'PointerEvent', pointer);
    if (mouse) fire(target, 'mouseup', 'MouseEvent', pointer);
  }
  // jsdom activates a control only for a plain mouse event.
  fire(target, 'click', 'MouseEvent', pointer);
}

/** React notices a value only when it is set past the accessor that it puts on the element. */
function assign(control: Control, key: string, value: unknown): void {
  if (isCustom(control)) Reflect.set(control, key, value);
  else Reflect.set(Object.getPrototypeOf(control) as object, key, value, control);
}

export function commit(control: Control): void {
  fire(innerOf(control) ?? control, 'change');
}

function announce(control: Control): void {
  fire(control, 'input');
  fire(control, 'change');
}

/** Replaces a control's text, and leaves it uncommitted. */
export function type(control: Control, value: unknown, keys?: boolean): void {
  const target = innerOf(control) ?? control;
  const data = String((value as string | null) ?? '');
  const edit = data ? { inputType: 'insertText', data } : { inputType: 'deleteContentBackward' };
  const key = { key: 'Unidentified' };
  focus(target);
  if (keys) fire(target, 'keydown', 'KeyboardEvent', key);
  if (fire(target, 'beforeinput', 'InputEvent', edit)) {
    assign(target, 'value', isCustom(target) ? value : data);
    fire(target, 'input', 'InputEvent', edit);
  }
  if (keys) fire(target, 'keyup', 'KeyboardEvent', key);
}

/** Returns whether the browser would go on to submit the control's form. */
export function pressEnter(control: Control): boolean {
  const target = innerOf(control) ?? control;
  const typed = target.value;
  const proceed =
    fire(target, 'keydown', 'KeyboardEvent', ENTER) &&
    fire(target, 'keypress', 'KeyboardEvent', { ...ENTER, charCode: 13 });
  // A browser reports no change once the page has taken the text away.
  if (target.value === typed && target.isConnected) fire(target, 'change');
  fire(target, 'keyup', 'KeyboardEvent', ENTER);
  return proceed;
}

function toggleTarget(control: Control): Element {
  const widget = widgetOf(control);
  if (widget) return widget;
  const drawn = (child: Element): boolean => !matches(child, 'style,link,slot');
  return innerOf(control) ?? (shadowOf(control) && findAll(control, drawn)[0]) ?? control;
}

/** Gives one control a value as a person would. Native controls have it on return. */
export async function write(control: Control, kind: Kind, value: unknown): Promise<void> {
  const inner = innerOf(control);
  let key = 'value';
  if (kind === 'adapted') {
    await control.plingAdapter!.write(control, value);
    return;
  }
  if (kind === 'text') {
    type(control, value, true);
    commit(control);
    return blur(control);
  }
  if (kind === 'choice') {
    const select = inner?.localName === 'select' ? inner : control;
    const options = optionsOf(control);
    const wanted = (option: Control): boolean => [value].flat().includes(optionValue(option));
    if (select.localName === 'select') {
      focus(select);
      if (select.multiple) for (const option of options) option.selected = wanted(option);
      else assign(select, 'value', value);
      announce(select);
      return blur(select);
    }
    for (const option of options) {
      if (control.multiple ? wanted(option) === isChecked(option) : !wanted(option)) continue;
      click(option);
      if (control.multiple) await nextTask();
    }
  } else {
    click(control, toggleTarget(control));
    // What a click on a native input leaves unchanged, the page has refused.
    if (inner) return;
    key = typeof control.checked === 'boolean' ? 'checked' : 'selected';
  }
  if (!isCustom(control)) return;
  let heard = false;
  const hear = (): boolean => (heard = true);
  control.addEventListener('change', hear);
  await nextTask();
  control.removeEventListener('change', hear);
  if (heard || same(valueOf(control, kind), value)) return;
  assign(control, key, value);
  announce(control);
}
