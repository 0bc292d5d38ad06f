import { setBounded } from '../bounded-map.js';
import type { HeardFeedback } from '../heard.js';
import type { Feedback } from '../change.js';

/** Past this many messages in one step, the oldest are forgotten. */
const MAX_MESSAGES = 100;

const isIn = (list: readonly Feedback[], { id, message }: Feedback): boolean =>
  list.some((other) => other.id === id && other.message === message);

/** Hears what the page tells the person in answer to a step, also if it soon takes it away. */
export class FeedbackWitness {
  readonly #own = new Map<string, Feedback>();
  #showing: readonly Feedback[];

  constructor(showing: readonly Feedback[]) {
    this.#showing = showing;
  }

  /** `owned` says whether the code that is running now is the step's. */
  look(showing: readonly Feedback[], owned: boolean, filling?: boolean): void {
    // A value that is typed key by key is wrong on its way, and the page may say so.
    for (const [id, one] of filling ? this.#own : []) if (!isIn(showing, one)) this.#own.delete(id);
    for (const one of owned ? showing : []) {
      if (!isIn(this.#showing, one)) setBounded(this.#own, one.id, one, MAX_MESSAGES);
    }
    this.#showing = showing;
  }

  forget(): void {
    this.#own.clear();
  }

  /** A field that was invalid only while it was being filled is left out. */
  messages(): Feedback[] {
    return [...this.#own.values()].filter((one) => !one.field || isIn(this.#showing, one));
  }

  heard(isBlank?: (field: string) => boolean): HeardFeedback[] {
    return this.messages().map((one) => {
      const { severity, message, field } = one;
      const blank = !!field && isBlank?.(field);
      const passing = !isIn(this.#showing, one);
      return { witness: 'feedback', severity, message, field, blank, passing };
    });
  }
}
