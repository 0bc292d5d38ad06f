import { framesIn, Outbox } from '../../bridge/batch.js';
import type { BridgeChannel } from '../../bridge/channel.js';
import type {
  BridgeClientMessage,
  BridgeHelloMessage,
  BridgeServerMessage,
  BridgeVouchMessage,
} from '../../bridge/frames.js';
import type { Code } from '../../protocol/codes.js';
import { weightOf } from '../budgets/measure-json.js';
import { COST } from '../budgets/pace.js';
import { DETACHED, DISCONNECTED, EXPIRED, REVOKED, type Refusal } from '../refusal.js';
import type { BridgeBinding, BridgeHost } from './bridge-host.js';
import { FrameBudget } from './frame-budget.js';
import type { FrameMeter } from './frame-meter.js';
import {
  hasExpired,
  verifyHello,
  type BridgeSessionVerifier,
  type BridgeVerifiedSession,
  type TokenChecks,
} from './handshake.js';
import { notify } from './notify.js';
import type { BridgeNonce } from './nonce-store.js';
import { OpenCalls, type Wire } from './open-calls.js';
import { PageClock } from './page-clock.js';
import { readFrame, type Unreadable } from './page-frames.js';
import { VouchDesk, type FindWithdrawn } from './vouch-desk.js';

export type CatalogFrame = Extract<BridgeClientMessage, { type: 'catalog' }>;

/** The server that a connection belongs to. */
export interface AttachmentOwner {
  /** Whether several tenants may call the page. */
  readonly shared: boolean;
  readonly verify: BridgeSessionVerifier | undefined;
  readonly findWithdrawn?: FindWithdrawn;
  readonly meter?: FrameMeter;
  /** The hello was good. The owner takes the page, or says why not. */
  adopt(): Refusal | undefined;
  /** The page was welcomed, and takes frames. */
  ready?(): void;
  catalog?(frame: CatalogFrame): void;
  snapshot?(snapshot: unknown): void;
  /** The person last used the page at this time, on our clock. */
  used?(at: number): void;
  /** The person has chosen Disconnect. The connection ends next. */
  disconnected?(unpaired: boolean): void;
  ended(cause: Refusal): void;
}

const SUSPENDED: Refusal = {
  code: 'PAGE_SUSPENDED',
  message: "The browser has suspended the page's tab. Ask the person to bring it to the front.",
};

const MAX_DIAGNOSTICS = 8;
const MAX_MISSED_PINGS = 2;
let connections = 0;

/** The server's end of one connection: its handshake, its frames and its liveness. */
export class Attachment implements Wire {
  readonly calls: OpenCalls;
  saidHello = false;
  slowed = false;
  /** Set once the hello is verified. */
  binding: BridgeBinding | undefined;
  /** The page's own name for itself. Absent for a peer that knows only the basic frames. */
  pageId: string | undefined;
  ended: Refusal | undefined;

  readonly #id = String(++connections);
  readonly #host: BridgeHost;
  readonly #channel: BridgeChannel;
  readonly #owner: AttachmentOwner;
  readonly #clock = new PageClock();
  readonly #budget = new FrameBudget();
  readonly #outbox = new Outbox((message) => this.#transmit(message));
  readonly #openedAt = Date.now();
  #cleanUp: (() => void)[] = [];
  #vouchDesk: VouchDesk | undefined;
  #helloTimer: NodeJS.Timeout | undefined;
  #expiresAt: number | undefined;
  #frozenAt: number | undefined;
  #batches = false;
  #missedPings = 0;
  #diagnostics = 0;
  /**
   * Frames that the page may send outside its budget. Each call adds five: for an acknowledgement,
   * three stages and a snapshot.
   */
  #prepaidFrames = 0;

  constructor(host: BridgeHost, channel: BridgeChannel, owner: AttachmentOwner) {
    this.#host = host;
    this.#channel = channel;
    this.#owner = owner;
    this.calls = new OpenCalls(host, this, owner.shared);
  }

  /** Apart from the constructor, because a channel may answer before `send` returns. */
  open(): void {
    const { bridgeHelloTimeoutMs } = this.#host.limits;
    this.#host.admit(this);
    if (this.ended) return;
    this.#cleanUp.push(
      this.#channel.onMessage((data) => {
        for (const text of this.#batches ? framesIn(data) : [data]) this.#receive(text);
      }),
      this.#channel.onClose(() => this.end(DETACHED)),
    );
    this.#helloTimer = setTimeout(() => {
      const message = `No hello came in ${bridgeHelloTimeoutMs} ms.`;
      this.end({ code: 'BRIDGE_UNVERIFIED', message, retry: true });
    }, bridgeHelloTimeoutMs).unref();
    const { nonce } = this.issueNonce(Math.max(bridgeHelloTimeoutMs, 30_000));
    this.#cleanUp.push(() => this.#host.nonces.consume(nonce, this.#id));
    if (this.#channel.connected) this.#write(JSON.stringify({ type: 'bridge-bootstrap', nonce }));
  }

  issueNonce(ttlMs?: number): BridgeNonce {
    return this.#host.nonces.issue(ttlMs, this.#id);
  }

  obstacle(): Refusal | undefined {
    if (!this.#channel.connected) this.end(DETACHED);
    else if (hasExpired({ expiresAt: this.#expiresAt })) this.end(EXPIRED);
    return this.ended ?? (this.#frozenAt === undefined ? this.#owner.meter?.obstacle() : SUSPENDED);
  }

  deadlineIn(ms: number): number | undefined {
    return this.pageId === undefined ? undefined : Date.now() + ms + this.#clock.offset;
  }

  /** How far the page's clock is ahead of ours. Up to a second may be latency, and counts as 0. */
  get skew(): number {
    const { offset } = this.#clock;
    return this.pageId !== undefined && Math.abs(offset) > 1000 ? offset : 0;
  }

  sendCall(frame: string): void {
    this.#prepaidFrames = Math.min(this.#prepaidFrames + 5, 1024);
    this.#write(frame);
  }

  #write(frame: string): void {
    if (this.#batches) this.#outbox.hold((release) => process.nextTick(release));
    this.#outbox.send(frame);
  }

  #transmit(message: string): void {
    try {
      this.#channel.send(message);
    } catch {
      this.end(DETACHED);
    }
  }

  /** Sends a frame, unless the peer knows only the basic frames, and so gave no page id. */
  tell(frame: BridgeServerMessage): void {
    if (this.pageId !== undefined && !this.ended) this.#write(JSON.stringify(frame));
  }

  beat(): void {
    const { bridgeFrozenTimeoutMs } = this.#host.limits;
    if (this.obstacle() === SUSPENDED) {
      if (Date.now() - this.#frozenAt! >= bridgeFrozenTimeoutMs) {
        this.end({ ...SUSPENDED, retry: true });
      }
    } else if (this.pageId !== undefined && this.#missedPings++ >= MAX_MISSED_PINGS) {
      this.end({ ...SUSPENDED, message: 'The page stopped answering pings.', retry: true });
    } else {
      this.#ping();
    }
  }

  /** Settles the calls, tells the page why, and closes the channel. */
  end(cause: Refusal): void {
    if (this.ended) return;
    this.ended = cause;
    clearTimeout(this.#helloTimer);
    for (const undo of this.#cleanUp.splice(0)) undo();
    this.#host.unverified.delete(this);
    this.#host.verified.delete(this);
    this.calls.end(cause);
    this.#owner.ended(cause);
    // Before the hello nobody knows which frames the peer reads, and it drops those it does not.
    const listens = this.pageId !== undefined || !this.saidHello;
    if (cause !== DETACHED && listens && this.#channel.connected) {
      this.#write(JSON.stringify({ type: 'refused', ...cause }));
    }
    this.#outbox.flush();
    notify(() => this.#channel.close?.(), undefined);
  }

  report(event: string, detail?: unknown): void {
    const count = ++this.#diagnostics;
    if (count > MAX_DIAGNOSTICS + 1) return;
    const suppressed = { event: 'diagnostics.suppressed' };
    notify(this.#host.onDiagnostic, count > MAX_DIAGNOSTICS ? suppressed : { event, detail });
  }

  #receive(data: string): void {
    if (this.ended) return;
    // An unverified peer gets a small limit, since a hello is only a token and a few short fields.
    const maxBytes = this.binding ? this.#host.limits.maxMessageBytes : 16_384;
    const { meter } = this.#owner;
    const frame = readFrame(data, maxBytes, (weight, callId) =>
      meter?.vet(weight, callId && this.calls.tenantOf(callId)),
    );
    if (this.#act(frame)) return;
    if (this.#prepaidFrames > 0) this.#prepaidFrames--;
    else if (this.#budget.spend(data?.length ?? 0)) meter?.spend(COST.frame);
    else {
      const message =
        'The page sent over 1,024 frames or 8 MiB in a second that no call asked for.';
      this.#refuse('frame.flood', { code: 'BRIDGE_OVERLOADED', message, retry: true });
    }
  }

  /** True when the frame ended a call. */
  #act(frame: BridgeClientMessage | Unreadable): boolean {
    if (frame.type === 'unreadable') return this.#dropUnreadable(frame);
    if (frame.type === 'hello') void this.#greet(frame);
    else if (!this.binding) this.report('frame.unverified', { type: frame.type });
    else {
      this.#missedPings = 0;
      switch (frame.type) {
        case 'result':
          return this.#known(this.calls.answer(frame.callId, frame.result, frame.confirm));
        case 'error':
          // The next call may fare better once the page's clock is known again.
          if (frame.code === 'DEADLINE_EXCEEDED') this.#ping();
          return this.#known(
            this.calls.reject(
              frame.callId,
              errorOf(frame.code),
              frame.notStarted ? 'not-sent' : 'lost',
            ),
          );
        case 'ack':
          this.#known(this.calls.acknowledge(frame.callId));
          break;
        case 'pending':
          this.#known(this.calls.acknowledge(frame.callId, frame.stage, frame.replayed));
          break;
        case 'snapshot':
          this.#owner.snapshot?.(frame.snapshot);
          break;
        case 'catalog':
          this.#owner.catalog?.(frame);
          break;
        case 'used':
          this.#owner.used?.(Date.now() - frame.ago);
          break;
        case 'disconnect':
          this.#owner.disconnected?.(!!frame.unpaired);
          this.end(DISCONNECTED);
          break;
        case 'vouch':
          this.#vouch(frame);
          break;
        case 'pong':
          this.#clock.sample(frame.sent, frame.now);
          break;
        case 'lifecycle':
          this.#setFrozen(frame.state === 'frozen');
      }
    }
    return false;
  }

  #ping(): void {
    this.tell({ type: 'ping', sent: Date.now() });
  }

  #vouch(question: BridgeVouchMessage): void {
    const desk = (this.#vouchDesk ??= new VouchDesk({
      ...this.#tokenChecks(),
      userId: this.binding!.identity,
      findWithdrawn: this.#owner.findWithdrawn,
      onRenewed: (expiresAt) => (this.#expiresAt = expiresAt),
    }));
    if (!desk.isBusy) {
      const told = desk.answer(question).then((answer) => this.tell(answer));
      return this.#owner.meter?.holdUntil(told, weightOf(question));
    }
    const message = 'The page sent a vouch frame before the last one was answered.';
    this.#refuse('frame.flood', { code: 'BRIDGE_OVERLOADED', message, retry: true });
  }

  #tokenChecks(): TokenChecks {
    return { verify: this.#owner.verify, timeoutMs: this.#host.limits.securityHookTimeoutMs };
  }

  #known(found: boolean): boolean {
    if (!found) this.report('frame.unknown-call');
    return found;
  }

  #dropUnreadable({ code, callId, refusal }: Unreadable): boolean {
    this.report('frame.dropped', { code });
    if (refusal) {
      if (callId !== undefined) return this.calls.reject(callId, refusal, 'lost');
      // The page does not repeat a frame that was dropped, so it must connect again.
      this.end(refusal);
      return false;
    }
    const limit =
      code === 'MESSAGE_TOO_LARGE'
        ? `maxMessageBytes (${this.#host.limits.maxMessageBytes})`
        : 'the limit on nesting';
    const message = `The page's result is over ${limit}. Ask for less at a time.`;
    return callId !== undefined && this.calls.reject(callId, { code, message }, 'lost');
  }

  #setFrozen(frozen: boolean): void {
    this.#frozenAt = frozen ? (this.#frozenAt ?? Date.now()) : undefined;
    if (frozen) this.calls.failAll(SUSPENDED);
  }

  async #greet(hello: BridgeHelloMessage): Promise<void> {
    if (this.saidHello) {
      const message = 'A connection says hello once. Open a new one.';
      return this.#refuse('hello.repeated', { code: REVOKED.code, message });
    }
    this.saidHello = true;
    clearTimeout(this.#helloTimer);
    this.#helloTimer = undefined;
    const { page } = hello;
    if (typeof page?.id === 'string' && typeof page.now === 'number') {
      this.pageId = page.id;
      this.#clock.sample(this.#openedAt, page.now);
    }
    const slow = Date.now() - this.#openedAt > this.#host.limits.bridgeCallTimeoutMs / 10;
    const verification = await verifyHello(
      hello,
      (nonce) => this.#host.nonces.consume(nonce, this.#id),
      this.#tokenChecks(),
    );
    if (this.ended) return;
    const refusal =
      'refusal' in verification
        ? verification.refusal
        : this.#bind(verification.session, hello.sessionToken);
    this.#batches = !refusal && page?.batches === true;
    if (refusal) this.#refuse('hello.refused', refusal);
    // A slow hello says little about the page's clock, and would shorten every deadline.
    else if (slow) this.#ping();
  }

  #bind(session: BridgeVerifiedSession, sessionToken?: string): Refusal | undefined {
    const host = this.#host;
    const { identity, grantVersion, token, expiresAt } = session;
    this.binding = { identity, grantVersion, sessionToken: token ?? sessionToken };
    this.#expiresAt = expiresAt;
    const refusal = host.objection(session) ?? this.#owner.adopt();
    if (refusal || this.ended) return refusal;
    host.unverified.delete(this);
    host.verified.add(this);
    this.#cleanUp.push(host.heartbeat.add(this));
    const { bridgeHeartbeatMs: heartbeatMs, maxMessageBytes } = host.limits;
    this.tell({
      type: 'welcome',
      heartbeatMs,
      maxMessageBytes,
      token,
      confirms: true,
      userId: identity,
    });
    if (!this.ended) this.#owner.ready?.();
    return undefined;
  }

  #refuse(event: string, refusal: Refusal): void {
    this.report(event, { code: refusal.code });
    this.end(refusal);
  }
}

/** A page's own words stay out: they could carry an exception's text. */
const PAGE_ERRORS = new Map<Code, string>([
  ['DEADLINE_EXCEEDED', 'The call reached the page too late, and did not start. Try again.'],
  ['BRIDGE_UNKNOWN_ACTION', 'The page does not offer that action.'],
  ['RESULT_TOO_LARGE', "The page's result is over the message limit. Ask for less at a time."],
  ['RESULT_NOT_JSON', "The page's result cannot be written as JSON."],
]);

function errorOf(given: string | undefined): Refusal {
  for (const [code, message] of PAGE_ERRORS) if (code === given) return { code, message };
  return { code: 'BRIDGE_ERROR', message: 'The page answered with an error. See its diagnostics.' };
}
