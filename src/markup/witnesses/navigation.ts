import type { View } from '../dom.js';
import type { Scene } from './scene.js';

export interface NavigateEvent extends Event {
  readonly destination: { readonly url: string; readonly sameDocument: boolean };
  readonly downloadRequest: string | null;
  readonly formData: FormData | null;
}

const TYPES = ['navigate', 'currententrychange', 'navigateerror'];
const listenersByView = new WeakMap<View, Set<(event: Event) => void>>();

/** Reports the Navigation API's events, where the browser has it. */
export function onNavigation(scene: Scene, listener: (event: Event) => void): void {
  const { view } = scene;
  if (!listenersByView.has(view)) {
    const all = new Set<(event: Event) => void>();
    listenersByView.set(view, all);
    // These listeners are never removed: adding or removing one costs a message to the browser
    // process.
    for (const type of TYPES) {
      (view as { navigation?: EventTarget }).navigation?.addEventListener(type, (event) =>
        all.forEach((one) => one(event)),
      );
    }
  }
  const listeners = listenersByView.get(view)!.add(listener);
  scene.onStop(() => listeners.delete(listener));
}

/** A router has taken a navigation over, and has not finished it. */
export function isRouting(view: View): boolean {
  return !!(view as { navigation?: { transition: unknown } }).navigation?.transition;
}
