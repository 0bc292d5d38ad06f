import type { Heard } from '../core/heard.js';
import type { Stage } from '../core/receipt.js';
import type { RowChange } from '../core/change.js';
import type { Access } from './access.js';
import type { AuditFacts } from './audit.js';
import type { Caller } from './port.js';
import type { SurfaceResponse } from '../protocol/envelopes.js';

/** One request on its way through the surface. */
export interface Exchange extends AuditFacts {
  readonly id: string;
  readonly app: string | undefined;
  readonly caller: Caller;
  /** The rows that it changed, for devtools. */
  rows?: readonly RowChange[];
  /** What `admit` last gave. */
  access?: Access;
  /** Checks the sessions as they stand now. */
  readonly admit: () => Access;
  /** Waits ahead of its call. Throws if the request was withdrawn meanwhile. */
  hold(wait: Promise<void>): Promise<void>;
  readonly enter: (stage: Stage) => void;
  /** Tells devtools what a step's witnesses heard, and which of it decided. */
  hear(heard: readonly Heard[], decided: readonly Heard[]): void;
  /** Tells the audit sink and devtools. */
  report(response: SurfaceResponse): void;
}
