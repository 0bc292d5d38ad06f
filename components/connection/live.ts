import { unheard } from '../../src/markup/witnesses/causes.js';
import { log } from '../activity/log.js';
import type { SurfaceElement } from '../surface/host.js';
import { successorOf } from '../surface/succession.js';

/** How long the note goes on showing a write that has ended. */
const LINGER_MS = 5000;

const isRunning = (id: string | undefined): boolean =>
  id !== undefined && log.find(id)?.outcome === 'running';

/** Gives a function that has the surface's note show the log's entry with that id. */
export function followWrites(surface: SurfaceElement): (id: string | undefined) => void {
  let latest: string | undefined;
  let stop: (() => void) | undefined;
  let lingering: ReturnType<typeof setTimeout> | undefined;

  function show(): void {
    const entry = latest === undefined ? undefined : log.find(latest);
    if (!entry) {
      stop?.();
      stop = undefined;
    } else if (entry.outcome !== 'running') {
      lingering ??= unheard(() => setTimeout(() => ((latest = undefined), show()), LINGER_MS));
    }
    const now = surface.isConnected ? surface : (successorOf(surface) ?? surface);
    // A note that cannot load takes nothing from the call.
    import('./note.js').then(({ noteOf }) => noteOf(now).showWrite(entry)).catch(() => {});
  }

  return (id) => {
    // A headless page has no popovers, and no person.
    if (id === undefined || !('popover' in surface)) return;
    // A write that is still running stays on show when another ends, as by a denied prompt.
    if (id !== latest && isRunning(latest) && !isRunning(id)) return;
    clearTimeout(lingering);
    [latest, lingering] = [id, undefined];
    stop ??= log.onChange(show);
  };
}
