import { RateLimiterRedis } from 'rate-limiter-flexible';
import type { Backend, LocalNode } from '../backend.js';
import type { Limits } from '../limits.js';
import type { RedisOptions } from '../options.js';
import { rateLimit, WINDOW_SECONDS } from '../rate-limit.js';
import type { Log } from '../telemetry.js';
import { redisCancellations } from './cancellations.js';
import type { Client } from './client.js';
import { Cluster } from './cluster.js';
import { Connection } from './connection.js';
import { RedisDirectory } from './directory.js';
import { keysFor } from './keys.js';
import { checkPermissions } from './permissions.js';
import { redisRows } from './rows.js';
import { SharedRevocations } from './shared-revocations.js';

/** Resolves even if Redis is down. The back end then refuses until it has connected. */
export async function createRedisBackend(
  options: RedisOptions,
  node: LocalNode,
  limits: Limits,
  log: Log,
): Promise<Backend> {
  const keys = keysFor(options.prefix);
  const connection = new Connection(options, limits.redisTimeoutMs, log);
  const cluster = new Cluster(connection, keys, 3 * limits.redisTimeoutMs, log);
  const directory = new RedisDirectory(
    cluster,
    node.directory,
    node.budgets,
    limits.redisTimeoutMs,
  );
  const revocations = new SharedRevocations(cluster, node, limits.maxSessionTtlMs);
  cluster.on('page-claim', ({ claim }) => node.onPageClaim(claim));
  cluster.on('disconnected', ({ userId, page }) => node.onDisconnected(userId, page));
  cluster.on('mcp-cancellation', ({ cancellation }) => node.onMcpCancellation(cancellation));

  const limiter = new RateLimiterRedis({
    // The client changes with each connection, and counting needs only this command of it.
    storeClient: {
      eval: (...script: Parameters<Client['eval']>) => connection.run((r) => r.eval(...script)),
    },
    useRedisPackage: true,
    keyPrefix: keys.rates,
    points: limits.userRequestsPerMinute,
    duration: WINDOW_SECONDS,
  });

  await connection.open({
    async join() {
      await checkPermissions(connection, keys);
      await revocations.adoptFirstRelease();
      await cluster.join();
      await revocations.restore();
      await directory.presence.restore();
      directory.announcements.repeat();
    },
    async beat() {
      await cluster.beat();
      await directory.presence.renew();
    },
    onUp: () => directory.anyMayHaveChanged(),
    onDown: () => cluster.forgetAll(),
  });

  return {
    get up() {
      return connection.up;
    },
    directory,
    limitUser: rateLimit('userRequestsPerMinute', limiter),
    cancellations: redisCancellations(connection, keys),
    rows: redisRows(connection, keys),
    refreshRevocations: (credential) => revocations.refresh(credential),
    shareRevocation: (revocation, at) => revocations.share(revocation, at),
    wholeSince: () => revocations.since,
    async reserve({ name, inAnyApp }, pageId) {
      const [earlier, holder] = await connection.run((redis) =>
        Promise.all([
          redis.get(keys.reservation(inAnyApp)),
          redis.set(keys.reservation(name), pageId, {
            condition: 'NX',
            GET: true,
            expiration: { type: 'PX', value: limits.replayWindowMs },
          }),
        ]),
      );
      return earlier ?? holder ?? undefined;
    },
    async release(name) {
      await connection.run((redis) => redis.del(keys.reservation(name)));
    },
    sharePageClaim: (claim) => cluster.tell({ type: 'page-claim', claim }),
    shareDisconnected: (userId, page) => cluster.tell({ type: 'disconnected', userId, page }),
    shareMcpCancellation: (cancellation) =>
      cluster.tell({ type: 'mcp-cancellation', cancellation }),
    async close() {
      await cluster.publish({ type: 'left' }).catch(() => {});
      await connection.close();
    },
  };
}
