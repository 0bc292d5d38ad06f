import { inherit, parentOf, Walk } from '../dom.js';

/** The scopes that were worked out in one go, while no ancestor changes its meaning. */
export type Known<Scope> = Map<Element, Scope | undefined>;

/** What the queue asks of the index. An element that has no scope is outside it. */
export interface Visitor<Scope> {
  /** Nothing above this element counts. */
  readonly isTop: (element: Element) => boolean;
  scopeAround(element: Element, known: Known<Scope>): Scope | undefined;
  /** Indexes one element, or takes it out, and has `walk` enter it. */
  visit(element: Element, around: Scope | undefined, walk: Walk<Scope | undefined>): void;
  /** A subtree has come into this element. */
  onArrival(parent: Element): void;
}

/** The subtrees that are yet to be indexed. Their walk can pause while the page changes. */
export class SubtreeQueue<Scope> {
  readonly #visitor: Visitor<Scope>;
  readonly #waiting = new Set<Element>();
  #walk = new Walk<Scope | undefined>();

  constructor(visitor: Visitor<Scope>) {
    this.#visitor = visitor;
  }

  /** Takes the subtrees that came, went or changed their meaning. */
  add(subtrees: ReadonlySet<Element>): void {
    const moved = new Map<Element, boolean | undefined>();
    const hasMoved = (parent: Element): boolean =>
      !!inherit(parent, (at, outer) => outer || subtrees.has(at), moved);
    for (const parent of this.#walk.abandon(hasMoved, subtrees)) this.#waiting.add(parent);

    const scopes: Known<Scope> = new Map();
    const gone = new Set<Element>();
    for (const element of subtrees) {
      if (this.#visitor.scopeAround(element, scopes)) this.#waiting.add(element);
      else gone.add(element);
    }
    // What has left is no longer observed, so it is taken out before it can lose a part unheard.
    const walk = new Walk<Scope | undefined>();
    for (const element of gone) {
      this.#visit(element, undefined, walk);
      for (let at; (at = walk.next());) {
        gone.delete(at);
        this.#visit(at, walk.state, walk);
      }
    }
  }

  /** Gives false if it has paused. */
  work(mustPause: () => boolean): boolean {
    if (!this.#walkOn(mustPause)) return false;
    const waiting = this.#waiting;
    if (!waiting.size) return true;
    const { isTop } = this.#visitor;
    const scopes: Known<Scope> = new Map();
    const covered = new Map<Element, boolean | undefined>();
    const isCovered = (at: Element, outer?: boolean): boolean => outer || waiting.has(at);
    for (const element of waiting) {
      waiting.delete(element);
      const parent = isTop(element) ? undefined : parentOf(element);
      // The walk of an ancestor will come to it.
      if (inherit(parent, isCovered, covered, isTop)) continue;
      const scope = this.#visitor.scopeAround(element, scopes);
      this.#visit(element, scope, this.#walk);
      if (scope) this.#visitor.onArrival(parent ?? element);
      if (mustPause() || !this.#walkOn(mustPause)) return false;
    }
    return true;
  }

  clear(): void {
    this.#waiting.clear();
    this.#walk = new Walk();
  }

  #walkOn(mustPause: () => boolean): boolean {
    const walk = this.#walk;
    for (let at; (at = walk.next());) {
      this.#visit(at, walk.state, walk);
      if (mustPause()) return false;
    }
    return true;
  }

  #visit(element: Element, around: Scope | undefined, walk: Walk<Scope | undefined>): void {
    if (this.#waiting.size) this.#waiting.delete(element);
    this.#visitor.visit(element, around, walk);
  }
}
