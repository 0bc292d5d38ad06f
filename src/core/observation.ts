import type { Dispose } from './action.js';
import type { Call } from './call.js';
import type { Declarations } from './declarations.js';
import { sizeOf, toDifference, type Delta, type Difference } from './evidence.js';
import type { Heard, Witness } from './heard.js';
import type { Limits } from './limits.js';
import { nextTask } from './next-task.js';
import type { PageWatch } from './page-watch.js';
import type { Feedback, RowChange } from './change.js';
import type { GestureWatch, Step } from './step.js';
import { isSave, judge, type Patience, type Verdict } from './verdict.js';
import { withWindowRows } from './window-rows.js';
import { appWitness, type AppWitness } from './witnesses/app.js';
import { ChangeWitness, heardWhole, rowKey } from './witnesses/changes.js';
import { FeedbackWitness } from './witnesses/feedback.js';

export type Settle = () => void | Promise<void>;

/** Gives the page one task in which to render. The executor then follows what changes. */
export const defaultSettle: Settle = nextTask;

/** Script state and a control's live value change without telling anyone. */
const POLL_MS = 30;
/** After its answer a call only waits for a request, whose end wakes it. */
const LINGERING_POLL_MS = 1000;
/** How long a save may wait behind Undo, or a declared request take to start. */
const LATE_MS = 15_000;
/** A longer gap between looks means a frozen tab or a message box, and counts as only this long. */
const LONGEST_GAP_MS = 2000;
/** Work this brief does not restart the wait for quiet: an open dialog may tick without end. */
const TICK_MS = 100;

export interface ObservationSetting {
  readonly page: Declarations;
  readonly limits: Limits;
  readonly settle?: Settle;
  readonly onError?: (error: unknown, capability: string) => void;
}

/** What a call has done before its last step. */
export interface Course {
  /** Follows the page from the call's start. */
  readonly watch: PageWatch;
  /** The keys of the changes that earlier steps made. */
  readonly own: Set<string>;
}

/** Gathers one step's witnesses, and waits until what they heard makes a verdict. */
export class Observation {
  readonly app: AppWitness;
  gesture: GestureWatch | undefined;
  /** As of the last verdict. */
  heard: readonly Heard[] = [];
  readonly #setting: ObservationSetting;
  readonly #call: Call;
  readonly #step: Step;
  readonly #watch: PageWatch;
  readonly #feedback: FeedbackWitness;
  readonly #stopHearingApp: Dispose;
  #changes: ChangeWitness | undefined;
  /** Whether the step took its surface away, until the one that follows it has been read. */
  #ownsSwap: boolean | undefined;
  #lookIsDue = false;
  #stopped = false;
  #resume: (() => void) | undefined;

  constructor(setting: ObservationSetting, call: Call, step: Step, watch: PageWatch) {
    this.#setting = setting;
    this.#call = call;
    this.#step = step;
    this.#watch = watch;
    this.#feedback = new FeedbackWitness((watch.delta?.after ?? watch.before).feedback);
    this.app = appWitness(this.wake, (error) => setting.onError?.(error, call.capability));
    this.#stopHearingApp = setting.page.onPromise((promise) => {
      if (this.#owns()) this.app.follow(promise);
    });
    watch.onActivity = () => this.#lookSoon();
  }

  readonly wake = (): void => this.#resume?.();

  follow(gesture: GestureWatch): void {
    this.gesture = gesture;
    this.#feedback.forget();
    this.#changes = new ChangeWitness(gesture, this.#watch.delta);
  }

  /** Notes what has changed, and whose doing it is. */
  look(): void {
    try {
      if (!this.#stopped) this.#read();
    } catch {
      // The page's own read function threw. It is read again before the verdict, and fails the call
      // then.
    }
  }

  /**
   * The surface is being taken away. Notes now whether the step did that, since its successor is
   * read in a later task, which may be anyone's work.
   */
  leave(): void {
    this.#ownsSwap = this.#owns();
    this.#watch.leave();
  }

  /** Waits until the step's work has ended, and then for as long as the verdict asks. */
  async verdict(): Promise<Verdict> {
    const { limits, settle = defaultSettle } = this.#setting;
    const { terms, check } = this.#step;
    const expects = !!check || (!!terms.expect && terms.expect !== 'none');
    const waiting = expects ? 'expectation' : 'settle';
    this.#call.enter(waiting);
    let waited = 0;
    let idle = 0;
    let busySince = 0;
    let patience: Patience | undefined;
    for (let last = Date.now(); ;) {
      await settle();
      this.#read();
      const gap = Math.min(Date.now() - last, LONGEST_GAP_MS);
      last = Date.now();
      waited += gap;
      const busy = this.#isBusy();
      const overdue = waited >= limits.busyMs && (busy || !check?.timeout);
      const verdict = this.judge(overdue && this.#watch.busy);
      const hasWorked = busySince && last - busySince > TICK_MS;
      busySince = busy ? busySince || last : 0;
      // What was waited for has come or gone, so the next wait is a new one.
      idle = hasWorked || patience !== verdict.patience ? 0 : idle + gap;
      ({ patience } = verdict);
      const stage = this.#isLoading() ? 'load' : waiting;
      if (stage !== this.#call.stage) this.#call.enter(stage);
      if (overdue || (!busy && idle >= this.#patienceMs(patience))) {
        if (verdict.status === 'done' && this.#call.stage === 'expectation') {
          this.#call.enter('settle');
        }
        return verdict;
      }
      await this.#activity(POLL_MS);
    }
  }

  /** Whether the verdict was cut short by a save that is still under way. */
  get awaitsSave(): boolean {
    return this.heard.some(
      (fact) =>
        (fact.witness === 'app' || isSave(fact)) && (fact.end === 'open' || fact.end === 'stayed'),
    );
  }

  /** Goes on after the answer, and gives the verdict if the save ends within `handlerMs`. */
  async lateVerdict(): Promise<Verdict | undefined> {
    const until = Date.now() + this.#setting.limits.handlerMs;
    this.#stopHearingApp();
    this.gesture?.detach();
    while (Date.now() < until) {
      await this.#activity(this.awaitsSave ? LINGERING_POLL_MS : POLL_MS);
      await nextTask();
      this.#read();
      const verdict = this.judge();
      if (!this.awaitsSave && !this.#isBusy()) return verdict;
    }
    return undefined;
  }

  /** The verdict as things stand. */
  judge(stillBusy = false): Verdict {
    const { check, terms } = this.#step;
    const { gesture } = this;
    const heard: Heard[] = [
      ...this.#witnesses().flatMap((witness) => witness.heard()),
      ...this.#feedback.heard(gesture && ((field) => gesture.isBlank(field))),
      ...(this.#changes?.heard() ?? this.#handlerChanges()),
    ];
    if (check) heard.push({ witness: 'expectation', met: check.holds() });
    if (stillBusy) heard.push({ witness: 'work', kind: 'busy' });
    else if (this.#watch.hidden) heard.push({ witness: 'work', kind: 'hidden tab' });
    this.heard = heard;
    return judge(heard, terms);
  }

  /** What changed, without the rows of a feed. With `onlyFeedback`, just what the step was told. */
  difference({ watch, own: earlier }: Course, onlyFeedback = false): Difference {
    const delta = (watch === this.#watch && watch.delta) || watch.look();
    const boxes = this.heard.flatMap((fact, at): Feedback | [] =>
      fact.witness === 'native dialog' && fact.message
        ? { id: `dialog-${at}`, message: fact.message, severity: 'info' }
        : [],
    );
    const told = [...boxes, ...this.#feedback.messages()];
    if (onlyFeedback) {
      const before = { ...delta.after, feedback: [] };
      const after = { ...before, feedback: told };
      return toDifference({ before, after, rows: [], reordered: false });
    }
    const rest = delta.after.feedback.filter(({ id }) => !told.some((one) => one.id === id));
    const movedUp = delta.rows.filter((row) => this.#hasMovedUp(row, delta));
    const rows = delta.rows.filter((row) => !movedUp.includes(row));
    const own = rows.filter(
      (row) => earlier.has(rowKey(row)) || (this.#changes?.own.has(rowKey(row)) ?? true),
    );
    // A save may show only through the server's feed. If the step is done and changed no row
    // itself, the feed's rows are reported.
    const pushed = !own.length && judge(this.heard, this.#step.terms).status === 'done';
    const caused = {
      ...delta,
      movedUp,
      after: { ...delta.after, feedback: [...told, ...rest] },
      rows: pushed && this.heard.some((fact) => 'role' in fact) ? rows : own,
    };
    const { read, fills: isSearch } = this.#step.terms;
    if (!read || watch.hasLeft) return toDifference(caused);
    const { allows, recordLimit: limit } = this.#call;
    return toDifference(withWindowRows(caused, this.#setting.page, allows, { isSearch, limit }));
  }

  get ownChanges(): Iterable<string> {
    return this.#changes?.own ?? [];
  }

  /** A row that fills the gap in a page of a longer list is not one that a row action added. */
  #hasMovedUp(row: RowChange, { before, after }: Delta): boolean {
    const isPaged = before.whole !== undefined && before.path === after.path;
    const hasShrunk = isPaged && sizeOf(after) <= sizeOf(before);
    return hasShrunk && !row.before && this.gesture?.roleOf(row) === 'other';
  }

  stop(): void {
    this.#stopped = true;
    this.#stopHearingApp();
    this.#watch.onActivity = undefined;
    this.gesture?.stop();
  }

  #witnesses(): Witness[] {
    return [this.app, ...(this.gesture?.witnesses ?? [])];
  }

  #isBusy(): boolean {
    return this.#watch.busy || this.#witnesses().some((witness) => witness.busy?.());
  }

  #isLoading(): boolean {
    return (
      this.#watch.hasLeft ||
      this.heard.some((fact) => fact.witness === 'page load' && fact.end === 'open')
    );
  }

  #handlerChanges(): Heard[] {
    const { delta } = this.#watch;
    if (!delta) return [];
    const id = this.#call.capability;
    const disabled =
      delta.before.actions.includes(id) &&
      !delta.after.actions.includes(id) &&
      this.#setting.page.binding(id);
    return disabled ? heardWhole(delta, 'disabled') : heardWhole(delta);
  }

  #patienceMs(patience: Patience | undefined): number {
    const { page, limits } = this.#setting;
    if (!patience) return 0;
    if (patience === 'late') return LATE_MS;
    if (patience === 'expected') return this.#step.check?.timeout ?? limits.expectMs;
    return this.gesture || page.watchable() ? limits.quietMs : 0;
  }

  #owns(): boolean {
    return this.gesture?.owns() ?? true;
  }

  #read(): void {
    const delta = this.#watch.look();
    let owned = this.#owns();
    if (this.#watch.hasSuccessor) {
      owned = this.#ownsSwap ?? owned;
      this.#ownsSwap = undefined;
    }
    this.#changes?.look(delta, owned);
    this.#feedback.look(delta.after.feedback, owned, this.gesture?.filling);
  }

  /** A gesture's changes are read in the task that made them, while it is known whose that is. */
  #lookSoon(): void {
    this.wake();
    if (!this.gesture || this.#lookIsDue) return;
    this.#lookIsDue = true;
    queueMicrotask(() => {
      this.look();
      this.#lookIsDue = false;
    });
  }

  #activity(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#resume = () => {
        this.#resume = undefined;
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
