import type { Declarations } from './declarations.js';
import { compare, takeSnapshot, type Delta, type Snapshot } from './evidence.js';
import { comparePictures, takePicture, type Picture } from './picture.js';
import type { Allows } from './session.js';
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
  readonly #allows: Allows;
  readonly #watch: Watch;
  #left: { readonly picture: Picture; readonly at: number } | undefined;

  constructor(page: Declarations, allows: Allows, target: WatchTarget) {
    this.#page = page;
    this.#allows = allows;
    this.before = takeSnapshot(page, allows);
    this.#watch = page.watch(target, () => this.onActivity?.());
  }

  look(): Delta {
    const next = this.#left && this.#page.successor?.();
    if (!next) return (this.delta = compare(this.#page, this.#allows, this.before, this.#watch));
    if (next === 'awaited') return this.delta!;
    return (this.delta = comparePictures(this.#left!.picture, takePicture(next, this.#allows)));
  }

  /** The surface is being taken out of the document. Its markup can be read for the last time. */
  leave(): void {
    if (this.#left) return;
    this.delta ??= compare(this.#page, this.#allows, this.before, this.#watch);
    const { rows } = takePicture(this.#page, this.#allows);
    this.#left = { picture: { snapshot: this.before, rows }, at: Date.now() };
  }

  get hasLeft(): boolean {
    return !!this.#left && !!this.#page.successor?.();
  }

  /** The surface has gone, and another may yet take its place. */
  get #awaitsSuccessor(): boolean {
    const recent = !!this.#left && Date.now() - this.#left.at < SUCCESSION_MS;
    return recent && this.#page.successor?.() === 'awaited';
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
