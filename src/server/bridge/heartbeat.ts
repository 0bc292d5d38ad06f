/** Members take turns, so that thousands of pings never leave in one tick. */
const TURNS = 50;

interface Member {
  beat(): void;
}

/** Calls each member once a period, from one timer that runs only while there are members. */
export class Heartbeat {
  readonly #turns = Array.from({ length: TURNS }, () => new Set<Member>());
  readonly #tickMs: number;
  readonly #turnCount: number;
  #timer: NodeJS.Timeout | undefined;
  #size = 0;
  #nextToJoin = 0;
  #nextToBeat = 0;

  constructor(periodMs: number) {
    this.#turnCount = Math.min(TURNS, Math.ceil(periodMs / 100));
    this.#tickMs = periodMs / this.#turnCount;
  }

  /** Returns a function that removes the member. */
  add(member: Member): () => void {
    const turn = this.#turns[this.#nextToJoin++ % this.#turnCount]!;
    turn.add(member);
    if (this.#size++ === 0) this.#timer = setInterval(() => this.#tick(), this.#tickMs).unref();
    return () => {
      if (turn.delete(member) && --this.#size === 0) clearInterval(this.#timer);
    };
  }

  #tick(): void {
    for (const member of this.#turns[this.#nextToBeat++ % this.#turnCount]!) member.beat();
  }
}
