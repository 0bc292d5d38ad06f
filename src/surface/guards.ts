import { setBounded } from '../core/bounded-map.js';
import { boundedWait } from '../core/bounded-wait.js';
import { CallError } from '../core/call-error.js';
import { codedError } from '../protocol/coded-error.js';
import type { Code } from '../protocol/codes.js';
import { sessionKey, type Session } from '../core/session.js';
import type { RateLimit, Replay } from './options.js';

const HOOK_MS = 5000;
const REPLAY_WINDOW_MS = 300_000;
/** Sessions with a count of their own. The longest silent one gives way. */
const MAX_BUCKETS = 1000;
/** Repeating a read harms nothing, so its id may be forgotten early. */
const MAX_READ_IDS = 1000;

class RateLimited extends CallError {
  readonly retryAfterMs: number;

  constructor(retryAfterMs: number) {
    super('RATE_LIMITED', `Too many requests. Call again in ${retryAfterMs} ms.`);
    this.retryAfterMs = retryAfterMs;
  }
}

/** Asks the page's own hook. One that throws, stalls or answers nonsense refuses the request. */
async function consult<Answer>(
  code: Code,
  hook: () => Answer | Promise<Answer>,
  valid: (answer: Answer) => boolean,
): Promise<Answer> {
  const failure = codedError(code, 'A guard of the page did not answer. Call again later.');
  try {
    const answer = await boundedWait(hook(), HOOK_MS, () => failure);
    if (valid(answer)) return answer;
  } catch {
    // Its own error is not for the agent.
  }
  throw failure;
}

function requirePositive(...values: number[]): void {
  if (!values.every((value) => Number.isInteger(value) && value > 0)) {
    throw new RangeError('maxRequests and windowMs must be positive integers.');
  }
}

export function createRateGuard(limit: RateLimit): (session?: Session) => Promise<void> {
  const { maxRequests, windowMs, limiter } = limit;
  requirePositive(maxRequests, windowMs);
  const buckets = new Map<string, number[]>();
  return async (session) => {
    const now = Date.now();
    if (limiter) {
      const answer = await consult(
        'RATE_LIMIT_UNAVAILABLE',
        () => limiter.consume({ session, maxRequests, windowMs, now }),
        (said) => said.allowed === true || (said.allowed === false && said.retryAfterMs >= 0),
      );
      if (!answer.allowed) throw new RateLimited(answer.retryAfterMs);
      return;
    }
    const key = sessionKey(session);
    const hits = buckets.get(key) ?? [];
    setBounded(buckets, key, hits, MAX_BUCKETS);
    while (hits[0]! <= now - windowMs) hits.shift();
    if (hits.length >= maxRequests) throw new RateLimited(hits[0]! + windowMs - now);
    hits.push(now);
  };
}

export type ReplayGuard = (
  session: Session | undefined,
  requestId: string,
  isRead: boolean,
) => void | Promise<void>;

export function createReplayGuard(replay: Replay, maxIds: number): ReplayGuard {
  const { windowMs = REPLAY_WINDOW_MS, guard } = replay;
  requirePositive(windowMs);
  const replayed = (): CallError =>
    codedError(
      'REPLAY_DETECTED',
      'This request id was used before, and that call may have run. Look it up with method "result", or use a new id.',
    );
  if (guard) {
    return async (session, requestId) => {
      const free = await consult(
        'REPLAY_GUARD_UNAVAILABLE',
        () => guard.reserve({ session, requestId, windowMs, now: Date.now() }),
        (said) => typeof said === 'boolean',
      );
      if (!free) throw replayed();
    };
  }
  const reads = new Map<string, number>();
  const writes = new Map<string, number>();
  return (session, requestId, isRead) => {
    const now = Date.now();
    const id = sessionKey(session) + requestId;
    if ((writes.get(id) ?? 0) > now || (reads.get(id) ?? 0) > now) throw replayed();
    if (isRead) return setBounded(reads, id, now + windowMs, MAX_READ_IDS);
    for (const [old, until] of writes) {
      if (until > now) break;
      writes.delete(old);
    }
    if (writes.size >= maxIds) {
      throw codedError(
        'REPLAY_GUARD_UNAVAILABLE',
        `${maxIds} writes came within ${windowMs} ms, which is the limit. Call again later.`,
      );
    }
    writes.set(id, now + windowMs);
  };
}
