/** A value that a call changed. It has no `before` in an added record, no `after` in a removed. */
export interface ValueChange {
  readonly label: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

export interface FormChange extends ValueChange {
  /** The value itself, where `after` is a choice's caption. */
  readonly sent: unknown;
}

export interface RecordChange {
  readonly kind: 'added' | 'removed' | 'updated';
  readonly id: string;
  /** The first text that an update left as it was, to know the record by. */
  readonly name?: string;
  readonly values: readonly ValueChange[];
}

/** What a call left on the page. While its digest is the same, nothing has changed that since. */
export interface Footprint {
  readonly rows: readonly (readonly [list: string, id: string])[];
  readonly state: readonly string[];
  readonly digest: string;
  /** A digest of the call's records as their server gave them, if the page shows none of them. */
  readonly served?: string;
}

export const OUTCOMES = ['running', 'done', 'failed', 'unknown', 'denied', 'expired'] as const;

/** One write, as the person is shown it. It is stored, so a change of its shape needs a new version. */
export interface Entry {
  /** Begins with `at`, so that ids sort by time. */
  readonly id: string;
  /** Unix milliseconds. */
  readonly at: number;
  readonly app: string;
  /** Empty on a page with no sign-in. Absent until the page knows its user. */
  readonly user?: string;
  /**
   * A digest of the call's id in the outcome record. A page that the call loaded finds it by this.
   */
  readonly call: string;
  readonly agent?: string;
  readonly capability: string;
  readonly description: string;
  /** The ids of the records that it was aimed at. */
  readonly targets: readonly string[];
  readonly outcome: (typeof OUTCOMES)[number];
  readonly message?: string;
  readonly records: readonly RecordChange[];
  /** How many more records changed. */
  readonly more: number;
  /** What it was to change in its form. That is shown only once it is done, as part of `values`. */
  readonly form: readonly FormChange[];
  /** What it changed outside records. */
  readonly values: readonly ValueChange[];
  /** Present while it can be undone. */
  readonly undo?: { readonly result?: unknown; readonly footprint: Footprint };
  /** How far its one Undo got. */
  readonly undoing?: 'begun' | 'done' | 'failed';
}
