import { abortable } from './bounded-wait.js';
import type { Successor } from './declarations.js';
import type { Departure } from './departure.js';
import type { Heard } from './heard.js';
import type { Position } from './position.js';
import type { Offer } from './proposal.js';
import type { Execution, Stage } from './receipt.js';
import type { Allows, Session } from './session.js';
import type { PlannedStep } from './step.js';
import type { Voucher } from './voucher.js';

/** In order. A call skips those that it does not need, and may settle from any. */
const STATES = ['admitted', 'prepared', 'approved', 'claimed', 'started', 'settled'] as const;

export type CallState = (typeof STATES)[number];

/**
 * One call's lifecycle. The executor moves it through its states. By itself it has no bounds, as
 * for a direct use of the executor; a surface's calls add a session, a deadline and a key.
 */
export class Call {
  readonly requestId: string = '';
  readonly capability: string;
  readonly record?: string;
  /** The rows of a batch, in place of `record`. */
  readonly records?: readonly string[];
  readonly session: Session | undefined;
  /** @internal Finer than the state: the check or the wait that it is in. */
  stage: Stage = 'replay';
  /** @internal What it runs, from `prepared` on. */
  steps: readonly PlannedStep[] = [];
  /** @internal What those steps would do. */
  offer: Offer | undefined;
  /** @internal What its last step gave, as it is: a handler's data. */
  data: unknown;
  /** @internal How many of a list's rows the page's author wants an agent to be given unasked. */
  recordLimit: number | undefined;
  /** @internal The step and row that it has reached, if it has several of either. */
  position: Position | undefined;
  /** @internal The person's answer, from `approved` on, or with a denial. */
  approval: Execution['approval'];
  /**
   * @internal Present while witnesses follow a gesture. Call it as the page or the surface goes: it
   * gives what the next one needs to finish the call.
   */
  leave: (() => Departure | undefined) | undefined;
  /** @internal Reserves the call's key, so that a retry cannot run too. Absent without a key. */
  claim: (() => Promise<void>) | undefined;
  /**
   * @internal Confirms that the call still stands. Absent if its transport hears of a withdrawal,
   * or a change of user, at once.
   */
  voucher: Voucher | undefined;
  readonly #states: CallState[] = ['admitted'];
  #reason: Error | undefined;
  #controller: AbortController | undefined;

  constructor(capability: string, session?: Session) {
    this.capability = capability;
    this.session = session;
  }

  readonly allows: Allows = (id) => this.inScope(id);

  /** Its reason is a `CallError`. */
  get signal(): AbortSignal {
    // Made late: most handlers never ask, and a signal is costly to make.
    this.#controller ??= new AbortController();
    if (this.#reason) this.#controller.abort(this.#reason);
    return this.#controller.signal;
  }

  abort(reason: Error): void {
    this.#reason ??= reason;
    this.#controller?.abort(this.#reason);
  }

  /** Throws unless the call may still start a step. */
  check(): void {
    if (this.#reason) throw this.#reason;
  }

  /** @internal Gives nothing if the call is known to stand. Else a wait, which a withdrawal ends. */
  vouch(): Promise<void> | undefined {
    const vouching = this.voucher?.vouch();
    return vouching && abortable(vouching, this.signal);
  }

  enter(stage: Stage): void {
    this.stage = stage;
  }

  /** @internal */
  get state(): CallState {
    return this.#states.at(-1)!;
  }

  /** @internal A state that is not ahead changes nothing, so a call never goes back. */
  advance(state: CallState): void {
    if (STATES.indexOf(state) > STATES.indexOf(this.state)) this.#states.push(state);
  }

  /** @internal Whether it is, or ever was, in this state. */
  was(state: CallState): boolean {
    return this.#states.includes(state);
  }

  /** @internal Told what a step's witnesses heard, and which of it decided. */
  hear(_heard: readonly Heard[], _decided: readonly Heard[]): void {}

  /** @internal What its caller may use on a surface that replaced the call's own, if anything. */
  allowsOn(_successor: Successor): Allows | undefined {
    return this.allows;
  }

  /** @internal */
  protected inScope(_id: string): boolean {
    return true;
  }
}

let handed: Call | undefined;
const taken = new WeakSet<Call>();

/**
 * `execute: (id, args) => executor.execute(id, args)` drops the third argument, and with it
 * cancellation and scope. So the call is also left here while `execute` runs synchronously.
 */
export function handOver<Result>(call: Call, execute: () => Result): Result {
  handed = call;
  try {
    return execute();
  } finally {
    handed = undefined;
  }
}

/** The call that was handed over, or a new one for a direct use of the executor. */
export function takeCall(given: Call | undefined, capability: string): Call {
  const call = given ?? handed ?? new Call(capability);
  handed = undefined;
  taken.add(call);
  return call;
}

/**
 * Whether an executor advances this call's states. If none does, its states say nothing of what has
 * run.
 */
export const isTaken = (call: Call): boolean => taken.has(call);
