import { closest, declared, findAll, isOperated, matches, tagOf } from '../dom.js';
import { isButton, SUBMITS } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { fieldDriverOf, loneDriverOf } from '../drivers/widgets/widgets.js';
import { squeeze, VALUES } from '../text.js';
import { argumentOf } from './naming.js';

const WRAPPER = ':is(div,span,section,fieldset):not([role]),[role=group],[role=form]';

export const formAround = (element: Element): HTMLFormElement | undefined =>
  (tagOf(element) !== 'form' && (element as Control).form) ||
  (closest(element, (at) => tagOf(at) === 'form') as HTMLFormElement | undefined);

/** Finds what is an action's own: not another action's, and not in users' HTML. */
function findOwn(holder: Element, test: (element: Element) => unknown): Element | undefined {
  const isOther = (at: Element): boolean => declared(at, 'action') !== undefined;
  const found = findAll(holder, (at) => isOther(at) || test(at) || matches(at, VALUES));
  return found.find((at) => !isOther(at) && test(at));
}

/**
 * The form that an action on this element fills: itself, or for a wrapper of named controls the
 * `<form>` that its button submits. With no such `<form>`, a wrapper that has a button is the form.
 * A form with an action of its own is filled by that action alone.
 */
export function formOf(element: Element): Element | undefined {
  if (tagOf(element) === 'form') return element;
  if (isButton(element) || matches(element, 'a') || loneDriverOf(element)) return undefined;
  const button = findOwn(element, (at) => matches(at, SUBMITS));
  const form = button ? formAround(button) : matches(element, WRAPPER) && formAround(element);
  const isNamed = (at: Element): unknown =>
    declared(at, 'name') || (argumentOf(at) && fieldDriverOf(at, true));
  if (!(button || form) || !findOwn(element, isNamed)) return undefined;
  if (!form) return element;
  if (declared(form, 'action') === undefined) return form;
  return button && (button as Control).type !== 'submit' ? element : undefined;
}

export const DEFAULT_HANDOFF = 'Finish this on the page.';

/** The words with which the person is asked to finish it. They may stand on one of a form's parts. */
export function handoffOf(element: Element): string | undefined {
  const asks = (at: Element): boolean => declared(at, 'handoff') !== undefined;
  const holder = asks(element) ? element : formOf(element) && findOwn(element, asks);
  return holder && (squeeze(declared(holder, 'handoff')!) || DEFAULT_HANDOFF);
}

/** The form that a submit button sends. */
export function formSentBy(button: Element): Element | undefined {
  const holder = matches(button, SUBMITS) && closest(button, isOperated);
  return (holder && formOf(holder)) || formAround(button);
}
