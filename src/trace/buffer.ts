import type { TraceEvent } from './event.js';

export const MAX_EVENTS = 50_000;
const MAX_CHARACTERS = 32 * 1024 * 1024;

/** Events are numbered from 0 in the order they came, and keep their number for good. */
export interface TraceSlice {
  /** The number of the oldest event still held. */
  readonly first: number;
  /** The number of `events[0]`. */
  readonly from: number;
  readonly events: readonly TraceEvent[];
  /** The number that the next event will get. */
  readonly end: number;
}

function characters(event: TraceEvent): number {
  return ('body' in event ? event.body.length : 0) + (('rows' in event && event.rows?.length) || 0);
}

/** The newest events, bounded in number and in size. The oldest give way. */
export class TraceBuffer {
  readonly #ring: (TraceEvent | undefined)[] = [];
  readonly #maxEvents: number;
  readonly #maxCharacters: number;
  #first = 0;
  #end = 0;
  #characters = 0;

  constructor(maxEvents = MAX_EVENTS, maxCharacters = MAX_CHARACTERS) {
    this.#maxEvents = maxEvents;
    this.#maxCharacters = maxCharacters;
  }

  push(event: TraceEvent): void {
    if (this.#end - this.#first === this.#maxEvents) this.#dropOldest();
    this.#ring[this.#end++ % this.#maxEvents] = event;
    this.#characters += characters(event);
    while (this.#characters > this.#maxCharacters) this.#dropOldest();
  }

  clear(): void {
    while (this.#first < this.#end) this.#dropOldest();
  }

  /** Events from number `cursor` on, until there are `count` of them or `size` characters. */
  read(cursor: number, count = Infinity, size = Infinity): TraceSlice {
    const from = Math.min(Math.max(cursor, this.#first), this.#end);
    const events: TraceEvent[] = [];
    for (let next = from; next < this.#end && events.length < count && size > 0; next++) {
      const event = this.#at(next);
      events.push(event);
      size -= characters(event);
    }
    return { first: this.#first, from, events, end: this.#end };
  }

  /** The newest events that fit in `count` and `size`, oldest first. */
  tail(count: number, size: number): readonly TraceEvent[] {
    let from = this.#end;
    while (from > this.#first && count-- > 0 && (size -= characters(this.#at(from - 1))) >= 0) {
      from--;
    }
    return this.read(from).events;
  }

  #at(number: number): TraceEvent {
    return this.#ring[number % this.#maxEvents]!;
  }

  #dropOldest(): void {
    this.#characters -= characters(this.#at(this.#first));
    this.#ring[this.#first++ % this.#maxEvents] = undefined;
  }
}
