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

/** Redis has the last word, and every node keeps a copy with which to refill an emptied Redis. */
export class SharedRevocations {
  readonly #cluster: Cluster;
  readonly #node: LocalNode;
  readonly #keepMs: number;

  constructor(cluster: Cluster, node: LocalNode, keepMs: number) {
    this.#cluster = cluster;
    this.#node = node;
    this.#keepMs = keepMs;
    cluster.on('revoked', ({ revocation, at }) => node.applyRevocation(revocation, at));
    cluster.on('revocations-restored', () => void this.#pull().catch(() => {}));
  }

  /** The notice of a revocation may still be on its way, so each request asks. */
  async refresh(credential: Credential): Promise<void> {
    const { connection, keys } = this.#cluster;
    const candidates = revocationsNaming(credential);
    const times = await connection.run((redis) =>
      redis.zmScore(keys.revocations, candidates.map(revocationKey)),
    );
    times.forEach((at, index) => at && this.#node.applyRevocation(candidates[index]!, at));
  }

  async share(revocation: Revocation, at: number): Promise<void> {
    await this.#push([[revocationKey(revocation), at]]);
    await this.#cluster.publish({ type: 'revoked', revocation, at });
  }

  async restore(): Promise<void> {
    const entries = this.#node.revocations.entries();
    for (let start = 0; start < entries.length; start += BATCH) {
      await this.#push(entries.slice(start, start + BATCH));
    }
    if (entries.length) await this.#cluster.publish({ type: 'revocations-restored' });
    await this.#pull();
  }

  async #push(entries: readonly [string, number][]): Promise<void> {
    const { connection, keys } = this.#cluster;
    const members = entries.map(([value, score]) => ({ value, score }));
    await connection.send((redis) =>
      Promise.all([
        redis.zAdd(keys.revocations, members, { comparison: 'GT' }),
        redis.zRemRangeByScore(keys.revocations, 0, Date.now() - this.#keepMs),
      ]),
    );
  }

  async #pull(): Promise<void> {
    const { connection, keys } = this.#cluster;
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
  }
}
