import { boundedWait } from './bounded-wait.js';
import { CallError, coreError, isCallError } from './call-error.js';
import type { Call } from './call.js';
import type { Consent } from './consent.js';
import { unrestricted } from './departure.js';
import type { Difference } from './evidence.js';
import type { Heard } from './heard.js';
import { Observation, type Course, type ObservationSetting } from './observation.js';
import { PageWatch } from './page-watch.js';
import { takePicture, textsOf } from './picture.js';
import { asFinal, executionAt, stepsPerRow, type Position } from './position.js';
import type { Execution } from './receipt.js';
import { RowWarnings } from './row-warnings.js';
import type { Binding } from './source.js';
import { CallForPlanning, CallForRunning, type Shared } from './step-context.js';
import type { LaterStep, Step, StepContext } from './step.js';
import { toExecution, toFailure, type Ran } from './to-execution.js';
import { judge, mayHaveSaved, type Verdict } from './verdict.js';
import { spare } from './withheld.js';
import { heardRejection } from './witnesses/app.js';

/** A script's read needs neither a turn nor evidence, unless it leads to another screen. */
export const touchesPage = (binding: Binding): boolean =>
  binding.effect !== 'read' || !!binding.derived || !!binding.offers?.length;

const RESOLVED = { witness: 'app', end: 'resolved' } as const;
const OVERDUE = new Error();
const ENDED_LATE = 'The step before it ended after the call was answered, so it was not begun.';
const STILL_OPEN = ' What it opened could not be closed.';

const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';

/** Runs a call's steps in order, up to the first that is not done. Never rejects. */
export function runSteps(
  setting: ObservationSetting,
  call: Call,
  binding: Binding,
  record: string | undefined,
  consent: Consent,
): Promise<Execution> {
  return new StepRun(setting, call, binding, record, consent).run();
}

class StepRun {
  readonly #setting: ObservationSetting;
  readonly #call: Call;
  readonly #binding: Binding;
  readonly #shared: Shared;
  /** Read at the start: the action may have left the page by the end. */
  readonly #ran: Ran;
  #position: Position;
  #record: string | undefined;
  #course: Course | undefined;
  /** Follows the page from the start of the row that is being acted on. */
  #watch: PageWatch | undefined;
  /** Absent while the next step is being worked out. */
  #step: Step | undefined;
  /** The observation of the last step to have begun. */
  #observation: Observation | undefined;
  /** The current row's latest step, whose `end` has not been called yet. */
  #open: LaterStep | undefined;
  readonly #warnings = new RowWarnings();
  #isOverdue = false;

  constructor(
    setting: ObservationSetting,
    call: Call,
    binding: Binding,
    record: string | undefined,
    consent: Consent,
  ) {
    const { description, expect, effect } = binding;
    const id = record === undefined ? binding.id : `${binding.id}:${record}`;
    this.#setting = setting;
    this.#call = call;
    this.#binding = binding;
    this.#record = record;
    this.#ran = { action: { id, description }, expect, effect };
    this.#position = { names: binding.steps, records: call.records, at: 0 };
    const { handlerMs } = setting.limits;
    const hasLeft = (): boolean => !!this.#course?.watch.hasLeft;
    this.#shared = { call, consent, binding, description, handlerMs, hasLeft };
  }

  async run(): Promise<Execution> {
    const call = this.#call;
    try {
      let verdict!: Verdict;
      for (const [at, planned] of call.steps.entries()) {
        if (at) await this.#leaveStep(verdict, at);
        this.#moveTo({ at });
        if ('ready' in planned) this.#open = planned;
        const step =
          'ready' in planned ? await planned.ready(new CallForPlanning(this.#shared)) : planned;
        const observation = this.#begin(step);
        call.data = step.run(this.#contextOf(step, observation));
        if (isThenable(call.data)) call.data = await this.#inTime(call.data);
        if (step.terms.handler) observation?.app.add(RESOLVED);
        verdict = observation ? await observation.verdict() : judge([RESOLVED], step.terms);
        if (verdict.status !== 'done') break;
      }
      const observation = this.#observation;
      return observation
        ? await this.#finish(verdict, observation)
        : this.#end(verdict, [RESOLVED]);
    } catch (thrown) {
      return this.#fail(thrown);
    }
  }

  #moveTo(change: Partial<Position>): void {
    const position = (this.#position = { ...this.#position, ...change });
    if (position.names ?? position.records ?? position.handoff) this.#call.position = position;
  }

  #begin(step: Step): Observation | undefined {
    const { page } = this.#setting;
    const { at, records } = this.#position;
    const { handoff: reason } = step.terms;
    this.#step = step;
    if (reason) {
      this.#moveTo({ handoff: { at, reason } });
      spare(textsOf(page));
    }
    if (!touchesPage(this.#binding) && !this.#ran.expect) return undefined;
    this.#record = records?.[Math.floor(at / stepsPerRow(this.#position))] ?? this.#record;
    // What changed while the step was worked out is not its doing.
    this.#watch?.look();
    const target = { action: this.#binding.id, record: this.#record };
    const watch = (this.#watch ??= new PageWatch(page, this.#call, target));
    this.#course ??= { watch, own: new Set() };
    return (this.#observation = new Observation(this.#setting, this.#call, step, watch));
  }

  /** Tidies up after a step that is done, and after its row if `next` begins another. */
  async #leaveStep(verdict: Verdict, next: number): Promise<void> {
    const observation = this.#observation;
    const heard = observation?.heard ?? [];
    this.#call.hear(heard, verdict.restsOn);
    this.#call.leave = this.#step = undefined;
    const endsRow = !!this.#position.records && next % stepsPerRow(this.#position) === 0;
    this.#moveTo({
      at: next,
      hasSaved: !endsRow && (this.#position.hasSaved || mayHaveSaved(heard)),
    });
    for (const key of observation?.ownChanges ?? []) this.#course!.own.add(key);
    await this.#tidy(verdict);
    observation?.stop();
    if (!endsRow) return;
    this.#warnings.note(this.#record!, verdict);
    await this.#endRow('done');
    if (this.#watch !== this.#course?.watch) this.#watch?.stop();
    this.#watch = undefined;
  }

  #contextOf(step: Step, observation: Observation | undefined): StepContext {
    const { page } = this.#setting;
    const call = this.#call;
    return new CallForRunning(this.#shared, observation, () => {
      call.leave = () => {
        observation!.leave();
        this.#course!.watch.leave();
        observation!.judge();
        return {
          action: this.#ran.action,
          record: this.#record,
          terms: step.terms,
          heard: observation!.heard,
          picture: takePicture(page, unrestricted),
          position: call.position,
        };
      };
    });
  }

  /** A handoff has a limit of its own, which comes on top of this one. */
  async #inTime(work: PromiseLike<unknown>): Promise<unknown> {
    const { handlerMs, busyMs } = this.#setting.limits;
    const more = this.#step!.terms.handoff ? Math.max(handlerMs, busyMs) : 0;
    try {
      return await boundedWait(work, handlerMs + more, () => OVERDUE);
    } catch (error) {
      if (error !== OVERDUE) throw error;
      const timeout = coreError('HANDLER_TIMEOUT', `The handler took over ${handlerMs} ms.`);
      this.#call.abort(timeout);
      this.#isOverdue = true;
      throw timeout;
    }
  }

  #tidy(verdict: Verdict): Promise<void> | undefined {
    const tidying = this.#observation?.gesture?.settle(verdict);
    // A control's adapter may never end, and the verdict stands all the same.
    const { busyMs } = this.#setting.limits;
    return tidying ? boundedWait(tidying, busyMs, () => OVERDUE).catch(() => {}) : undefined;
  }

  /** Gives whether something that the row's steps opened is still open after their failure. */
  async #endRow(status: Verdict['status']): Promise<boolean> {
    const open = this.#open;
    this.#open = undefined;
    return !!(await open?.end?.(status)?.catch(() => true));
  }

  #end(step: Verdict, heard: readonly Heard[], difference?: Difference): Execution {
    const { position } = this.#call;
    const told = position?.records ? this.#warnings.closeWith(this.#record!, step) : step;
    const [verdict, at] = position ? asFinal(told, position, ENDED_LATE) : [told];
    this.#call.hear(heard, verdict.restsOn);
    const ran = { ...this.#ran, data: this.#call.data, difference };
    return executionAt(toExecution(verdict, ran, this.#setting.limits), at);
  }

  async #finish(given: Verdict, observation: Observation): Promise<Execution> {
    let verdict = given;
    const [{ status }] = asFinal(verdict, this.#position, ENDED_LATE);
    if (verdict.status === 'done') this.#call.enter('evidence');
    const course = this.#course!;
    let difference = observation.difference(course);
    await this.#tidy(verdict);
    if (this.#open && status === 'failed' && verdict.status !== 'done') {
      observation.stop();
      const isOpen = await this.#endRow('failed');
      if (isOpen) verdict = { ...verdict, message: verdict.message + STILL_OPEN };
      course.watch.look();
      difference = observation.difference(course);
    } else if (this.#open) await this.#endRow(status);

    const execution = this.#end(verdict, observation.heard, difference);
    if (observation.awaitsSave) {
      const later = this.#linger(observation).catch(() => undefined);
      return { ...execution, later: later.finally(() => this.#stop()) };
    }
    this.#stop();
    return execution;
  }

  async #linger(observation: Observation): Promise<Execution | undefined> {
    const late = await observation.lateVerdict();
    return late && this.#end(late, observation.heard, observation.difference(this.#course!, true));
  }

  async #fail(thrown: unknown): Promise<Execution> {
    const call = this.#call;
    const observation = this.#observation;
    if (this.#step?.terms.handler && call.was('started') && !this.#isOverdue) {
      const rejection = heardRejection(thrown);
      call.hear([rejection], [rejection]);
    }
    let difference: Difference | undefined;
    let isInDoubt = this.#isOverdue || !!this.#position.hasSaved;
    try {
      if (!isCallError(thrown)) this.#setting.onError?.(thrown, call.capability);
      if (this.#step && observation?.gesture) {
        // A page that saves as it is filled may have saved before the step failed.
        observation.judge();
        isInDoubt ||= mayHaveSaved(observation.heard);
        call.hear(observation.heard, []);
      }
    } catch {
      // Reading the page may be the very thing that threw.
    }
    observation?.stop();
    const isOpen = !!this.#open && (await this.#endRow(isInDoubt ? 'unknown' : 'failed'));
    try {
      this.#course?.watch.look();
      difference = observation?.difference(this.#course!);
    } catch {
      // The same holds here.
    }
    this.#stop();
    const cause =
      isOpen && isCallError(thrown)
        ? new CallError(thrown.code, thrown.message + STILL_OPEN)
        : thrown;
    const failure = toFailure(cause, call.was('started'), difference, isInDoubt);
    return executionAt(failure, call.position);
  }

  #stop(): void {
    this.#call.leave = undefined;
    this.#observation?.stop();
    this.#watch?.stop();
    this.#course?.watch.stop();
  }
}
