const MAX_FRAMES = 20;
const WINDOW_MS = 10_000;

/** Keeps an agent that is refused over and over from keeping a page busy with `unsent` frames. */
export class UnsentQuota {
  #windowEnd = 0;
  #left = 0;
  #skipped = 0;

  /**
   * Gives nothing if no frame may be sent now. Else it says how many were skipped since the last.
   */
  take(): { skipped?: number } | undefined {
    if (Date.now() >= this.#windowEnd) {
      this.#windowEnd = Date.now() + WINDOW_MS;
      this.#left = MAX_FRAMES;
    }
    if (this.#left === 0) {
      this.#skipped++;
      return undefined;
    }
    const skipped = this.#skipped || undefined;
    this.#left--;
    this.#skipped = 0;
    return { skipped };
  }
}
