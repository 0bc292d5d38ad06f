import { randomUUID } from 'node:crypto';
import type { BridgeServerMessage } from '../../bridge/frames.js';
import { fitsIn } from '../../bridge/wire.js';
import { revokes, type AgentFilter } from '../../bridge/revocation.js';
import type { CallOptions, Undelivered } from '../directory.js';
import { LONGEST_TIMER_MS, within } from '../within.js';
import { AGENT_REVOKED, REVOKED, type Refusal } from '../refusal.js';
import type { BridgeHost, BridgeBinding, Reauthorization } from './bridge-host.js';
import { notify } from './notify.js';
import { endsConnection, isPendingLoad, LOAD_STAGE } from './page-loads.js';
import { FRAME_OVERHEAD_BYTES } from './page-frames.js';
import { Slots } from './slots.js';

/** What a page is asked to run, and for whom. */
export interface OutgoingCall extends CallOptions {
  readonly opaqueActionId: string;
  readonly args: unknown[];
  readonly operation?: 'write';
  readonly tenant: string;
  /** Who asked, for revocation. */
  readonly agent?: AgentFilter;
  /** After this many milliseconds the page answers `pending` by itself. */
  readonly waitMs?: number;
  /** Asked before the call is sent, and again before its result is released. */
  readonly reauthorize?: (binding: BridgeBinding) => Reauthorization | Promise<Reauthorization>;
}

export type Reply =
  /** `revoked`: the agent lost its access while the page worked. */
  { readonly kind: 'result'; readonly result: unknown; readonly revoked?: true } | Undelivered;

/** What the calls need of their connection. */
export interface Wire {
  readonly binding: BridgeBinding | undefined;
  /** Why a call cannot be sent now, if it cannot. */
  obstacle(): Refusal | undefined;
  /** The page's time in `ms` from now, if its clock is known. */
  deadlineIn(ms: number): number | undefined;
  sendCall(frame: string): void;
  tell(frame: BridgeServerMessage): void;
}

interface CallInFlight {
  readonly id: string;
  readonly outgoing: OutgoingCall;
  readonly resolve: (reply: Reply) => void;
  stage: 'unsent' | 'sent' | 'acknowledged' | 'cancelled' | 'replied';
  revoked?: true;
  /** The page's last word was that the call loads another document. */
  loading?: boolean;
  /** The page asked to be told whether its result was passed on. */
  confirm?: true;
  /** The page knows that its answer will not reach the agent. */
  givenUp?: true;
  timer?: NodeJS.Timeout;
  onAbort?: () => void;
  onAbandon?: () => void;
}

/** How long a page counts as loading after it answered `pending` for that reason. */
const PENDING_LOAD_MS = 30_000;

const CANCELLED: Refusal = {
  code: 'CANCELLED',
  message: 'The call was cancelled before it was sent.',
};

/** The calls of one connection, each from its first authorisation to its last. */
export class OpenCalls {
  /** The connection ended while a call was loading the page's next document. */
  leftToLoad: true | undefined;
  #loadingUntil = 0;
  readonly #calls = new Map<string, CallInFlight>();
  readonly #host: BridgeHost;
  readonly #wire: Wire;
  readonly #pending: Slots;

  /** `shared`: several tenants may call this page, so none of them may take all its slots. */
  constructor(host: BridgeHost, wire: Wire, shared: boolean) {
    const most = host.limits.maxPendingBridgeCalls;
    this.#host = host;
    this.#wire = wire;
    this.#pending = new Slots(most, shared ? undefined : most);
  }

  /** Never rejects. */
  start(outgoing: OutgoingCall): Promise<Reply> {
    return new Promise((resolve) => {
      const call: CallInFlight = { id: randomUUID(), outgoing, resolve, stage: 'unsent' };
      this.#calls.set(call.id, call);
      const obstacle = outgoing.signal?.aborted ? CANCELLED : this.#wire.obstacle();
      if (obstacle) return this.#fail(call, obstacle);
      outgoing.signal?.addEventListener('abort', (call.onAbort = () => this.#cancel(call)));
      outgoing.abandoned?.addEventListener('abort', (call.onAbandon = () => this.#giveUp(call)));
      if (outgoing.reauthorize) void this.#reauthorize(call, () => this.#send(call));
      else this.#send(call);
    });
  }

  /** Like `answer` and `reject`, returns whether `callId` named a call that awaits the page. */
  acknowledge(callId: string, stage?: string, replayed?: true): boolean {
    const call = this.#awaiting(callId);
    if (!call) return false;
    if (call.stage === 'sent') {
      const { bridgeCallTimeoutMs, bridgeCallCeilingMs } = this.#host.limits;
      const { waitMs } = call.outgoing;
      call.stage = 'acknowledged';
      this.#expireIn(
        call,
        waitMs === undefined ? bridgeCallCeilingMs : waitMs + bridgeCallTimeoutMs,
      );
    }
    if (stage === undefined) return true;
    call.loading = stage === LOAD_STAGE;
    notify(() => call.outgoing.onPending?.(stage, replayed), undefined);
    return true;
  }

  answer(callId: string, result: unknown, confirm?: true): boolean {
    const call = this.#awaiting(callId);
    if (!call) return false;
    call.confirm = confirm;
    if (isPendingLoad(result)) this.#loadingUntil = Date.now() + PENDING_LOAD_MS;
    else if (call.loading) this.#loadingUntil = 0;
    call.loading = false;
    this.#stopWaiting(call);
    const release = (): void =>
      this.#settle(call, { kind: 'result', result, revoked: call.revoked });
    if (call.outgoing.reauthorize) void this.#reauthorize(call, release);
    else release();
    return true;
  }

  reject(callId: string, { code, message }: Refusal, kind: Undelivered['kind']): boolean {
    const call = this.#awaiting(callId);
    if (call) this.#settle(call, { kind, code, message });
    return call !== undefined;
  }

  tenantOf(callId: string): string | undefined {
    return this.#awaiting(callId)?.outgoing.tenant;
  }

  /** The connection is over. */
  end(cause: Refusal): void {
    const loading =
      Date.now() < this.#loadingUntil || [...this.#calls.values()].some((call) => call.loading);
    if (loading && endsConnection(cause)) this.leftToLoad = true;
    this.failAll(cause);
  }

  /** A result that is already here outlives its connection, but not a revocation. */
  failAll(cause: Refusal): void {
    for (const call of this.#calls.values()) {
      if (cause.code === REVOKED.code || call.stage !== 'replied') this.#fail(call, cause);
    }
  }

  /** A call that was already sent goes on, since only the page can say whether it had started. */
  revoke(revocation: AgentFilter): void {
    for (const call of this.#calls.values()) {
      if (!revokes(revocation, call.outgoing.agent)) continue;
      call.revoked = true;
      if (call.stage !== 'unsent') continue;
      this.#fail(call, AGENT_REVOKED);
    }
  }

  #awaiting(callId: string): CallInFlight | undefined {
    const call = this.#calls.get(callId);
    return call && call.stage !== 'unsent' && call.stage !== 'replied' ? call : undefined;
  }

  async #reauthorize(call: CallInFlight, proceed: () => void): Promise<void> {
    const binding = this.#wire.binding!;
    let refusal: Refusal | undefined;
    try {
      const session = await within(
        this.#host.limits.securityHookTimeoutMs,
        call.outgoing.reauthorize!({ ...binding }),
      );
      const same =
        session &&
        session.identity === binding.identity &&
        session.grantVersion === binding.grantVersion;
      if (!same) refusal = REVOKED;
    } catch {
      refusal = {
        code: 'BRIDGE_AUTH_UNAVAILABLE',
        message: "The page's session could not be checked. Try again shortly.",
      };
    }
    if (!this.#calls.has(call.id)) return;
    if (refusal) this.#fail(call, refusal);
    else proceed();
  }

  #send(call: CallInFlight): void {
    const host = this.#host;
    const { tenant } = call.outgoing;
    const frame = this.#wire.obstacle() ?? this.#frame(call);
    if (typeof frame !== 'string') return this.#fail(call, frame);
    if (!this.#pending.take(tenant)) {
      return this.#fail(call, host.overloaded('maxPendingBridgeCalls'));
    }
    if (!host.pending.take(tenant)) {
      this.#pending.release(tenant);
      return this.#fail(call, host.overloaded('maxPendingBridgeCallsTotal'));
    }
    call.stage = 'sent';
    this.#expireIn(call, host.limits.bridgeCallTimeoutMs);
    this.#wire.sendCall(frame);
    if (call.outgoing.abandoned?.aborted) this.#giveUp(call);
  }

  #frame({ id, outgoing: { opaqueActionId, args, operation } }: CallInFlight): string | Refusal {
    const { bridgeCallTimeoutMs, maxMessageBytes } = this.#host.limits;
    const deadline = this.#wire.deadlineIn(bridgeCallTimeoutMs);
    let text: string;
    try {
      const frame = { type: 'invoke', callId: id, opaqueActionId, args, operation, deadline };
      text = JSON.stringify(frame);
    } catch {
      return { code: 'INVALID_REQUEST', message: 'The arguments cannot be written as JSON.' };
    }
    if (fitsIn(text, maxMessageBytes + FRAME_OVERHEAD_BYTES)) return text;
    return {
      code: 'MESSAGE_TOO_LARGE',
      message: `The call is over maxMessageBytes (${maxMessageBytes}). Send less at a time.`,
    };
  }

  #cancel(call: CallInFlight): void {
    if (call.stage === 'unsent') return this.#fail(call, CANCELLED);
    if (call.stage === 'replied') return this.#giveUp(call);
    if (call.stage === 'acknowledged') this.#expireIn(call, this.#host.limits.bridgeCallTimeoutMs);
    call.stage = 'cancelled';
    call.givenUp = true;
    this.#wire.tell({ type: 'cancel', callId: call.id });
  }

  /** Tells the page at once, since the agent's retry may come while the call still runs. */
  #giveUp(call: CallInFlight): void {
    if (call.givenUp || call.stage === 'unsent') return;
    call.givenUp = true;
    this.#wire.tell({ type: 'fate', callId: call.id, fate: 'lost' });
  }

  #expireIn(call: CallInFlight, ms: number): void {
    clearTimeout(call.timer);
    const expire = (): void =>
      this.#fail(call, {
        code: 'BRIDGE_TIMEOUT',
        message:
          call.stage === 'sent'
            ? `The page did not respond in ${ms} ms. Its tab may be busy or suspended.`
            : `The page took the call, but gave no result in ${ms} ms.`,
      });
    call.timer = setTimeout(expire, Math.min(ms, LONGEST_TIMER_MS));
  }

  #stopWaiting(call: CallInFlight): void {
    if (call.stage === 'unsent' || call.stage === 'replied') return;
    call.stage = 'replied';
    clearTimeout(call.timer);
    this.#pending.release(call.outgoing.tenant);
    this.#host.pending.release(call.outgoing.tenant);
  }

  #fail(call: CallInFlight, { code, message }: Refusal): void {
    const kind = call.stage === 'unsent' ? 'not-sent' : 'lost';
    this.#settle(call, { kind, code, message, loading: this.leftToLoad });
  }

  #settle(call: CallInFlight, reply: Reply): void {
    this.#stopWaiting(call);
    this.#calls.delete(call.id);
    if (call.onAbort) call.outgoing.signal!.removeEventListener('abort', call.onAbort);
    if (call.onAbandon) call.outgoing.abandoned!.removeEventListener('abort', call.onAbandon);
    // Before the agent has the answer, so that the page hears of it before the agent's next call.
    if (reply.kind === 'lost' || call.revoked) this.#giveUp(call);
    else if (call.confirm && !call.givenUp) {
      this.#wire.tell({ type: 'fate', callId: call.id, fate: 'arrived' });
    }
    call.resolve(reply);
  }
}
