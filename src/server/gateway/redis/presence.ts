import type { PageDirectory } from '../../directory.js';
import type { Cluster } from './cluster.js';

/** An entry's life. It only clears away what dead nodes left: `Cluster` decides which are alive. */
const ENTRY_MS = 3_600_000;
const BATCH = 500;

/** Which nodes hold pages of which user. The pages themselves are known only to their node. */
export class Presence {
  readonly #cluster: Cluster;
  readonly #local: PageDirectory;
  readonly #users = new Set<string>();
  #writtenAt = 0;

  constructor(cluster: Cluster, local: PageDirectory) {
    this.#cluster = cluster;
    this.#local = local;
    // A failure replaces the connection, and `restore` then makes up for it.
    local.onChange((userId) => void this.#update(userId).catch(() => {}));
  }

  /** The other nodes with pages of the user. */
  async nodesOf(userId: string): Promise<string[]> {
    const { connection, keys, id } = this.#cluster;
    const nodes = await connection.run((redis) => redis.zRange(keys.presence(userId), 0, -1));
    return this.#cluster.alive(nodes.filter((node) => node !== id));
  }

  async restore(): Promise<void> {
    this.#writtenAt = Date.now();
    const users = [...this.#users];
    for (let start = 0; start < users.length; start += BATCH) {
      await Promise.all(users.slice(start, start + BATCH).map((userId) => this.#write(userId)));
    }
  }

  async renew(): Promise<void> {
    if (Date.now() - this.#writtenAt > ENTRY_MS / 3) await this.restore();
  }

  async #update(userId: string): Promise<void> {
    const anyAgent = { userId, agentId: 'presence', sessionId: 'presence', expiresAt: Infinity };
    if ((await this.#local.list(anyAgent)).length) this.#users.add(userId);
    else this.#users.delete(userId);
    await Promise.all([this.#write(userId), this.#cluster.publish({ type: 'changed', userId })]);
  }

  #write(userId: string): Promise<unknown> {
    const { connection, keys, id } = this.#cluster;
    const key = keys.presence(userId);
    const now = Date.now();
    if (!this.#users.has(userId)) return connection.send((redis) => redis.zRem(key, id));
    return connection.send((redis) =>
      Promise.all([
        redis.zAdd(key, { value: id, score: now + ENTRY_MS }),
        redis.zRemRangeByScore(key, 0, now),
        redis.pExpire(key, ENTRY_MS),
      ]),
    );
  }
}
