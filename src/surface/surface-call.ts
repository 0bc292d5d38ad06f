import type { CallError } from '../core/call-error.js';
import { Call, type CallState } from '../core/call.js';
import type { Declarations, Successor } from '../core/declarations.js';
import type { Heard } from '../core/heard.js';
import { setLazyTimer } from '../core/lazy-timer.js';
import { errorAt } from '../core/position.js';
import type { Stage } from '../core/receipt.js';
import type { Allows } from '../core/session.js';
import type { Viewer } from '../core/view.js';
import type { StoredOutcome } from '../outcomes/store.js';
import { codedError } from '../protocol/coded-error.js';
import { SURFACE_PROTOCOL, type ActionResult, type InvokeResponse } from '../protocol/envelopes.js';
import { accessOn, requireScope, seesContext, type Access } from './access.js';
import type { Exchange } from './exchange.js';
import type { Invocation } from './invocation.js';
import type { AnswerFate, Caller } from './port.js';
import { trackAnswer } from './unanswered.js';
import { withdrawal } from './withdrawal.js';

/** The stages that callers are told of, since they may last. */
const WAITS: readonly Stage[] = ['approval', 'queue', 'handoff', 'load'];

/**
 * An equal call that comes sooner was sent beside the first on purpose. A later one is a client
 * that gave up without saying so.
 */
const RESEND_AFTER_MS = 1000;

interface Waiter {
  readonly caller: Caller;
  readonly since: number;
  readonly fate: (() => AnswerFate) | undefined;
  answer(response: InvokeResponse): void;
}

/** A call within a surface's bounds, and the requests that wait for it. */
export class SurfaceCall extends Call {
  override readonly requestId: string;
  override readonly record: string | undefined;
  override readonly records: readonly string[] | undefined;
  readonly invocation: Invocation;
  readonly exchange: Exchange;
  /** What its outcome is filed under: its own id, then those of the retries that joined it. */
  readonly ids: [string, ...string[]];
  /**
   * For a write with no key: a digest of its agent, capability and arguments, which retries share.
   */
  readonly twin: string | undefined;
  /** Some request was answered before it settled. */
  outlived = false;
  /** It has begun to load another page, or its surface was replaced. */
  crossed = false;
  /** Its user signed out while it was open, so its outcome is kept without the page's text. */
  erased = false;
  /** The capability ids in its scope that unlocked restricted context for it. */
  readonly needs = new Set<string>();
  /** The outcome of an earlier call under its key, which it answers with. */
  earlier: StoredOutcome | undefined;
  /** Told just before its first gesture, or its handler. */
  onStart: (() => void) | undefined;
  override readonly allows = this.#noting((id) => this.inScope(id));
  readonly #page: Declarations;
  readonly #callers = new Set<Caller>();
  readonly #waiters = new Set<Waiter>();
  readonly #onSettled: (() => void)[] = [];
  #access: Access;
  #deadline: number;
  #response: InvokeResponse | undefined;
  #expiry: ReturnType<typeof setTimeout> | undefined;

  constructor(
    page: Declarations,
    invocation: Invocation,
    exchange: Exchange,
    access: Access,
    names: { readonly id: string; readonly twin: string | undefined },
  ) {
    super(invocation.capability, access.session);
    this.requestId = exchange.id;
    this.record = invocation.record;
    this.records = invocation.records;
    this.invocation = invocation;
    this.exchange = exchange;
    this.ids = [names.id];
    this.twin = names.twin;
    this.#page = page;
    this.#access = access;
    this.#deadline = exchange.caller.deadline ?? Infinity;
    this.voucher = exchange.caller.voucher;
  }

  /** Those who began or joined it, of whom any may withdraw it. */
  get callers(): Caller[] {
    return [...new Set([...this.#callers, ...[...this.#waiters].map(({ caller }) => caller)])];
  }

  /** Whether an equal call with no key is a retry of this one, and not a second one. */
  get awaitsRetry(): boolean {
    const started = this.was('started');
    if (this.state === 'settled' || (!started && this.signal.aborted)) return false;
    return [...this.#waiters].every(
      ({ fate, since }) => fate?.() === 'lost' || (started && Date.now() - since > RESEND_AFTER_MS),
    );
  }

  override advance(state: CallState): void {
    if (state === 'started' && !this.was(state)) this.onStart?.();
    super.advance(state);
  }

  override abort(reason: CallError): void {
    super.abort(reason);
    // One that has not started ends by itself at once, and that answer is the certain one.
    if (!this.was('started')) return;
    this.outlived ||= this.#waiters.size > 0;
    const response = this.cutOff(reason, 'It had started and may yet finish: look up its result.');
    for (const waiter of this.#waiters) waiter.answer(response);
  }

  /** What can be said of it while its step is still under way. */
  cutOff({ code, message }: CallError, advice: string): InvokeResponse {
    const error = { code, message: `${message} ${advice}`, started: true, unknown: true } as const;
    return this.respond({ error: errorAt(error, this.position) });
  }

  override check(): void {
    super.check();
    if (Date.now() > this.#deadline) {
      throw codedError('DEADLINE_EXCEEDED', 'The page was too late, so nothing ran. Call again.');
    }
    this.#checkSessions();
    this.#checkScope();
  }

  override enter(stage: Stage): void {
    super.enter(stage);
    this.exchange.enter(stage);
    // The deadline bounds the start, and not the gestures that follow it.
    if (stage === 'handler') this.#deadline = Infinity;
    this.crossed ||= stage === 'load';
    if (!WAITS.includes(stage)) return;
    if (stage === 'approval' || this.exchange.caller.onPending) this.#deadline = Infinity;
    for (const { caller } of this.#waiters) this.#tellStage(caller);
    const left = (this.session?.expiresAt ?? Infinity) - Date.now();
    // Longer delays overflow a timer, and outlast any wait of ours.
    if (left < 2 ** 30) this.#expiry ??= setTimeout(() => this.review(), left + 1);
  }

  override hear(heard: readonly Heard[], decided: readonly Heard[]): void {
    this.exchange.hear(heard, decided);
  }

  /** Withdraws the call if its session or scope no longer holds. */
  review(): void {
    try {
      this.#checkSessions();
      this.#checkScope();
    } catch (error) {
      this.abort(error as CallError);
    }
  }

  /** Answers when the call settles, or with `pending` after `wait` milliseconds. */
  join(caller: Caller, wait: number | undefined): Promise<InvokeResponse> {
    if (this.#response) return Promise.resolve(this.#response);
    return new Promise((resolve) => {
      const { signal } = caller;
      const cancel = (): void => this.abort(withdrawal('CANCELLED'));
      const stopTimer = wait === undefined ? undefined : setLazyTimer(() => giveHandle(), wait);
      const waiter: Waiter = {
        caller,
        since: Date.now(),
        fate: this.twin === undefined ? undefined : trackAnswer(caller),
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
      else if (WAITS.includes(this.stage)) this.#tellStage(caller);
    });
  }

  /** Resolves when it settles, or after `ms`. */
  whenSettled(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#onSettled.push(() => (clearTimeout(timer), resolve()));
    });
  }

  /** Answers whoever waits, and gives what will become of each answer. */
  settle(response: InvokeResponse): (() => AnswerFate)[] {
    const fates = [...this.#waiters].flatMap(({ fate }) => fate ?? []);
    this.advance('settled');
    this.#response = response;
    clearTimeout(this.#expiry);
    for (const waiter of this.#waiters) waiter.answer(response);
    for (const tell of this.#onSettled) tell();
    return fates;
  }

  respond(result: ActionResult): InvokeResponse & { ok: true } {
    return { protocol: SURFACE_PROTOCOL, id: this.requestId, ok: true, result };
  }

  override allowsOn(successor: Successor): Allows | undefined {
    const access = accessOn(successor, this.#access);
    return seesContext(successor.page, access) ? this.#noting(access.allows) : undefined;
  }

  protected override inScope(id: string): boolean {
    return this.#access.allows(id);
  }

  #noting(allows: Allows): Viewer {
    return (id, toName) => allows(id) && (toName === true || !!this.needs.add(id));
  }

  #tellStage(caller: Caller): void {
    caller.onPending?.(this.stage, caller !== this.exchange.caller);
  }

  #checkScope(): void {
    for (const row of this.records ?? [this.record])
      requireScope(this.#access, this.capability, row);
  }

  #checkSessions(): void {
    const access = this.exchange.admit();
    if (access.session?.userId !== this.session?.userId) throw withdrawal('SESSION_REVOKED');
    const page = this.#page;
    // A surface that is being replaced exposes nothing, which says nothing against this call.
    const isLeaving = this.stage === 'load' || (this.crossed && page.successor?.());
    this.#access = isLeaving ? accessOn({ page, expose: this.#access.scopes[0]! }, access) : access;
  }

  /** Polling must not pile up callers, so each session and transport is kept once. */
  #remember(caller: Caller): void {
    for (const { session, transport } of this.#callers) {
      if (transport === caller.transport && session?.sessionId === caller.session?.sessionId)
        return;
    }
    this.#callers.add(caller);
  }
}
