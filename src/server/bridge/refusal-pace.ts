import { LRUCache } from 'lru-cache';

const QUICK_REFUSALS = 1000;
const REGAINED_PER_MS = 0.1;
const PAUSE_MS = 1000;
/** Each paused refusal holds a little memory. Past this many, they are quick again. */
const MAX_PAUSED = 10_000;

/**
 * A quick refusal invites a quick retry, and a caller that loops on them takes the process's time
 * from everyone. So each caller gets 1,000 at once and 100 a second, and waits a second for more.
 */
export class RefusalPace {
  readonly #callers = new LRUCache<string, { spent: number; at: number }>({ max: 1000 });
  #paused = 0;

  /** Resolves when the caller may be told that it is over its cap. */
  async wait(caller: string): Promise<void> {
    const now = Date.now();
    const last = this.#callers.get(caller);
    const spent = last ? Math.max(0, last.spent - Math.abs(now - last.at) * REGAINED_PER_MS) : 0;
    this.#callers.set(caller, { spent: Math.min(spent + 1, QUICK_REFUSALS), at: now });
    if (spent + 1 <= QUICK_REFUSALS || this.#paused >= MAX_PAUSED) return;
    this.#paused++;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS).unref());
    this.#paused--;
  }
}
