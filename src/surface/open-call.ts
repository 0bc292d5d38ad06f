import { CallError } from '../core/call-error.js';
import type { Call } from '../core/call.js';
import { setLazyTimer } from '../core/lazy-timer.js';
import type { Stage } from '../core/receipt.js';
import type { Allows, Session } from '../core/session.js';
import { requireScope, type Access } from './access.js';
import type { Exchange } from './exchange.js';
import type { Invocation } from './invocation.js';
import type { Caller, WithdrawCode } from './port.js';
import { SURFACE_PROTOCOL, type ActionResult, type InvokeResponse } from '../protocol/envelopes.js';

const WITHDRAWN: Record<WithdrawCode, string> = {
  CANCELLED: 'The call was cancelled.',
  SESSION_REVOKED: 'The session was revoked.',
  PAGE_CLOSED: 'The page was closed or left.',
};

export const withdrawal = (code: WithdrawCode): CallError => new CallError(code, WITHDRAWN[code]);

interface Waiter {
  readonly caller: Caller;
  answer(response: InvokeResponse): void;
}

/** An invocation that has not ended, and the requests that wait for it. */
export class OpenCall implements Call {
  readonly requestId: string;
  readonly capability: string;
  readonly record: string | undefined;
  readonly session: Session | undefined;
  claim?: () => Promise<void>;
  stage: Stage = 'replay';
  started = false;
  /** An executor reports to this call. If none does, we cannot know what it has started. */
  taken = false;
  /** Some request was answered before the call ended. */
  outlived = false;
  /** The callers who began or joined it, of whom any may withdraw it. */
  readonly callers = new Set<Caller>();
  readonly #exchange: Exchange;
  readonly #waiters = new Set<Waiter>();
  #access: Access;
  #deadline: number;
  #reason: CallError | undefined;
  #response: InvokeResponse | undefined;
  #controller: AbortController | undefined;
  #expiry: ReturnType<typeof setTimeout> | undefined;

  constructor(invocation: Invocation, exchange: Exchange, access: Access) {
    this.#exchange = exchange;
    this.requestId = exchange.id;
    this.capability = invocation.capability;
    this.record = invocation.record;
    this.session = access.session;
    this.#access = access;
    this.#deadline = exchange.caller.deadline ?? Infinity;
  }

  readonly allows: Allows = (id) => this.#access.allows(id);

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#reason) this.#controller.abort(this.#reason);
    return this.#controller.signal;
  }

  /** Nobody is waiting for it any more. */
  get unattended(): boolean {
    return !this.#waiters.size;
  }

  abort(reason: CallError): void {
    this.#reason ??= reason;
    this.#controller?.abort(this.#reason);
    // One that has not started ends by itself at once, and that answer is the certain one.
    if (!this.started) return;
    this.outlived ||= !this.unattended;
    for (const waiter of this.#waiters) waiter.answer(this.#inDoubt());
  }

  /** Throws unless the sessions hold and still allow this call. */
  checkAccess(): void {
    this.#access = this.#exchange.admit();
    if (this.#access.session?.userId !== this.session?.userId) throw withdrawal('SESSION_REVOKED');
    requireScope(this.#access, this.capability, this.record);
  }

  check(): void {
    this.taken = true;
    if (this.#reason) throw this.#reason;
    if (Date.now() > this.#deadline) {
      throw new CallError(
        'DEADLINE_EXCEEDED',
        'The page was too late, so nothing ran. Call again.',
      );
    }
    this.checkAccess();
  }

  enter(stage: Stage): void {
    this.stage = stage;
    this.started ||= stage === 'handler';
    this.#exchange.enter(stage);
    if (stage !== 'approval' && stage !== 'queue') return;
    if (stage === 'approval' || this.#exchange.caller.onPending) this.#deadline = Infinity;
    for (const { caller } of this.#waiters) caller.onPending?.(stage);
    const left = (this.session?.expiresAt ?? Infinity) - Date.now();
    // Longer delays overflow a timer, and outlast any wait of ours.
    if (left < 2 ** 30) this.#expiry ??= setTimeout(() => this.review(), left + 1);
  }

  /** Withdraws the call if its session or scope no longer holds. */
  review(): void {
    try {
      this.checkAccess();
    } catch (error) {
      this.abort(error as CallError);
    }
  }

  /** Answers when the call ends, or with `pending` after `wait` milliseconds. */
  join(caller: Caller, wait: number | undefined): Promise<InvokeResponse> {
    if (this.#response) return Promise.resolve(this.#response);
    if (this.#reason && this.started) return Promise.resolve(this.#inDoubt());
    return new Promise((resolve) => {
      const { signal } = caller;
      const cancel = (): void => this.abort(withdrawal('CANCELLED'));
      const stopTimer = wait === undefined ? undefined : setLazyTimer(() => giveHandle(), wait);
      const waiter: Waiter = {
        caller,
        answer: (response) => {
          stopTimer?.();
          signal?.removeEventListener('abort', cancel);
          this.#waiters.delete(waiter);
          resolve(response);
        },
      };
      const giveHandle = (): void => {
        this.outlived = true;
        waiter.answer(this.respond({ pending: { stage: this.stage } }));
      };
      this.#waiters.add(waiter);
      this.#remember(caller);
      signal?.addEventListener('abort', cancel);
      if (signal?.aborted) cancel();
      else if (this.stage === 'approval' || this.stage === 'queue') caller.onPending?.(this.stage);
    });
  }

  end(response: InvokeResponse): void {
    this.#response = response;
    clearTimeout(this.#expiry);
    for (const waiter of this.#waiters) waiter.answer(response);
  }

  respond(result: ActionResult): InvokeResponse & { ok: true } {
    return { protocol: SURFACE_PROTOCOL, id: this.requestId, ok: true, result };
  }

  /** Polling must not pile up callers, so each session and transport is kept once. */
  #remember(caller: Caller): void {
    for (const { session, transport } of this.callers) {
      if (transport === caller.transport && session?.sessionId === caller.session?.sessionId)
        return;
    }
    this.callers.add(caller);
  }

  #inDoubt(): InvokeResponse {
    const { code, message } = this.#reason!;
    return this.respond({
      error: {
        code,
        message: `${message} It had started and may yet finish: look up its result.`,
        started: true,
        unknown: true,
      },
    });
  }
}
