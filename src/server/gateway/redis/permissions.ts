import { RedisMistake } from '../errors.js';
import type { Connection } from './connection.js';
import type { Keys } from './keys.js';

/** Asks about each command, and runs none. A server that cannot be asked is taken to allow them. */
const FORBIDDEN = `
  local forbidden = {}
  for _, words in ipairs(redis.acl_check_cmd and cjson.decode(ARGV[1]) or {}) do
    if not redis.acl_check_cmd(unpack(words)) then
      table.insert(forbidden, words[1] .. ' ' .. words[words[1] == 'EVAL' and 4 or 2])
    end
  end
  return forbidden`;

/** One of each command that a node sends, on each kind of key. docs/deployment.md has the rule. */
function commandsOn(keys: Keys): string[][] {
  const { revocations, dated, everyone } = keys;
  const [node, rate, reservation] = [
    keys.node('ID'),
    `${keys.rates}:USER`,
    keys.reservation('HASH'),
  ];
  const [presence, cancellations] = [keys.presence('USER'), keys.cancellations('USER')];
  const [row, rowGroup] = [keys.row('HASH'), keys.rowGroup('HASH')];
  const sets = [presence, cancellations, rowGroup].flatMap((key) => [
    ['ZADD', key, '0', ''],
    ['ZREM', key, ''],
    ['ZRANGE', key, '0', '0'],
    ['PEXPIRE', key, '0'],
  ]);
  return [
    ...sets,
    ...[dated, node, reservation].map((key) => ['SET', key, '', 'GET']),
    ...[everyone, node].flatMap((channel) => [
      ['SUBSCRIBE', channel],
      ['PUBLISH', channel, ''],
    ]),
    ['ZREMRANGEBYSCORE', presence, '0', '0'],
    ['ZREMRANGEBYRANK', cancellations, '0', '0'],
    ['ZADD', revocations, '0', ''],
    ['ZMSCORE', revocations, ''],
    ['ZSCAN', revocations, '0'],
    ['ZREMRANGEBYSCORE', revocations, '0', '0'],
    ['SCAN', '0'],
    ['MGET', node],
    ['GET', reservation],
    ['DEL', reservation],
    ...['GET', 'MGET', 'DEL'].map((command) => [command, row]),
    ['SET', row, ''],
    ...[row, rowGroup].map((key) => ['EVAL', '', '1', key]),
    ['PTTL', rowGroup],
    ['ZREMRANGEBYSCORE', rowGroup, '0', '0'],
    ['ZREMRANGEBYRANK', rowGroup, '0', '0'],
    // The rate limiter's script.
    ['EVAL', '', '1', rate],
    ['SET', rate, ''],
    ['INCRBY', rate, '1'],
    ['PTTL', rate],
    ['EXPIRE', rate, '0'],
  ];
}

/** So that a gap in the ACL shows at start-up, and not at the first request that meets it. */
export function checkPermissions(connection: Connection, keys: Keys): Promise<void> {
  return connection.send(async (redis) => {
    const asked = { arguments: [JSON.stringify(commandsOn(keys))] };
    const forbidden = (await redis.eval(FORBIDDEN, asked)) as string[];
    if (forbidden.length === 0) return;
    throw new RedisMistake(
      `Redis's ACL forbids ${forbidden.join(', ')}. docs/deployment.md has the rule to give.`,
    );
  });
}
