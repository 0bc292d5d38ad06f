import { coreError } from '../../core/call-error.js';
import type { JsonObject } from '../../core/json.js';
import { meets } from '../declarations/cells.js';
import { matches, parentOf } from '../dom.js';
import { optionValue } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { isUnseen, obstacle } from '../reach/reach.js';
import type { Form } from '../schema/form.js';
import { buttonChoices, type Reader } from '../schema/schema.js';

/** The argument that picks a submit button, if the call gives one. */
export function pickOf(form: Form, input: JsonObject, reader: Reader): string | undefined {
  const [name, other] = [...buttonChoices(form, reader).keys()].filter((one) =>
    Object.hasOwn(input, one),
  );
  if (other) throw coreError('INVALID_PARAMS', `Give only one of "${name}" and "${other}".`);
  return name;
}

/** The submit button that a call presses, of those in sight. It may be disabled. */
export function buttonFor(
  form: Form,
  input: JsonObject,
  pick: string | undefined,
  reader: Reader,
): Control | undefined {
  const { page, allows } = reader;
  const outer = page.scopeOf(form.element)?.requires ?? [];
  // Never fall through to a later button: beside a disabled Save may stand Delete.
  const button = form.buttons.find(
    (one) =>
      !isUnseen(obstacle(one, form.element)) &&
      (!pick || (one.name === pick && optionValue(one) === input[pick])),
  );
  const requires = page.scopeOf(button)?.requires.filter((id) => !outer.includes(id)) ?? [];
  return meets(requires, allows) ? button : undefined;
}

/** A button that is hidden by itself, and has no caption, is there so that Enter submits the form. */
export function enterButtonOf({ buttons: [button] }: Form): Control | undefined {
  const isBare = button && matches(button, ':empty:not([value],[aria-label],[title],:disabled)');
  return isBare && !obstacle(parentOf(button)!) ? button : undefined;
}
