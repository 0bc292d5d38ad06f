import { personAt } from './person.js';

const owed = new WeakMap<Element, AbortController>();

/**
 * A browser reports `change` only for text typed since a control last got the focus or a value.
 * Where we gave it either, this reports the person's text when they leave it or press Enter.
 */
export function oweChange(control: HTMLInputElement): void {
  const view = control.ownerDocument.defaultView!;
  const { value } = control;
  const debt = new view.AbortController();
  owed.get(control)?.abort();
  owed.set(control, debt);
  const hear = (event: Event): void => {
    const { type, key } = event as KeyboardEvent;
    const isKey = type === 'keypress' && !(key === 'Enter' && control.localName === 'input');
    if (isKey || !personAt(view).did(event)) return;
    debt.abort();
    if (type === 'input' || control.value !== value) return;
    control.dispatchEvent(new view.Event('change', { bubbles: true }));
  };
  // Once they type again, the browser reports it by itself.
  for (const type of ['input', 'blur', 'keypress']) {
    control.addEventListener(type, hear, { capture: true, signal: debt.signal });
  }
}
