import type { AnswerFate, Caller } from './port.js';

/** For how long an equal call counts as a retry. */
const RETRY_WINDOW_MS = 300_000;
/** Past this many, the oldest are forgotten. */
const MAX_UNANSWERED = 1000;

/** A write with no key that may have had its effect. */
export interface UnansweredWrite {
  /** A digest of its agent, capability and arguments, which its retries share. */
  readonly twin: string;
  /** Its ids in the outcome record. */
  readonly ids: readonly string[];
  /** Unix milliseconds. */
  readonly until: number;
}

interface Entry extends UnansweredWrite {
  fates: (() => AnswerFate)[];
}

const isLost = ({ fates }: Entry): boolean => fates.every((fate) => fate() === 'lost');

/** Where unanswered writes are stored between one document and the next. */
export interface Shelf {
  read(): readonly UnansweredWrite[];
  write(writes: readonly UnansweredWrite[]): void;
}

/** What will become of the answer that this caller is about to be given. */
export function trackAnswer({ trackAnswer: track, signal }: Caller): () => AnswerFate {
  if (track) return track();
  // An abort after the answer says nothing of it, so the first look at it is final.
  let fate: AnswerFate | undefined;
  return () => (fate ??= signal?.aborted ? 'lost' : 'arrived');
}

/** The writes with no key whose answers have not reached their agents, so that a retry gets them. */
export class Unanswered {
  readonly #shelf: Shelf | undefined;
  #entries: Entry[] = [];

  constructor(shelf?: Shelf) {
    this.#shelf = shelf;
  }

  /** `fates` are those of the answers that it was given, if any were. */
  add(twin: string, ids: readonly string[], fates: (() => AnswerFate)[]): void {
    this.#entries.push({ twin, ids, fates, until: Date.now() + RETRY_WINDOW_MS });
    this.#prune();
  }

  /** The id of a write like this whose every answer was lost. */
  findLost(twin: string): string | undefined {
    return this.#find((entry) => entry.twin === twin && isLost(entry))?.ids[0];
  }

  /** This caller is about to be told the outcome that is filed under `id`. */
  tell(id: string, caller: Caller): void {
    const entry = this.#find(({ ids }) => ids.includes(id));
    if (!entry) return;
    entry.fates = [...entry.fates.filter((fate) => fate() !== 'lost'), trackAnswer(caller)];
    this.#prune();
  }

  /** The document is going, so whatever has not arrived by now may never. */
  shelve(): void {
    this.#prune();
    if (!this.#shelf || !this.#entries.length) return;
    const own = this.#entries.splice(0).map(({ twin, ids, until }) => ({ twin, ids, until }));
    this.#shelf.write([...this.#shelved(), ...own].slice(-MAX_UNANSWERED));
  }

  #shelved(): UnansweredWrite[] {
    return this.#shelf?.read().filter(({ until }) => until > Date.now()) ?? [];
  }

  #find(test: (entry: Entry) => boolean): Entry | undefined {
    this.#prune();
    const own = this.#entries.find(test);
    if (own) return own;
    const shelved = this.#shelved();
    const found = shelved.find((write) => test({ ...write, fates: [] }));
    if (!found) return undefined;
    this.#shelf!.write(shelved.filter((other) => other !== found));
    this.#entries.push({ ...found, fates: [] });
    return this.#entries.at(-1);
  }

  #prune(): void {
    if (!this.#entries.length) return;
    const now = Date.now();
    this.#entries = this.#entries
      .filter(({ until, fates }) => until > now && !fates.some((fate) => fate() === 'arrived'))
      .slice(-MAX_UNANSWERED);
  }
}
