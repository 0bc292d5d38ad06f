import { matches } from '../../dom.js';
import { choiceValue } from '../choices.js';
import { isChecked } from '../controls.js';
import type { Control, Hand } from '../driver.js';
import { itemsOf, list } from '../widgets/list.js';
import { focusedNear, focusOn, leave, tap, withFocus } from './focus.js';
import { press } from './keys.js';
import { Options } from './options.js';
import { BRIEF_MS } from './popup.js';

/** Makes each gesture in turn until one has worked. A second after a save could save twice. */
async function tryEach(
  hand: Hand,
  hasWorked: () => boolean,
  ...gestures: (() => unknown)[]
): Promise<void> {
  for (const gesture of gestures) {
    await gesture();
    if (await hand.until(hasWorked, BRIEF_MS)) return;
    await hand.settle();
    if (hasWorked() || hand.hasSaved()) return;
  }
}

export function toggle(control: Control, value: unknown, hand: Hand): Promise<void> {
  return withFocus(control, async () => {
    // Space on a button only sends a click, which has been tried already.
    const keys = matches(control, 'button') ? [] : [() => (focusOn(control), press(control, ' '))];
    await tryEach(
      hand,
      () => !control.isConnected || isChecked(control) === value,
      () => tap(control),
      ...keys,
    );
    leave(control);
  });
}

/** Sets a listbox or a radio group. */
export function select(control: Control, value: unknown, hand: Hand): Promise<void> {
  const place = {
    root: control,
    get keyTarget(): Element {
      const focused = focusedNear(control);
      return focused && control.contains(focused) ? focused : control;
    },
  };
  const options = new Options(control, place, hand);
  const wanted = [value].flat();
  return withFocus(control, async () => {
    for (const choice of itemsOf(control).map(choiceValue)) {
      const item = (): Control | undefined =>
        itemsOf(control).find((one) => choiceValue(one) === choice);
      const isWanted = wanted.includes(choice);
      const isSet = (): boolean => !item() || isChecked(item()!) === isWanted;
      if (isSet() || !(isWanted || list.isMultiple!(control) || value === '')) continue;
      const option = options.drawn().find(({ element }) => element === item());
      if (!option) continue;
      async function byKeys(): Promise<void> {
        focusOn(matches(item()!, '[tabindex]') ? item()! : control);
        const isThere = await options.walk(({ key }) => key === option!.key);
        if (isThere && !isSet()) press(place.keyTarget, ' ');
      }
      await tryEach(hand, isSet, () => options.pick(option), byKeys);
    }
    leave(control);
  });
}
