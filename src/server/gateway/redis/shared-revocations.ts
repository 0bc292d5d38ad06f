import type { Revocation } from '../../directory.js';
import type { LocalNode } from '../backend.js';
import {
  parseRevocationKey,
  revocationKey,
  revocationsNaming,
  type Credential,
} from '../auth/revocations.js';
import type { Cluster } from './cluster.js';

const BATCH = 1000;

/**
 * Marks the time from which the set of revocations is complete. It is a member of that set, so that
 * Redis cannot lose one and keep the other. Its score is that time negated: the earliest time then
 * wins a `GT` write, and pruning, which starts at score 0, leaves it alone.
 */
const SINCE = revocationKey({ userId: '' });

/**
 * Marks a Redis that holds the first release's keys as complete from the beginning. It is one
 * atomic script, since the keys that were found may be those of a newer node that has just started.
 */
const DATE = `
  if redis.call('SET', KEYS[1], '1', 'NX') and ARGV[2] ~= '0' then
    redis.call('ZADD', KEYS[2], -1, ARGV[1])
  end`;

/** Redis has the last word, and every node keeps a copy with which to refill an emptied Redis. */
export class SharedRevocations {
  /** The time from which this node knows of every revocation. */
  since: number;
  readonly #cluster: Cluster;
  readonly #node: LocalNode;
  readonly #keepMs: number;
  #catchingUp: Promise<void> | undefined;

  constructor(cluster: Cluster, node: LocalNode, keepMs: number) {
    this.#cluster = cluster;
    this.#node = node;
    this.#keepMs = keepMs;
    this.since = node.startedAt;
    cluster.on('revoked', ({ revocation, at }) => node.applyRevocation(revocation, at));
    cluster.on('revocations-restored', () => void this.#pull().catch(() => {}));
  }

  /** The notice of a revocation may still be on its way, so each request asks. */
  async refresh(credential: Credential): Promise<void> {
    const { connection, keys } = this.#cluster;
    const candidates = revocationsNaming(credential);
    const members = [SINCE, ...candidates.map(revocationKey)];
    const known = this.since;
    const [score, ...times] = await connection.run(async (redis) => {
      const scores = await redis.zmScore(keys.revocations, members);
      // The connection is then replaced, and Redis is filled again.
      if (sinceOf(scores[0]) > known) throw new Error('Redis has lost its data');
      return scores;
    });
    times.forEach((at, index) => at && this.#node.applyRevocation(candidates[index]!, at));
    if (sinceOf(score) < this.since) {
      await (this.#catchingUp ??= this.#pull().finally(() => (this.#catchingUp = undefined)));
    }
  }

  async share(revocation: Revocation, at: number): Promise<void> {
    await this.#push([[revocationKey(revocation), at]]);
    await this.#cluster.publish({ type: 'revoked', revocation, at });
  }

  async restore(): Promise<void> {
    const entries = this.#node.revocations.entries();
    // Last, so that nobody trusts the set before it is filled.
    const members: [string, number][] = [...entries, [SINCE, -this.since]];
    for (let start = 0; start < members.length; start += BATCH) {
      await this.#push(members.slice(start, start + BATCH));
    }
    if (entries.length) await this.#cluster.publish({ type: 'revocations-restored' });
    await this.#pull();
  }

  /** A Redis with the first release's keys counts as whole. Call this before writing any key. */
  async adoptFirstRelease(): Promise<void> {
    const { connection, keys } = this.#cluster;
    if (await connection.send((redis) => redis.get(keys.dated))) return;
    let page = { cursor: '0', keys: [] as string[] };
    do {
      const { cursor } = page;
      page = await connection.send((redis) =>
        redis.scan(cursor, { MATCH: keys.all, COUNT: BATCH }),
      );
    } while (page.keys.length === 0 && page.cursor !== '0');
    const dating = {
      keys: [keys.dated, keys.revocations],
      arguments: [SINCE, `${page.keys.length}`],
    };
    await connection.send((redis) => redis.eval(DATE, dating));
  }

  async #push(entries: readonly [string, number][]): Promise<void> {
    const { connection, keys } = this.#cluster;
    const members = entries.map(([value, score]) => ({ value, score }));
    await connection.send((redis) =>
      Promise.all([
        redis.set(keys.dated, '1'),
        redis.zAdd(keys.revocations, members, { comparison: 'GT' }),
        redis.zRemRangeByScore(keys.revocations, 0, Date.now() - this.#keepMs),
      ]),
    );
  }

  async #pull(): Promise<void> {
    const { connection, keys } = this.#cluster;
    const [score] = await connection.send((redis) => redis.zmScore(keys.revocations, [SINCE]));
    let cursor = '0';
    do {
      const page = await connection.send((redis) =>
        redis.zScan(keys.revocations, cursor, { COUNT: BATCH }),
      );
      for (const { value, score } of page.members) {
        this.#node.applyRevocation(parseRevocationKey(value), score);
      }
      cursor = page.cursor;
    } while (cursor !== '0');
    this.since = Math.min(this.since, sinceOf(score));
  }
}

function sinceOf(score: number | null | undefined): number {
  return score ? -score : Infinity;
}
