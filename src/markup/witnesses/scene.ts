import type { Dispose } from '../../core/action.js';
import type { HeardRequest } from '../../core/heard.js';
import type { Terms } from '../../core/verdict.js';
import type { PageIndex } from '../declarations/page-index.js';
import { matchesRequest, type RequestPattern } from '../declarations/request-patterns.js';
import { capture, own, viewOf, type View } from '../dom.js';
import { causesIn, type Cause, type Causes, type Owner } from './causes.js';
import type { Use, Wrapped } from './globals/wrap.js';

/** For how long after a gesture, or a save's answer, the page's short timers are waited for. */
const HORIZON_MS = 2000;
/** The same after a read, for the page to render what it brought. */
export const RENDER_MS = 150;

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];
const OBSERVED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['class', 'style', 'hidden', 'open', 'aria-busy', 'aria-invalid'],
};

export interface HeardUse extends Use {
  readonly result: unknown;
  readonly own: boolean;
  /** It is known to be the step's, and not merely presumed. */
  readonly traced: boolean;
  /** Marks the running code as going on with this use's work. */
  readonly resume: () => void;
}

export interface SceneOptions {
  readonly page: PageIndex;
  /** The element that the step operates. */
  readonly element: Element;
  readonly terms: Terms;
  /** Where there are any, only these requests decide. */
  readonly declared: readonly RequestPattern[];
  readonly ignored: readonly RequestPattern[];
  readonly wake: () => void;
  readonly catchUp: () => void;
  readonly look: () => void;
}

/** What the witnesses of one step share: the page, and which of its work is the step's. */
export class Scene implements Owner {
  readonly view: View;
  readonly page: PageIndex;
  readonly element: Element;
  readonly terms: Terms;
  readonly wake: () => void;
  readonly catchUp: () => void;
  readonly look: () => void;
  /** How many gestures the step has made. */
  gestures = 0;
  /** When the step's last save ended, and whether in a way that an app may try again. */
  lastSave: { readonly at: number; readonly retryable: boolean } | undefined;
  presumes = true;
  adoptsPerson = false;
  /** Unix milliseconds. Timers that are due later, such as a clock's, are not waited for. */
  horizon = 0;
  /** Each may stop a use of a wrapped function. */
  readonly vetoes: ((use: Use) => boolean)[] = [];
  readonly #options: SceneOptions;
  readonly #causes: Causes;
  readonly #useListeners = new Map<Wrapped, ((use: HeardUse) => void)[]>();
  readonly #mutationListeners: ((mutation: MutationRecord) => void)[] = [];
  readonly #cleanUps: Dispose[] = [];

  constructor(options: SceneOptions) {
    ({
      page: this.page,
      element: this.element,
      terms: this.terms,
      wake: this.wake,
      catchUp: this.catchUp,
      look: this.look,
    } = options);
    this.view = viewOf(options.element);
    this.#options = options;
    this.#causes = causesIn(this.view);
    this.#causes.join(this);
    const observer = new this.view.MutationObserver((mutations) => {
      if (!this.owns()) return;
      for (const listener of this.#mutationListeners) mutations.forEach(listener);
    });
    // The whole document, since notices and dialogs are drawn in portals.
    observer.observe(own(options.element, 'ownerDocument'), OBSERVED);
    this.onStop(() => observer.disconnect());
  }

  /** Makes a gesture. What the page does in answer is the step's work. */
  act<Result>(gesture: () => Result): Result {
    this.#causes.claim(this);
    this.gestures++;
    try {
      this.prolong();
      return gesture();
    } finally {
      // A message box of the page's may have held the gesture up.
      this.prolong();
    }
  }

  /** Leaves the rest of this task to nobody, for tidying that no call should answer for. */
  disown(): void {
    this.#causes.claim();
  }

  owns(): boolean {
    return this.#causes.current().owners.includes(this);
  }

  get isTraced(): boolean {
    return this.#causes.current().traced;
  }

  get justWorked(): boolean {
    return this.#causes.isRecent(this);
  }

  prolong(ms = HORIZON_MS): void {
    this.horizon = Math.max(this.horizon, Date.now() + ms);
  }

  isDeclared(method: string, url: URL): boolean {
    return this.#options.declared.some((pattern) => matchesRequest(pattern, method, url));
  }

  /** What one of the step's own requests means for its verdict. */
  roleOf(method: string, url: URL): HeardRequest['role'] {
    const { declared, ignored } = this.#options;
    if (this.isDeclared(method, url)) return 'decides';
    if (ignored.some((pattern) => matchesRequest(pattern, method, url))) return 'aside';
    if (this.terms.read || SAFE_METHODS.includes(method)) return 'read';
    return declared.length ? 'aside' : 'decides';
  }

  onUse(names: readonly Wrapped[], listener: (use: HeardUse) => void): void {
    for (const name of names) {
      this.#useListeners.set(name, [...(this.#useListeners.get(name) ?? []), listener]);
    }
  }

  /** Reports the mutations that the step's work makes, anywhere in the document. */
  onMutation(listener: (mutation: MutationRecord) => void): void {
    this.#mutationListeners.push(listener);
  }

  onEvent(target: EventTarget, type: string, listener: (event: Event) => void): void {
    this.onStop(capture(target, type, listener));
  }

  onStop(cleanUp: Dispose): void {
    this.#cleanUps.push(cleanUp);
  }

  forbids(use: Use): boolean {
    return this.vetoes.some((veto) => veto(use));
  }

  hear(use: Use, result: unknown, cause: Cause): void {
    const listeners = this.#useListeners.get(use.name);
    if (!listeners) return;
    const isOwn = cause.owners.includes(this);
    const resume = (): void => this.#causes.resume(cause);
    const heard = { ...use, result, own: isOwn, traced: isOwn && cause.traced, resume };
    for (const listener of listeners) listener(heard);
  }

  stop(): void {
    this.#causes.part(this);
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }
}
