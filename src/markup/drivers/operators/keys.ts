import { assign, commit, fire } from '../gestures.js';
import type { Control } from '../driver.js';

/** Older widgets read `keyCode`, which a browser does not work out for a made event. */
const CODES: Record<string, number> = {
  Backspace: 8,
  Enter: 13,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
  ',': 188,
  '-': 189,
  '.': 190,
  '/': 191,
};

/** The text that has been typed in each input, and of which it has not sent `change` yet. */
export const untold = new WeakMap<Element, string>();

/** Sends `change` as a browser would: on Enter or on leaving, unless the page has replaced the text. */
export function tellChange(input: Element): void {
  const text = untold.get(input);
  if (untold.delete(input) && text === (input as Control).value) commit(input as Control);
}

function initOf(key: string, more?: KeyboardEventInit): KeyboardEventInit {
  const keyCode = CODES[key] ?? (/^[\w ]$/.test(key) ? key.toUpperCase().charCodeAt(0) : 0);
  const code =
    key === ' '
      ? 'Space'
      : /^\d$/.test(key)
        ? `Digit${key}`
        : /^\w$/.test(key)
          ? `Key${key.toUpperCase()}`
          : key;
  return { key, code, keyCode, which: keyCode, ...more };
}

export const keyDown = (target: Element, key: string, more?: KeyboardEventInit): boolean =>
  fire(target, 'keydown', 'KeyboardEvent', initOf(key, more));

export const keyUp = (target: Element, key: string, more?: KeyboardEventInit): boolean =>
  fire(target, 'keyup', 'KeyboardEvent', initOf(key, more));

/** `byDefault` is what the browser would do, unless the page prevents it. */
export function press(
  target: Element,
  key: string,
  more?: KeyboardEventInit,
  byDefault?: () => void,
): void {
  const charCode = key === 'Enter' ? 13 : /^.$/su.test(key) && !more ? key.codePointAt(0) : 0;
  const goesOn =
    keyDown(target, key, more) &&
    (!charCode ||
      fire(
        target,
        'keypress',
        'KeyboardEvent',
        initOf(key, { charCode, keyCode: charCode, which: charCode }),
      ));
  if (goesOn) byDefault?.();
  if (goesOn && key === 'Enter') tellChange(target);
  keyUp(target, key, more);
}

/** Ctrl, or Command where the system has that. */
export const shortcut = (): KeyboardEventInit =>
  /Mac|iP(hone|ad)/.test(navigator.platform) ? { metaKey: true } : { ctrlKey: true };

/** Types one character at an input's caret, or with none deletes backwards. */
export function typeKey(input: Control, data?: string): void {
  const edit = data ? { inputType: 'insertText', data } : { inputType: 'deleteContentBackward' };
  press(input, data ?? 'Backspace', undefined, () => {
    if (!fire(input, 'beforeinput', 'InputEvent', edit)) return;
    const { value, selectionStart, selectionEnd, maxLength } = input;
    const end = selectionEnd ?? value.length;
    const start = selectionStart ?? end;
    const from = !data && start === end ? Math.max(0, start - 1) : start;
    const text = value.slice(0, from) + (data ?? '') + value.slice(end);
    if ((!data && text === value) || (data && maxLength >= 0 && text.length > maxLength)) return;
    assign(input, 'value', text);
    const caret = from + (data?.length ?? 0);
    if (selectionEnd !== null) input.setSelectionRange(caret, caret);
    fire(input, 'input', 'InputEvent', edit);
  });
}

/** Replaces an input's text in one edit, between the keys that a widget may listen for. */
export function replaceText(input: Control, text: string): void {
  const edit = text
    ? { inputType: 'insertText', data: text }
    : { inputType: 'deleteContentBackward' };
  // The text's own last key, and not a Backspace, which in an empty combobox removes a choice.
  const key = /[\p{L}\p{N}]$/u.exec(text)?.[0] ?? 'Unidentified';
  if (input.selectionEnd !== null) input.setSelectionRange(0, input.value.length);
  if (keyDown(input, key) && fire(input, 'beforeinput', 'InputEvent', edit)) {
    assign(input, 'value', text);
    untold.set(input, text);
    fire(input, 'input', 'InputEvent', edit);
  }
  keyUp(input, key);
}
