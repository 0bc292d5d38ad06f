import type { Dispose } from './action.js';

/** Most waits end sooner than this. */
const GRACE_MS = 25;

const unarmed = new Set<() => void>();
let sweep: ReturnType<typeof setTimeout> | undefined;

/** A timer that is cheap to stop early. A long one gets a real timeout only after `GRACE_MS`. */
export function setLazyTimer(callback: () => void, ms: number): Dispose {
  const due = Date.now() + ms;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const arm = (): void => {
    timer = setTimeout(callback, Math.max(0, due - Date.now()));
  };
  // A hidden tab may hold the sweep up for a second.
  if (ms < 2000) arm();
  else {
    unarmed.add(arm);
    sweep ??= setTimeout(() => {
      sweep = undefined;
      for (const waiting of unarmed) waiting();
      unarmed.clear();
    }, GRACE_MS);
  }
  return () => {
    if (!unarmed.delete(arm)) clearTimeout(timer);
  };
}
