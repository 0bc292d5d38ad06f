// Under load a message costs far more than the frame in it, so frames that are ready together
// share one. Each follows a record separator, as in RFC 7464, which JSON text cannot contain.

const SEPARATOR = '\x1e';
const MAX_BATCH_FRAMES = 64;
const MAX_BATCH_CHARACTERS = 65_536;

export const isBatch = (message: string): boolean => message[0] === SEPARATOR;

/** Frames past the limit are dropped, like any other that breaks the protocol. */
export function framesIn(message: string): string[] {
  return isBatch(message) ? message.split(SEPARATOR, MAX_BATCH_FRAMES + 1).slice(1) : [message];
}

/** Sends frames in order: at once, or together while it is held. */
export class Outbox {
  readonly #write: (message: string) => void;
  #held = false;
  #frames: string[] = [];
  #characters = 0;

  constructor(write: (message: string) => void) {
    this.#write = write;
  }

  /** Keeps frames back until `later` calls the function that it is given. */
  hold(later: (release: () => void) => unknown): void {
    if (this.#held) return;
    this.#held = true;
    later(() => {
      this.#held = false;
      this.flush();
    });
  }

  send(frame: string): void {
    const full = this.#frames.length === MAX_BATCH_FRAMES;
    if (full || this.#characters + frame.length > MAX_BATCH_CHARACTERS) this.flush();
    this.#frames.push(frame);
    this.#characters += frame.length;
    if (!this.#held) this.flush();
  }

  flush(): void {
    const frames = this.#frames;
    this.#frames = [];
    this.#characters = 0;
    if (frames.length > 1) this.#write(SEPARATOR + frames.join(SEPARATOR));
    else if (frames.length) this.#write(frames[0]!);
  }
}
