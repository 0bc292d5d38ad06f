import { whyUnavailable } from '../../src/core/declarations.js';
import { sessionKey } from '../../src/core/session.js';
import { unheard } from '../../src/markup/witnesses/causes.js';
import type { DescribeInput, Description } from '../../src/protocol/envelopes.js';
import { failureFrom } from '../../src/surface/envelope.js';
import type { Runtime } from '../surface/runtime.js';
import type { PlingSurface } from '../surface/surface.js';
import { PAGE_SIZE } from './context-view.js';
import { ServerAnswers } from './server-answers.js';

/**
 * The pause between two looks at the page. It polls, since no event tells of a change in script.
 */
const REST_MS = 300;
/** A pause is this many times as long as a look, so that a slow page keeps most of its time. */
const REST_FACTOR = 20;
/** Looks keep out of the way of open calls, but for no longer than this. */
const MAX_YIELD_MS = 2000;

/** What an agent would be shown now. */
export interface Sight {
  readonly description?: Description;
  /** Why there is no description. */
  readonly problem?: string;
  /** A list's server has yet to give its first answer. */
  readonly isAsking?: boolean;
  /** Differs when another user signs in, or the user signs out. */
  readonly viewer?: string;
}

/** Until the page's deferred scripts have run, its forms have no handlers and its actions are not all there. */
function awaitsScripts(): boolean {
  if (document.readyState !== 'interactive') return document.readyState === 'loading';
  const [timing] = performance.getEntriesByType?.('navigation') ?? [];
  return (timing as PerformanceNavigationTiming | undefined)?.domContentLoadedEventStart === 0;
}

function viewerOf({ session, token }: PlingSurface): string {
  return sessionKey((typeof session === 'function' ? session() : session) ?? undefined) + !token;
}

/**
 * Keeps a description of the page current while the console is in sight. A look passes the checks
 * of a `describe`, but is no request: it is not audited, traced or remembered.
 */
export class Follower {
  readonly #surface: PlingSurface;
  readonly #onChange: (sight: Sight) => void;
  readonly #servers: ServerAnswers;
  readonly #stopped = new AbortController();
  #runtime?: Runtime;
  #window: DescribeInput = { limit: PAGE_SIZE };
  #isOnScreen = false;
  #timer?: ReturnType<typeof setTimeout>;
  #lookedAt = 0;
  #lookMs = 0;
  #reported?: string;

  constructor(surface: PlingSurface, host: Element, onChange: (sight: Sight) => void) {
    this.#surface = surface;
    this.#onChange = onChange;
    const { signal } = this.#stopped;
    this.#servers = new ServerAnswers(surface, signal, () => void this.#look());
    const onSight = (): void => (this.isInSight ? void this.#look() : clearTimeout(this.#timer));
    // A headless page has no such observer, and nobody to look at it.
    if (typeof IntersectionObserver === 'function') {
      const observer = new IntersectionObserver((entries) => {
        this.#isOnScreen = entries.at(-1)!.isIntersecting;
        onSight();
      });
      observer.observe(host);
      signal.onabort = () => observer.disconnect();
    }
    document.addEventListener('visibilitychange', onSight, { signal });
    // Even out of sight it is filled as the page loads, so that it has its height.
    for (const type of ['DOMContentLoaded', 'load']) {
      addEventListener(type, () => void this.#look(), { signal });
    }
    void this.#look();
  }

  get isInSight(): boolean {
    return this.#isOnScreen && !document.hidden;
  }

  /** Looks now, and asks the lists' servers again. `move` changes the window of records. */
  refresh(move?: DescribeInput): void {
    this.#window = { ...this.#window, ...move };
    this.#servers.expire();
    void this.#look();
  }

  /** The first of these records on which a row action can run. */
  rowFor(capability: string, records: readonly string[]): string | undefined {
    const binding = this.#runtime?.page.binding(capability);
    return binding && records.find((id) => whyUnavailable(binding, id) === undefined);
  }

  stop(): void {
    this.#stopped.abort();
    clearTimeout(this.#timer);
  }

  async #look(): Promise<void> {
    if (awaitsScripts()) return;
    const runtime = (this.#runtime = await this.#surface.load().catch(() => undefined));
    if (!runtime) return this.#report({ problem: 'The surface could not load. Reload the page.' });
    await runtime.page.catchUp();
    // It runs the page's code, whose timers and requests must not pass for a running call's.
    await runtime.page.aside(() => {
      if (this.#stopped.signal.aborted) return;
      const began = performance.now();
      this.#report(this.#read(runtime));
      this.#lookedAt = performance.now();
      const took = this.#lookedAt - began;
      // One slow look, such as the first, says little about the next.
      this.#rest(Math.max(REST_MS, REST_FACTOR * Math.min(took, this.#lookMs)));
      this.#lookMs = took;
    });
  }

  #rest(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.isInSight) return;
    const wake = (): void => {
      const mayYield = performance.now() - this.#lookedAt < MAX_YIELD_MS;
      if (mayYield && this.#runtime?.surface.callers().length) this.#rest(REST_MS);
      else void this.#look();
    };
    this.#timer = unheard(() => setTimeout(wake, ms));
  }

  #read(runtime: Runtime): Sight {
    try {
      const onPage = runtime.surface.describe(this.#window);
      const viewer = viewerOf(this.#surface);
      const answered = this.#servers.describe(runtime, this.#window, onPage, viewer);
      const description = answered ?? onPage;
      const { isAsking } = this.#servers;
      if (isAsking || !this.#window.offset || description.context.records.length) {
        return { description, viewer, isAsking: isAsking && !answered };
      }
      // The list has shrunk, and this window is past its end.
      this.#window = { ...this.#window, offset: 0 };
      this.#servers.expire();
      return this.#read(runtime);
    } catch (thrown) {
      // In the words that an agent gets, which never quote the page's own exceptions.
      const { code, message } = failureFrom('', thrown).error;
      return { problem: `${code}: ${message}` };
    }
  }

  #report(sight: Sight): void {
    const text = JSON.stringify(sight);
    if (text === this.#reported || this.#stopped.signal.aborted) return;
    this.#reported = text;
    this.#onChange(sight);
  }
}
