import { closest, isHidden, isShown, matches, own, parentOf, viewOf } from '../dom.js';
import type { Control } from '../drivers/driver.js';
import { driverOf } from '../drivers/drivers.js';
import { showsOnHover, type Property } from './hover.js';
import { isBehindModal } from './modals.js';

// Frameworks write `disabled="false"` on elements that they do not know.
const DISABLED = ':disabled,[disabled]:not([disabled=false]),[aria-disabled=true i]';
/** A field that neither keys nor a screen reader reach, such as a trap for bots. */
const TRAP = '[aria-hidden=true] :is(input,textarea)[tabindex="-1"]:not([aria-hidden])';

export type Obstacle = 'hidden' | 'hidden by a stylesheet' | 'disabled' | 'behind a modal dialog';

export const isDisabled = (element: Element): boolean =>
  matches(element, DISABLED) || own(element as Control, 'disabled') === true;

/** Whether it is drawn, as far as one quick look tells. jsdom has no such look. */
export const isDrawn = (element: Element): boolean =>
  own(element, 'checkVisibility')?.call(element, { visibilityProperty: true }) ?? isShown(element);

/** A closed `<details>` is no bar: a person can always open it. */
function isStyledAway(element: Element, limit?: Element): boolean {
  if (isDrawn(element)) return false;
  const styleOf = (at: Element): CSSStyleDeclaration => viewOf(at).getComputedStyle(at);
  // An element that no slot takes has no style at all.
  const isOff = (at: Element): boolean =>
    (/^(none)?$/.test(styleOf(at).display) && !showsOnHover(at, 'display')) ||
    (at !== element && styleOf(at).contentVisibility === 'hidden');
  const off = closest(element, (at) => at === limit || isOff(at));
  if (off && off !== limit) return true;
  const isInvisible = (at: Element): boolean => styleOf(at).visibility !== 'visible';
  return !(limit && isInvisible(limit)) && isInheritedOff(element, 'visibility', isInvisible);
}

/** The rule that turns an inherited property on again, on hover, may be an ancestor's. */
function isInheritedOff(
  element: Element,
  property: Property,
  isOff: (at: Element) => boolean,
): boolean {
  if (!isOff(element)) return false;
  const source = closest(element, (at) => !isOff(at) || showsOnHover(at, property));
  return !source || !isOff(source);
}

/** Pages disable links, and close faded dialogs, this way. Widgets do it to the inputs behind them. */
function takesNoClick(element: Element): boolean {
  const isOff = (at: Element): boolean => viewOf(at).getComputedStyle(at).pointerEvents === 'none';
  return (
    !matches(element, 'form') &&
    !driverOf(element) &&
    isInheritedOff(element, 'pointer-events', isOff)
  );
}

function ownObstacle(element: Element, limit?: Element): Obstacle | undefined {
  let disabled = false;
  let child: Element | undefined;
  for (let at: Element | undefined = element; at && at !== limit; at = parentOf(at)) {
    if (isHidden(at)) return 'hidden';
    // A disabled fieldset spares its first legend, which often holds the switch that enables it.
    disabled ||= isDisabled(at) && !(child && matches(child, 'fieldset > legend:first-of-type'));
    child = at;
  }
  if (matches(element, TRAP)) return 'hidden';
  if (isStyledAway(element, limit)) return 'hidden by a stylesheet';
  return disabled ? 'disabled' : undefined;
}

/**
 * Why a person could not use this element now. With `limit`, as if that ancestor were in reach.
 * It works out styles, so ask it only of what a call or a description touches.
 */
export function obstacle(element: Element, limit?: Element): Obstacle | undefined {
  let found = ownObstacle(element, limit);
  const standIn = isUnseen(found) && driverOf(element)?.standIn?.(element as Control);
  if (standIn)
    found = ownObstacle(standIn, limit) ?? (isDisabled(element) ? 'disabled' : undefined);
  if (found || limit) return found;
  if (isBehindModal(element)) return 'behind a modal dialog';
  return takesNoClick(element) ? 'disabled' : undefined;
}

export const isUnseen = (found: Obstacle | undefined): boolean => !!found?.startsWith('hidden');
