import type { DataRecord, Effect } from './action.js';
import type { JsonObject } from './json.js';
import type { Session } from './session.js';
import type { Wordings } from './wording.js';

export interface ApprovalRequest {
  /** The capability. */
  readonly id: string;
  readonly description: string;
  /** What the action's `preview` says of this call. */
  readonly preview?: string;
  readonly effect: Effect;
  /** Under `ask`, the person may allow the capability for the rest of the session. */
  readonly approval: 'ask' | 'always';
  /** Exactly what will run. */
  readonly args: JsonObject;
  /** @internal */
  readonly wordings?: Wordings;
  readonly record?: DataRecord;
  /** The rows of a batch, in the order in which they will run. */
  readonly records?: readonly DataRecord[];
  /** The rows that are ticked, on which it may act: the first 100, and how many there are. */
  readonly selection?: { readonly records: readonly DataRecord[]; readonly total: number };
  /** The fields that hold the person's unsent edits. Approving lets the call use their form. */
  readonly edits?: readonly string[];
  /** Present when it is asked again: the values that changed while the form was filled. */
  readonly changed?: readonly string[];
  readonly session?: Session;
  /** Aborts when the request is withdrawn. Close the prompt then: its answer is ignored. */
  readonly signal: AbortSignal;
  /**
   * @internal Call just before showing it. Waits for earlier writes and for a pause in typing, and
   * gives the request as it stands then. Never rejects: one that no longer stands is withdrawn.
   * Absent when the call keeps its turn among the writes while it asks, as in the middle of a form.
   */
  readonly refresh?: () => Promise<Omit<ApprovalRequest, 'signal'>>;
  /** @internal While the page is offline, it cannot learn whether the request was withdrawn. */
  readonly isOffline?: () => boolean;
}

/**
 * `'always'` approves an `ask` request for the session, and denies any other.
 * The long form also says how the person answered, for the audit event.
 */
export type Decision =
  | boolean
  | 'always'
  | { readonly decision: boolean | 'always' | 'expired'; readonly method?: string };

export type Confirm = (request: ApprovalRequest) => Decision | Promise<Decision>;
