import { nextTask } from '../../core/next-task.js';
import { isCustom, matches, own, shadowOf, tagOf, viewOf } from '../dom.js';
import { personAt } from '../person.js';
import { nativeOf, same } from './controls.js';
import type { Control } from './driver.js';

type EventClass =
  | 'Event'
  | 'ClipboardEvent'
  | 'InputEvent'
  | 'FocusEvent'
  | 'KeyboardEvent'
  | 'MouseEvent'
  | 'PointerEvent';

const ENTER = { key: 'Enter', code: 'Enter', keyCode: 13, which: 13 };
/** How long a page gets to show what a gesture brings, when one task was not enough. */
export const PATIENCE_MS = 600;
const PATIENCE_STEP_MS = 15;
const RENDER_TASKS = 3;

/** Returns false when the page prevented the default. */
export function fire(
  element: Element,
  type: string,
  kind: EventClass = 'Event',
  init?: object,
): boolean {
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
  return personAt(view).asAgent(() => own(element, 'dispatchEvent').call(element, event));
}

// The events alone: real focus would force layout, and take the keyboard from the person.
export function focus(element: Element): void {
  for (const type of ['focus', 'focusin']) fire(element, type, 'FocusEvent');
}

export function blur(control: Control): void {
  const element = nativeOf(control);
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

/** `at` holds the pointer's coordinates, which cost a layout to work out. */
export function click(
  element: Element,
  target = hitTarget(element),
  at?: object,
  take = focus,
): void {
  const pointer = { pointerId: 1, pointerType: 'mouse', isPrimary: true, detail: 1, ...at };
  const down = { ...pointer, buttons: 1, pressure: 0.5 };
  const mouse = fire(target, 'pointerdown', 'PointerEvent', down);
  if (!mouse || fire(target, 'mousedown', 'MouseEvent', down)) take(target);
  fire(target, 'pointerup', 'PointerEvent', pointer);
  if (mouse) fire(target, 'mouseup', 'MouseEvent', pointer);
  // jsdom activates a control only for a plain mouse event.
  fire(target, 'click', 'MouseEvent', pointer);
}

/** React notices a value only when it is set past the accessor that it puts on the element. */
export function assign(control: Control, key: string, value: unknown): void {
  if (isCustom(control)) Reflect.set(control, key, value);
  else Reflect.set(Object.getPrototypeOf(control) as object, key, value, control);
}

export function commit(control: Control): void {
  fire(nativeOf(control), 'change');
}

export function announce(control: Control): void {
  fire(control, 'input');
  fire(control, 'change');
}

/** Replaces a control's text, and leaves it uncommitted. */
export function type(control: Control, value: unknown, keys?: boolean): void {
  const target = nativeOf(control);
  const data = String((value as string | null) ?? '');
  const edit = data ? { inputType: 'insertText', data } : { inputType: 'deleteContentBackward' };
  const key = { key: 'Unidentified' };
  focus(target);
  if (keys) fire(target, 'keydown', 'KeyboardEvent', key);
  if (fire(target, 'beforeinput', 'InputEvent', edit)) {
    assign(target, 'value', isCustom(target) ? value : data);
    // WebKit judges a date before it empties the boxes, and would keep its form from being sent.
    if (!data && /^(date|time|month|week)/.test(target.type)) assign(target, 'value', '');
    fire(target, 'input', 'InputEvent', edit);
  }
  if (keys) fire(target, 'keyup', 'KeyboardEvent', key);
}

/** Returns whether the browser would go on to submit the control's form. */
export function pressEnter(control: Control): boolean {
  const target = nativeOf(control);
  const typed = target.value;
  const proceed =
    fire(target, 'keydown', 'KeyboardEvent', ENTER) &&
    fire(target, 'keypress', 'KeyboardEvent', { ...ENTER, charCode: 13 });
  // A browser reports no change once the page has taken the text away.
  if (target.value === typed && target.isConnected) fire(target, 'change');
  fire(target, 'keyup', 'KeyboardEvent', ENTER);
  return proceed;
}

/** What `look` finds once the page has rendered, or what it last gave if that takes too long. */
export async function soon<Found>(look: () => Found, ms = PATIENCE_MS): Promise<Found> {
  // A framework may render a task or two after the gesture.
  for (let task = 0; task < RENDER_TASKS && !(task && look()); task++) await nextTask();
  const deadline = Date.now() + ms;
  while (!look() && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, PATIENCE_STEP_MS));
  }
  return look();
}

/** For a custom control that no click reaches: sets its property, unless it answered the click. */
export async function assignUnlessTaken(
  control: Control,
  key: string,
  value: unknown,
  read: (control: Control) => unknown,
): Promise<void> {
  let heard = false;
  const hear = (): boolean => (heard = true);
  control.addEventListener('change', hear);
  await nextTask();
  control.removeEventListener('change', hear);
  if (heard || same(read(control), value)) return;
  assign(control, key, value);
  announce(control);
}
