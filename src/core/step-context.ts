import { boundedWait } from './bounded-wait.js';
import { coreError, type CallError } from './call-error.js';
import type { Call } from './call.js';
import { toOffer, type Consent } from './consent.js';
import type { Observation } from './observation.js';
import type { Offer, Proposal } from './proposal.js';
import type { Session } from './session.js';
import type { Binding } from './source.js';
import type { GestureWatch, PlanningContext, StepContext } from './step.js';
import type { Verdict } from './verdict.js';

/** What all the steps of one call share. */
export interface Shared {
  readonly call: Call;
  readonly consent: Consent;
  readonly binding: Binding;
  /** As it was approved: filling a form may change the words that describe it. */
  readonly description: string;
  readonly handlerMs: number;
  /** Whether the call's surface has left the page. */
  hasLeft(): boolean;
}

/** What a step may use of its call while the step is being worked out. */
export class CallForPlanning implements PlanningContext {
  protected readonly shared: Shared;

  constructor(shared: Shared) {
    this.shared = shared;
  }

  get signal(): AbortSignal {
    return this.shared.call.signal;
  }

  get session(): Session | undefined {
    return this.shared.call.session;
  }

  check(): void {
    this.shared.call.check();
    if (this.shared.hasLeft()) {
      throw coreError('ACTION_UNAVAILABLE', 'Its surface has left the page.');
    }
  }

  vouch(): Promise<void> | undefined {
    return this.shared.call.vouch();
  }

  extendTo(part: Proposal): boolean {
    return this.shared.consent.extendTo(this.offerOf(part));
  }

  async askAgain(proposal: Proposal): Promise<void> {
    await this.shared.consent.ask(this.offerOf(proposal));
    this.shared.call.enter('handler');
  }

  protected offerOf(proposal: Proposal): Offer {
    const { binding, description } = this.shared;
    return { ...toOffer(binding, proposal), description };
  }
}

/** What a step may use of its call while the step runs. */
export class CallForRunning extends CallForPlanning implements StepContext {
  /** Absent for a read in script, which needs no evidence. */
  readonly #observation: Observation | undefined;
  readonly #onFollow: () => void;
  #hasStarted = false;

  /** `onFollow` is told when a gesture's witnesses begin to follow the step. */
  constructor(shared: Shared, observation: Observation | undefined, onFollow: () => void) {
    super(shared);
    this.#observation = observation;
    this.#onFollow = onFollow;
  }

  start(): void {
    this.check();
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    this.shared.call.advance('started');
    this.shared.call.enter('handler');
  }

  covers(proposal: Proposal): boolean {
    return this.shared.consent.covers(this.offerOf(proposal));
  }

  async handOff(finished: Promise<void>): Promise<void> {
    const { call, handlerMs } = this.shared;
    const overdue = (): CallError =>
      coreError('HANDOFF_TIMEOUT', `The person did not finish within ${handlerMs / 1000} s.`);
    call.enter('handoff');
    await boundedWait(finished, handlerMs, overdue, call.signal);
    call.enter('handler');
  }

  follow(gesture: GestureWatch): void {
    this.#observation!.follow(gesture);
    this.#onFollow();
  }

  judge(): Verdict {
    this.look();
    return this.#observation!.judge();
  }

  look(): void {
    this.#observation?.look();
  }

  wake(): void {
    this.#observation?.wake();
  }
}
