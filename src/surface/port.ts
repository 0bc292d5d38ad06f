import type { Dispose } from '../core/action.js';
import type { Stage } from '../core/receipt.js';
import type { Session } from '../core/session.js';
import type { Voucher } from '../core/voucher.js';
import type { Capability, SurfaceResponse } from '../protocol/envelopes.js';

/** What a transport knows about one request. Nothing here is read from the envelope. */
export interface Caller {
  /** Verified by the transport. The surface's own session, if it has one, still bounds it. */
  readonly session?: Session;
  /** `bridge`, `console`, `webmcp`, `parent`, `devtools`; default `script`. */
  readonly transport?: string;
  /** The transport's own name for the request, such as a frame's `callId`. */
  readonly callId?: string;
  /** Cancels the call, whether this request began it or joined it. A lost connection must not. */
  readonly signal?: AbortSignal;
  /**
   * Unix milliseconds on this clock. After it the call neither starts nor opens a prompt.
   * A call that has begun to wait for a person, or told `onPending`, has that wait's limit instead.
   */
  readonly deadline?: number;
  /**
   * Told when the call begins to wait for a person, for earlier writes or for a page to load.
   * `replayed`: this request is a retry that joined the call, so its answer will say so.
   */
  readonly onPending?: (stage: Stage, replayed?: boolean) => void;
  /**
   * @internal Asks the transport to find out whether this request's answer reaches the agent,
   * before that answer is given. The function that it returns says what is known so far. Without
   * this, an answer arrives unless `signal` aborts.
   */
  readonly trackAnswer?: () => () => AnswerFate;
  /** @internal Asked before the request is read, and again before its call starts. */
  readonly voucher?: Voucher;
}

/** `underway` covers the time before the answer is given, too. The other two are final. */
export type AnswerFate = 'underway' | 'arrived' | 'lost';

/** A surface as its transports see it. */
export interface SurfacePort {
  readonly app: string | undefined;
  /** Never rejects. */
  handle(envelope: unknown, caller?: Caller): Promise<SurfaceResponse>;
  /** Every exposed capability, available now or not, before any caller's scope. Rows count 0. */
  catalog(only?: ReadonlySet<string>): readonly Capability[];
  /** Reports that `catalog()` may differ: in these ids, if it names any. Compare before acting. */
  onCatalogChange(listener: (ids?: readonly string[]) => void): Dispose;
  /** Gives a promise while a large page is being indexed, which `catalog()` would finish at once. */
  catchUp(): Promise<void> | undefined;
  /** The callers of all that `withdraw` could still end. */
  callers(): Caller[];
  /** Withdraws the prompts, and aborts the handlers, of the calls whose caller matches. */
  withdraw(matches: (caller: Caller) => boolean, code: WithdrawCode): void;
}

export type WithdrawCode = 'CANCELLED' | 'SESSION_REVOKED' | 'USER_CHANGED' | 'PAGE_CLOSED';
