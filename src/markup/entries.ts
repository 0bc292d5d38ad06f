import { withhold } from '../core/withheld.js';
import { matches } from './dom.js';
import { contentOf } from './person.js';

/** What the person has left in each control during a handoff. */
const entries = new WeakMap<Element, string>();

const CHOICES = 'select,[type=checkbox i],[type=radio i],[type=range i]';

export const holdsEntry = (control: Element): boolean =>
  entries.has(control) && entries.get(control) === contentOf(control);

/**
 * Keeps what the person has entered in these controls from agents. Text that is `sent` stays
 * withheld when they type other text there.
 */
export function noteEntries(controls: readonly Element[], sent?: boolean): void {
  for (const control of controls) entries.set(control, contentOf(control));
  const typed = controls.filter((control) => !matches(control, CHOICES));
  for (const control of typed) {
    const { files } = control as HTMLInputElement;
    for (const { name } of files ?? []) withhold(name, name);
    if (!files) withhold(sent ? contentOf(control) : control, contentOf(control));
  }
  // A code may be spread over one box for each character.
  const boxes = typed.filter((control) => contentOf(control).length === 1);
  const code = boxes.map(contentOf).join('');
  withhold(sent ? code : boxes[0], code);
}
