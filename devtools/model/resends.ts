import { asNewEnvelope } from './envelope.js';
import type { TracedCall } from './log.js';

/** A sent call shows within a poll or two. One that never does must not block the next for good. */
const ARRIVAL_MS = 3000;

interface EditedEnvelope {
  text: string;
  /** The id that the panel wrote into it. */
  id: string;
}

const newId = (): string => `devtools-${Math.random().toString(36).slice(2, 10)}`;

/** The envelopes that the person is editing, and whether one is on its way to the list of calls. */
export class Resends {
  readonly #edited = new WeakMap<TracedCall, EditedEnvelope>();
  #awaitedUntil = 0;

  get isAwaited(): boolean {
    return performance.now() < this.#awaitedUntil;
  }

  editOf(call: TracedCall): EditedEnvelope {
    if (!this.#edited.has(call)) {
      const id = newId();
      this.#edited.set(call, { id, text: JSON.stringify(asNewEnvelope(call, id), null, 2) });
    }
    return this.#edited.get(call)!;
  }

  /** The text to send. What stays in the editor gets a new id, unless the person chose their own. */
  send(call: TracedCall): string {
    const { text, id: used } = this.editOf(call);
    const id = newId();
    this.#edited.set(call, { id, text: text.replace(used, id) });
    this.#awaitedUntil = performance.now() + ARRIVAL_MS;
    return text;
  }

  stopAwaiting(): void {
    this.#awaitedUntil = 0;
  }
}
