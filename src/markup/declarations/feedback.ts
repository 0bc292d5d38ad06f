import type { Feedback } from '../../core/change.js';
import { isPrivate, type Control } from '../drivers/controls.js';
import { attribute, closest, declared, isHidden, isShown, matches, own } from '../dom.js';
import { first } from './multimap.js';
import type { PageIndex } from './page-index.js';
import { MESSAGES } from './records.js';
import { referenced, textOf } from '../text.js';

/** How many alerts and invalid controls are read outside rows, and in how many rows. */
const LIMIT = 50;

const ids = new WeakMap<Element, string>();
let lastId = 0;

/** What the page tells the person about a control's value. */
export function complaintOf(control: Element, page: PageIndex): string {
  const said = (name: string): string =>
    referenced(control, name)
      .filter((note) => page.scopeOf(note)?.requires.length === 0 && !closest(note, isHidden))
      .map(textOf)
      .join(' ');
  const native = own(control as Control, 'validationMessage');
  return said('aria-errormessage') || native || said('aria-describedby') || 'The value is invalid.';
}

export const FEEDBACK_KINDS = ['error', 'success', 'info'] as const;

/** Toasts use a bare alert for success too. A kind that is misspelt could be any of them. */
export function severityOf(element: Element): Feedback['severity'] {
  const kind = declared(element, 'feedback')?.toLowerCase() ?? 'info';
  return FEEDBACK_KINDS.find((known) => known === kind) ?? 'warning';
}

/** The page has said this again, so it is read as new feedback from now on. */
export function renewFeedback(element: Element): void {
  ids.delete(element);
}

/** The name of an invalid control. */
export function fieldOf(note: Element): string | undefined {
  const isNamed = (at: Element): unknown => attribute(at, 'name') && !matches(at, 'form,slot');
  const named = !matches(note, MESSAGES) && closest(note, isNamed);
  return named ? attribute(named, 'name')! : undefined;
}

export function readFeedback(page: PageIndex): Feedback[] {
  const notes = [...first(page.notes, LIMIT), ...first(page.rowNotes.values(), LIMIT).flat()];
  return notes.flatMap((element): Feedback | [] => {
    if (closest(element, isHidden) || isPrivate(element)) return [];
    const alert = matches(element, MESSAGES);
    const message = alert ? textOf(element) : complaintOf(element, page);
    if (!message || (alert && !isShown(element))) return [];
    if (!ids.has(element)) ids.set(element, `aria-${++lastId}`);
    const field = fieldOf(element);
    return {
      id: ids.get(element)!,
      message,
      severity: alert ? severityOf(element) : 'error',
      ...(field && { field }),
      source: 'aria',
    };
  });
}
