import { coreError } from '../../core/call-error.js';
import { refusal } from '../../core/schema-check.js';
import { outOfReach } from '../declarations/advice.js';
import { isBlank } from '../drivers/controls.js';
import type { Hand } from '../drivers/driver.js';
import { holds, mayHoldMore, readControl, readField, type Field } from '../drivers/fields.js';
import { focus, PATIENCE_MS, soon } from '../drivers/gestures.js';
import { contentOf } from '../person.js';
import { missing, readArgument } from '../schema/argument.js';
import { readForm, type Form } from '../schema/form.js';
import { argumentOf } from '../schema/naming.js';
import { beingFilled, isNeeded, sees } from '../schema/schema.js';
import { isThumb, isUnloaded, unknownArgument, type Arguments } from './arguments.js';
import type { Loan } from './loan.js';
import type { Operation } from './operation.js';
import type { Expected } from './sending.js';
import { rejected } from './value-checks.js';

/** How long an empty list gets to show its options, which a request from before the call may bring. */
const LOADING_MS = 3000;

/** Puts a call's arguments into a form that may change with each of them. */
export class Filling {
  /** The arguments that are values, as their fields will read. */
  readonly values: Map<string, unknown>;
  readonly #operation: Operation;
  readonly #arguments: Arguments;
  /** The fields that were out of reach when the call was checked. */
  readonly #dormant: Set<string>;
  /** The arguments whose fields have not been reached. */
  readonly #left: Set<string>;
  /** Those of them that the form did not have at all. */
  readonly #unknown: string[];
  /** What each field held before it was filled. */
  readonly #old = new Map<string, unknown>();
  /** A widget is being operated, and may show text that it has not taken. */
  #isOperating = false;
  #wasReset = false;

  constructor(operation: Operation, given: Arguments, { fields, dormant }: Form) {
    this.#operation = operation;
    this.#arguments = given;
    this.#dormant = dormant;
    this.values = new Map(Object.entries(given.values).filter(([name]) => name !== given.pick));
    this.#left = new Set(this.values.keys());
    this.#unknown = [...this.#left].filter((name) => !fields.has(name) && !dormant.has(name));
  }

  /** An argument may yet turn out to be one that nothing takes, so nothing may be sent. */
  get hasUnknown(): boolean {
    return this.#unknown.some((name) => this.#left.has(name));
  }

  isComplete(form: Form): boolean {
    return !this.#isOperating && !this.hasUnknown && this.#findUnmet(form) === undefined;
  }

  given({ fields }: Form): Expected[] {
    return [...this.values].flatMap(([name, value]) => {
      const field = fields.get(name);
      return field ? { field, value, old: this.#old.get(name) } : [];
    });
  }

  /** In the page's order, reading the form again after each field. Ends early once `isSent`. */
  async fill(loan: Loan, isSent: () => boolean): Promise<void> {
    const { late, reading } = this.#arguments;
    this.#operation.onEvent('reset', () => (this.#wasReset = true));
    while (this.#left.size && !isSent()) {
      let field = this.#next() ?? (await this.#awaitNext());
      if (!field) return;
      const { name } = field;
      if (late.has(name)) {
        if (isUnloaded(field)) field = await this.#awaitOptions(field);
        this.values.set(name, readArgument(field, this.values.get(name), reading));
      }
      this.#left.delete(name);
      const value = this.values.get(name);
      if (holds(field, value) && !mayHoldMore(field.driver, value)) continue;
      loan.enter(field, value);
      const [control] = field.controls;
      if (isNeeded(field)) beingFilled.add(control!);
      this.#operation.onStop(() => beingFilled.delete(control!));
      await this.#enter(field, loan, isSent);
    }
  }

  async #enter(field: Field, loan: Loan, isSent: () => boolean): Promise<void> {
    const operation = this.#operation;
    const { name, controls } = field;
    const value = this.values.get(name);
    const mirrors = field.driver.typed ? (this.#read().mirrors.get(controls[0]!) ?? []) : [];
    const copied = mirrors.map(contentOf).join();
    const mayQuote = sees(this.#arguments.reading, controls[0]!);
    const own = operation.handFor(field, { mayQuote, isLone: false }, isSent);
    // A driver that waits is half way through its gestures.
    const hand: Hand = {
      ...own,
      until: (look, ms) => ((this.#isOperating = true), own.until(look, ms)),
    };
    const keep = (held: unknown): void => {
      this.values.set(name, held);
      this.#isOperating = false;
    };
    this.#old.set(name, readField(field));
    // A page may save a field as it changes, so filling is already the start.
    keep(await operation.write(field, value, hand));
    await operation.awaitWork(controls[0]!, isSent);
    if (isSent()) return;
    loan.entered();
    const now = this.#read().fields.get(name);
    // A form that is reset has not garbled its value, and is not typed in again.
    if (now && !this.#wasReset && !holds(now, this.values.get(name))) {
      keep(await operation.amend(now, value, hand));
    }
    loan.took(field, this.values.get(name));
    const isUncopied = mirrors.length && mirrors.map(contentOf).join() === copied;
    if (isUncopied && !holds(field, this.#old.get(name))) throw rejected(name, field);
  }

  /** Throws unless each argument is in its field. */
  check(form: Form): void {
    const { fields, dormant } = form;
    const unknown = this.#unknown.filter((name) => this.#left.has(name) && !dormant.has(name));
    if (unknown.length) throw refusal(unknown.map((name) => unknownArgument(name, fields.keys())));
    const name = this.#findUnmet(form);
    if (name === undefined) return;
    if (fields.has(name) || !(this.#dormant.has(name) || this.#left.has(name)))
      throw rejected(name, fields.get(name));
    this.#operation.report(outOfReach(`its field "${name}" is hidden or disabled`));
    throw coreError('INVALID_PARAMS', `${name}: The form does not show this field. Leave it out.`);
  }

  /** Throws for a required field that is still empty, such as one that filling has revealed. */
  checkMissing({ fields }: Form, validates: boolean): void {
    const { needed, reading } = this.#arguments;
    const isChecked = ({ name }: Field): boolean =>
      !this.values.has(name) && (validates || needed.has(name));
    const empty = [...fields.values()].filter((field) => isChecked(field) && isNeeded(field));
    if (empty.length) throw refusal(empty.map((field) => missing(field, reading)));
  }

  #read(): Form {
    return readForm(this.#operation.find(), this.#operation.page);
  }

  #next(): Field | undefined {
    const left = [...this.#read().fields.values()].filter(({ name }) => this.#left.has(name));
    const waits = (field: Field): boolean => isThumb(field) && this.#arguments.late.has(field.name);
    return left.find((field) => !waits(field)) ?? left[0];
  }

  /** A page may show a field, or enable a list, through work that cannot be heard. */
  #awaitNext(): Promise<Field | undefined> | undefined {
    const { controls } = this.#read();
    const isLoading = controls.some(
      (one) =>
        this.#left.has(argumentOf(one)) &&
        one.disabled &&
        (one as Element as HTMLSelectElement).options?.length < 2,
    );
    if (!isLoading && !this.#old.size) return undefined;
    return soon(() => this.#next(), isLoading ? LOADING_MS : PATIENCE_MS);
  }

  async #awaitOptions(field: Field): Promise<Field> {
    const operation = this.#operation;
    const { reading } = this.#arguments;
    const now = (): Field => this.#read().fields.get(field.name) ?? field;
    const isReady = (): boolean => {
      try {
        return (
          !isUnloaded(now()) || (readArgument(now(), this.values.get(field.name), reading), true)
        );
      } catch {
        return false;
      }
    };
    if (isReady()) return field;
    // A list may load when a person comes to it.
    operation.act(() => focus(field.controls[0]!));
    await operation.awaitWork(field.controls[0]!);
    await soon(isReady, LOADING_MS);
    return now();
  }

  #findUnmet({ fields, controls }: Form): string | undefined {
    // A blank argument needs no reachable field, as long as that field sends nothing.
    const sendsAny = (name: string): boolean =>
      controls.some(
        (one) => argumentOf(one) === name && !one.disabled && !isBlank(readControl(one)),
      );
    return [...this.values].find(([name, value]) => {
      const field = fields.get(name);
      return field ? !holds(field, value) : !isBlank(value) || sendsAny(name);
    })?.[0];
  }
}
