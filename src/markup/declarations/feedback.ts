import type { Feedback } from '../../core/change.js';
import { isBlank, isPrivate } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { readControl } from '../drivers/fields.js';
import { ownMirrorsOf, ownNameOf, sharedNameOf } from '../drivers/widgets/parts.js';
import { fieldDriverOf } from '../drivers/widgets/widgets.js';
import { closest, declared, isHidden, isShown, isWithin, matches, own } from '../dom.js';
import { first } from './multimap.js';
import type { PageIndex } from './page-index.js';
import { MESSAGES } from './records.js';
import { oldNotes } from './shelved.js';
import { messageOf, referenced, squeeze } from '../text.js';

/** How many alerts and invalid controls are read outside rows, and in how many rows. */
const LIMIT = 50;

const ids = new WeakMap<Element, string>();
let lastId = 0;

/** The shown notes that an attribute of a control points to, unless they are another record's. */
function notesOn(control: Element, name: string, page: PageIndex): string {
  const mayTell = (note: Element): unknown => {
    const scope = page.scopeOf(note);
    const isOwn = !scope?.row || scope.row === page.scopeOf(control)?.row;
    return scope && !scope.requires.length && isOwn && isShown(note);
  };
  return squeeze(referenced(control, name).filter(mayTell).map(messageOf).join(' '));
}

/** Names the rule that a value breaks. The browser's own message would quote the value. */
function faultOf(control: Control): string | undefined {
  const validity = own(control, 'validity');
  if (validity?.customError) return control.validationMessage;
  for (const flag in validity) {
    if (flag !== 'valid' && validity[flag as keyof ValidityState] === true)
      return `The value is invalid: ${flag.replace(/[A-Z]/, ' $&').toLowerCase()}.`;
  }
  return undefined;
}

/** What the page tells the person about a control's value. */
export function complaintOf(control: Element, page: PageIndex): string {
  return (
    (!isPrivate(control) &&
      (notesOn(control, 'aria-errormessage', page) ||
        faultOf(control as Control) ||
        notesOn(control, 'aria-describedby', page))) ||
    'The value is invalid.'
  );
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
  oldNotes.delete(element);
}

/** The name of an invalid control. */
function fieldOf(note: Element): string | undefined {
  if (matches(note, MESSAGES)) return undefined;
  const named = closest(note, (at) => ownNameOf(at) && !matches(at, 'form,slot'));
  const widget = closest(note, (at) => matches(at, 'form') || fieldDriverOf(at)?.widget);
  if (named) return ownNameOf(named);
  return (widget && !matches(widget, 'form') && sharedNameOf(ownMirrorsOf(widget))) || undefined;
}

/** Whether the invalid controls of this name are empty, as in a form that was reset. */
export function isFlaggedBlank(page: PageIndex, name: string): boolean {
  return [...page.notes, ...[...page.rowNotes.values()].flat()]
    .filter((note) => fieldOf(note) === name)
    .every((note) => isBlank(readControl(note)));
}

export function showsErrorIn(form: Element, page: PageIndex): boolean {
  const row = page.scopeOf(form)?.row;
  return (row ? (page.rowNotes.get(row) ?? []) : first(page.notes, LIMIT)).some(
    (note) =>
      severityOf(note) === 'error' && isWithin(note, form) && isShown(note) && messageOf(note),
  );
}

export function readFeedback(page: PageIndex): Feedback[] {
  const notes = [...first(page.notes, LIMIT), ...first(page.rowNotes.values(), LIMIT).flat()];
  return notes.flatMap((element): Feedback | [] => {
    if (closest(element, isHidden) || isPrivate(element)) return [];
    if (oldNotes.get(element) === element.textContent) return [];
    const alert = matches(element, MESSAGES);
    // A widget may hide the control that it stands in for, and show that control's message.
    const isExplained = (name: string): unknown => !alert && notesOn(element, name, page);
    if (!isShown(element) && !['aria-errormessage', 'aria-describedby'].some(isExplained))
      return [];
    const message = alert ? messageOf(element) : complaintOf(element, page);
    if (!message) return [];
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
