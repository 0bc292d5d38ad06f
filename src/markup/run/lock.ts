import { focusReturns } from '../borrowed-focus.js';
import { capture, CONTROLS, isWithin, matches, own, pathOf, viewOf } from '../dom.js';
import { isSubmitButton } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { personAt } from '../person.js';
import { unheard } from '../witnesses/causes.js';

const INPUTS =
  'pointerdown mousedown click keydown keypress keyup beforeinput input change paste drop';
const FIELDS = `${CONTROLS},label,[contenteditable],[aria-checked],[role=combobox],[aria-haspopup=listbox],[role=listbox],[role=slider],[role=spinbutton]`;
const IN_USE = {
  outline: '2px solid #6b7cff99',
  outlineOffset: '6px',
  borderRadius: '4px',
  opacity: 0.7,
  cursor: 'progress',
};
/** Most calls are over before the eye could tell, and should not flicker. */
const SHOW_AFTER_MS = 100;
/** Characters that are held for one control. */
const MAX_HELD = 100_000;

/** A control's text without the words that were composed in it, and with them. */
interface Composed {
  readonly without: string;
  readonly with: string;
}

export interface Lock {
  /** What the person has typed into each control meanwhile. */
  readonly held: Map<Control, string>;
  /** The controls in which an input method has composed, which no page can hold back. */
  readonly composed: Map<Control, Composed>;
  /** Where the first of those keys was aimed. */
  readonly aims: Map<Control, { text: string; start: number; end: number }>;
  readonly isComposing: boolean;
  release(): void;
}

/** Shows that a call is using a form or a control, and holds the person's input back from it. */
export function lock(element: Element, hasMoved: () => boolean): Lock {
  const view = viewOf(element);
  const person = personAt(view);
  const held = new Map<Control, string>();
  const aims: Lock['aims'] = new Map();
  const composed = new Map<Control, Composed>();
  let composition: { readonly control: Control; readonly before: string } | undefined;
  let mark: Animation | undefined;
  // An animation needs no stylesheet, and leaves the page's own attributes alone.
  const show = (): unknown =>
    (mark = unheard(() => own(element, 'animate')?.call(element, IN_USE, { fill: 'forwards' })));
  const timer = unheard(() => setTimeout(show, SHOW_AFTER_MS));

  function hold(control: Control, { inputType, data, dataTransfer }: InputEvent): void {
    const { value, selectionStart: start, selectionEnd: end } = control;
    if (!held.has(control) && start !== null && end !== null)
      aims.set(control, { text: value, start, end });
    let text = composition?.before ?? held.get(control) ?? '';
    if (inputType === 'deleteContentBackward') text = text.replace(/.$/su, '');
    else if (/LineBreak|Paragraph/.test(inputType)) text += '\n';
    else text += data ?? dataTransfer?.getData('text') ?? '';
    held.set(control, text.slice(0, MAX_HELD));
  }

  function intercept(event: Event): void {
    const { type, key, ctrlKey, metaKey } = event as KeyboardEvent;
    const path = pathOf(event);
    const control = path[0] as Control | undefined;
    if (type === 'compositionend') composition = undefined;
    if (!control || !person.did(event)) return;
    if (!isWithin(control, element) && control.form !== element) return;
    // Other buttons stay the person's, such as an Undo or the app's own dialog.
    if (!path.some((at) => matches(at, FIELDS) || isSubmitButton(at))) return;
    // The key was meant for the field that they were in, and its text now goes there.
    if (type === 'keydown' && focusReturns.get(view)?.()) return event.stopImmediatePropagation();
    if (hasMoved()) return release();
    const { value } = control;
    if (type === 'compositionstart' && composed.get(control)?.with !== value) {
      composed.set(control, { without: value, with: value });
    }
    const { without } = (type === 'input' && composed.get(control)) || {};
    if (without !== undefined) {
      // Firefox goes on with a word when the page empties its control.
      const isKept = without.split('').every((character) => value.includes(character));
      const word = (event as InputEvent).data ?? '';
      composed.set(control, { without: isKept ? without : value.replace(word, ''), with: value });
    }
    // When the page empties a control in mid-word, the word starts again with no end before it.
    if (type === 'compositionstart' && composition?.control !== control) {
      composition = { control, before: held.get(control) ?? '' };
    }
    if (type.startsWith('composition') || key === 'Tab' || key === 'Escape') return;
    event.stopImmediatePropagation();
    if (type === 'beforeinput') hold(control, event as InputEvent);
    // Text controls still take the focus and the keys, whose text is caught as `beforeinput`.
    const isText =
      control.isContentEditable ||
      /^(text(area)?|search|email|url|tel|number|password)$/.test(control.type);
    const submits = key === 'Enter' && matches(control, 'input');
    const passes = (isText || ctrlKey || metaKey) && type !== 'beforeinput' && !submits;
    if (!passes) event.preventDefault();
  }

  const stop = capture(view, `${INPUTS} compositionstart compositionend`, intercept);
  function release(): void {
    stop();
    clearTimeout(timer);
    mark?.cancel();
  }
  return {
    held,
    aims,
    composed,
    get isComposing() {
      return (
        !!composition && composition.control.isConnected && matches(composition.control, ':focus')
      );
    },
    release,
  };
}
