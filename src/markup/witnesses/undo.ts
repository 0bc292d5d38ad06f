import type { Witness } from '../../core/heard.js';
import { attribute, closest, CONTROLS, holdsMatch, isShown, matches } from '../dom.js';
import { textOf } from '../text.js';
import { appearances } from './appearances.js';
import { BUTTON } from './dialogs.js';
import type { Scene } from './scene.js';

const LIVE_REGION =
  '[role=alert i],[role=status i],[aria-live=polite i],[aria-live=assertive i],output,[data-pling-feedback]';
/** A live region that holds one of these is a part of the page, and no notice. */
const CONTENT = `${CONTROLS},h1,table,[data-pling-records],[data-pling-record]`;

/** A button that only closes its notice holds no save back. One with no words is a cross. */
const CLOSES = /^(\P{L}*|x|.*(close|dismiss).*)$/iu;

const captionOf = (button: Element): string =>
  attribute(button, 'aria-label') ||
  textOf(button) ||
  attribute(button, 'value') ||
  attribute(button, 'title') ||
  '';

/** Hears a new notice with a button, behind which a save may wait for the person's Undo. */
export function undoWitness(scene: Scene): Witness {
  const appeared = appearances(scene, (element) => matches(element, BUTTON));
  const regionsAppeared = appearances(scene, (element) => matches(element, LIVE_REGION));
  let announced = false;
  /** Each notice's buttons, with whether it has faded in. */
  const buttons = new Map<Element, boolean>();
  let end: 'open' | 'gone' | 'pressed' | undefined;

  function isInNotice(button: Element): boolean {
    // Some toasts are announced through a separate element, and themselves lie in a landmark.
    const selector = announced ? `${LIVE_REGION},[role=region i]` : LIVE_REGION;
    const region = closest(button, (at) => matches(at, selector));
    return (
      !!region &&
      !CLOSES.test(captionOf(button)) &&
      !holdsMatch(region, CONTENT) &&
      !region.contains(scene.element) &&
      !scene.page.scopeOf(button)?.list
    );
  }

  function look(): void {
    announced = regionsAppeared().length > 0 || announced;
    for (const button of appeared()) {
      if (!buttons.has(button) && isInNotice(button)) buttons.set(button, false);
    }
    for (const [button, wasOpaque] of buttons) {
      const opaque = button.checkVisibility?.({ opacityProperty: true }) ?? true;
      if (isShown(button) && (opaque || !wasOpaque)) buttons.set(button, opaque);
      else buttons.delete(button);
    }
    // When the notice goes, the save may still wait out an animation's timer.
    if (buttons.size || end === 'open') scene.prolong();
    if (end !== 'pressed') end = buttons.size ? 'open' : end && 'gone';
    scene.adoptsPerson = buttons.size > 0;
  }

  scene.onEvent(scene.view, 'click', (event) => {
    if (event.composedPath().some((node) => buttons.has(node as Element))) end = 'pressed';
  });

  return {
    heard() {
      look();
      return end ? [{ witness: 'undo', end }] : [];
    },
  };
}
