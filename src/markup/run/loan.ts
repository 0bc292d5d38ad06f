import { nextTask } from '../../core/next-task.js';
import type { Verdict } from '../../core/verdict.js';
import { viewOf } from '../dom.js';
import { alike, isBlank, isReadOnly, nativeOf } from '../drivers/controls.js';
import type { Control, Undo } from '../drivers/driver.js';
import { amendField, holds, readField, writeField, type Field } from '../drivers/fields.js';
import { blur, soon, type } from '../drivers/gestures.js';
import { oweChange } from '../owed-change.js';
import { personAt } from '../person.js';
import { editOf } from './edits.js';
import { lock, type Lock } from './lock.js';
import type { Operation } from './operation.js';
import { movedOn } from './person-watch.js';
import { Subject, type Place } from './subject.js';

/** How long the end of a call waits for an input method to finish its word. */
const COMPOSITION_MS = 15_000;

interface Kept {
  readonly field: Field;
  readonly value: unknown;
  /** The person entered it, and has not sent it. */
  readonly isDraft: boolean;
  /** They had left it, which sends a lone control, unless it is one that empties after each use. */
  readonly wasLeft: boolean;
  /** What the call put there. */
  entered?: { readonly value: unknown };
  /** An earlier field had changed it by then, so its driver's own undo goes back only that far. */
  wasAltered?: boolean;
}

export interface LoanOptions {
  /** The form or the lone control, as it is rendered now. */
  readonly find: () => Place | undefined;
  /** The values that the call will enter. */
  readonly values: readonly unknown[];
  /** The native controls that hold the person's unsent edits. */
  readonly drafts: readonly Element[];
  /** Committing a lone control would run its action again. */
  readonly lone?: boolean;
}

const closeList = (input: Control): unknown => input.ariaExpanded === 'true' && blur(input);

/** A call's use of a form: it is locked meanwhile, and handed back with what the person typed. */
export class Loan {
  readonly #operation: Operation;
  readonly #options: LoanOptions;
  readonly #subject: Subject;
  readonly #lock: Lock;
  readonly #kept = new Map<Element, Kept>();
  #interrupted = false;
  #isHandedOver = false;
  /** The call's own save has reset a form that the person's move had left as it was. */
  #wasReset = false;

  constructor(operation: Operation, options: LoanOptions) {
    this.#operation = operation;
    this.#options = options;
    // The page may store or drop the form's text as the person moves on, so their own text is put
    // back before it hears their click or key.
    const subject = new Subject(
      operation.page,
      options.find,
      () => void this.#restore('displaced'),
    );
    this.#subject = subject;
    subject.pin(options.values);
    const { element } = options.find()!;
    this.#lock = lock(element, () => this.#showsAnother());
    operation.onEvent('reset', ({ target }) => {
      if (target === element) this.#hearReset();
    });
    operation.onLook(() => subject.look(operation.owns()));
    operation.onStop(() => this.#release());
  }

  /** Remembers what fields hold, unless they are known already. */
  keep(fields: Iterable<Field>): void {
    for (const field of fields) {
      const [first] = field.controls as [Control];
      if (this.#kept.has(first)) continue;
      const isDraft = field.controls.some((at) => this.#options.drafts.includes(nativeOf(at)));
      this.#kept.set(first, {
        field,
        value: readField(field),
        isDraft,
        wasLeft: !!editOf(first)?.committed,
      });
    }
  }

  /** Says that a value is about to go into a field. Throws if the form is no longer the call's. */
  enter(field: Field, value: unknown): void {
    this.check();
    this.keep([field]);
    const kept = this.#kept.get(field.controls[0]!)!;
    Object.assign(kept, { entered: { value }, wasAltered: !holds(field, kept.value) });
  }

  /** Says how a field reads with its value in it, which the page may have formatted. */
  took(field: Field, value: unknown): void {
    const kept = this.#kept.get(field.controls[0]!);
    if (kept) kept.entered = { value };
  }

  get hasMoved(): boolean {
    return this.#subject.hasMoved;
  }

  /** Says that the page has taken a value. Throws if the form is no longer the call's. */
  entered(): void {
    this.#subject.acceptPicks();
    this.check();
  }

  check(): void {
    this.#subject.look(this.#operation.owns());
    // A composed word is in its control, and would be sent unseen.
    if (this.#interrupted || this.#lock.composed.size || this.#subject.hasMoved) throw movedOn();
  }

  /** Lets the person go on with the form, with what the call has entered in it. */
  handOver(): void {
    for (const [control, text] of this.#lock.held) this.#append(control, text);
    this.#lock.held.clear();
    this.#release();
    this.#isHandedOver = true;
  }

  /**
   * Hands the form back: after a failure as it was, and else with what the person had typed.
   * Gives the fields that no gesture would put back, such as a list that cannot be emptied.
   */
  async end(status: Verdict['status']): Promise<string[]> {
    // What the person has entered since a handoff began stays as they left it.
    for (const [control, { field, entered }] of this.#isHandedOver ? this.#kept : []) {
      const isTheirs = !entered || (editOf(control) && !holds(field, entered.value));
      if (isTheirs) this.#kept.delete(control);
    }
    // A page that saves as it changes would save the old values too.
    const undo = status === 'failed' && !this.#operation.saves().some(({ early }) => early);
    // Setting a value would garble the word.
    if (this.#lock.isComposing) await soon(() => !this.#lock.isComposing, COMPOSITION_MS);
    const drafts = this.#options.drafts.length;
    const held = this.#lock.held;
    if (undo || drafts || held.size) {
      this.#subject.look(this.#operation.owns());
      for (const control of status === 'done' ? this.#options.drafts : []) {
        Object.assign(editOf(control) ?? {}, { submitted: true });
      }
      const isSame = !this.#subject.hasMoved && (undo || !this.#showsOtherValues());
      if (isSame || this.#wasReset) await this.#restore(undo && isSame ? 'all' : 'drafts');
    }
    const isChanged = ({ field, value, entered }: Kept): unknown =>
      entered && field.controls[0]!.isConnected && !holds(field, value, alike);
    const changed = (undo && !this.#subject.hasMoved ? [...this.#kept.values()] : [])
      .filter(isChanged)
      .map(({ field }) => field.name);
    this.#operation.refocus(true);
    const showsAnother = held.size > 0 && this.#showsAnother();
    for (const [control, text] of held) {
      const kept = this.#kept.get(control);
      // A control that still shows their draft has not gone on to another record.
      const showsDraft = kept?.isDraft && !isBlank(kept.value) && holds(kept.field, kept.value);
      if (!showsAnother || showsDraft) this.#append(control, text);
    }
    held.clear();
    this.#release();
    return changed;
  }

  #release(): void {
    this.#subject.stop();
    this.#lock.release();
  }

  #hearReset(): void {
    this.#wasReset ||= this.#operation.followsSave && this.#stayedBehind();
    if (this.#operation.isActing) return;
    // The person's own save has ended, and undoing the call must not bring back what it sent.
    for (const [control, { isDraft }] of this.#kept) if (!isDraft) this.#kept.delete(control);
  }

  #showsAnother(): boolean {
    return this.#subject.hasMoved && !this.#wasReset && !this.#stayedBehind();
  }

  /** The person moved on and the form kept its values, as one that adds records beside a list does. */
  #stayedBehind(): boolean {
    if (!this.#subject.hasPersonMoved) return false;
    const left = [...this.#kept.values()]
      .filter(({ field }) => !this.#lock.composed.has(field.controls[0]!))
      .map(({ field, value, isDraft, entered }) => ({
        field,
        value: entered && !isDraft ? entered.value : value,
        // Another record may well have the same blanks and defaults.
        tells: isDraft || entered,
      }));
    return (
      left.every(({ field, value }) => field.controls[0]!.isConnected && holds(field, value)) &&
      left.some(({ field, value, tells }) => tells && field.driver.typed && !isBlank(value))
    );
  }

  /** The page has loaded values of its own into fields that the call had sent. */
  #showsOtherValues(): boolean {
    return [...this.#kept.values()].some(({ field, value, entered }) => {
      const [first] = field.controls as [Control];
      const known = [value, first.defaultValue, ...(entered ? [entered.value] : [])];
      const isOurs = field.driver.typed && entered && !this.#lock.composed.has(first);
      const now = isOurs && readField(field);
      return !isBlank(now) && !known.some((one) => alike(one, now));
    });
  }

  async #restore(which: 'all' | 'drafts' | 'displaced'): Promise<void> {
    const person = personAt(viewOf(this.#operation.page.root));
    for (const { field, value, isDraft, wasLeft, entered, wasAltered } of this.#kept.values()) {
      const { controls, driver, group } = field;
      const isSent = this.#options.lone && wasLeft && !isBlank(readField(field));
      const isWanted = which === 'all' || (isDraft && !isSent && (which === 'drafts' || entered));
      // A widget may read as it did, and hold other choices or formatting.
      const undo = wasAltered || group ? undefined : this.#operation.undos.get(controls[0]!);
      const isAsItWas = holds(field, value) && !undo;
      if (!isWanted || !controls.every((at) => at.isConnected) || isAsItWas) continue;
      this.#interrupted = true;
      // The person had not left the text, so no change is reported that a page might save.
      const isUncommitted =
        driver.typed && !group && !isReadOnly(controls[0]!) && (isDraft || this.#options.lone);
      const writing = this.#operation.tidy(() =>
        isUncommitted
          ? type(controls[0]!, value)
          : this.#putBack(field, value, undo).catch(() => {}),
      );
      this.#subject.look(true);
      if (writing) await writing;
      for (const control of isDraft ? controls : []) person.noteEdit(nativeOf(control));
      if (isDraft && isUncommitted && !wasLeft) oweChange(nativeOf(controls[0]!));
      // Typing opens a combobox's list.
      if (!isDraft && !writing) this.#operation.tidy(() => closeList(controls[0]!));
      if (!writing) continue;
      await nextTask();
      // The person may have moved on meanwhile.
      this.#subject.look(false);
      if (this.#subject.hasMoved && !this.#wasReset) return;
    }
  }

  async #putBack(field: Field, value: unknown, undo: Undo | undefined): Promise<void> {
    const hand = this.#operation.handFor(field, { mayQuote: false, isLone: false });
    const isSeen = await (undo ? undo(hand).then(() => true) : writeField(field, value, hand));
    // A list below it may load its old options again.
    if (field.driver.options) await hand.settle();
    if (!isSeen && field.driver.amend && !holds(field, value)) await amendField(field, value, hand);
  }

  /** Adds the keys that were held back, at the caret. */
  #append(control: Control, text: string): void {
    if (!text || !control.isConnected) return;
    const person = personAt(viewOf(control));
    // An editor has no value to set, and takes text only where its caret is.
    if (control.isContentEditable) {
      if (this.#lock.composed.has(control)) return;
      control.focus();
      return void control.ownerDocument.execCommand('insertText', false, text);
    }
    // A composition cannot be held back, so part of the text may be there already.
    const composed = this.#lock.composed.get(control);
    const now = composed?.with === control.value ? composed.without : control.value;
    const aim = this.#lock.aims.get(control);
    const end = Math.min(control.selectionEnd ?? Infinity, now.length);
    // What they had selected is replaced, if the control still holds the text that they saw.
    const [at, to] = aim?.text === now ? [aim.start, aim.end] : [end, end];
    this.#operation.tidy(() => type(control, now.slice(0, at) + text + now.slice(to)));
    if (control.selectionEnd !== null)
      control.setSelectionRange(at + text.length, at + text.length);
    oweChange(control);
    person.noteKey();
    person.noteEdit(control, '');
  }
}
