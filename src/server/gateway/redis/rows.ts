import type { RowStore } from '../oauth/table.js';
import type { Connection } from './connection.js';
import type { Keys } from './keys.js';

/** Gives nothing if the row is not as expected, and else the rows that its group has no room for. */
const PUT = `
  local row, group = KEYS[1], KEYS[2]
  local text, now, lapses, ttl, max, expected = unpack(ARGV)
  if expected and (redis.call('GET', row) or '') ~= expected then return nil end
  redis.call('SET', row, text, 'PX', ttl)
  redis.call('ZREMRANGEBYSCORE', group, 0, now)
  redis.call('ZADD', group, lapses, row)
  if redis.call('PTTL', group) < tonumber(ttl) then redis.call('PEXPIRE', group, ttl) end
  local evicted = redis.call('ZRANGE', group, 0, -max - 1)
  redis.call('ZREMRANGEBYRANK', group, 0, -max - 1)
  return evicted`;

export function redisRows(connection: Connection, keys: Keys): RowStore {
  return {
    get: async (key) => (await connection.run((redis) => redis.get(keys.row(key)))) ?? undefined,
    list: (group) =>
      connection.run(async (redis) => {
        const rows = await redis.zRange(keys.rowGroup(group), 0, -1);
        return rows.length ? (await redis.mGet(rows)).filter((text) => text !== null) : [];
      }),
    async delete(key, group) {
      await connection.run((redis) =>
        Promise.all([redis.del(keys.row(key)), redis.zRem(keys.rowGroup(group), keys.row(key))]),
      );
    },
    put: (key, text, { until, group, max }, expected) =>
      connection.run(async (redis) => {
        const now = Date.now();
        const figures = [now, until, Math.max(1, until - now), max].map(String);
        const evicted = (await redis.eval(PUT, {
          keys: [keys.row(key), keys.rowGroup(group)],
          arguments: [text, ...figures, ...(expected === undefined ? [] : [expected ?? ''])],
        })) as string[] | null;
        if (evicted?.length) await redis.del(evicted);
        return evicted !== null;
      }),
  };
}
