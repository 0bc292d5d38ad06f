import { capture, closest, focusedIn, isWithin, matches, own, pathOf, viewOf } from '../../dom.js';
import { focusReturns } from '../../borrowed-focus.js';
import { oweChange } from '../../owed-change.js';
import { personAt } from '../../person.js';
import type { Control } from '../driver.js';
import { click, fire, focus } from '../gestures.js';
import { framesOf } from '../widgets/parts.js';
import { tellChange } from './keys.js';

// Widgets ask the document what has the focus, so theirs must be real.

const FOCUSABLE =
  'input,textarea,select,button,a[href],[tabindex],[contenteditable]:not([contenteditable=false])';

export const focusedNear = (element: Element): Element | undefined => {
  const active = focusedIn(own(element, 'ownerDocument'));
  return active && !matches(active, 'body') ? active : undefined;
};

/** Gives whether the browser told the page. It does not while its window is in the background. */
function move(element: Element, method: 'focus' | 'blur'): boolean {
  let isTold = false;
  const stop = capture(element, method, () => (isTold = true));
  personAt(viewOf(element)).asAgent(() =>
    (element as HTMLElement)[method]({ preventScroll: true }),
  );
  stop();
  return isTold;
}

function tellOfBlur(element: Element, relatedTarget?: Element): void {
  for (const type of ['blur', 'focusout']) fire(element, type, 'FocusEvent', { relatedTarget });
}

export function focusOn(element: Element): void {
  const before = focusedNear(element);
  if (before === element) return;
  if (before) tellChange(before);
  if (move(element, 'focus')) return;
  if (before && focusedNear(element) === element) tellOfBlur(before, element);
  focus(element);
}

/** Takes the focus from a widget, wherever in it or in its popup that is. */
export function leave(control: Element, popup?: Element): void {
  const active = focusedNear(control);
  const isInside =
    active && [framesOf(control).at(-1)!, popup].some((part) => part && isWithin(active, part));
  tellChange(isInside ? active : control);
  if (!isInside || !move(active, 'blur')) tellOfBlur(isInside ? active : control);
}

/** Moves the pointer onto an element and clicks, which focuses what a real click would. */
export function tap(element: Element): void {
  const { left, top, width, height } = element.getBoundingClientRect();
  const at = { clientX: left + width / 2, clientY: top + height / 2 };
  const hover = { ...at, pointerId: 1, pointerType: 'mouse', isPrimary: true, movementX: 1 };
  for (const type of ['pointerover', 'mouseover', 'pointermove', 'mousemove']) {
    fire(element, type, type.startsWith('pointer') ? 'PointerEvent' : 'MouseEvent', hover);
  }
  click(element, element, at, () => {
    const focusable = closest(element, (one) => matches(one, FOCUSABLE));
    if (focusable) focusOn(focusable);
  });
  // A tooltip stays for as long as the pointer does.
  for (const type of ['pointerout', 'mouseout'])
    fire(element, type, 'MouseEvent', { ...hover, relatedTarget: element.parentElement });
}

/**
 * Operates a widget with the keyboard's focus, and gives that back. The page does not hear it leave
 * the person's own field, which might save half a sentence, and their next key takes it back.
 */
export async function withFocus<Result>(
  control: Element,
  operate: () => Promise<Result>,
): Promise<Result> {
  const view = viewOf(control);
  const person = personAt(view);
  const active = focusedNear(control) as Control | undefined;
  let theirs = active && !isWithin(active, framesOf(control).at(-1)!) ? active : undefined;
  let owesChange = false;
  function giveBack(): boolean {
    if (!theirs?.isConnected || focusedNear(control) === theirs) return false;
    move(theirs, 'focus');
    return true;
  }
  const stop = capture(
    view,
    'focus focusin blur focusout input change keydown pointerdown',
    (event) => {
      const { type } = event;
      if (type.endsWith('down')) {
        if (!person.did(event)) return;
        if (type === 'keydown') giveBack();
        else theirs = undefined;
      } else if (theirs && pathOf(event)[0] === theirs && matches(theirs, ':read-write')) {
        // Once they type again, the browser reports the change by itself.
        if (type === 'input' || type === 'change') owesChange = type === 'change';
        if (type !== 'input') event.stopImmediatePropagation();
      }
    },
  );
  focusReturns.set(view, giveBack);
  try {
    return await operate();
  } finally {
    giveBack();
    focusReturns.delete(view);
    stop();
    if (theirs && owesChange) oweChange(theirs);
  }
}
