import { coreError } from '../../core/call-error.js';
import type { HeardControl } from '../../core/heard.js';
import type { JsonObject } from '../../core/json.js';
import { nextTask } from '../../core/next-task.js';
import { isCustom, matches, obstacle, own, viewOf } from '../dom.js';
import { isBlank, optionValue, type Control } from '../drivers/controls.js';
import { formOf, holds, readForm, writeField, type Form } from '../drivers/fields.js';
import { click } from '../drivers/gestures.js';
import { buttonChoices } from '../schema/schema.js';
import { keepDrafts } from './drafts.js';
import { keepingDrafts } from './keeping-drafts.js';
import type { Operation } from './operation.js';
import { checkConstraints, faultsOf, rejected } from './value-checks.js';

/** How long a page gets to enable its button, when one task was not enough. */
const PATIENCE_MS = 600;
const PATIENCE_STEP_MS = 15;

async function until(done: () => unknown): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!done() && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, PATIENCE_STEP_MS));
  }
}

function chooseButtons(form: Form, input: JsonObject): Control[] {
  const picks = [...buttonChoices(form)].filter(([name]) => Object.hasOwn(input, name));
  if (picks.length > 1)
    throw coreError('INVALID_PARAMS', `Give only one of "${picks[0]![0]}" and "${picks[1]![0]}".`);
  if (picks[0]) return picks[0][1].filter((button) => optionValue(button) === input[picks[0]![0]]);
  // Never fall through to a later button: beside a disabled Save may stand Delete.
  return form.buttons.filter((button) => obstacle(button) !== 'hidden').slice(0, 1);
}

/** `shown` holds the values that the person approved, which must be the ones that are sent. */
export function runForm(operation: Operation, input: JsonObject, shown: JsonObject): Promise<void> {
  const { page } = operation;
  let last: { version: number; element: Element; form: Form } | undefined;
  const read = (element = operation.find()): Form => {
    if (last?.version !== page.version || last.element !== element) {
      last = { version: page.version, element, form: readForm(element, page) };
    }
    return last.form;
  };
  const view = viewOf(page.root);
  const drafts = keepDrafts(view, (element = operation.peek()) =>
    element && !obstacle(element) ? read(element).fields : undefined,
  );

  return keepingDrafts(operation, drafts, async () => {
    const names = [...read().fields.keys()];
    operation.filling = !operation.reads;
    for (const name of names) {
      if (!Object.hasOwn(input, name)) continue;
      const field = read().fields.get(name);
      if (!field || holds(field, input[name])) continue;
      // A page may save a field as it changes, so filling is already the start.
      await operation.act(() => writeField(field, input[name]), field);
      // Each field gets its own render, as when a person moves from one to the next.
      await nextTask();
    }
    if (operation.awaitsTimers) await operation.outwaitTimers();
    /** Checks the form as it stands now, and gives what would be sent. */
    const check = (): {
      form: HTMLFormElement;
      submitter: Control | undefined;
      validates: boolean;
    } => {
      const holder = operation.find();
      const form = formOf(holder) as HTMLFormElement;
      const { fields } = read(holder);
      for (const name of names) {
        const field = fields.get(name);
        const given = Object.hasOwn(input, name);
        const value = given ? input[name] : shown[name];
        if (!given && !(field && Object.hasOwn(shown, name))) continue;
        if (field ? !holds(field, value) : !isBlank(value)) throw rejected(name, field);
      }
      const [submitter] = chooseButtons(read(holder), input);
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
      const faults = faultsOf(read().fields.values(), page);
      throw coreError(
        faults ? 'INVALID_PARAMS' : 'ACTION_UNAVAILABLE',
        `The submit button stayed disabled after filling ${names.map((name) => `"${name}"`).join(', ')}.${faults}`,
      );
    }
    if (validates && !own(form, 'checkValidity').call(form)) {
      throw coreError(
        'ACTION_UNAVAILABLE',
        'The form needs a field that only the person can fill.',
      );
    }
    drafts.filled();
    operation.filling = false;
    // Only a native button can be a submitter; a custom one has its own way to send its value.
    const custom = submitter && (isCustom(submitter) || submitter.form !== form);
    operation.act(() =>
      custom && submitter.name
        ? click(submitter)
        : own(form, 'requestSubmit').call(form, custom ? undefined : submitter),
    );
    operation.inspect = (element = operation.peek()): HeardControl[] => {
      const now = element && read(element);
      if (!now) return [];
      if (blocked(chooseButtons(now, input)[0]) === 'disabled') {
        return [{ witness: 'control', is: 'disabled' }];
      }
      // A field that was marked invalid before the call shows as no change.
      const faults = faultsOf(now.fields.values(), page);
      return faults
        ? [{ witness: 'control', is: 'invalid', message: `The page refused${faults}` }]
        : [];
    };
  });
}
