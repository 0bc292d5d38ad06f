import type { Witness } from '../../core/heard.js';
import { renewFeedback } from '../declarations/feedback.js';
import { NOTES } from '../declarations/records.js';
import { elementAt, inherit, matches } from '../dom.js';
import type { Scene } from './scene.js';

const nearestNote = (element: Element, outer: Element | undefined): Element | undefined =>
  matches(element, NOTES) ? element : outer;

/** Makes feedback that the page writes again, word for word, count as new. */
export function repeatedFeedbackWitness(scene: Scene): Witness {
  /** Kept for one batch of mutations, which in a deep tree share most of their ancestors. */
  const notes = new Map<Element, Element | undefined>();
  scene.onMutation(({ target, attributeName }) => {
    if (attributeName && attributeName !== 'aria-invalid') return;
    if (!notes.size) queueMicrotask(() => notes.clear());
    const note = inherit(elementAt(target), nearestNote, notes);
    if (note) renewFeedback(note);
  });
  return { heard: () => [] };
}
