import type { Fields } from './action.js';

/** Stands for text that left the page before anyone looked whether a stylesheet hid it. */
export const UNSEEN = '\ufffc';

export interface Feedback {
  /** Stable while the same element or field carries the message. */
  readonly id: string;
  readonly message: string;
  readonly severity: 'error' | 'warning' | 'info' | 'success';
  readonly field?: string;
  readonly source?: 'aria';
}

/** An added row has no `before`, and a removed row no `after`. */
export interface RowChange {
  readonly list: string;
  readonly id: string;
  readonly before?: Fields;
  readonly after?: Fields;
}
