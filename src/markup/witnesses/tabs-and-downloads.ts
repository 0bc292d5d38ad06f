import type { Heard, Witness } from '../../core/heard.js';
import { defaultActions } from './default-actions.js';
import { onNavigation, type NavigateEvent } from './navigation.js';
import type { Scene } from './scene.js';

type TabEnd = Extract<Heard, { witness: 'tab' }>['end'];

/** Hears a step open another tab, or begin a download. */
export function tabAndDownloadWitness(scene: Scene): Witness {
  const { view } = scene;
  const destinations = defaultActions(scene);
  // Just after the person's own click, a browser blocks no tab.
  const presumed: TabEnd = view.navigator.userActivation?.isActive ? 'opened' : 'asked';
  let tab: TabEnd | undefined;
  let downloaded = false;

  scene.onUse(['open'], ({ args: [, target, features], result, own }) => {
    if (!own || result === view || ['_self', '_top', '_parent'].includes(target as string)) return;
    // With these features it gives null whatever came of it.
    const isMute = typeof features === 'string' && /noopener|noreferrer/i.test(features);
    tab = result ? 'opened' : isMute ? presumed : 'blocked';
  });
  // A link that was never put in the page is heard only here.
  onNavigation(scene, (event) => {
    downloaded ||= typeof (event as NavigateEvent).downloadRequest === 'string' && scene.owns();
  });

  return {
    heard() {
      for (const { method, to } of destinations()) {
        if (to === 'a download') downloaded = true;
        else if (to === 'another tab') tab = method === 'POST' ? 'posted' : presumed;
      }
      const facts: Heard[] = downloaded ? [{ witness: 'download' }] : [];
      return tab ? [...facts, { witness: 'tab', end: tab }] : facts;
    },
  };
}
