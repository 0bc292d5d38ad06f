import type { DataRecord, Effect } from './action.js';
import type { JsonObject } from './json.js';
import type { Session } from './session.js';

export interface ApprovalRequest {
  /** The capability. */
  readonly id: string;
  readonly description: string;
  readonly effect: Effect;
  /** Under `ask`, the person may allow the capability for the rest of the session. */
  readonly approval: 'ask' | 'always';
  /** Exactly what will run. */
  readonly args: JsonObject;
  readonly record?: DataRecord;
  readonly session?: Session;
  /** Aborts when the request is withdrawn. Close the prompt then: its answer is ignored. */
  readonly signal: AbortSignal;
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
