import type { HeardControl } from '../../core/heard.js';
import { sendStopped } from '../declarations/advice.js';
import { declared, matches, own, viewOf } from '../dom.js';
import { alike } from '../drivers/controls.js';
import { holds, readField, type Field } from '../drivers/fields.js';
import { freeTexts } from '../drivers/widgets/combobox.js';
import type { Operation } from './operation.js';
import { omitsValue, sendsOldValue } from './sent-values.js';
import { guardSubmissions, type Submission } from './submissions.js';
import { vetoSaves } from './vetoes.js';

/** A value that must be the one sent. `old` is what a call replaced with it. */
export interface Expected {
  readonly field: Field;
  readonly value: unknown;
  readonly old?: unknown;
}

/** What the sending of a form needs to know of its filling. */
export interface Filled {
  isForm(form: Element): boolean;
  /** Every argument is in, and this way of submitting is the one that the call asks for. */
  isComplete(submission: Submission): boolean;
  /** The arguments, in the fields that hold them. */
  given(): Expected[];
  /** The other fields, if the person was shown them. */
  shown(): Field[];
  /** What the form would send now needs no approval, or has it. */
  isAgreed(): boolean;
  hasMoved(): boolean;
}

/** Lets a form be submitted once, and only with the values that were asked for and shown. */
export class Sending {
  /** The submit button is being pressed, or the form has been let go by itself. */
  hasBegun = false;
  /** The page has heard the submission. */
  isOut = false;
  /** An attempt that came too early, or that the person has yet to agree to. */
  held: Submission | undefined;
  /** No script took the submission, and the form names no place to send it. */
  wentNowhere = false;
  readonly #operation: Operation;
  readonly #filled: Filled;
  #expected: Expected[] = [];
  /** The field that was found with another value as the form was being sent. */
  #altered: string | undefined;
  #stopped = false;
  #isPersons = false;

  constructor(operation: Operation, filled: Filled) {
    this.#operation = operation;
    this.#filled = filled;
    guardSubmissions(
      operation,
      (form) => filled.isForm(form),
      (one) => this.#admits(one),
    );
    operation.onEvent('formdata', ({ target }) => {
      const isOurs = this.#isGuarding && operation.owns() && filled.isForm(target as Element);
      if (isOurs) this.#altered ??= this.#findAltered()?.field.name;
    });
    let withheld = false;
    vetoSaves(operation, (body) => {
      if (this.#isPersons) return false;
      // A page that saves as it is filled must not send what the person has yet to see.
      // Once one such save is stopped, so are those that undoing the filling sets off.
      if (!this.hasBegun) return operation.owns() && (withheld ||= !filled.isAgreed());
      if (!this.#isGuarding) return false;
      const isOld = ({ field, old, value }: Expected): boolean =>
        freeTexts.has(field.controls[0]!)
          ? old !== undefined && omitsValue(body, value)
          : // A widget's labels say nothing of the codes that its app sends.
            old !== undefined &&
            !(field.driver.widget && field.driver.options) &&
            sendsOldValue(body, field.name, old, value);
      return this.#stop(this.#altered ?? this.#expected.find(isOld)?.field.name);
    });
  }

  begin(): void {
    this.hasBegun = true;
    this.held = undefined;
    this.#operation.filling = false;
    this.#expected = this.#filled.given();
  }

  /** The person submits it, with whatever they have made of it by then. */
  handOver(): void {
    this.#isPersons = true;
  }

  heard(): HeardControl | undefined {
    const name = this.#altered;
    if (!name && !this.held) return undefined;
    const field = this.#expected.find((one) => one.field.name === name)?.field;
    const message = name
      ? ((field && freeTexts.get(field.controls[0]!)) ??
        `The page changed "${name}" as it sent the form.`)
      : 'The form changed as it was sent, and the person had not seen that.';
    return { witness: 'control', is: this.#stopped || !name ? 'stopped' : 'altered', message };
  }

  /** Until the save has left. After that, a form is rightly cleared or filled anew. */
  get #isGuarding(): boolean {
    const { isSettled, hasSent } = this.#operation;
    return this.hasBegun && !isSettled && !hasSent && !this.#filled.hasMoved();
  }

  #findAltered(): Expected | undefined {
    return this.#expected.find(({ field, value }) => !holds(field, value, alike));
  }

  #stop(name: string | undefined): boolean {
    if (!name) return false;
    if (!this.#stopped) this.#operation.report(sendStopped(name));
    this.#altered = name;
    return (this.#stopped = true);
  }

  #admits(submission: Submission): boolean {
    const { by, submitter } = submission;
    const filled = this.#filled;
    if (this.#operation.isTidying) return false;
    if (this.#isPersons || (this.hasBegun && !this.#isGuarding)) return true;
    if (!this.hasBegun) {
      // Such a button only draws the form anew, as for a list that depends on a field.
      const redraws = submitter && matches(submitter, '[method=post i] [formmethod=get i]');
      if (redraws && declared(submitter, 'action') === undefined) return true;
      if (!filled.isComplete(submission)) return this.#hold(submission);
    } else if (this.#stop(this.#altered ?? this.#findAltered()?.field.name)) return false;
    // What a submit handler adds afterwards, such as a token, differs each time.
    if (this.isOut) return true;
    if (!filled.isAgreed()) return this.#hold(submission);
    if (!this.hasBegun) this.begin();
    if (by === 'click') return true;
    this.isOut = true;
    const shown = filled.shown().map((field) => ({ field, value: readField(field) }));
    this.#expected.push(...shown);
    if (by === 'event') this.#checkAfterHandlers(submission);
    return true;
  }

  #hold(submission: Submission): false {
    this.held = submission;
    return false;
  }

  /** The page's submit handlers may change the form, which the browser reads only after them. */
  #checkAfterHandlers(submission: Submission): void {
    const { form } = submission;
    const tree = own(form, 'getRootNode').call(form);
    const last: Node | Window = tree.nodeType === 9 ? viewOf(form) : tree;
    const check = (event: Event): void => {
      const isLast = event.currentTarget === last || event.cancelBubble;
      // The browser would only load the page again, with the values in its address.
      const isAimless = !submission.submitter && !matches(form, '[action],[method]');
      if (isLast && isAimless && !event.defaultPrevented && !this.#operation.reads) {
        event.preventDefault();
        this.wentNowhere = true;
      }
      const altered = isLast && !event.defaultPrevented && this.#isGuarding && this.#findAltered();
      if (!altered) return;
      event.preventDefault();
      if ('old' in altered) this.#stop(altered.field.name);
      else this.isOut = this.#hold(submission);
    };
    for (const target of [form, last] as Node[]) {
      own(target, 'addEventListener').call(target, 'submit', check, { once: true });
      this.#operation.onStop(() =>
        own(target, 'removeEventListener').call(target, 'submit', check),
      );
    }
  }
}
