import { coreError, isCallError } from '../../core/call-error.js';
import type { RowChange } from '../../core/change.js';
import type { HeardControl, HeardLoad, HeardRequest, Witness } from '../../core/heard.js';
import { nextTask } from '../../core/next-task.js';
import type { Proposal } from '../../core/proposal.js';
import { listOf } from '../../core/schema-words.js';
import type { Session } from '../../core/session.js';
import type { GestureWatch, StepContext } from '../../core/step.js';
import { isSave, mayHaveSaved, type Verdict } from '../../core/verdict.js';
import type { Advice } from '../declarations/advice.js';
import { debounceOf } from '../declarations/debounce.js';
import { isFlaggedBlank } from '../declarations/feedback.js';
import type { PageIndex } from '../declarations/page-index.js';
import type { Row } from '../declarations/records.js';
import { own } from '../dom.js';
import type { Hand, Undo } from '../drivers/driver.js';
import { amendField, holds, readField, writeField, type Field } from '../drivers/fields.js';
import { soon } from '../drivers/gestures.js';
import { personAt } from '../person.js';
import { beaconWitness } from '../witnesses/beacons.js';
import { unheard } from '../witnesses/causes.js';
import { dialogWitness, type DialogWitness } from '../witnesses/dialogs.js';
import { earlierScriptWitness } from '../witnesses/earlier-scripts.js';
import { errorWitness } from '../witnesses/errors.js';
import { nativeDialogWitness } from '../witnesses/native-dialogs.js';
import { pageLoadWitness } from '../witnesses/page-load.js';
import { repeatedFeedbackWitness } from '../witnesses/repeated-feedback.js';
import { requestWitness } from '../witnesses/requests.js';
import { Scene, type SceneOptions } from '../witnesses/scene.js';
import { socketWitness } from '../witnesses/sockets.js';
import { tabAndDownloadWitness } from '../witnesses/tabs-and-downloads.js';
import { timerWitness, type TimerWitness } from '../witnesses/timers.js';
import { undoWitness } from '../witnesses/undo.js';
import { workWitness } from '../witnesses/work.js';
import { keepFocus } from './focus.js';
import { facesOf, Mark } from './mark.js';
import { TypedValues } from './typed-values.js';

/** How long the work that one field starts may take. */
const WORK_MS = 15_000;
/** Some waits end by the clock, with nothing to tell of it. */
const POLL_MS = 30;
/** A widget that has had no request and no timer for this long is only drawing. */
const IDLE_MS = 100;

/** A new sign of an outcome is one more entry here. */
const WITNESSES = [
  workWitness,
  socketWitness,
  beaconWitness,
  errorWitness,
  nativeDialogWitness,
  tabAndDownloadWitness,
  undoWitness,
  repeatedFeedbackWitness,
  earlierScriptWitness,
];

export interface HandoffRequest {
  readonly words: string;
  readonly session: Session | undefined;
  /** What the person is to use. */
  readonly element: Element;
  /** Where they are likely to begin. */
  readonly control: Element | undefined;
  /** Where they are likely to end. */
  readonly button: Element | undefined;
  /** Aborts when the handoff is over. */
  readonly signal: AbortSignal;
}

/** Shows the person what is asked of them. Resolves if they give up. */
export type ShowHandoff = (request: HandoffRequest) => Promise<void>;

/** A form or a control that a step has taken from the person. */
interface Borrowed {
  /** Gives the fields that could not be put back. */
  end(status: Verdict['status']): Promise<string[]>;
}

export interface OperationOptions extends Omit<SceneOptions, 'wake' | 'catchUp' | 'look'> {
  readonly context: StepContext;
  readonly row: Row | undefined;
  /** The action's element now, since a render may replace it. Throws when it cannot be used. */
  find(): Element;
  /** The same, for reading back after the action has run. */
  peek(): Element | undefined;
  /** What earlier steps opened may no longer be for their row. */
  hasStrayed?(): boolean;
  report(advice: Advice): void;
  /** Absent where no person is at the page. */
  readonly showHandoff: ShowHandoff | undefined;
  /** `question` is a dialog that the step has left open. */
  onVerdict(verdict: Verdict, question: Element | undefined): void;
}

/** One step on the page: its gestures, and the witnesses that follow what they set off. */
export class Operation implements GestureWatch {
  readonly page: PageIndex;
  readonly scene: Scene;
  readonly witnesses: Witness[];
  /** How to put back the widgets that the step has written to. */
  readonly undos = new Map<Element, Undo>();
  filling = false;
  /** Says how the operated control stands, once the last gesture is made. */
  inspect: (() => HeardControl[]) | undefined;
  onSettled: ((verdict: Verdict) => unknown) | undefined;
  isTidying = false;
  isSettled = false;
  /** Puts the person's focus and caret back. */
  readonly refocus: (last?: boolean) => void;
  readonly options: OperationOptions;
  readonly #senders: Witness[];
  readonly #timers: TimerWitness;
  readonly #dialogs: DialogWitness;
  readonly #typed: TypedValues;
  readonly #mark = new Mark();
  readonly #lookListeners: (() => void)[] = [];
  #loan: Borrowed | undefined;
  #isGivingUp = false;
  #resume: (() => void) | undefined;

  constructor(options: OperationOptions) {
    const { context } = options;
    const wake = (): void => {
      this.#resume?.();
      context.wake();
    };
    const look = (): void => {
      for (const listener of this.#lookListeners) listener();
      context.look();
    };
    // `catchUp` reads the page for the verdict alone, and not for a loan, which must assume that an
    // untraced change may be the person's.
    const scene = new Scene({ ...options, wake, catchUp: () => context.look(), look });
    this.refocus = keepFocus(options.element);
    scene.onStop(() => this.refocus(true));
    scene.onStop(() => this.#mark.moveTo());
    this.page = options.page;
    this.options = options;
    this.scene = scene;
    this.#timers = timerWitness(scene);
    this.#typed = new TypedValues(scene, options.row, this.#timers);
    this.#dialogs = dialogWitness(scene);
    this.#senders = [requestWitness(scene), pageLoadWitness(scene)];
    this.witnesses = [
      ...this.#senders,
      ...WITNESSES.map((witness) => witness(scene)),
      this.#timers,
      this.#dialogs,
      { heard: () => this.inspect?.() ?? [] },
    ];
    context.follow(this);
  }

  get reads(): boolean {
    return !!this.options.terms.read;
  }

  get saveEnded(): boolean {
    return !!this.scene.lastSave;
  }

  /** The running code is known to be the step's, after a save of its own has ended. */
  get followsSave(): boolean {
    return this.saveEnded && this.owns() && this.scene.isTraced;
  }

  find(): Element {
    return this.options.find();
  }

  peek(): Element | undefined {
    return this.options.peek();
  }

  /** Throws if the call may no longer go on. */
  start(): void {
    this.options.context.start();
  }

  /** Makes a gesture, unless the call may no longer. It puts a value in `field`, or clicks `pressed`. */
  act<Result>(gesture: () => Result, field?: Field, pressed?: Element): Result {
    this.start();
    if (field) this.#typed.fields.set(field.name, field);
    if (field ?? pressed) this.#mark.moveTo(field ? facesOf(field) : [pressed!]);
    return this.scene.act(() => personAt(this.scene.view).asAgent(gesture));
  }

  /** What a driver may use of this step. `isOver` cuts short each wait for the page's work. */
  handFor(field: Field, use: Pick<Hand, 'mayQuote' | 'isLone'>, isOver?: () => unknown): Hand {
    const before = this.saves().length;
    const resume = <Found>(found: Found): Found =>
      this.isTidying ? this.tidy(() => found) : this.scene.act(() => found);
    return {
      ...use,
      name: field.name,
      until: async (look, ms) => resume(await soon(look, ms)),
      settle: async () => {
        let lastBusy = Date.now();
        // An open popup may ask for frames without end, to stay in place.
        const isIdle = (): boolean => {
          if (this.#isWaiting()) lastBusy = Date.now();
          return Date.now() - lastBusy > IDLE_MS + (debounceOf(field.controls[0]!) ?? 0);
        };
        const work = this.awaitWork(field.controls[0]!, () => isOver?.() || isIdle());
        // Putting the page back must go on, even if the call is cancelled.
        resume(await (this.isTidying ? work.catch(() => {}) : work));
      },
      check: () => (this.isTidying ? undefined : this.start()),
      hasSaved: () => this.saves().length > before,
      keepUndo: (control, undo) => this.undos.set(control, this.undos.get(control) ?? undo),
    };
  }

  #isWaiting(): boolean {
    const isReading = this.witnesses.some((one) =>
      one.heard().some(({ witness }) => witness === 'work'),
    );
    return isReading || [...this.#senders, this.#timers].some((witness) => witness.busy?.());
  }

  /** Gives a field a value. Resolves to how the field then reads, if its driver saw it taken. */
  async write(field: Field, value: unknown, hand: Hand): Promise<unknown> {
    const isSeen = await this.act(() => writeField(field, value, hand), field);
    return isSeen ? readField(field) : value;
  }

  /** The same for a field that has settled on something else, as one with a mask does. */
  async amend(field: Field, value: unknown, hand: Hand): Promise<unknown> {
    if (holds(field, value) || !field.driver.amend) return value;
    return (await this.act(() => amendField(field, value, hand), field)) ? readField(field) : value;
  }

  /**
   * Waits for what the gestures on a control have set off: requests, timers, a render, and its
   * declared debounce. Ends early once `isOver`. Throws when the call is cancelled.
   */
  async awaitWork(control: Element, isOver?: () => unknown): Promise<void> {
    const began = Date.now();
    const debounce = debounceOf(control) ?? 0;
    const isBusy = (): boolean =>
      Date.now() - began < debounce || this.witnesses.some((witness) => witness.busy?.());
    await nextTask();
    while (!isOver?.() && isBusy()) {
      this.start();
      if (Date.now() - began > debounce + WORK_MS) {
        const message = `The page was still busy ${WORK_MS / 1000} s after a field was filled, so it was not submitted.`;
        throw coreError('ACTION_UNAVAILABLE', message);
      }
      await new Promise<void>((resolve) => {
        const timer = unheard(() => setTimeout(resolve, POLL_MS));
        this.#resume = () => (clearTimeout(timer), resolve());
      });
    }
  }

  /** Has the person agree to what would be sent now, unless they have. */
  askAgain(proposal: Proposal): Promise<void> {
    // The prompt's own timers are no work of the page's.
    this.scene.disown();
    return this.options.context.askAgain(proposal);
  }

  /** Filling may take long enough for another user to sign in, or a withdrawal to be lost. */
  vouch(): Promise<void> | undefined {
    return unheard(() => this.options.context.vouch());
  }

  covers(proposal: Proposal): boolean {
    return this.options.context.covers(proposal);
  }

  /** A dialog that the step has opened, and that asks the person something. */
  question(): Element | undefined {
    return this.#dialogs.question();
  }

  /** The saves that have left so far. */
  saves(): (HeardRequest | HeardLoad)[] {
    return this.#senders.flatMap((witness) => witness.heard()).filter(isSave);
  }

  /** A save has left that the last gesture set off, and not the filling before it. */
  get hasSent(): boolean {
    return this.saves().some(({ early }) => !early);
  }

  onStop(cleanUp: () => void): void {
    this.scene.onStop(cleanUp);
  }

  onLook(listener: () => void): void {
    this.#lookListeners.push(listener);
    const follower = { row() {}, element() {}, activity: listener };
    this.page.followers.add(follower);
    this.onStop(() => this.page.followers.delete(follower));
  }

  /** Hears events on their way to the operated element's tree. */
  onEvent(types: string, listener: (event: Event) => void): void {
    const { view, element } = this.scene;
    const tree = own(element, 'getRootNode').call(element);
    // Submit events stay inside their shadow root.
    this.scene.onEvent(tree === view.document ? view : tree, types, listener);
  }

  /** Runs what puts the page back. Once there is a verdict, no call answers for what follows. */
  tidy<Result>(gesture: () => Result): Result {
    const { view } = this.scene;
    if (this.#isGivingUp) this.scene.act(() => {});
    else this.scene.disown();
    const was = this.isTidying;
    this.isTidying = true;
    try {
      return personAt(view).asAgent(gesture);
    } finally {
      this.isTidying = was;
    }
  }

  /** Makes the step's gestures, and hands back what it borrowed however they end. */
  async perform(gestures: () => unknown, loan?: Borrowed): Promise<void> {
    this.#loan = loan;
    try {
      await gestures();
    } catch (error) {
      this.isTidying = this.#isGivingUp = true;
      const heard = this.witnesses.flatMap((witness) => witness.heard());
      const isInDoubt = this.saves().length || mayHaveSaved(heard);
      const changed = await loan?.end(isInDoubt ? 'unknown' : 'failed');
      if (changed?.length && isCallError(error)) {
        error.message += ` The form, which was not sent, could not be put back in: ${listOf(changed)}.`;
      }
      // A form that submits itself after a debounce would send the old values.
      if (this.#typed.fields.size)
        await this.awaitWork(this.page.root, () => !this.#timers.busy()).catch(() => {});
      throw error;
    }
    this.refocus();
  }

  /** The running code is the step's work, or its tidying. */
  get isActing(): boolean {
    return this.isTidying || this.owns();
  }

  report(advice: Advice): void {
    this.options.report(advice);
  }

  owns(): boolean {
    return this.scene.owns();
  }

  roleOf(row: RowChange): 'own' | 'typed' | 'other' {
    return this.#typed.roleOf(row);
  }

  isTyped(stateKey: string): boolean {
    return this.#typed.isState(stateKey);
  }

  isBlank(name: string): boolean {
    return isFlaggedBlank(this.page, name);
  }

  detach(): void {
    this.scene.presumes = false;
  }

  async settle(verdict: Verdict): Promise<void> {
    this.options.onVerdict(verdict, this.#dialogs.question());
    this.onSettled?.(verdict);
    this.#mark.moveTo();
    this.isTidying = true;
    await this.#loan?.end(verdict.status);
    this.refocus(true);
    this.isTidying = false;
    this.isSettled = true;
  }

  stop(): void {
    this.scene.stop();
  }
}
