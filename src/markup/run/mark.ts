import { setBounded } from '../../core/bounded-map.js';
import { own, parentOf, viewOf } from '../dom.js';
import type { Field } from '../drivers/fields.js';
import { framesOf } from '../drivers/widgets/parts.js';
import { unheard } from '../witnesses/causes.js';

const MARK = { outline: '2px solid #6b7cff', outlineOffset: '2px' };
const FADED = { ...MARK, outline: '2px solid #6b7cff00' };
/** Most calls are over before the eye could tell, so a mark outlasts its use. */
const FADE = { duration: 900, easing: 'ease-in' };

/** Marks that wait for a frame, which a hidden tab never draws. Past this many, the oldest go. */
const MAX_DUE = 1000;

const marks = new WeakMap<Element, Animation>();
/** Whether each element is in use. */
const due = new Map<Element, boolean>();

/** An animation needs no stylesheet, and leaves the page's own attributes alone. */
function drawDue(): void {
  for (const [element, isInUse] of due) {
    marks.get(element)?.cancel();
    const [frames, timing] = isInUse
      ? [[MARK], { fill: 'forwards' } as const]
      : [[MARK, FADED], FADE];
    marks.set(element, own(element, 'animate').call(element, frames, timing));
  }
  due.clear();
}

/** Nothing is seen before the next frame, and each animation would have styles worked out anew. */
function draw(element: Element, isInUse: boolean): void {
  // jsdom draws nothing.
  if (!own(element, 'animate')) return;
  if (!due.size) unheard(() => requestAnimationFrame(() => unheard(drawDue)));
  setBounded(due, element, isInUse, MAX_DUE);
}

/** What the person sees of a field. Libraries draw it around a control that is tiny or transparent. */
export function facesOf({ controls, driver }: Field): Element[] {
  return controls.map((control) => {
    if (driver.widget) return framesOf(control).at(-1)!;
    const { opacity, position, display } = viewOf(control).getComputedStyle(control);
    const isCovered = opacity === '0' || position === 'absolute' || display === 'none';
    return (isCovered && (driver.standIn?.(control) ?? parentOf(control))) || control;
  });
}

/** Marks the control that a step is using. */
export class Mark {
  #marked: readonly Element[] = [];

  /** Lets the last mark fade. With no elements, it only does that. */
  moveTo(elements: readonly Element[] = []): void {
    if (elements[0] === this.#marked[0]) return;
    for (const element of this.#marked) draw(element, false);
    for (const element of elements) draw(element, true);
    this.#marked = elements;
  }
}
