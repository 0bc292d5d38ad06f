import { closest, CONTROLS, findAll, isShown, isWithin, matches, pathOf } from '../dom.js';
import { isSubmitButton } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { BUTTON } from '../witnesses/dialogs.js';

/** The part of the page that is handed to the person. */
export interface Handed {
  readonly holder: Element;
  readonly inputs: readonly Control[];
  /** Absent for what is no form. */
  readonly buttons: readonly Control[] | undefined;
  /** The one of them that the call itself would press. */
  readonly button: Control | undefined;
}

/**
 * What an act of the person's means. After one that `sends`, any outcome counts. After one that
 * `may send`, or `may send otherwise` than was asked, only a save does.
 */
export type Attempt = 'sends' | 'may send' | 'may send otherwise';

const PRESSED = `${BUTTON},a`;
/** Such a button leaves a form, as Cancel and Back do. */
const LEAVES = '[formnovalidate],[formmethod=dialog i]';

export const isInput = (element: Element): boolean =>
  matches(element, `:is(${CONTROLS}):not([type=hidden i]),[contenteditable]`) &&
  !matches(element, `${BUTTON},[type=reset i],[type=image i]`);

export const isUnfilled = (input: Control): boolean =>
  !input.value && !input.disabled && isShown(input);

/** Many forms send a code with its last character, though they have a button too. */
const completesCode = (input: Control, { inputs }: Handed): boolean =>
  (input.value?.length === (input as HTMLInputElement).maxLength ||
    matches(input, '[autocomplete~=one-time-code i]')) &&
  // A pasted code is spread over the other boxes afterwards.
  (input.value.length > 1 || !inputs.some(isUnfilled));

function byButton(pressed: Element | undefined, { buttons, button }: Handed): Attempt | undefined {
  if (!buttons?.includes(pressed as Control)) return undefined;
  if (pressed === button) return 'sends';
  return matches(pressed!, LEAVES) ? undefined : 'may send otherwise';
}

export function attemptOf(event: Event, handed: Handed): Attempt | undefined {
  const { holder, inputs, buttons } = handed;
  const { type, key, submitter } = event as KeyboardEvent & SubmitEvent;
  const target = pathOf(event)[0] as Control;
  const pressed = closest(target, (at) => matches(at, PRESSED) || isSubmitButton(at));
  const isInside = isWithin(target, holder) || inputs.includes(target);
  const isEnter = key === 'Enter' && type === 'keydown' && matches(target, 'input');
  if (buttons) {
    if (type === 'click') {
      const attempt = byButton(pressed, handed);
      // The browser may yet find the form invalid, and then it is not submitted.
      const isNative =
        (pressed as Control | undefined)?.form && matches(pressed!, ':not([type=button i])');
      return attempt === 'sends' && isNative ? 'may send' : attempt;
    }
    if (!isInside) return undefined;
    if (type === 'submit') return submitter ? byButton(submitter, handed) : 'sends';
    const sendsItself = !buttons.length || completesCode(target, handed);
    return isEnter || (/input|change/.test(type) && sendsItself) ? 'may send' : undefined;
  }
  if (!isInside) return undefined;
  const [only, another] = matches(holder, PRESSED)
    ? [holder]
    : findAll(holder, (at) => matches(at, BUTTON));
  const isFile = target.type === 'file';
  if (type === 'click')
    return (only ? !another && pressed === only : !inputs.length) ? 'sends' : undefined;
  if (isEnter || /submit|drop/.test(type) || (type === 'change' && (isFile || !only)))
    return 'sends';
  return type === 'input' && (!only || completesCode(target, handed)) ? 'may send' : undefined;
}
