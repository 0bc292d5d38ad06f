import type { Witness } from '../../core/heard.js';
import type { Scene } from './scene.js';

/** A longer timer is a toast's or an autosave's, and no debounce. */
const LONGEST_MS = 1000;

export interface TimerWitness extends Witness {
  busy(): boolean;
  /** The step has set a timer that is not waited for, and that could yet send a save. */
  readonly leftOne: boolean;
}

/** Waits for a step's short timers: the only sign of a debounced binding, or a debounced save. */
export function timerWitness(scene: Scene): TimerWitness {
  const pending = new Set<unknown>();
  const longer = new Set<unknown>();

  function forget(id: unknown): void {
    longer.delete(id);
    if (pending.delete(id) && !pending.size) scene.wake();
  }

  scene.onUse(['setTimeout', 'setInterval'], ({ args, result: id, traced }) => {
    const ms = Number(args[1]) || 0;
    if (traced && ms > LONGEST_MS) longer.add(id);
    if (!traced || ms > LONGEST_MS || Date.now() + ms > scene.horizon) return;
    pending.add(id);
    // Timers of one length fire in order, so this follows the page's, also in a throttled tab.
    scene.view.setTimeout(() => forget(id), ms);
  });
  scene.onUse(['clearTimeout', 'clearInterval'], ({ args }) => forget(args[0]));

  return {
    heard: () => [],
    busy: () => pending.size > 0,
    get leftOne() {
      return longer.size > 0;
    },
  };
}
