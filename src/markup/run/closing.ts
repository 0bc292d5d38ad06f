import { closest, focusedIn, isShown, isWithin, matches, own, viewOf } from '../dom.js';
import { click, fire, soon } from '../drivers/gestures.js';
import { personAt } from '../person.js';
import { backdropIn, DIALOG } from '../reach/modals.js';

const ESCAPE = { key: 'Escape', code: 'Escape', keyCode: 27, which: 27 };
/** How long a menu or a dialog gets to fade. */
const FADE_MS = 500;

/** The ways in which a person dismisses things. No button is guessed at: "Cancel" may cancel an order. */
function waysToClose(layer: Element, opener: Element): (() => unknown)[] {
  const document = own(layer, 'ownerDocument');
  const escape = (): void => {
    const focused = focusedIn(document);
    const target = focused && isWithin(focused, layer) ? focused : layer;
    const goesOn = fire(target, 'keydown', 'KeyboardEvent', ESCAPE);
    fire(target, 'keyup', 'KeyboardEvent', ESCAPE);
    // A browser does these only for a real key.
    if (goesOn && matches(layer, '[popover]')) (layer as HTMLElement).hidePopover();
    else if (goesOn && matches(layer, 'dialog[open]')) {
      const cancel = new (viewOf(layer).Event)('cancel', { cancelable: true });
      if (layer.dispatchEvent(cancel)) (layer as HTMLDialogElement).close();
    }
  };
  const clickOutside = (): void => {
    // It would also dismiss a dialog in which the steps began.
    if (closest(opener, (at) => matches(at, DIALOG))) return;
    const tree = own(layer, 'getRootNode').call(layer) as Document | ShadowRoot;
    click(backdropIn(viewOf(layer), tree) ?? document.body);
  };
  const isToggle = matches(opener, '[aria-expanded=true],[open] > summary');
  return [escape, clickOutside, ...(isToggle ? [() => click(opener)] : [])];
}

/** Closes what steps have opened, the latest first. Gives whether some of it is still open. */
export async function closeAll(opened: readonly Element[], opener: Element): Promise<boolean> {
  const person = personAt(viewOf(opener));
  for (const layer of opened.toReversed()) {
    const isGone = (): boolean => !isShown(layer);
    // It may be fading already, and one more Escape would go to what lies beneath.
    if (await soon(isGone, FADE_MS / 2)) continue;
    for (const way of waysToClose(layer, opener)) {
      person.asAgent(way);
      if (await soon(isGone, FADE_MS)) break;
    }
    if (!isGone()) return true;
  }
  return false;
}
