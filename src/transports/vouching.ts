import { callName } from '../protocol/call-name.js';
import type { BridgeVouchedMessage, BridgeVouchMessage, VerifiedAgent } from '../bridge/frames.js';
import { boundedWait } from '../core/bounded-wait.js';
import type { Voucher } from '../core/voucher.js';
import { codedError } from '../protocol/coded-error.js';
import type { Caller, SurfacePort } from '../surface/port.js';

/** How long a confirmation by the gateway and the token function holds. */
const FRESH_MS = 1000;
/** How long the token function may take to answer, and then the gateway. */
const ANSWER_MS = 10_000;
/** How long a call waits to be vouched for, which includes any wait to connect again. */
const WAIT_MS = 15_000;

type VouchRefusal = NonNullable<BridgeVouchedMessage['refused']>;

export interface VouchingOptions {
  readonly port: SurfacePort;
  readonly token: () => string | undefined | Promise<string | undefined>;
  /** Whether the token can come to name another user while the page is connected. */
  readonly tokenVaries: () => boolean;
  /** The connection does not answer, or cannot say which calls stand. */
  readonly onSilence: () => void;
  /** The gateway refused the token or, with no `refusal`, the page has none. Call `end` at once. */
  readonly onUserLost: (refusal?: VouchRefusal) => void;
}

/** One socket, from its welcome on. */
export interface Connection {
  /** The last token that the gateway accepted on it. */
  token: string;
  /** Absent if the server knows no `vouch`, and so names no user either. */
  readonly send?: (frame: BridgeVouchMessage) => void;
}

const isRecent = (time: number): boolean => Math.abs(Date.now() - time) < FRESH_MS;

const unconfirmed = (): Error =>
  codedError('AUTH_UNAVAILABLE', 'The page could not confirm who is signed in. Call again later.');

const offline = (): Error =>
  codedError('BRIDGE_DETACHED', 'The page could not ask its gateway whether the call stands.');

/** Makes sure, for one link, that its calls still stand and that its user is still signed in. */
export class Vouching {
  readonly #options: VouchingOptions;
  readonly #requests = new WeakMap<Caller, { name?: string; connection?: Connection }>();
  #connection: Connection | undefined;
  /** The connection has said which calls stand. */
  #isOnline = false;
  #vouchedAt = 0;
  /** A fresh object for each token that the page is given, until the gateway has accepted it. */
  #newToken: object | undefined;
  #ended: Error | undefined;
  /** The confirmation that is under way. All waiting calls share it. */
  #round: Promise<void> | undefined;
  #onAnswer: ((answer?: BridgeVouchedMessage) => void) | undefined;
  #onOnline: (() => void) | undefined;

  constructor(options: VouchingOptions) {
    this.#options = options;
  }

  /** Gives a caller who has just arrived on the socket a voucher, for its call's later checks. */
  admit(caller: Caller, envelope: unknown): Caller {
    const connection = this.#connection;
    const arrivedAt = Date.now();
    // The gateway checked the call just before it sent it, so a recent call needs no `vouch`.
    const isNew = (): boolean =>
      connection === this.#connection && isRecent(arrivedAt) && !this.#mayHaveNewToken();
    const voucher: Voucher = {
      vouch: () => (this.#isOnline && isNew() ? undefined : this.#vouch()),
      isOffline: () => !this.#isOnline,
    };
    const admitted = { ...caller, voucher };
    this.#requests.set(admitted, { name: callName(envelope), connection });
    return admitted;
  }

  /** Confirms the user before page data is sent. Gives nothing if the user cannot have changed. */
  vouchForUser(): Promise<void> | undefined {
    const mayDiffer = this.#ended ?? (this.#isOnline && this.#mayHaveNewToken());
    return mayDiffer ? this.#vouch() : undefined;
  }

  /** The page has a new token. Returns whether this connection can go on with it. */
  presentToken(): boolean {
    if (!this.#isOnline || !this.#connection!.send) return false;
    this.#newToken = {};
    // If this fails, the next call asks again.
    this.#vouch()!.catch(() => {});
    return true;
  }

  async connect(connection: Connection): Promise<void> {
    this.#connection = connection;
    if (this.#callers().length) {
      const refusal = await this.#ask(connection);
      if (connection !== this.#connection) return;
      if (refusal) return this.#options.onSilence();
    }
    this.#vouchedAt = Date.now();
    this.#isOnline = true;
    this.#onOnline?.();
  }

  hear(answer: BridgeVouchedMessage): void {
    this.#onAnswer?.(answer);
  }

  disconnect(): void {
    this.#connection = undefined;
    this.#isOnline = false;
    this.#onAnswer?.();
  }

  /** From now on nobody is vouched for. */
  end(cause: Error): void {
    this.#ended ??= cause;
    this.disconnect();
    this.#onOnline?.();
  }

  #isFresh(): boolean {
    return this.#isOnline && !this.#newToken && isRecent(this.#vouchedAt);
  }

  #mayHaveNewToken(): boolean {
    return !!this.#newToken || this.#options.tokenVaries();
  }

  #vouch(): Promise<void> | undefined {
    if (this.#isFresh()) return undefined;
    this.#round ??= this.#renew().finally(() => (this.#round = undefined));
    return boundedWait(this.#round, WAIT_MS, offline);
  }

  async #renew(): Promise<void> {
    while (!this.#isFresh()) {
      if (this.#ended) throw this.#ended;
      if (this.#isOnline) await this.#confirm(this.#connection!);
      else await new Promise<void>((resolve) => (this.#onOnline = resolve));
    }
  }

  async #confirm(connection: Connection): Promise<void> {
    const { onUserLost } = this.#options;
    const newToken = this.#newToken;
    const askedAt = Date.now();
    const token = this.#mayHaveNewToken() ? await this.#currentToken() : connection.token;
    if (connection !== this.#connection) return;
    if (!token) return onUserLost();
    const refusal = await this.#ask(connection, token === connection.token ? undefined : token);
    if (connection !== this.#connection) return;
    if (refusal?.retry) throw unconfirmed();
    if (refusal) return onUserLost(refusal);
    connection.token = token;
    if (newToken === this.#newToken) this.#newToken = undefined;
    // Freshness counts from the question, but even a slow answer leaves half of it to act in.
    this.#vouchedAt = Math.max(askedAt, Date.now() - FRESH_MS / 2);
  }

  #currentToken(): Promise<string | undefined> {
    const token = Promise.resolve().then(this.#options.token);
    // The function's own error may hold secrets, so the agent gets ours.
    return boundedWait(token, ANSWER_MS, unconfirmed).catch(() => Promise.reject(unconfirmed()));
  }

  /** Withdraws the calls that no longer stand, or gives the gateway's reason for not saying. */
  async #ask(connection: Connection, token?: string): Promise<VouchRefusal | undefined> {
    if (!connection.send) return undefined;
    const { port, onSilence } = this.#options;
    const callers = this.#callers();
    const calls = callers.map((caller) => {
      const { agentId, sessionId, stamp } = caller.session as VerifiedAgent;
      const { name, connection: cameOn } = this.#requests.get(caller)!;
      return { agentId, sessionId, stamp, name: cameOn === connection ? undefined : name };
    });
    const timer = setTimeout(onSilence, ANSWER_MS);
    const answer = await new Promise<BridgeVouchedMessage | undefined>((resolve) => {
      this.#onAnswer = resolve;
      connection.send!({ type: 'vouch', token, calls });
    });
    clearTimeout(timer);
    const among = (places: readonly number[] = []): ((caller: Caller) => boolean) => {
      const named = new Set(places.map((at) => callers[at]));
      return (caller) => named.has(caller);
    };
    port.withdraw(among(answer?.revoked), 'SESSION_REVOKED');
    port.withdraw(among(answer?.cancelled), 'CANCELLED');
    return answer?.refused;
  }

  #callers(): Caller[] {
    return this.#options.port.callers().filter((one) => one.session && this.#requests.has(one));
  }
}
