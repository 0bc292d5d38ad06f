import { coreError } from '../../core/call-error.js';
import type { HeardControl } from '../../core/heard.js';
import type { Proposal } from '../../core/proposal.js';
import { outOfReach } from '../declarations/advice.js';
import { showsErrorIn } from '../declarations/feedback.js';
import { elementsOf, matches, own } from '../dom.js';
import type { Control } from '../drivers/driver.js';
import type { Field } from '../drivers/fields.js';
import { click, soon } from '../drivers/gestures.js';
import { fieldDriverOf, isFixed } from '../drivers/widgets/widgets.js';
import { obstacle } from '../reach/reach.js';
import { readForm, type Form } from '../schema/form.js';
import { argumentOf } from '../schema/naming.js';
import type { Arguments } from './arguments.js';
import { buttonFor, enterButtonOf } from './buttons.js';
import { Filling } from './filling.js';
import { handOff } from './handoff.js';
import { Loan } from './loan.js';
import type { Operation } from './operation.js';
import { Sending } from './sending.js';
import { requestSubmit } from './submissions.js';
import { checkConstraints, faultsOf } from './value-checks.js';

/** How often one call asks the person again, and makes another attempt to submit. */
const MAX_ATTEMPTS = 4;

export interface FormJob extends Arguments {
  /** The controls that hold the person's unsent edits. */
  readonly drafts: readonly Element[];
  /** The words with which the person is asked to submit it, in place of the call. */
  readonly handoff: string | undefined;
  /** What the form would send as it stands. */
  propose(form: Form, button: Control | undefined): Proposal;
}

/** A wrapper that stands in for a `<form>` has no `checkValidity`, so its controls are asked. */
const isValid = (form: Element): boolean =>
  own(form as HTMLFormElement, 'checkValidity')?.call(form) ??
  elementsOf(form).every((control) => (control as Control).checkValidity());

/** Has a form filled, and submits it. */
export class FormRun {
  readonly #operation: Operation;
  readonly #job: FormJob;
  readonly #loan: Loan;
  readonly #sending: Sending;
  readonly #filling: Filling;

  constructor(operation: Operation, job: FormJob) {
    this.#operation = operation;
    this.#job = job;
    const form = this.#read();
    const filling = new Filling(operation, job, form);
    this.#filling = filling;
    this.#loan = new Loan(operation, {
      find: () => this.#peek(),
      values: [...filling.values.values()],
      drafts: job.drafts,
    });
    this.#loan.keep(form.fields.values());
    this.#sending = new Sending(operation, {
      isForm: (one) => one === this.#peek()?.element,
      isComplete: ({ submitter }) =>
        !job.handoff && filling.isComplete(this.#peek()!) && this.#mayUse(submitter),
      given: () => filling.given(this.#peek()!),
      shown: () => (this.#propose().hidden ? this.#others() : []),
      isAgreed: () => !filling.hasUnknown && operation.covers(this.#propose()),
      hasMoved: () => this.#loan.hasMoved,
    });
  }

  run(): Promise<void> {
    const operation = this.#operation;
    return operation.perform(async () => {
      operation.filling = !operation.reads;
      await this.#filling.fill(this.#loan, () => this.#sending.hasBegun);
      if (this.#job.handoff) return this.#handOff(this.#job.handoff);
      for (let attempt = 1; !this.#sending.hasBegun || this.#sending.held; attempt++) {
        if (attempt > MAX_ATTEMPTS) {
          throw coreError('APPROVAL_STALE', 'The form kept changing, so it was not submitted.');
        }
        await this.#submit();
      }
      if (this.#sending.wentNowhere && !operation.saves().length) {
        operation.report(outOfReach('it has no submit button, and nothing handles its submit'));
        throw coreError('ACTION_UNAVAILABLE', 'The form has no way to be submitted.');
      }
      operation.inspect = () => [this.#sending.heard() ?? this.#inspect() ?? []].flat();
    }, this.#loan);
  }

  #handOff(words: string): Promise<void> {
    this.#loan.check();
    this.#filling.check(this.#read());
    this.#sending.handOver();
    this.#loan.handOver();
    return handOff(this.#operation, words, {
      isAsGiven: (form) => this.#filling.isComplete(form),
      button: (form) => this.#button(form) ?? enterButtonOf(form),
    });
  }

  #read(): Form {
    return readForm(this.#operation.find(), this.#operation.page);
  }

  #peek(): Form | undefined {
    const element = this.#operation.peek();
    return element && readForm(element, this.#operation.page);
  }

  #button(form: Form): Control | undefined {
    const { values, pick, reading } = this.#job;
    return buttonFor(form, values, pick, reading);
  }

  #propose(form = this.#peek()!): Proposal {
    return this.#job.propose(form, this.#button(form));
  }

  /** Whether a submission that the form made by itself does what the call asks. */
  #mayUse(submitter: Element | undefined): boolean {
    return submitter ? submitter === this.#button(this.#peek()!) : !this.#job.pick;
  }

  /** The fields that were given no argument, and the read-only ones, such as a total. */
  #others(): Field[] {
    const { element, fields, controls } = this.#peek()!;
    const fixed = controls
      .filter((one) => isFixed(one) && !obstacle(one, element))
      .map((one) => ({
        name: argumentOf(one),
        driver: fieldDriverOf(one, true)!,
        controls: [one],
      }));
    return [...fields.values(), ...fixed].filter(
      ({ name }) => name && !this.#filling.values.has(name),
    );
  }

  /** Checks the form as it stands, and gives the gesture that submits it, with its button. */
  #check(): { gesture: () => void; button: Control | undefined } {
    this.#loan.check();
    const form = this.#read();
    this.#filling.check(form);
    const { held } = this.#sending;
    if (held && !this.#mayUse(held.submitter)) {
      throw coreError(
        'ACTION_UNAVAILABLE',
        'The form submits itself when one of these fields changes, and not by the button that the call would press.',
      );
    }
    const button = this.#button(form);
    const { reading } = this.#job;
    const validates = !matches(form.element, '[novalidate]') && !button?.formNoValidate;
    this.#filling.checkMissing(form, validates);
    if (validates) for (const field of form.fields.values()) checkConstraints(field, reading);
    const gesture = held?.repeat ?? this.#press(form, button);
    if (validates && !isValid(form.element)) {
      throw coreError(
        'ACTION_UNAVAILABLE',
        'The form needs a field that only the person can fill.',
      );
    }
    return { gesture, button };
  }

  #press(form: Form, shown: Control | undefined): () => void {
    if (!form.buttons.length && !form.hasOtherButton)
      return () => requestSubmit(form.element as HTMLFormElement);
    const button = shown ?? enterButtonOf(form);
    const found = button ? shown && obstacle(shown) : 'out of reach';
    if (!found) return () => click(button!);
    const faults = faultsOf(form.fields.values(), this.#operation.page);
    if (found !== 'disabled')
      this.#operation.report(outOfReach('it has no submit button of its own in reach'));
    throw coreError(
      faults ? 'INVALID_PARAMS' : 'ACTION_UNAVAILABLE',
      `The submit button stayed ${found} after the form was filled.${faults}`,
    );
  }

  async #submit(): Promise<void> {
    const operation = this.#operation;
    const sending = this.#sending;
    const isReady = (form = this.#read()): boolean => {
      const button = this.#button(form);
      const hasNone = !form.buttons.length || !!enterButtonOf(form);
      return (
        sending.hasBegun ||
        !!sending.held ||
        !this.#filling.isComplete(form) ||
        (button ? !obstacle(button) : hasNone)
      );
    };
    // A page may enable its button through work that cannot be heard.
    if (!isReady()) await soon(isReady);
    const vouching = operation.vouch();
    if (vouching) await vouching;
    if (sending.hasBegun && !sending.held) return;
    const { gesture, button } = this.#check();
    const proposal = this.#propose();
    if (!operation.covers(proposal)) return operation.askAgain(proposal);
    const send = (): void => {
      sending.begin();
      gesture();
    };
    operation.act(send, undefined, button);
    // A click handler may change the form and submit it later, when the person must see it again.
    const isOver = (): unknown => sending.isOut || sending.held || operation.hasSent;
    if (proposal.hidden && !isOver()) await operation.awaitWork(operation.page.root, isOver);
  }

  #inspect(): HeardControl | undefined {
    const form = this.#peek();
    const button = form && this.#button(form);
    if (button && obstacle(button, form.element) === 'disabled')
      return { witness: 'control', is: 'disabled' };
    // A field that was marked invalid before the call shows as no change.
    const faults = form && faultsOf(form.fields.values(), this.#operation.page);
    if (faults) return { witness: 'control', is: 'invalid', message: `The page refused${faults}` };
    const isFaulted = form && showsErrorIn(form.element, this.#operation.page);
    return isFaulted ? { witness: 'control', is: 'faulted' } : undefined;
  }
}
