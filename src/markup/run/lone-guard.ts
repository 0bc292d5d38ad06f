import { SUBMIT_WITHHELD } from '../declarations/advice.js';
import { closest, elementsOf, isOperated, isRead, isWithin, matches, own, pathOf } from '../dom.js';
import { isSubmitButton, nativeOf } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { pressEnter } from '../drivers/gestures.js';
import { formAround } from '../schema/holder.js';
import { unsentIn } from './edits.js';
import type { Operation } from './operation.js';
import { guardSubmissions, requestSubmit } from './submissions.js';

/** Whether submitting the form sends only this control, and runs no action of another name. */
function isAllOf(form: HTMLFormElement, control: Control): boolean {
  const isOther = (at: Element): boolean =>
    isSubmitButton(at) ||
    !(
      isWithin(at, control) ||
      matches(at, 'button,fieldset,output,[type=hidden i],[type=button i],[type=reset i]')
    );
  // A form's list of its elements leaves out image buttons.
  const image = own(form, 'querySelector').call(form, '[type=image i]');
  return !isOperated(form) && !image && !elementsOf(form).some(isOther);
}

/** Whether submitting the form would run another action that writes, or send the person's edits. */
function isAnothers(form: HTMLFormElement, control: Control, reads: boolean): boolean {
  const writes = isOperated(form) && !isRead(form);
  // For a write, the person has been asked about their edits.
  return writes || (reads && unsentIn(form).some((edited) => !isWithin(edited, control)));
}

/**
 * Keeps a control that is an action by itself from running another action. Gives a function that
 * presses Enter in it.
 */
export function guardLoneControl(operation: Operation, lone: Control): (control: Control) => void {
  let pressed: Control | undefined;
  let wasSubmitted = false;
  let wasWithheld = false;
  const withhold = (): void => {
    if (!wasWithheld) operation.report(SUBMIT_WITHHELD);
    wasWithheld = true;
  };
  guardSubmissions(
    operation,
    (form) => !operation.isSettled && (!!pressed || form === formAround(lone)),
    (submission) => {
      const form = submission.form as HTMLFormElement;
      if (operation.isTidying) return false;
      const isOther = pressed ? !isAllOf(form, pressed) : isAnothers(form, lone, operation.reads);
      if (isOther) withhold();
      wasSubmitted ||= !isOther;
      return !isOther;
    },
  );
  // A page may answer Enter by clicking its default button.
  operation.onEvent('click', (event) => {
    const action = pressed && closest(pathOf(event)[0], isOperated);
    if (!action || action === pressed) return;
    withhold();
    event.preventDefault();
    event.stopImmediatePropagation();
  });

  return (control) => {
    pressed = control;
    const form = pressEnter(control) && nativeOf(control) === control && formAround(control);
    const mayGo = form && !wasSubmitted && isAllOf(form, control);
    if (mayGo) requestSubmit(form);
    // A page that has taken the text away, as a tag input does, wanted no submit.
    else if (form && !wasSubmitted && control.value) withhold();
    pressed = undefined;
  };
}
