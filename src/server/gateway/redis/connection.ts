import { setTimeout as delay } from 'node:timers/promises';
import { createClient } from '@redis/client';
import { DirectoryError } from '../../directory.js';
import { within } from '../../within.js';
import type { Log } from '../telemetry.js';

const RETRY_MS = 200;
/** After an outage, the time that the other nodes get to say again what they hold. */
const SETTLE_MS = 3 * RETRY_MS;

function newClient(url: string) {
  // RESP3 carries commands and subscriptions on one connection, so both are up or down together.
  return createClient({
    url,
    RESP: 3,
    disableOfflineQueue: true,
    maintNotifications: 'disabled',
    socket: { reconnectStrategy: false },
  });
}

export type Client = ReturnType<typeof newClient>;

export interface ConnectionHooks {
  /** Subscribes, and puts back what this node knows. */
  join(): Promise<void>;
  /** Runs at intervals. If it fails, the connection is replaced. */
  beat(): Promise<void>;
  onUp(): void;
  onDown(): void;
}

export function unavailable(): DirectoryError {
  return new DirectoryError(
    'BACKEND_UNAVAILABLE',
    'The gateway cannot reach Redis. It reconnects by itself, so try again in a moment.',
  );
}

/**
 * One connection to Redis, replaced whenever it fails. The client's own reconnection would miss a
 * Redis that is silent, emptied or demoted to a replica.
 */
export class Connection {
  /** Whether agents may be served. Nodes talk to each other a little earlier. */
  up = false;
  readonly #url: string;
  readonly #timeoutMs: number;
  readonly #log: Log;
  readonly #closed = new AbortController();
  #client: Client | undefined;
  #broken = new AbortController();
  #running: Promise<void> | undefined;

  constructor(url: string, timeoutMs: number, log: Log) {
    if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
      throw new TypeError('redis must be a URL such as redis://127.0.0.1:6379, or rediss://.');
    }
    this.#url = url;
    this.#timeoutMs = timeoutMs;
    this.#log = log;
  }

  /** Resolves after the first attempt, whatever came of it. */
  open(hooks: ConnectionHooks): Promise<void> {
    return new Promise((attempted) => {
      this.#running = this.#keepOpen(hooks, attempted);
    });
  }

  /** For an agent's or a page's sake: refused at once unless `up`. */
  run<T>(command: (client: Client) => Promise<T>): Promise<T> {
    return this.up ? this.send(command) : Promise.reject(unavailable());
  }

  async send<T>(command: (client: Client) => Promise<T>): Promise<T> {
    const broken = this.#broken;
    if (!this.#client?.isReady) throw unavailable();
    try {
      return await this.#inTime(command(this.#client), broken);
    } catch (error) {
      if (!broken.signal.aborted) this.#log.warn({ reason: String(error) }, 'Redis command failed');
      throw unavailable();
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    this.#broken.abort();
    await this.#running;
  }

  #inTime<T>(work: Promise<T>, broken: AbortController): Promise<T> {
    return within(this.#timeoutMs, work).catch((error: unknown) => {
      broken.abort(error);
      throw error;
    });
  }

  async #keepOpen(hooks: ConnectionHooks, attempted: () => void): Promise<void> {
    for (let first = true; !this.#closed.signal.aborted; first = false) {
      const broken = (this.#broken = new AbortController());
      const { signal } = broken;
      const client = (this.#client = newClient(this.#url));
      client.on('error', (error) => broken.abort(error));
      signal.addEventListener('abort', () => client.isOpen && client.destroy());
      try {
        await this.#inTime(client.connect(), broken);
        await hooks.join();
        if (!first) await delay(Math.min(SETTLE_MS, this.#timeoutMs), undefined, { signal });
        this.up = true;
        this.#log.info('Redis connected');
        hooks.onUp();
        attempted();
        for (;;) {
          await hooks.beat();
          await delay(this.#timeoutMs / 2, undefined, { signal });
        }
      } catch (error) {
        broken.abort(error);
        if ((first || this.up) && !this.#closed.signal.aborted) {
          this.#log.error({ reason: String(signal.reason) }, 'Redis unavailable');
        }
      }
      this.up = false;
      hooks.onDown();
      attempted();
      await delay(RETRY_MS, undefined, { signal: this.#closed.signal }).catch(() => {});
    }
  }
}
