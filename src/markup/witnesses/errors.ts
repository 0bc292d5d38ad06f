import type { Heard, Witness } from '../../core/heard.js';
import type { Scene } from './scene.js';

/** Hears the first error that a step's work leaves uncaught. */
export function errorWitness(scene: Scene): Witness {
  const facts: Heard[] = [];

  function hear(error: unknown): void {
    // The app itself called that work off.
    if (facts.length || !scene.owns() || (error as Error | null)?.name === 'AbortError') return;
    facts.push({ witness: 'error', message: error instanceof Error ? error.message : '' });
    scene.wake();
  }

  scene.onEvent(scene.view, 'error', (event) => {
    // An image that fails to load is heard here too, and so is a ResizeObserver's harmless notice.
    if (!(event instanceof scene.view.ErrorEvent)) return;
    if (event.error != null || scene.isTraced) hear(event.error);
  });
  scene.onEvent(scene.view, 'unhandledrejection', (event) =>
    hear((event as PromiseRejectionEvent).reason),
  );
  return { heard: () => facts };
}
