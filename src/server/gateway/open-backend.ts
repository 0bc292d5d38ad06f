import { setTimeout as delay } from 'node:timers/promises';
import { namesIn, type Authorities } from './auth/authorities.js';
import { createMemoryBackend, type Backend, type LocalNode } from './backend.js';
import type { Limits } from './limits.js';
import type { GatewayOptions } from './options.js';
import type { Settings } from './settings.js';
import type { Log } from './telemetry.js';

/** Resolves once a token that is issued next would be accepted. */
export async function openBackend(
  options: GatewayOptions,
  node: LocalNode,
  { authorities, limits }: Settings,
  log: Log,
): Promise<Backend> {
  const backend = await chooseBackend(options, authorities, node, limits, log);
  for (const [verifier, authority] of [
    [options.verifyPage, authorities.page],
    [options.verifyAgent, authorities.agent],
  ] as const) {
    if (typeof verifier !== 'object') continue;
    // A JWT's time is in whole seconds, so one from the second of a loss counts as older.
    await timeAfter(Math.ceil(backend.wholeSince(authority!) / 1000) * 1000 - 1);
  }
  return backend;
}

/** Resolves to a time that is later than `time`. */
export async function timeAfter(time: number): Promise<number> {
  // A timer may fire a millisecond early.
  if (Date.now() <= time) await delay(time - Date.now() + 2);
  return Date.now();
}

async function chooseBackend(
  options: GatewayOptions,
  authorities: Authorities,
  ...rest: [LocalNode, Limits, Log]
): Promise<Backend> {
  const { redis, dataDir, transient } = options;
  if (redis) {
    const { createRedisBackend } = await import('./redis/backend.js');
    return createRedisBackend(typeof redis === 'string' ? { url: redis } : redis, ...rest);
  }
  // With no secret, no verifier and no `oauth`, no token outlives the process.
  if (transient || (namesIn(authorities).length === 0 && dataDir === undefined)) {
    return createMemoryBackend(rest[0], rest[1]);
  }
  const { createStoreBackend } = await import('./store/backend.js');
  return createStoreBackend({ dataDir, authorities }, ...rest);
}
