import { nextTask } from '../../core/next-task.js';
import { declared, findAll, matches, obstacle, own, viewOf } from '../dom.js';
import { innerOf, isButton, kindOf, type Control } from '../drivers/controls.js';
import { holds, writeField, type Field } from '../drivers/fields.js';
import { blur, click, commit, pressEnter, type } from '../drivers/gestures.js';
import { keepDrafts } from './drafts.js';
import { keepingDrafts } from './keeping-drafts.js';
import type { Operation } from './operation.js';
import { checkConstraints, rejected } from './value-checks.js';

/** Toggles and choices whose last call was not done, so what they show may not be saved. */
const unconfirmed = new WeakSet<Element>();

export function loneField(element: Element): Field {
  return { name: 'value', kind: kindOf(element)!, controls: [element as Control] };
}

export function runClick(operation: Operation): Promise<void> {
  return keepingDrafts(operation, undefined, () => {
    const element = operation.find();
    operation.act(() => click(element));
    operation.inspect = (now = operation.peek()) =>
      now && obstacle(now) === 'disabled' ? [{ witness: 'control', is: 'disabled' }] : [];
  });
}

/** What a browser does for Enter in a form, unless that would run another declared action. */
function submitImplicitly({ form }: Control): void {
  if (!form || declared(form, 'action') !== undefined) return;
  const [button] = findAll(form, (at) => isButton(at) && (at as Control).type === 'submit');
  if (!button) own(form, 'requestSubmit').call(form);
  else if (declared(button, 'action') === undefined && !obstacle(button)) click(button);
}

/** Sets a control that is an action by itself. */
export function runControl(operation: Operation, value: unknown): Promise<void> {
  const current = (element = operation.peek()): Field | undefined => element && loneField(element);
  let field = loneField(operation.find());
  const held = holds(field, value);

  if (field.kind !== 'text') {
    return keepingDrafts(operation, undefined, async () => {
      await operation.act(() => writeField(field, value), field);
      const [control] = field.controls as [Control];
      operation.tidies.push(({ status }) =>
        unconfirmed[status === 'done' ? 'delete' : 'add'](control),
      );
      // A controlled input shows its old value until the page has saved, and a row may leave.
      operation.inspect = (now = current()) => {
        if (held)
          return [{ witness: 'control', is: unconfirmed.has(control) ? 'unsaved' : 'held' }];
        if (!now || holds(now, value)) return [];
        return [{ witness: 'control', is: 'unset', message: rejected('value', now).message }];
      };
    });
  }

  const fields = (now = current()): Map<string, Field> | undefined =>
    now && new Map([['value', now]]);
  const drafts = keepDrafts(viewOf(operation.page.root), fields, true);
  return keepingDrafts(operation, drafts, async () => {
    operation.act(() => type(field.controls[0]!, value), field);
    await nextTask();
    const debounce = operation.awaitsTimers;
    if (debounce) await operation.outwaitTimers();
    else operation.start();
    const now = current();
    // After a wait the control may belong to another row.
    if (debounce && !now) throw rejected('value', undefined);
    field = now ?? field;
    if (!holds(field, value)) throw rejected('value', field);
    checkConstraints(field, operation.page);
    drafts.filled();
    const control = field.controls[0]!;
    operation.act(() => {
      const native = innerOf(control) ?? control;
      if (!matches(native, 'input:not([type=range],[type=color])')) commit(control);
      else if (pressEnter(control) && native === control) submitImplicitly(control);
      blur(control);
    }, field);
    // The same text again is no new search. For a write it may be the retry of a failed save.
    if (held && operation.reads) operation.inspect = () => [{ witness: 'control', is: 'held' }];
  });
}
