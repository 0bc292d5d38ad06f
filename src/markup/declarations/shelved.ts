import { attribute, matches, own } from '../dom.js';
import { VALUES } from '../text.js';
import { NOTES } from './records.js';

/** How React hides a view that it keeps for later, such as a route that the person has left. */
export const SHELVING = 'display: none !important';

/** These are hidden for other reasons, and still count. */
const PARTS = `input,select,textarea,[data-pling-record],${VALUES}`;

/** Such a view is no part of the page: its forms and values are stale twins of those in sight. */
export const isShelved = (element: Element): boolean =>
  !!attribute(element, 'style')?.includes(SHELVING) && !matches(element, PARTS);

/** What each alert or invalid control said as its view was put away. Back in sight, that is no news. */
export const oldNotes = new WeakMap<Element, string>();

export function shelveNotes(view: Element): void {
  const inside = own(view, 'querySelectorAll').call(view, NOTES);
  for (const note of matches(view, NOTES) ? [view, ...inside] : inside) {
    oldNotes.set(note, note.textContent);
  }
}
