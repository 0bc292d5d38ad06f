import type { View } from './dom.js';

/** A longer timer is a toast or an autosave, and no binding. */
const LONGEST_MS = 1000;
/** RxJS debounces with an interval. */
const TIMERS = ['setTimeout', 'setInterval'] as const;

interface Hearing {
  typists: number;
  longestMs: number;
  stop(): void;
}

const hearings = new WeakMap<View, Hearing>();
let ours = false;

/** Runs our own reaction to a change, whose timers say nothing about the page. */
export function unheard(react: () => void): void {
  const before = ours;
  ours = true;
  try {
    react();
  } finally {
    ours = before;
  }
}

function hearTimers(view: View): Hearing {
  const real = Object.fromEntries(TIMERS.map((name) => [name, view[name]]));
  const hearing: Hearing = {
    typists: 0,
    longestMs: 0,
    stop() {
      Object.assign(view, real);
      hearings.delete(view);
    },
  };
  for (const name of TIMERS) {
    Reflect.set(view, name, (...args: unknown[]): number => {
      const ms = Number(args[1]);
      if (!ours && ms > hearing.longestMs && ms <= LONGEST_MS) hearing.longestMs = ms;
      return Reflect.apply(real[name]!, view, args) as number;
    });
  }
  hearings.set(view, hearing);
  return hearing;
}

/**
 * Types, and gives the longest short delay that the page asked for in answer, or 0. A debounced
 * binding shows the new text while it still holds the old, and its timer is the only sign of that.
 */
export async function debounceAfter(view: View, typing: () => unknown): Promise<number> {
  // Two surfaces may type in one task, and must not wrap each other's wrappers.
  const hearing = hearings.get(view) ?? hearTimers(view);
  hearing.typists++;
  try {
    // Frameworks run their watchers in microtasks, which are queued ahead of this one.
    await typing();
    return hearing.longestMs;
  } finally {
    if (!--hearing.typists) hearing.stop();
  }
}

/** Pauses until the page's timer has fired, and a little more for one that sets itself again. */
export function outwait(debounceMs: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, debounceMs * 1.1));
}
