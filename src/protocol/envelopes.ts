import type { DataRecord, Effect } from '../core/action.js';
import type { JsonObject, JsonSchema } from '../core/json.js';
import type { ActionError, Receipt, Stage } from '../core/receipt.js';
import type { Feedback } from '../core/change.js';
import type { OutOfUse } from '../core/out-of-use.js';
import type { PageInfo } from '../core/source.js';

export const SURFACE_PROTOCOL = 'pling.surface/0.1';

interface Envelope {
  readonly protocol: typeof SURFACE_PROTOCOL;
  readonly id: string;
}

export interface DescribeInput {
  readonly limit?: number;
  readonly offset?: number;
  readonly record?: string | readonly string[];
  readonly query?: string;
  readonly capabilities?: 'full' | 'changed';
}

export interface DescribeRequest extends Envelope {
  readonly method: 'describe';
  readonly input?: DescribeInput;
}

export interface InvokeRequest extends Envelope {
  readonly method: 'invoke';
  readonly capability: string;
  readonly input?: JsonObject;
  /** A retry under the same key joins the first call or gets its outcome. */
  readonly key?: string;
  /** Milliseconds after which to answer `pending` while the call goes on. Default: never. */
  readonly wait?: number;
}

/** Looks up an earlier invoke of the same agent and user, by its key or its request id. */
export interface ResultRequest extends Envelope {
  readonly method: 'result';
  readonly input: { readonly key: string } | { readonly request: string };
  readonly wait?: number;
}

export type SurfaceRequest = DescribeRequest | InvokeRequest | ResultRequest;

export interface Capability {
  readonly id: string;
  readonly description: string;
  readonly effect: Effect;
  readonly approval?: 'ask' | 'always';
  /** Absent without arguments. Never lists `record`. */
  readonly inputSchema?: JsonSchema;
  /** What its form holds now, where `data-pling-values` says so. */
  readonly values?: JsonObject;
  readonly source?: 'derived';
  /** A row action: the caller adds `input.record`, or `input.records` for a batch. */
  readonly record?: { readonly param: 'record'; readonly total: number };
  /** How many steps it takes, if it has several. */
  readonly flowSteps?: number;
  /** The person finishes it. */
  readonly handoff?: { readonly reason: string };
}

/** A list that its author described, or of which the records are not the whole. */
export interface ListSummary {
  readonly name: string;
  readonly description?: string;
  readonly partial?: true;
  /** How many of its rows are on the page. */
  readonly shown?: number;
  /** How many it has, where that is known. */
  readonly total?: number;
  /** The capability that searches all of it. */
  readonly search?: string;
  /** That search holds text, so the list shows only what matches. */
  readonly filtered?: true;
  /** Why its server gave no records. */
  readonly error?: string;
}

export interface Context {
  readonly page?: PageInfo;
  readonly regions: readonly never[];
  /** `scope` is the name of the record's list. */
  readonly records: readonly (DataRecord & { readonly scope?: string })[];
  readonly recordWindow?: {
    readonly offset: number;
    readonly limit: number;
    readonly returned: number;
    readonly total: number;
    readonly next?: number;
  };
  readonly recordIds: readonly string[];
  readonly recordIdsTotal: number;
  /** With no `query`, it counts the rows that are not on the page too. */
  readonly recordsTotal: number;
  /** Some list has more records than these windows can reach. */
  readonly partial?: true;
  readonly lists?: readonly ListSummary[];
  readonly state: JsonObject;
  readonly feedback: readonly Feedback[];
  readonly feedbackTotal: number;
  readonly unavailable: readonly OutOfUse[];
  readonly unavailableTotal: number;
}

export interface Description {
  readonly protocol: typeof SURFACE_PROTOCOL;
  readonly app?: string;
  readonly capabilities: readonly Capability[];
  readonly capabilitiesUnchanged?: true;
  readonly capabilitiesTotal?: number;
  /** A call is loading another page, so this one is about to go, or is not complete yet. */
  readonly loading?: true;
  readonly context: Context;
}

export interface After {
  readonly capabilities?: readonly Capability[];
  readonly capabilitiesOmitted?: number;
  readonly records?: readonly DataRecord[];
  readonly recordsOmitted?: number;
  readonly state?: JsonObject;
}

export type ActionResult =
  | { readonly result: Receipt }
  | { readonly error: ActionError }
  | { readonly pending: { readonly stage: Stage } };

export interface Success<Result> extends Envelope {
  readonly ok: true;
  readonly result: Result;
  readonly after?: After;
  /** The outcome of an earlier call under the same key: nothing ran again. */
  readonly replayed?: true;
}

/** This request never reached an action. */
export interface ProtocolFailure extends Envelope {
  readonly ok: false;
  readonly error: {
    readonly code: string;
    readonly message: string;
    readonly retryAfterMs?: number;
    /** A gateway sent the request on and got no answer, so it may have reached an action after all. */
    readonly outcome?: 'unknown';
  };
}

export type DescribeResponse = Success<Description> | ProtocolFailure;
export type InvokeResponse = Success<ActionResult> | ProtocolFailure;
export type SurfaceResponse = DescribeResponse | InvokeResponse;
