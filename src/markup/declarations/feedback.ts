import type { Feedback } from '../../core/source.js';
import { isPrivate, type Control } from '../drivers/controls.js';
import { attribute, closest, isHidden, matches, own } from '../dom.js';
import { first } from './multimap.js';
import type { PageIndex } from './page-index.js';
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

export function readFeedback(page: PageIndex): Feedback[] {
  const notes = [...first(page.notes, LIMIT), ...first(page.rowNotes.values(), LIMIT).flat()];
  return notes.flatMap((element): Feedback | [] => {
    if (closest(element, isHidden) || isPrivate(element)) return [];
    const alert = matches(element, '[role=alert i]');
    const message = alert ? textOf(element) : complaintOf(element, page);
    const named =
      !alert && closest(element, (at) => attribute(at, 'name') && !matches(at, 'form,slot'));
    if (!message) return [];
    if (!ids.has(element)) ids.set(element, `aria-${++lastId}`);
    const field = named && { field: attribute(named, 'name')! };
    return { id: ids.get(element)!, message, severity: 'error', ...field, source: 'aria' };
  });
}
