export interface Limits {
  /** Bytes in one request's input. */
  readonly messageBytes: number;
  /** Levels of nesting in one request's input. */
  readonly nesting: number;
  /** Characters of a handler's data that pass whole, and of the records in one window. */
  readonly resultChars: number;
  readonly recordIds: number;
  readonly waitingApprovals: number;
  /** How long a `confirm` function may take. */
  readonly approvalMs: number;
  readonly queuedWrites: number;
  readonly queueMs: number;
  /** How long a handler, or the person in a handoff, may take. */
  readonly handlerMs: number;
  /** How long the lists that live on a server may take, for one description. */
  readonly searchMs: number;
  /** How long to wait for a change, when nothing is expected. */
  readonly quietMs: number;
  readonly expectMs: number;
  /** How long `aria-busy` may prolong a wait. */
  readonly busyMs: number;
  /** Calls that have not ended. */
  readonly openCalls: number;
  /** Request ids of writes, within the replay window. */
  readonly requestIds: number;
}

export const DEFAULT_LIMITS: Limits = {
  messageBytes: 1_048_576,
  nesting: 32,
  resultChars: 65_536,
  recordIds: 200,
  waitingApprovals: 20,
  approvalMs: 3_600_000,
  queuedWrites: 256,
  queueMs: 60_000,
  handlerMs: 300_000,
  searchMs: 8000,
  quietMs: 600,
  expectMs: 2000,
  busyMs: 30_000,
  openCalls: 1024,
  requestIds: 50_000,
};
