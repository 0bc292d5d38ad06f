import type { RunContext } from './action.js';
import type { Witness } from './heard.js';
import type { RowChange } from './change.js';
import type { Proposal } from './proposal.js';
import type { Terms, Verdict } from './verdict.js';

/** One thing that a call does, and that gets a verdict of its own. */
export interface Step {
  readonly terms: Terms;
  /** A handler's own check, and how many milliseconds it may take to hold. */
  readonly check?: { readonly holds: () => boolean; readonly timeout?: number };
  /** Gives a handler's data, or ends once the last gesture is made. Throws to fail the call. */
  run(context: StepContext): unknown;
}

/** A step that is worked out at its turn, from the page as earlier ones have left it. */
export interface LaterStep {
  /** Throws if the call cannot go on. */
  ready(context: PlanningContext): Step | Promise<Step>;
  /**
   * Called once, on the last step that its row reached. After a failure it closes what the steps
   * opened, and gives whether some of that is still open. After a success it closes them only if
   * `canGoOn` says that a batch's next row is out of reach.
   */
  end?(status: Verdict['status'], canGoOn?: () => boolean): Promise<boolean> | undefined;
}

export type PlannedStep = Step | LaterStep;

export const readied = (planned: PlannedStep, context: PlanningContext): Step | Promise<Step> =>
  'ready' in planned ? planned.ready(context) : planned;

/** What a step may use of its call while the step is being worked out. */
export interface PlanningContext extends RunContext {
  /** Throws if the call may no longer go on. */
  check(): void;
  /** Call before a gesture that sends. Unless it gives nothing, await it, then read the page again. */
  vouch(): Promise<void> | undefined;
  /** Whether this part of the call needs no approval, or has it from that of the whole. */
  extendTo(part: Proposal): boolean;
  /** Shows the person what the step would send now. Throws unless they agree. */
  askAgain(proposal: Proposal): Promise<void>;
}

export interface StepContext extends PlanningContext {
  /**
   * Call immediately before anything that cannot be undone. Throws if the call was cancelled,
   * revoked or is past its deadline. A failure before it means that nothing happened.
   */
  start(): void;
  /** Whether this needs no approval, or has it. */
  covers(proposal: Proposal): boolean;
  /** Waits for the person's part. Throws if they take too long, or the call is withdrawn. */
  handOff(finished: Promise<void>): Promise<void>;
  /** Has the step judged by what a gesture's witnesses hear, and by what changes from now on. */
  follow(gesture: GestureWatch): void;
  /** The verdict, were nothing more to be heard. */
  judge(): Verdict;
  /** Reads the page now, while it is known whose work the running code is. */
  look(): void;
  /** Says that a witness may have heard something. */
  wake(): void;
}

/** What only the one who operates the page can know of a step. */
export interface GestureWatch {
  readonly witnesses: readonly Witness[];
  /** A form is being filled, so what changes beside its records only mirrors the typing. */
  readonly filling: boolean;
  /** A save has ended, so the page's changes from now on are no longer optimistic updates. */
  readonly saveEnded: boolean;
  /** Whether the code that is running now is this step's work. */
  owns(): boolean;
  /** `typed` holds nothing but what the step put in a control. `other` is not the step's row. */
  roleOf(row: RowChange): 'own' | 'typed' | 'other';
  isTyped(stateKey: string): boolean;
  isBlank(field: string): boolean;
  /** The call has been answered. From now on only work that is traced to it is its own. */
  detach(): void;
  /** Tidies the page after the verdict. The next call waits for it. */
  settle(verdict: Verdict): Promise<void> | void;
  stop(): void;
}
