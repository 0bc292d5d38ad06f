import { isWithin, matches, viewOf } from '../dom.js';
import { alike, nativeOf } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { contentOf, personAt, type Edit } from '../person.js';

/** The person's edit, while the control still holds it. */
export function editOf(control: Element): Edit | undefined {
  const native = nativeOf(control as Control);
  const edit = personAt(viewOf(control)).edits.get(native);
  return edit && alike(edit.value, contentOf(native)) ? edit : undefined;
}

/** The controls and editors in a form that hold what the person has entered and not sent. */
export function unsentIn(form: Element): Element[] {
  const edited = [...personAt(viewOf(form)).edits.keys()].filter(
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
