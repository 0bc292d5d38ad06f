/** `underway` covers the time before the answer is given, too. The other two are final. */
export type AnswerFate = 'underway' | 'arrived' | 'lost';

/** A server confirms at once, so only a faulty one lets this many pile up. */
const MAX_UNCONFIRMED = 1024;

interface Answer {
  fate: AnswerFate;
  /** Somebody wants to know the fate, so the server is asked for a `fate` frame. */
  tracked?: true;
}

/** What became of the answers that were, or will be, given on one connection. */
export class AnswerFates {
  /** Whether the server says what it did with a result. */
  confirms = false;
  readonly #isConnected: () => boolean;
  readonly #unsent = new Map<string, Answer>();
  /** Oldest first. */
  readonly #unconfirmed = new Map<string, Answer>();

  constructor(isConnected: () => boolean) {
    this.#isConnected = isConnected;
  }

  /**
   * Call it for every call, since the server may give one up before anybody tracks it. The result
   * starts tracking, and in turn gives a function that reads the fate.
   */
  expect(callId: string): () => () => AnswerFate {
    const answer: Answer = { fate: 'underway' };
    this.#unsent.set(callId, answer);
    return () => {
      answer.tracked = true;
      return () => {
        if (answer.fate === 'underway' && !this.#isConnected()) answer.fate = 'lost';
        return answer.fate;
      };
    };
  }

  /** Call it just before the result is sent. Returns whether that frame must ask for its fate. */
  sending(callId: string): boolean {
    const answer = this.#unsent.get(callId);
    if (!answer?.tracked || !this.confirms) return false;
    this.#unsent.delete(callId);
    this.#unconfirmed.set(callId, answer);
    if (this.#unconfirmed.size > MAX_UNCONFIRMED) {
      this.settle(this.#unconfirmed.keys().next().value!, 'lost');
    }
    return true;
  }

  /** With no word from the server to wait for, a result that left on an open connection arrived. */
  sent(callId: string): void {
    if (this.#unsent.has(callId)) this.settle(callId, this.#isConnected() ? 'arrived' : 'lost');
  }

  /** The first word on an answer stands. */
  settle(callId: string, fate: 'arrived' | 'lost'): void {
    const answer = this.#unsent.get(callId) ?? this.#unconfirmed.get(callId);
    if (answer?.fate === 'underway') answer.fate = fate;
    this.#unsent.delete(callId);
    this.#unconfirmed.delete(callId);
  }
}
