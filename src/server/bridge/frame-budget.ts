/** A second's allowance is 8 MiB, and each frame counts as at least 8 KiB. */
const BYTES_PER_SECOND = 2 ** 23;
const LEAST_BYTES = 2 ** 13;

/** Bounds the frames that no call asked for, so that one page cannot take the process's time. */
export class FrameBudget {
  #since = 0;
  #spent = 0;

  /** False once the page has had its allowance. */
  spend(bytes: number): boolean {
    const now = Date.now();
    if (Math.abs(now - this.#since) >= 1000) {
      this.#since = now;
      this.#spent = 0;
    }
    const allowed = this.#spent < BYTES_PER_SECOND;
    this.#spent += Math.max(bytes, LEAST_BYTES);
    return allowed;
  }
}
