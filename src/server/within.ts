import { setImmediate as nextTurn } from 'node:timers/promises';
import { boundedWait } from '../core/bounded-wait.js';

/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

const OVERDUE = new Error('Overdue');

/** Waits for a hook, a store or a peer, and rejects with `late()` if that takes too long. */
export async function within<Value>(
  ms: number,
  work: Value | PromiseLike<Value>,
  late: () => Error = () => new Error(`No answer in ${ms} ms`),
): Promise<Value> {
  try {
    return await boundedWait(work, ms, () => OVERDUE);
  } catch (error) {
    if (error !== OVERDUE) throw error;
    // After a stall of this process, an answer that already waits in a socket gets its turn first.
    return Promise.race([work, nextTurn().then(() => Promise.reject(late()))]);
  }
}
