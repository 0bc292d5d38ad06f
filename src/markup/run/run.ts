import { CallError } from '../../core/call-error.js';
import type { JsonObject } from '../../core/json.js';
import { nextTask } from '../../core/next-task.js';
import type { BindingContext, Ran } from '../../core/source.js';
import { innerOf, isBlank, isButton, optionValue, type Control } from '../drivers/controls.js';
import { debounceAfter, outwait } from '../debounce.js';
import { declared, findAll, isCustom, matches, obstacle, own, viewOf } from '../dom.js';
import { asAgent, keepDrafts, keepFocus, type Drafts } from './drafts.js';
import { complaintOf } from '../declarations/feedback.js';
import {
  holds,
  readField,
  readForm,
  writeField,
  type Field,
  type Form,
} from '../drivers/fields.js';
import { blur, click, commit, pressEnter, type } from '../drivers/gestures.js';
import { perform } from '../outcome.js';
import type { PageIndex } from '../declarations/page-index.js';
import { buttonChoices } from '../schema/schema.js';

/** How long a page gets to accept a value or enable its button, when one task was not enough. */
const PATIENCE_MS = 600;
const PATIENCE_STEP_MS = 15;

export interface Call {
  readonly page: PageIndex;
  readonly context: BindingContext;
  /** The action's element now, since a render may replace it. Throws when it cannot be used. */
  element(): Element;
  /** The same, for reading back after the action has run. */
  peek(): Element | undefined;
  /** Runs once the page has settled. */
  later(tidy: (failed?: boolean) => void): void;
}

async function until(done: () => unknown): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!done() && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, PATIENCE_STEP_MS));
  }
}

function rejected(name: string, field: Field | undefined): CallError {
  const shown = field
    ? `shows ${JSON.stringify(readField(field))?.slice(0, 120)}`
    : 'removed or disabled the field';
  return new CallError(
    'VALUE_REJECTED',
    `The page did not keep the value of "${name}": it ${shown}.`,
  );
}

function checkConstraints({ name, controls }: Field, page: PageIndex): void {
  for (const control of controls) {
    // Browsers check the length of typed text only, and count it in UTF-16 units.
    const { maxLength, value } = innerOf(control) ?? control;
    const problem =
      control.validity?.valid === false
        ? complaintOf(control, page)
        : maxLength >= 0 && value?.length > maxLength && `At most ${maxLength} characters fit.`;
    if (problem) throw new CallError('INVALID_PARAMS', `"${name}": ${problem}`);
  }
}

/** Runs a call's steps, and leaves the person's drafts and focus as they were. */
async function considerately(
  call: Call,
  drafts: Drafts | undefined,
  steps: () => Ran | Promise<Ran>,
): Promise<Ran> {
  const refocus = keepFocus(call.page.root);
  let ran: Ran;
  try {
    ran = await steps();
    if (ran.navigatingTo) {
      refocus(true);
      return ran;
    }
  } catch (error) {
    await drafts?.undo().catch(() => {});
    refocus(true);
    throw error;
  }
  // A framework clears its form in its next render, and only then can a draft go back.
  if (drafts?.any) await nextTask();
  drafts?.restore();
  refocus();
  call.later((failed) => {
    if (failed) void drafts?.undo().catch(() => {});
    else drafts?.restore(true);
    refocus(true);
  });
  return ran;
}

export function runClick(call: Call): Promise<Ran> {
  return considerately(call, undefined, () => {
    const element = call.element();
    call.context.start();
    return perform(element, () => asAgent(() => click(element)));
  });
}

/** What a browser does for Enter in a form, unless that would run another declared action. */
function submitImplicitly({ form }: Control): void {
  if (!form || declared(form, 'action') !== undefined) return;
  const [button] = findAll(form, (at) => isButton(at) && (at as Control).type === 'submit');
  if (!button) own(form, 'requestSubmit').call(form);
  else if (declared(button, 'action') === undefined && !obstacle(button)) click(button);
}

export function runControl(
  call: Call,
  fieldOf: (element: Element) => Field,
  value: unknown,
): Promise<Ran> {
  const current = (): Field | undefined => {
    const element = call.peek();
    return element && fieldOf(element);
  };
  const typed = fieldOf(call.element()).kind === 'text';
  const fields = (field = current()): Map<string, Field> | undefined =>
    field && new Map([['value', field]]);
  const view = viewOf(call.page.root);
  const drafts = typed ? keepDrafts(view, fields, true) : undefined;

  return considerately(call, drafts, async () => {
    let field = fieldOf(call.element());
    call.context.start();
    if (!typed) {
      let writing: Promise<void> | undefined;
      const outcome = perform(
        field.controls[0]!,
        () => (writing = asAgent(() => writeField(field, value))),
      );
      await writing;
      if (outcome.navigatingTo) return outcome;
      await nextTask();
      // A controlled input shows its old value until the page has saved, and a row may leave.
      const kept = (now = current()): boolean => !now || holds(now, value);
      await until(kept);
      if (!kept()) throw rejected('value', current());
      return {};
    }
    const debounceMs = await debounceAfter(view, () => type(field.controls[0]!, value));
    await nextTask();
    if (debounceMs) await outwait(debounceMs);
    // The call may have been cancelled since the typing.
    call.context.start();
    const now = current();
    // After a wait the control may belong to another row.
    if (debounceMs && !now) throw rejected('value', undefined);
    field = now ?? field;
    if (!holds(field, value)) throw rejected('value', field);
    checkConstraints(field, call.page);
    drafts!.filled();
    const control = field.controls[0]!;
    return perform(control, () => {
      const native = innerOf(control) ?? control;
      if (!matches(native, 'input:not([type=range],[type=color])')) commit(control);
      else if (pressEnter(control) && native === control) submitImplicitly(control);
      blur(control);
    });
  });
}

/** What the page says of each field that it marks as invalid. */
function faultsOf({ fields }: Form, page: PageIndex): string {
  return [...fields.values()]
    .filter(({ controls }) => matches(controls[0]!, '[aria-invalid=true]'))
    .map(({ name, controls }) => ` "${name}": ${complaintOf(controls[0]!, page)}`)
    .join('');
}

function chooseButtons(form: Form, input: JsonObject): Control[] {
  const picks = [...buttonChoices(form)].filter(([name]) => Object.hasOwn(input, name));
  if (picks.length > 1)
    throw new CallError(
      'INVALID_PARAMS',
      `Give only one of "${picks[0]![0]}" and "${picks[1]![0]}".`,
    );
  if (picks[0]) return picks[0][1].filter((button) => optionValue(button) === input[picks[0]![0]]);
  // Never fall through to a later button: beside a disabled Save may stand Delete.
  return form.buttons.filter((button) => obstacle(button) !== 'hidden').slice(0, 1);
}

/** `shown` holds the values that the person approved, which must be the ones that are sent. */
export function runForm(call: Call, input: JsonObject, shown: JsonObject): Promise<Ran> {
  const { page } = call;
  let last: { version: number; element: Element; form: Form } | undefined;
  const read = (element = call.element()): Form => {
    if (last?.version !== page.version || last.element !== element) {
      last = { version: page.version, element, form: readForm(element, page) };
    }
    return last.form;
  };
  const view = viewOf(page.root);
  const drafts = keepDrafts(view, (element = call.peek()) =>
    element && !obstacle(element) ? read(element).fields : undefined,
  );

  return considerately(call, drafts, async () => {
    const names = [...read().fields.keys()];
    let debounceMs = 0;
    for (const name of names) {
      if (!Object.hasOwn(input, name)) continue;
      const field = read().fields.get(name);
      if (!field || holds(field, input[name])) continue;
      // A page may save a field as it changes, so filling is already the start.
      call.context.start();
      const fill = (): Promise<void> => asAgent(() => writeField(field, input[name]));
      if (field.kind === 'text') debounceMs = Math.max(debounceMs, await debounceAfter(view, fill));
      else await fill();
      // Each field gets its own render, as when a person moves from one to the next.
      await nextTask();
    }
    if (debounceMs) await outwait(debounceMs);
    /** Checks the form as it stands now, and gives what would be sent. */
    const check = (): {
      form: HTMLFormElement;
      submitter: Control | undefined;
      validates: boolean;
    } => {
      const form = call.element() as HTMLFormElement;
      const { fields } = read(form);
      for (const name of names) {
        const field = fields.get(name);
        const given = Object.hasOwn(input, name);
        const value = given ? input[name] : shown[name];
        if (!given && !(field && Object.hasOwn(shown, name))) continue;
        if (field ? !holds(field, value) : !isBlank(value)) throw rejected(name, field);
      }
      const [submitter] = chooseButtons(read(form), input);
      const validates = !matches(form, '[novalidate]') && !submitter?.formNoValidate;
      if (validates) for (const field of fields.values()) checkConstraints(field, page);
      return { form, submitter, validates };
    };
    const blocked = (button: Control | undefined): unknown => button && obstacle(button);
    let checked = check();
    if (blocked(checked.submitter)) {
      await until(() => !blocked(chooseButtons(read(), input)[0]));
      checked = check();
    }
    const { form, submitter, validates } = checked;
    if (blocked(submitter)) {
      const faults = faultsOf(read(), page);
      throw new CallError(
        faults ? 'INVALID_PARAMS' : 'ACTION_UNAVAILABLE',
        `The submit button stayed disabled after filling ${names.map((name) => `"${name}"`).join(', ')}.${faults}`,
      );
    }
    if (validates && !own(form, 'checkValidity').call(form)) {
      throw new CallError(
        'ACTION_UNAVAILABLE',
        'The form needs a field that only the person can fill.',
      );
    }
    drafts.filled();
    call.context.start();
    // Only a native button can be a submitter; a custom one has its own way to send its value.
    const custom = submitter && (isCustom(submitter) || submitter.form !== form);
    const outcome = perform(form, () =>
      custom && submitter.name
        ? click(submitter)
        : own(form, 'requestSubmit').call(form, custom ? undefined : submitter),
    );
    const now = (element = call.peek()): Form | undefined => element && read(element);
    return {
      ...outcome,
      form: {
        saving: (current = now()) => !!current && !!blocked(chooseButtons(current, input)[0]),
        complaint: (current = now()) => current && faultsOf(current, page),
      },
    };
  });
}
