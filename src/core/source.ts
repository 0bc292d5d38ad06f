import type {
  Availability,
  ConfirmMode,
  DataRecord,
  Dispose,
  Effect,
  Expectation,
  ServerList,
} from './action.js';
import type { Feedback, RowChange } from './change.js';
import type { StandardSchema } from './input-type.js';
import type { JsonObject, JsonSchema } from './json.js';
import type { Proposal, Ticks } from './proposal.js';
import type { Allows } from './session.js';
import type { PlannedStep, Step } from './step.js';

/** With `ids`, only the schemas and descriptions of these bindings may differ. There may be none. */
export type ChangeListener = (ids?: readonly string[]) => void;

/** Where declarations come from: script or markup. No member's cost may grow with a list. */
export interface Source {
  /** Catches up with the page. Called before each round of reads, so it must be cheap at rest. */
  sync(): void;
  /** Spares `sync` a long task. Gives a promise while a large change is being read in short ones. */
  catchUp?(): Promise<void> | undefined;
  binding(id: string): Binding | undefined;
  bindings(): Iterable<Binding>;
  lists(): Iterable<RecordList>;
  states(): Iterable<StateEntry>;
  feedback(): readonly Feedback[];
  page?(): PageInfo;
  /** Runs the page's code as no call's work. */
  aside?<Result>(act: () => Result): Promise<Awaited<Result>>;
  /** The rows that are ticked. It visits every row, so it is for a prompt alone. */
  ticks?(): Ticks;
  /** Starts following changes. `onActivity` says that something may have changed. */
  watch(target: WatchTarget, onActivity: () => void): Watch;
  /** Reports that a binding came, went or changed. May over-report. */
  onChange(listener: ChangeListener): Dispose;
}

/** An action as the executor runs it. A row action is one binding for all its rows. */
export interface Binding {
  readonly id: string;
  readonly description: string;
  readonly effect: Effect;
  readonly confirm: ConfirmMode;
  readonly expect?: Expectation | 'none';
  /** Read from markup: it returns no data of its own, so even a read is observed. */
  readonly derived?: boolean;
  /** Present on a row action. */
  readonly rows?: { readonly total: number; has(record: string): boolean };
  /** The names of its steps, if it has several. */
  readonly steps?: readonly string[];
  /** What the person is asked to finish. */
  readonly handoff?: string;
  /** The ids of the actions that it leads to. */
  readonly offers?: readonly string[];
  /** Validates in place of `schema()` when present. */
  readonly standard?: StandardSchema;
  /**
   * Never lists `record`, nor anything that requires a capability outside `allows`. With no
   * `allows`, all restricted parts are left out. Returning the same object while nothing changed
   * saves compiling it.
   */
  schema(record?: string, allows?: Allows): JsonSchema | undefined;
  /** `prepare` checks the arguments in place of `schema()`, against controls that may yet change. */
  hasControls?(record: string | undefined): boolean;
  /** What its form holds now, if the author lets that be shown. */
  values?(allows: Allows): JsonObject | undefined;
  /** Present on an action that shares the page with the person. Called as a call arrives. */
  watchPerson?(record: string | undefined): PersonWatch;
  /** A row action with no `record` is available while it has rows. */
  availability(record?: string): Availability;
  /** The author's words for a call with these arguments. */
  preview?(input: JsonObject): unknown;
  /** The step that takes back the call whose handler gave this. */
  undo?(result: unknown): Step;
  /** Works out what would run, touching nothing. Called again after approval, to find drift. */
  prepare(input: JsonObject, record: string | undefined, allows: Allows): Prepared;
}

/** Watches the person while a call waits to start. */
export interface PersonWatch {
  /** Nothing if they are not typing. `signal` is asked for only then, since it is costly to make. */
  whenPaused(signal: () => AbortSignal): Promise<void> | undefined;
  /** Throws if they have moved to another record. */
  check(): void;
  stop(): void;
}

export interface Prepared extends Proposal {
  /** In order. Most often there is one. */
  readonly steps: readonly PlannedStep[];
}

export interface RecordList {
  readonly name: string;
  readonly description?: string;
  readonly requires?: string;
  /** The rows that it can give. */
  readonly total: number;
  /** Present when the page says that the list has more rows. `total` is absent if it is not known. */
  readonly whole?: { readonly total?: number };
  /** The action that searches all of it. */
  readonly search?: string;
  /** That search holds text, so it shows only what matches. */
  readonly isFiltered?: boolean;
  /** In page order. */
  ids(offset: number, limit: number): readonly string[];
  get(id: string, allows: Allows): DataRecord | undefined;
}

export interface NamedServerList {
  readonly name: string;
  readonly requires?: string;
  readonly search: ServerList['search'];
}

export interface StateEntry {
  readonly key: string;
  readonly requires?: string;
  read(): unknown;
}

export interface PageInfo {
  readonly path?: string;
  readonly title?: string;
}

export interface WatchTarget {
  readonly action: string;
  readonly record?: string;
}

export interface Watch {
  /** The net change since the watch began. A row rendered again with equal fields is no change. */
  rows(allows: Allows): readonly RowChange[];
  reordered(): boolean;
  /** The page says that it is still working (`aria-busy`). */
  busy(): boolean;
  /** The tab is hidden, where pages put off their work. */
  hidden(): boolean;
  stop(): void;
}
