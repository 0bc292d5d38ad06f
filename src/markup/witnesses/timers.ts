import type { Witness } from '../../core/heard.js';
import type { Scene } from './scene.js';

/** A longer timer is a toast's or an autosave's, and no debounce. */
const LONGEST_MS = 1000;
/** A timer that is set this soon after a save has failed may be the pause before another try. */
const RETRY_SET_WITHIN_MS = 250;
const LONGEST_RETRY_MS = 14_000;

export interface TimerWitness extends Witness {
  busy(): boolean;
  /** The step has set a timer that is not waited for, and that could yet send a save. */
  readonly leftOne: boolean;
}

/** Waits for a step's short timers: the only sign of a debounced binding, or a debounced save. */
export function timerWitness(scene: Scene): TimerWitness {
  const pending = new Set<unknown>();
  const longer = new Set<unknown>();
  const retries = new Set<unknown>();

  function forget(id: unknown): void {
    longer.delete(id);
    if (retries.delete(id)) scene.prolong();
    if (pending.delete(id) && !pending.size) scene.wake();
  }

  scene.onUse(['setTimeout', 'setInterval'], ({ name, args, result: id, traced }) => {
    if (!traced) return;
    const ms = Number(args[1]) || 0;
    const { at = 0, retryable } = scene.lastSave ?? {};
    if (ms > LONGEST_MS) {
      longer.add(id);
      const followsFailure = retryable && Date.now() - at < RETRY_SET_WITHIN_MS;
      if (!followsFailure || name === 'setInterval' || ms > LONGEST_RETRY_MS) return;
      retries.add(id);
    } else if (Date.now() + ms <= scene.horizon) pending.add(id);
    else return;
    // Timers of one length fire in order, so this follows the page's, also in a throttled tab.
    scene.view.setTimeout(() => forget(id), ms);
  });
  scene.onUse(['clearTimeout', 'clearInterval'], ({ args }) => forget(args[0]));

  return {
    heard: () => (retries.size ? [{ witness: 'retry' }] : []),
    busy: () => pending.size > 0,
    get leftOne() {
      return longer.size > 0;
    },
  };
}
