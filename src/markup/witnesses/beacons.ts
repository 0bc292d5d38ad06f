import type { Heard, Witness } from '../../core/heard.js';
import type { Scene } from './scene.js';
import { readFetch, urlOf, type Sent } from './sent.js';

/** Hears a beacon, or a request sent like one, that may have been a save. */
export function beaconWitness(scene: Scene): Witness {
  let facts: Heard[] = [];

  scene.onUse(['fetch', 'Navigator.sendBeacon'], ({ name, args, traced }) => {
    const sent: Sent =
      name === 'fetch'
        ? readFetch(args)
        : { method: 'POST', address: String(args[0]), body: args[1], fireAndForget: true };
    const url = traced && sent.fireAndForget && urlOf(scene, sent);
    if (!url || scene.roleOf(sent.method, url) !== 'decides') return;
    // Most pages post their analytics to another origin at every click.
    const isAnalytics = sent.method === 'POST' && url.origin !== scene.view.location.origin;
    // The answer to a declared `fetch` is followed like any save's.
    if (scene.isDeclared(sent.method, url) ? name !== 'fetch' : !isAnalytics) {
      facts = [{ witness: 'beacon' }];
    }
  });

  return { heard: () => facts };
}
