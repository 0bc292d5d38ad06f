import { nextTask } from '../../core/next-task.js';

/** Leaves room under the 50 ms that a person notices, for the page's own work and for garbage. */
const SLICE_MS = 8;
/** The clock is read once in this many steps. */
const STEPS = 128;
/** A page may change faster than slices keep up with. Past this, the rest is done in one task. */
const MAX_SLICING_MS = 20_000;

/** Works until all is done, or until `mustPause` says so after a step. Gives whether all is done. */
export type Work = (mustPause: () => boolean) => boolean;

/** Spreads long work over tasks, between which the page stays usable. */
export class Slices {
  readonly #work: Work;
  #remainder: Promise<void> | undefined;

  constructor(work: Work) {
    this.#work = work;
  }

  finish(): void {
    this.#work(() => false);
  }

  /** Gives nothing if one slice did it all. Else it resolves in the task that does the last. */
  advance(): Promise<void> | undefined {
    if (!this.#remainder && !this.#slice()) this.#remainder = this.#goOn();
    return this.#remainder;
  }

  #slice(): boolean {
    let steps = 0;
    const end = Date.now() + SLICE_MS;
    return this.#work(() => ++steps % STEPS === 0 && Date.now() > end);
  }

  async #goOn(): Promise<void> {
    const end = Date.now() + MAX_SLICING_MS;
    try {
      do await nextTask();
      while (Date.now() < end && !this.#slice());
      this.finish();
    } finally {
      this.#remainder = undefined;
    }
  }
}
