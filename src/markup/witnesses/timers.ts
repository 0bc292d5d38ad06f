import type { Witness } from '../../core/heard.js';
import type { Scene } from './scene.js';

/** A longer timer is a toast's or an autosave's, and no debounce. */
const LONGEST_MS = 1000;

export interface TimerWitness extends Witness {
  /** Resolves when the step's timers have fired, or `signal` aborts. */
  fired(signal: AbortSignal): Promise<void> | undefined;
}

/** Waits for a step's short timers: the only sign of a debounced binding, or a debounced save. */
export function timerWitness(scene: Scene): TimerWitness {
  const pending = new Set<unknown>();
  let onFired: (() => void) | undefined;

  function forget(id: unknown): void {
    if (!pending.delete(id) || pending.size) return;
    onFired?.();
    scene.wake();
  }

  scene.onUse(['setTimeout', 'setInterval'], ({ args, result: id, traced }) => {
    const ms = Number(args[1]) || 0;
    if (!traced || ms > LONGEST_MS || Date.now() + ms > scene.horizon) return;
    pending.add(id);
    // Timers of one length fire in order, so this follows the page's, also in a throttled tab.
    scene.view.setTimeout(() => forget(id), ms);
  });
  scene.onUse(['clearTimeout', 'clearInterval'], ({ args }) => forget(args[0]));

  return {
    heard: () => [],
    busy: () => pending.size > 0,
    fired(signal) {
      if (!pending.size || signal.aborted) return undefined;
      return new Promise((resolve) => {
        onFired = () => {
          signal.removeEventListener('abort', onFired!);
          resolve();
        };
        signal.addEventListener('abort', onFired);
      });
    },
  };
}
