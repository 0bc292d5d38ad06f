import { clipShown } from '../../core/clip.js';
import type { Heard, Witness } from '../../core/heard.js';
import { squeeze } from '../text.js';
import type { Scene } from './scene.js';

const MAX_DIALOGS = 20;

/** Hears `alert`, `confirm` and `prompt`. They are the person's to answer. */
export function nativeDialogWitness(scene: Scene): Witness {
  let facts: Heard[] = [];
  scene.onUse(['alert', 'confirm', 'prompt'], ({ name, args, result, own }) => {
    if (!own) return;
    scene.prolong();
    const declined = name === 'confirm' ? !result : name === 'prompt' && result == null;
    const message =
      name === 'alert' ? clipShown(squeeze(String((args[0] as string) ?? '')), 160) : '';
    if (!declined && !message) return;
    const fact: Heard = { witness: 'native dialog', declined, message };
    facts = [...facts.slice(1 - MAX_DIALOGS), fact];
  });
  return { heard: () => facts };
}
