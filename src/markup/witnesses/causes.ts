import { NEXT_TASK, nextTask } from '../../core/next-task.js';
import { ownSockets } from '../../core/own-sockets.js';
import type { View } from '../dom.js';
import { intercept, stopIntercepting } from './globals/intercept.js';
import { carry, type Interceptor, type Use } from './globals/wrap.js';

/** A step that may own work on the page. */
export interface Owner {
  /** It has not been answered yet, so work that nobody can trace is presumed to be its own. */
  readonly presumes: boolean;
  /** What the person does now is part of it, as when their pointer holds its Undo notice open. */
  readonly adoptsPerson: boolean;
  /** This use would send what nobody asked for, and must not be made. */
  forbids(use: Use): boolean;
  hear(use: Use, result: unknown, cause: Cause): void;
  wake(): void;
  /**
   * Reads the page before another cause's task begins, so that it is not blamed for earlier
   * changes.
   */
  catchUp(): void;
  /** A task of known cause is ending. What it changed in script, no mutation will tell. */
  look(): void;
}

/** Whose work some code is. With no owner it is the background's: a feed, a poll or the person. */
export interface Cause {
  readonly owners: readonly Owner[];
  /** It was followed here from its source, and is not merely presumed. */
  readonly traced: boolean;
}

interface Recent {
  readonly cause: Cause;
  /** It posted a message, as a framework's scheduler does. */
  readonly posted: boolean;
}

const BACKGROUND: Cause = { owners: [], traced: true };

/** The page's code, run for this package's sake. No step hears of it, whatever that declared. */
const ASIDE: Cause = { owners: [], traced: true };

/** How many promise reactions deep a cause is followed. Past that, work counts as untraced. */
const MAX_REACTIONS = 256;

const PERSON_EVENTS = 'pointerdown pointerup touchend click drop keydown keyup input'.split(' ');
/** Their events are the background's, but for the answers to what a step sent through them. */
const FEEDS = ['XMLHttpRequest', 'WebSocket', 'EventSource', 'Worker', 'BroadcastChannel'];

let unheardDepth = 0;

/** Runs code of our own, whose timers and messages say nothing about the page. */
export function unheard<Result>(act: () => Result): Result {
  unheardDepth++;
  try {
    return act();
  } finally {
    unheardDepth--;
  }
}

/** As if the browser had called the request off, which an app is ready for. */
function refuse({ name, self }: Use): unknown {
  if (name === 'XMLHttpRequest.send') {
    for (const type of ['abort', 'loadend']) {
      queueMicrotask(() => (self as XMLHttpRequest).dispatchEvent(new ProgressEvent(type)));
    }
  }
  const message = 'The form no longer held what was asked for.';
  return name === 'fetch' ? Promise.reject(new DOMException(message, 'AbortError')) : undefined;
}

const byView = new WeakMap<View, Causes>();

export function causesIn(view: View): Causes {
  if (!byView.has(view)) byView.set(view, new Causes(view));
  return byView.get(view)!;
}

/**
 * Knows whose work the running code is. Browsers do not say, so a cause is carried from each use
 * of a wrapped global to its callback, and on through the promise reactions of that task.
 */
export class Causes implements Interceptor {
  readonly #view: View;
  readonly #owners = new Set<Owner>();
  /** The cause of the events on an XHR or a socket, and of an event in which a gesture began. */
  readonly #through = new WeakMap<object, Cause>();
  /** The cause of this task, while its promise reactions last. */
  #running: Cause | undefined;
  #reactionsLeft = 0;
  /** The cause of the last two tasks, which is that of a channel's message or a stray rejection. */
  #recent: Recent | undefined;
  #personIsActing = false;

  constructor(view: View) {
    this.#view = view;
  }

  join(owner: Owner): void {
    intercept(this.#view, this);
    this.#owners.add(owner);
    for (const type of PERSON_EVENTS) this.#view.addEventListener(type, this.#notePerson, true);
  }

  part(owner: Owner): void {
    if (!this.#owners.delete(owner) || this.#owners.size) return;
    stopIntercepting(this.#view);
    for (const type of PERSON_EVENTS) this.#view.removeEventListener(type, this.#notePerson, true);
  }

  current(): Cause {
    if (unheardDepth) return BACKGROUND;
    const cause = this.#running ?? this.#causeOfEvent();
    if (cause) return cause;
    const traced = this.#personIsActing;
    const owners = [...this.#owners].filter((one) => (traced ? one.adoptsPerson : one.presumes));
    return { owners, traced };
  }

  /** Its work ran a moment ago, so what that queued may not have run yet. */
  isRecent(owner: Owner): boolean {
    const { owners, traced } = this.#recent?.cause ?? BACKGROUND;
    return traced && owners.includes(owner);
  }

  /** Makes the rest of this task the owner's work or, with no owner, nobody's. */
  claim(owner?: Owner): void {
    const cause = owner ? { owners: [owner], traced: true } : BACKGROUND;
    // The event that led here, such as our socket's message or the click on Approve, may outlast
    // `MAX_REACTIONS`, so the cause is kept on the event too.
    if (this.#view.event) this.#through.set(this.#view.event, cause);
    this.#running = cause;
    this.resume(cause);
  }

  resume(cause: Cause): void {
    const running = this.#running;
    for (const owner of running ? [] : this.#owners) {
      if (!cause.owners.includes(owner)) owner.catchUp();
    }
    // Aborting an older request resumes its work within the task of whoever aborted it.
    if (!running?.owners.length) this.#running = cause;
    if (this.#running!.traced) this.#remember(this.#running!, false);
    const isCounting = this.#reactionsLeft > 0;
    this.#reactionsLeft = MAX_REACTIONS;
    if (!isCounting) void this.#countReactions();
    if (cause.traced) for (const owner of cause.owners) owner.wake();
  }

  /** Runs the page's code in a task of its own, as no step's work. */
  async aside<Result>(act: () => Result): Promise<Awaited<Result>> {
    await nextTask();
    this.resume(ASIDE);
    return await act();
  }

  resumeBackground(): void {
    this.resume(BACKGROUND);
  }

  intercept(use: Use, pass: (args: unknown[]) => unknown): unknown {
    const { name, self, args } = use;
    const posts = name === 'MessagePort.postMessage';
    if ((posts && args[0] === NEXT_TASK) || ownSockets.has(self as object)) return pass(args);
    if (this.#running === ASIDE) return carry(use, pass, () => this.resumeBackground());
    for (const owner of this.#owners) if (owner.forbids(use)) return refuse(use);
    const cause = this.current();
    if (posts) this.#remember(cause, true);
    const sends = name === 'WebSocket.send' || name === 'Worker.postMessage';
    if (name === 'XMLHttpRequest.send' || (sends && cause.traced && cause.owners.length)) {
      this.#through.set(self as object, cause);
    }
    const passAndTell = (given: unknown[]): unknown => {
      let result: unknown;
      try {
        return (result = pass(given));
      } finally {
        // Also if it throws, as a synchronous XHR does when it loses its connection.
        for (const owner of this.#owners) unheard(() => owner.hear(use, result, cause));
      }
    };
    // If this cause's owners have ended by the callback, later steps see its work as the
    // background's.
    return carry(use, passAndTell, () => this.#owners.size && this.resume(cause));
  }

  /** Reactions run in turn, so this one ends after the page's own and before any other task. */
  async #countReactions(): Promise<void> {
    do await Promise.resolve();
    while (--this.#reactionsLeft > 0);
    for (const owner of this.#owners) owner.look();
    this.#running = undefined;
  }

  /** A framework renders all that is pending at once, so the strongest claim to that stands. */
  #strength({ cause, posted }: Recent): number {
    if (!cause.owners.some((owner) => this.#owners.has(owner))) return Number(posted);
    return cause.traced ? 3 : 2;
  }

  #remember(cause: Cause, posted: boolean): void {
    const recent = { cause, posted };
    if (this.#recent && this.#strength(this.#recent) > this.#strength(recent)) return;
    this.#recent = recent;
    void nextTask()
      .then(nextTask)
      .then(() => {
        if (this.#recent === recent) this.#recent = undefined;
        for (const owner of cause.traced ? cause.owners : []) owner.wake();
      });
  }

  #causeOfEvent(): Cause | undefined {
    const { event } = this.#view;
    if (!event) return undefined;
    const source = event.target;
    const known = this.#through.get(event) ?? (source && this.#through.get(source));
    if (known) return known;
    const kind = (source as { [Symbol.toStringTag]?: string } | null)?.[Symbol.toStringTag];
    if (FEEDS.includes(kind!)) return BACKGROUND;
    const isMessage = kind === 'MessagePort' && (event as MessageEvent).data !== NEXT_TASK;
    const recent = this.#recent;
    if (isMessage) return recent && this.#strength(recent) ? recent.cause : undefined;
    return event.type === 'unhandledrejection' ? recent?.cause : undefined;
  }

  readonly #notePerson = ({ isTrusted }: Event): void => {
    // A click of ours on a checkbox makes the browser send trusted events too.
    if (!isTrusted || this.#running || this.#personIsActing) return;
    this.#personIsActing = true;
    void nextTask().then(() => (this.#personIsActing = false));
  };
}
