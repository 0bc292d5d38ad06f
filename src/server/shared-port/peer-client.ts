import type { WebSocket } from 'ws';
import { DirectoryError, type CallOptions, type PageSummary } from '../directory.js';
import type { MemberMessage, OwnerMessage, PeerMethod, PeerMethods } from './peer-protocol.js';
import { LOCAL_USER, type Participant, type Seat } from './seat.js';
import { errorMessage } from './setup-error.js';

/** How long the owner may take to answer anything but a call, which has limits of its own. */
const ANSWER_MS = 5000;
const MAX_SILENCE_MS = 15_000;

interface Waiter {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onPending: CallOptions['onPending'];
}

const ownerGone = () =>
  new DirectoryError('BRIDGE_DETACHED', 'The process that held the port has gone.');

/** The member's end of a proven connection to the port's owner. */
export class PeerClient {
  readonly closed: Promise<void>;
  readonly #socket: WebSocket;
  readonly #waiters = new Map<number, Waiter>();
  readonly #changeListeners = new Set<(userId: string) => void>();
  #lastId = 0;

  constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.on('message', (data: Buffer) => {
      this.#receive(JSON.parse(data.toString()) as OwnerMessage);
    });
    // An owner that is suspended, as by Ctrl-Z, keeps its sockets open and answers nothing.
    let heard = true;
    socket.on('pong', () => (heard = true));
    const heartbeat = setInterval(() => {
      if (!heard) return socket.terminate();
      heard = false;
      socket.ping();
    }, MAX_SILENCE_MS).unref();
    this.closed = new Promise((resolve) => {
      socket.once('close', () => {
        clearInterval(heartbeat);
        resolve();
        for (const waiter of this.#waiters.values()) waiter.reject(ownerGone());
      });
    });
  }

  ask<Method extends PeerMethod>(
    method: Method,
    args: Parameters<PeerMethods[Method]>,
    options?: CallOptions,
  ): Promise<ReturnType<PeerMethods[Method]>> {
    if (!this.#open) return Promise.reject(ownerGone());
    const id = ++this.#lastId;
    const stop = () => this.#send({ id, method: 'stop' });
    const abandon = () => this.#send({ id, method: 'abandon' });
    let timer: NodeJS.Timeout | undefined;
    return new Promise<ReturnType<PeerMethods[Method]>>((resolve, reject) => {
      this.#waiters.set(id, { resolve, reject, onPending: options?.onPending });
      this.#send({ id, method, args });
      options?.signal?.addEventListener('abort', stop);
      options?.abandoned?.addEventListener('abort', abandon);
      if (options?.abandoned?.aborted) abandon();
      if (options) return;
      timer = setTimeout(() => {
        const message = 'The process that holds the port does not answer. Resume it or stop it.';
        reject(new DirectoryError('GATEWAY_UNAVAILABLE', message));
      }, ANSWER_MS);
    }).finally(() => {
      this.#waiters.delete(id);
      clearTimeout(timer);
      options?.signal?.removeEventListener('abort', stop);
      options?.abandoned?.removeEventListener('abort', abandon);
    });
  }

  async join(participant: Participant): Promise<Seat> {
    // A member has one agent, so one list serves until the owner reports a change.
    let pages: Promise<readonly PageSummary[]> | undefined;
    const forget = () => (pages = undefined);
    this.#changeListeners.add(forget);
    return {
      agentId: await this.ask('join', [participant]),
      links: () => this.ask('links', []),
      leave: () => this.close(),
      directory: {
        list: (agent) => {
          if (!pages) (pages = this.ask('list', [agent])).catch(forget);
          return pages;
        },
        disconnected: (agent) => this.ask('disconnected', [agent]).catch(() => []),
        call: (agent, pageId, request, options = {}) => {
          if (!this.#open || options.signal?.aborted) {
            const code = this.#open ? 'CANCELLED' : 'GATEWAY_UNAVAILABLE';
            const message = 'The call was not sent, and nothing ran. Try again.';
            return Promise.resolve({ kind: 'not-sent', code, message });
          }
          return this.ask('call', [agent, pageId, request], options).catch((error: unknown) =>
            error instanceof DirectoryError
              ? { kind: 'lost', code: error.code, message: error.message }
              : { kind: 'not-sent', code: 'INVALID_REQUEST', message: errorMessage(error) },
          );
        },
        // An owner of an earlier release answers with an error.
        tellUnsent: (...told) => void this.ask('tellUnsent', told).catch(() => {}),
        announce: (agent) => {
          const controller = new AbortController();
          this.ask('announce', [agent], { signal: controller.signal }).catch(() => {});
          return () => controller.abort();
        },
        withdraw: (revocation) => this.ask('withdraw', [revocation]),
        onChange: (listener) => {
          this.#changeListeners.add(listener);
          return () => void this.#changeListeners.delete(listener);
        },
      },
    };
  }

  close(): Promise<void> {
    this.#socket.terminate();
    return this.closed;
  }

  get #open(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  #send(message: MemberMessage): void {
    this.#socket.send(JSON.stringify(message));
  }

  #receive(message: OwnerMessage): void {
    if (message.type === 'changed') {
      for (const listener of this.#changeListeners) listener(LOCAL_USER);
      return;
    }
    const waiter = this.#waiters.get(message.id);
    if (message.type === 'result') waiter?.resolve(message.result);
    else if (message.type === 'pending') waiter?.onPending?.(message.stage);
    else waiter?.reject(new DirectoryError(message.code, message.message));
  }
}
