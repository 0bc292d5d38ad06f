import type { RowChange } from '../../core/change.js';
import type { HeardControl, HeardLoad, HeardRequest, Witness } from '../../core/heard.js';
import { changedKeys } from '../../core/script-list.js';
import type { GestureWatch, StepContext } from '../../core/step.js';
import { isSave, type Verdict } from '../../core/verdict.js';
import { fieldOf } from '../declarations/feedback.js';
import type { PageIndex } from '../declarations/page-index.js';
import type { Row } from '../declarations/records.js';
import { isBlank, kindOf, valueOf, type Control } from '../drivers/controls.js';
import { formOf, type Field } from '../drivers/fields.js';
import { dialogWitness, type DialogWitness } from '../witnesses/dialogs.js';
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
import { asAgent } from './drafts.js';

/** A new sign of an outcome is one more entry here. */
const WITNESSES = [
  requestWitness,
  pageLoadWitness,
  workWitness,
  socketWitness,
  errorWitness,
  nativeDialogWitness,
  tabAndDownloadWitness,
  undoWitness,
  repeatedFeedbackWitness,
];

export interface OperationOptions extends Omit<SceneOptions, 'wake' | 'look'> {
  readonly context: StepContext;
  readonly row: Row | undefined;
  /** The action's element now, since a render may replace it. Throws when it cannot be used. */
  find(): Element;
  /** The same, for reading back after the action has run. */
  peek(): Element | undefined;
  /** `question` is a dialog that the step has left open. */
  onVerdict(verdict: Verdict, question: Element | undefined): void;
}

/** One step on the page: its gestures, and the witnesses that follow what they set off. */
export class Operation implements GestureWatch {
  readonly page: PageIndex;
  readonly witnesses: Witness[];
  filling = false;
  /** Says how the operated control stands, once the last gesture is made. */
  inspect: (() => HeardControl[]) | undefined;
  /** Puts back what the person had, once the verdict is in. */
  readonly tidies: ((verdict: Verdict) => unknown)[] = [];
  readonly #options: OperationOptions;
  readonly #scene: Scene;
  readonly #timers: TimerWitness;
  readonly #dialogs: DialogWitness;
  readonly #filled = new Map<string, Field>();
  #resume: (() => void) | undefined;

  constructor(options: OperationOptions) {
    const { context } = options;
    const wake = (): void => {
      this.#resume?.();
      context.wake();
    };
    const scene = new Scene({ ...options, wake, look: context.look });
    this.page = options.page;
    this.#options = options;
    this.#scene = scene;
    this.#timers = timerWitness(scene);
    this.#dialogs = dialogWitness(scene);
    this.witnesses = [
      ...WITNESSES.map((witness) => witness(scene)),
      this.#timers,
      this.#dialogs,
      { heard: () => this.inspect?.() ?? [] },
    ];
    context.follow(this);
  }

  get reads(): boolean {
    return !!this.#options.terms.read;
  }

  get saveEnded(): boolean {
    return !!this.#scene.lastSave;
  }

  find(): Element {
    return this.#options.find();
  }

  peek(): Element | undefined {
    return this.#options.peek();
  }

  /** Throws if the call may no longer go on. */
  start(): void {
    this.#options.context.start();
  }

  /** Makes a gesture, unless the call may no longer. `field` is one that it puts a value in. */
  act<Result>(gesture: () => Result, field?: Field): Result {
    this.start();
    if (field) this.#filled.set(field.name, field);
    return this.#scene.act(() => asAgent(gesture));
  }

  /** The gestures so far have set a timer that is still to fire, such as a debounced binding's. */
  get awaitsTimers(): boolean {
    return this.#timers.busy();
  }

  /** Waits for those timers, and for the render that follows them. Throws once it is cancelled. */
  async outwaitTimers(): Promise<void> {
    const { signal } = this.#options.context;
    signal.addEventListener('abort', this.#scene.wake);
    const isRendering = (): boolean => this.#scene.justWorked && Date.now() < this.#scene.horizon;
    while (!signal.aborted && (this.awaitsTimers || isRendering())) {
      await new Promise<void>((resolve) => (this.#resume = resolve));
    }
    signal.removeEventListener('abort', this.#scene.wake);
    this.start();
  }

  /** The saves that have left so far. */
  saves(): (HeardRequest | HeardLoad)[] {
    return this.witnesses.flatMap((witness) => witness.heard()).filter(isSave);
  }

  onStop(cleanUp: () => void): void {
    this.#scene.onStop(cleanUp);
  }

  /** Runs what puts the page back, as work that no call answers for. */
  disowned<Result>(tidy: () => Result): Result {
    this.#scene.disown();
    return tidy();
  }

  owns(): boolean {
    return this.#scene.owns();
  }

  roleOf({ list, id, before, after }: RowChange): 'own' | 'typed' | 'other' {
    const { row: target, terms } = this.#options;
    const bringsRows = !before && (terms.read || terms.expect === 'added');
    if (target?.list.name === list && target.id !== id && !bringsRows) return 'other';
    if (!before || !after || !this.#filled.size) return 'own';
    const row = [...this.page.lists.values()].find((one) => one.name === list && one.rows.has(id));
    const cells = row?.rows.get(id)![0]!.cells ?? [];
    const typed = (key: string): boolean =>
      cells.some(({ name, element }) => name === key && this.#wasFilled(element));
    return changedKeys(before, after).every(typed) ? 'typed' : 'own';
  }

  isTyped(stateKey: string): boolean {
    return this.page.states.get(stateKey)?.some((element) => this.#wasFilled(element)) ?? false;
  }

  isBlank(name: string): boolean {
    const notes = [...this.page.notes, ...[...this.page.rowNotes.values()].flat()];
    return notes
      .filter((note) => fieldOf(note) === name)
      .every((note) => isBlank(valueOf(note as Control, kindOf(note, true) ?? 'text')));
  }

  detach(): void {
    this.#scene.presumes = false;
  }

  async settle(verdict: Verdict): Promise<void> {
    this.#options.onVerdict(verdict, this.#dialogs.question());
    for (const tidy of this.tidies) await tidy(verdict);
  }

  stop(): void {
    this.#scene.stop();
  }

  #wasFilled(element: Element): boolean {
    return [...this.#filled.values()].some(
      (field) => field.controls.includes(element as Control) && !this.#standsAlone(field),
    );
  }

  /**
   * A toggle or a choice that no form has yet to send is itself the app's state, and an app with
   * no server may have nothing else to show.
   */
  #standsAlone({ kind, controls }: Field): boolean {
    return (
      kind !== 'text' && !controls[0]!.form && !formOf(this.#scene.element) && !this.#timers.leftOne
    );
  }
}
