import { isWithin, matches, own, viewOf } from '../dom.js';
import { alike, nativeOf } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { contentOf, personAt, type Edit } from '../person.js';
import { heldPick, picksIn } from './picks.js';

/** A shorter text may be part of any value by chance. */
const TELLING_LENGTH = 3;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** The person's edit, while the control still holds it. The page may have formatted or added to it. */
export function editOf(control: Element): Edit | undefined {
  const native = nativeOf(control as Control);
  const edit = personAt(viewOf(control)).edits.get(native);
  const pick = heldPick(control);
  if (pick || !edit) return pick;
  const now = contentOf(native);
  const typed = matches(native, 'select') ? '' : lettersOf(edit.value);
  const isKept = typed.length >= TELLING_LENGTH && lettersOf(now).includes(typed);
  return isKept || alike(edit.value, now) ? edit : undefined;
}

/** A page may draw a control anew with its text, as after checking it on the server. */
function followRedrawn(form: Element): void {
  const { edits } = personAt(viewOf(form));
  // A copy, since a successor that has left the page too would be visited again, without end.
  for (const [old, edit] of new Map(edits)) {
    if (old.isConnected || edit.form !== form) continue;
    edits.delete(old);
    const isSuccessor = (at: Element): boolean =>
      (at as Control).name === (old as Control).name && contentOf(at) === edit.value;
    const control = [...own(edit.form, 'elements')].find(isSuccessor);
    if (control && !edits.has(control)) edits.set(control, edit);
  }
}

/** The controls and editors in a form that hold what the person has entered and not sent. */
export function unsentIn(form: Element): Element[] {
  followRedrawn(form);
  const edited = [
    ...new Set([...personAt(viewOf(form)).edits.keys(), ...picksIn(form).keys()]),
  ].filter(
    (control) =>
      control.isConnected && ((control as Control).form === form || isWithin(control, form)),
  );
  // A submit that the page refused has sent nothing.
  const wasRefused = edited.some((control) => matches(control, '[aria-invalid=true],:invalid'));
  return edited.filter((control) => {
    const edit = editOf(control);
    return edit && edit.value !== edit.before && (!edit.submitted || wasRefused);
  });
}
