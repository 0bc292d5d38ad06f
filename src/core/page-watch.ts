import type { Call } from './call.js';
import type { Declarations, Successor } from './declarations.js';
import { compare, takeSnapshot, type Delta, type Snapshot } from './evidence.js';
import { comparePictures, concealed, takePicture, type Picture } from './picture.js';
import type { Watch, WatchTarget } from './source.js';

/** How long a page has to put a new surface where it took one away. */
const SUCCESSION_MS = 2000;

/** Follows how the page changes over a whole call, also onto a surface that replaces its own. */
export class PageWatch {
  readonly before: Snapshot;
  /** The last that `look` gave. */
  delta: Delta | undefined;
  onActivity: (() => void) | undefined;
  readonly #page: Declarations;
  readonly #call: Call;
  readonly #watch: Watch;
  #left: { readonly picture: Picture; readonly at: number } | undefined;

  constructor(page: Declarations, call: Call, target: WatchTarget) {
    this.#page = page;
    this.#call = call;
    this.before = takeSnapshot(page, call.allows);
    this.#watch = page.watch(target, () => this.onActivity?.());
  }

  look(): Delta {
    const next = this.#successor;
    if (!next)
      return (this.delta = compare(this.#page, this.#call.allows, this.before, this.#watch));
    if (next === 'awaited') return this.delta!;
    // Until its markup is read, a new page has no action that the caller could be allowed.
    next.page.sync();
    const allows = this.#call.allowsOn(next);
    const delta = comparePictures(
      this.#left!.picture,
      takePicture(next.page, allows ?? (() => false)),
    );
    return (this.delta = allows ? delta : concealed(delta));
  }

  /** The surface is being taken out of the document. Its markup can be read for the last time. */
  leave(): void {
    if (this.#left) return;
    this.delta ??= compare(this.#page, this.#call.allows, this.before, this.#watch);
    const picture = takePicture(this.#page, this.#call.allows);
    this.#left = { picture: { ...picture, snapshot: this.before }, at: Date.now() };
  }

  get #successor(): Successor | 'awaited' | undefined {
    return this.#left && this.#page.successor?.();
  }

  get hasLeft(): boolean {
    return !!this.#successor;
  }

  /** Another surface has taken its place, and is what `look` reads. */
  get hasSuccessor(): boolean {
    return typeof this.#successor === 'object';
  }

  /** The surface has gone, and another may yet take its place. */
  get #awaitsSuccessor(): boolean {
    return this.#successor === 'awaited' && Date.now() - this.#left!.at < SUCCESSION_MS;
  }

  get busy(): boolean {
    return this.#awaitsSuccessor || this.#watch.busy();
  }

  get hidden(): boolean {
    return this.#watch.hidden();
  }

  stop(): void {
    this.#watch.stop();
  }
}
