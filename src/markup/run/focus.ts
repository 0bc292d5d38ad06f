import { capture, focusedIn, matches, own, viewOf } from '../dom.js';
import type { Control } from '../drivers/driver.js';
import { personAt } from '../person.js';

/** Returns a function that puts the person's focus and caret back, unless they moved on. */
export function keepFocus(near: Element): (last?: boolean) => void {
  const document = own(near, 'ownerDocument');
  const active = focusedIn(document) as Control | undefined;
  if (!active || !matches(active, 'input,textarea,select,[contenteditable]')) return () => {};
  const { selectionStart, selectionEnd, selectionDirection, value } = active;
  const view = viewOf(near);
  let over = false;
  const stop = capture(view, 'pointerdown keydown', (event) => {
    over ||=
      personAt(view).did(event) &&
      (event.type !== 'keydown' || (event as KeyboardEvent).key === 'Tab');
  });
  return (last) => {
    if (last) stop();
    if (over) return;
    over = !!last;
    if (focusedIn(document) !== active) active.focus({ preventScroll: true });
    const shifted =
      active.selectionStart !== selectionStart || active.selectionEnd !== selectionEnd;
    if (shifted && active.value === value)
      active.setSelectionRange(selectionStart, selectionEnd, selectionDirection!);
  };
}
