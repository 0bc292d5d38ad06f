import type { Witness } from '../../core/heard.js';
import { renewFeedback } from '../declarations/feedback.js';
import { NOTES } from '../declarations/records.js';
import { closest, elementAt, matches } from '../dom.js';
import type { Scene } from './scene.js';

/** Makes feedback that the page writes again, word for word, count as new. */
export function repeatedFeedbackWitness(scene: Scene): Witness {
  scene.onMutation(({ target, attributeName }) => {
    if (attributeName && attributeName !== 'aria-invalid') return;
    const note = closest(elementAt(target), (at) => matches(at, NOTES));
    if (note) renewFeedback(note);
  });
  return { heard: () => [] };
}
