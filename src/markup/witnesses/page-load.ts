import type { Arrival } from '../../core/departure.js';
import type { HeardLoad, Witness } from '../../core/heard.js';
import type { View } from '../dom.js';
import { defaultActions } from './default-actions.js';
import { isRouting, onNavigation, type NavigateEvent } from './navigation.js';
import type { Scene } from './scene.js';

/** The browser does not tell when a load ends in a download or an empty answer. */
const STAYED_AFTER_MS = { read: 5000, decides: 15_000 };
/** Between a gesture and the start of its load, as the two pages' clocks tell them. */
const CLOCK_SLACK_MS = 1500;

/** Hears a step begin to load a new page. That page hears how it ended, with `readArrival`. */
export function pageLoadWitness(scene: Scene): Witness {
  const destinations = defaultActions(scene);
  let load: HeardLoad | undefined;
  let asked: NavigateEvent | undefined;
  let routed = false;

  function begin(method: string, url: URL, unhandled?: boolean): void {
    const role = scene.roleOf(method, url) === 'decides' ? 'decides' : 'read';
    const end = url.origin === scene.view.location.origin ? 'open' : 'elsewhere';
    const path = url.pathname;
    load = { witness: 'page load', method, path, role, end, startedAt: Date.now(), unhandled };
    scene.wake();
  }

  function onNavigate(event: NavigateEvent): void {
    const { destination, downloadRequest, formData } = event;
    const url = new URL(destination.url);
    if (destination.sameDocument || downloadRequest !== null || url.origin === 'null') return;
    // A form's load begins a task after its submit, when the person's key may be coming up.
    const isPlanned = !asked && look()?.end === 'open' && load!.path === url.pathname;
    if (!isPlanned && !scene.owns()) return miss();
    asked = event;
    begin(formData ? 'POST' : 'GET', url, isPlanned && load!.unhandled);
  }

  function miss(): void {
    load &&= { ...load, end: 'missed' };
    scene.wake();
  }

  onNavigation(scene, (event) => {
    if (event.type === 'navigate') return onNavigate(event as NavigateEvent);
    if (!asked) return;
    // The page's router prevented it or took it over, so no page will load.
    if (event.type === 'navigateerror' ? asked.defaultPrevented : isRouting(scene.view)) {
      load = asked = undefined;
      routed = true;
    } else if (event.type === 'navigateerror') miss();
  });

  function look(): HeardLoad | undefined {
    // Browsers without the Navigation API tell only this, and the others tell it a task sooner.
    for (const { method, url, to, unhandled } of destinations()) {
      if (to === 'this tab' && !load && !routed) begin(method, url, unhandled);
    }
    if (load?.end !== 'open') return load;
    const limit = STAYED_AFTER_MS[load.role === 'decides' ? 'decides' : 'read'];
    return Date.now() - load.startedAt < limit ? load : { ...load, end: 'stayed' };
  }

  return {
    heard: () => [look() ?? []].flat(),
    busy: () => look()?.end === 'open' || (routed && isRouting(scene.view)),
  };
}

/** Whether this document is the one that `load` asked for, and what the server answered. */
export function readArrival(view: View, load: HeardLoad, leftAt: number): Arrival {
  const { performance, document } = view;
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const redirected = !!entry?.redirectCount;
  // The load is ours only if it began before the old page had gone, and soon after our gesture. A
  // later one is another page's, or the person's own.
  const isOurs =
    entry &&
    entry.type !== 'back_forward' &&
    performance.timeOrigin <= leftAt + 20 &&
    Math.abs(performance.timeOrigin - load.startedAt) < CLOCK_SLACK_MS &&
    (redirected || new URL(entry.name).pathname === load.path);
  if (!isOurs) return { end: 'missed' };
  return {
    end: 'arrived',
    status: entry.responseStatus || undefined,
    redirected,
    asksForPassword: !!document.querySelector('input[type=password i]'),
  };
}
