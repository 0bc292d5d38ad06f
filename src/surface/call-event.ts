import type { Testimony } from '../core/heard.js';
import type { Stage } from '../core/receipt.js';
import type { RowChange } from '../core/change.js';
import type { Caller } from './port.js';
import type { SurfaceResponse } from '../protocol/envelopes.js';

/** One step of a request, for devtools. `call` numbers the requests of one surface. */
export type CallEvent = { readonly call: number } & (
  | { readonly type: 'request'; readonly envelope: unknown; readonly caller: Caller }
  /** A stage began. The last one before a failure is the one that stopped the call. */
  | { readonly type: 'stage'; readonly stage: Stage }
  /** What the witnesses heard of one step, sent before the response that rests on it. */
  | { readonly type: 'heard'; readonly testimony: readonly Testimony[] }
  /** A call that was answered `pending` gets a second response when it ends. */
  | {
      readonly type: 'response';
      readonly response: SurfaceResponse;
      readonly rows?: readonly RowChange[];
    }
);
