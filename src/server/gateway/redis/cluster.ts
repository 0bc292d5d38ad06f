import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Log } from '../telemetry.js';
import type { Connection } from './connection.js';
import type { Keys } from './keys.js';
import type { Message, MessageOf } from './messages.js';

/** Messages between nodes, and which nodes are alive. */
export class Cluster {
  readonly id = randomUUID();
  readonly connection: Connection;
  readonly keys: Keys;
  /** A node that has said nothing for this long is gone. */
  readonly silenceMs: number;
  readonly #log: Log;
  readonly #events = new EventEmitter();
  readonly #lastHeard = new Map<string, number>();

  constructor(connection: Connection, keys: Keys, silenceMs: number, log: Log) {
    this.connection = connection;
    this.keys = keys;
    this.silenceMs = silenceMs;
    this.#log = log;
    this.on('left', (_, node) => this.#forget(node));
    // A node that joins knows of no others yet, so each of them sends it a beat.
    this.on('joined', (_, node) => this.tell({ type: 'beat' }, node));
  }

  on<Type extends Message['type']>(
    type: Type,
    listener: (message: MessageOf<Type>, from: string) => void,
  ): void {
    this.#events.on(type, listener);
  }

  /** The node died, left, lost its state or can no longer be heard. */
  onGone(listener: (node: string) => void): void {
    this.#events.on('gone', listener);
  }

  /** Resolves to the number of nodes that Redis handed the message to. */
  publish(message: Message, to?: string): Promise<number> {
    const channel = to === undefined ? this.keys.everyone : this.keys.node(to);
    return this.connection.send((redis) =>
      redis.publish(channel, JSON.stringify({ from: this.id, message })),
    );
  }

  /** A failure replaces the connection, and joining again makes up for what was missed. */
  tell(message: Message, to?: string): void {
    this.publish(message, to).catch(() => {});
  }

  /** Watches a node that we are about to rely on, even if it has never spoken. */
  expect(node: string): void {
    if (!this.#lastHeard.has(node)) this.#lastHeard.set(node, performance.now());
  }

  async join(): Promise<void> {
    const channels = [this.keys.everyone, this.keys.node(this.id)];
    await this.connection.send((redis) => redis.subscribe(channels, (text) => this.#receive(text)));
    await this.#renew();
    await this.publish({ type: 'joined' });
  }

  async beat(): Promise<void> {
    // Redis delivers in order, so once it has answered, all earlier messages have been read.
    // Silence is thus measured up to now, and our own stall cannot make others look dead.
    const asked = performance.now();
    if (!(await this.#renew('XX'))) throw new Error('Redis has lost its data');
    await this.publish({ type: 'beat' });
    for (const [node, at] of this.#lastHeard) if (asked - at > this.silenceMs) this.#forget(node);
  }

  /** Of these nodes, the ones that have renewed their lease in time. */
  async alive(nodes: readonly string[]): Promise<string[]> {
    if (nodes.every((node) => this.#lastHeard.has(node))) return [...nodes];
    const leases = await this.connection.run((redis) =>
      redis.mGet(nodes.map((node) => this.keys.node(node))),
    );
    return nodes.filter((_, index) => leases[index] !== null);
  }

  forgetAll(): void {
    for (const node of this.#lastHeard.keys()) this.#forget(node);
  }

  /** Resolves to whether the lease was still there. With `XX`, an emptied Redis stays empty. */
  async #renew(condition?: 'XX'): Promise<boolean> {
    const before = await this.connection.send((redis) =>
      redis.set(this.keys.node(this.id), '1', {
        expiration: { type: 'PX', value: this.silenceMs },
        condition,
        GET: true,
      }),
    );
    return before !== null;
  }

  #forget(node: string): void {
    if (this.#lastHeard.delete(node)) this.#events.emit('gone', node);
  }

  #receive(text: string): void {
    try {
      const { from, message } = JSON.parse(text) as { from: string; message: Message };
      if (from === this.id) return;
      if (message.type === 'joined') this.#forget(from);
      this.#lastHeard.set(from, performance.now());
      this.#events.emit(message.type, message, from);
    } catch {
      this.#log.warn('Dropped a message from Redis that could not be read');
    }
  }
}
