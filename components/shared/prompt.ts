import { adoptStyles, render, type CSSResult } from 'lit';
import { oweChange } from '../../src/markup/owed-change.js';
import { personAt } from '../../src/markup/person.js';
import { boxless } from './boxless.js';
import { controls } from './controls.js';
import { keepPlace } from './place.js';
import { promptStyles } from './prompt-styles.js';
import { followReading } from './reading.js';
import { theme } from './theme.js';

/**
 * A prompt is armed, and can be approved, after this long. That is longer than a double click, or
 * than it takes to stop a click that was meant for the page.
 */
const ARMING_MS = 600;

/** What a page's focus traps, shortcuts, scroll locks and "click outside" handlers listen for. */
const SHIELDED =
  'click pointerdown pointerup mousedown mouseup touchstart touchmove touchend wheel keydown keypress keyup focusin focusout blur change';

export interface PromptOptions {
  /**
   * Holds a `section`, `#title`, `#summary` and buttons with a `value`, of which "no" and "leave" are
   * the safe answers. It is `unread` until all of the section has been in view.
   */
  content(armed: boolean, unread: boolean): unknown;
  /** Any value but "no" and "leave" comes from a trusted gesture on an armed prompt. */
  answer(value: string, method: string): void;
  /**
   * Must close the prompt at once, and open another later. Called when the person is `typing` on
   * into the control that it took the focus from, or first sees the tab that it opened in.
   */
  stepAside?(typing: boolean): void;
}

export interface Prompt {
  update(): void;
  close(): void;
}

/** A styled shadow root inside `parent`, which keeps the theme's variables from the page. */
export function appendRoot(parent: ParentNode, styles?: CSSResult): ShadowRoot {
  const host = parent.appendChild(document.createElement('div'));
  const root = host.attachShadow({ mode: 'open' });
  if (styles) adoptStyles(root, [boxless, theme, controls, styles]);
  return root;
}

/** Asks the person something in a modal dialog, above whatever the page has open. */
export function openPrompt(root: ShadowRoot, options: PromptOptions): Prompt {
  const dialog = document.createElement('dialog');
  const open = new AbortController();
  const { signal } = open;
  const unhidden = unhideAncestors(root);
  const isUnread = followReading(dialog);
  const openedUnseen = document.hidden;
  let fallbackRoot: ShadowRoot | undefined;
  let showing = false;
  let armed = false;
  let unread = false;
  let touched = false;
  let arming: ReturnType<typeof setTimeout> | undefined;

  function show(parent: ShadowRoot): void {
    adoptStyles(parent, [boxless, theme, controls, promptStyles]);
    showing = true;
    parent.append(dialog);
    personAt(window).asAgent(() => {
      dialog.showModal();
      // Never a button: the person may be about to press Space or Enter.
      dialog.focus();
    });
    showing = false;
  }

  function update(): void {
    render(options.content(armed, unread), dialog);
    if (!dialog.isConnected) show(root);
    // Under a hidden ancestor, a modal would block the page without being seen.
    if (!fallbackRoot && !dialog.checkVisibility()) {
      dialog.close();
      show((fallbackRoot = appendRoot(document.body)));
    }
    if (unread !== (unread = isUnread())) render(options.content(armed, unread), dialog);
  }

  function arm(): void {
    armed = false;
    update();
    dialog.focus();
    clearTimeout(arming);
    arming = setTimeout(() => {
      armed = true;
      update();
    }, ARMING_MS);
  }

  function hearKey(event: KeyboardEvent): void {
    const { key } = event;
    if (key === 'Escape') {
      // Left to the browser, one Escape may close the page's own dialog too.
      event.preventDefault();
      if (!event.repeat) options.answer('no', 'keyboard');
    } else if (isTyping(event)) {
      // The browser gives the character to whatever has the focus once this event is over.
      if (!touched && place.editable && options.stepAside) options.stepAside(true);
      // Someone who tabs and types without looking must not reach a button.
      else if (key !== ' ') arm();
    } else if (unread && /Down|End/.test(key)) {
      dialog.querySelector('section')!.focus({ preventScroll: true });
    }
  }

  function shield(event: Event): void {
    const path = event.composedPath();
    // Opening the dialog blurs the person's control. The page must not hear that, since it may save
    // a half-typed value on blur.
    const isLeaving = showing && /focusout|blur|change/.test(event.type);
    if (!path.includes(dialog) && !isLeaving) return;
    event.stopPropagation();
    if (isLeaving && event.type === 'change') oweChange(path[0] as HTMLInputElement);
    const { type, detail } = event as UIEvent;
    touched ||=
      type === 'focusin' ? !showing && path[0] !== dialog : /pointerdown|wheel/.test(type);
    if (type === 'keydown') hearKey(event as KeyboardEvent);
    const button = path.find((node) => node instanceof HTMLButtonElement);
    // The second half of a double click was aimed at whatever was here before.
    if (type !== 'click' || !button || detail > 1) return;
    if (/^(no|leave)$/.test(button.value) || (armed && event.isTrusted)) {
      options.answer(button.value, event.isTrusted ? (detail ? 'pointer' : 'keyboard') : 'script');
    }
  }

  // Traps capture on the document, so we go before them. Inside a closed shadow root the window
  // cannot tell our events from others, and the dialog's own listener serves.
  for (const type of SHIELDED.split(' ')) {
    for (const target of [window, dialog]) {
      target.addEventListener(type, shield, { capture: true, signal });
    }
  }
  dialog.addEventListener('close', () => dialog.open || options.answer('no', 'closed'), { signal });
  dialog.addEventListener('scroll', update, { capture: true, signal });
  document.addEventListener(
    'visibilitychange',
    () => (openedUnseen && options.stepAside ? options.stepAside(false) : arm()),
    { signal },
  );
  dialog.className = 'panel';
  dialog.tabIndex = -1;
  dialog.setAttribute('part', 'dialog');
  dialog.setAttribute('aria-labelledby', 'title');
  dialog.setAttribute('aria-describedby', 'summary');
  const place = keepPlace(arm);
  const ticking = setInterval(update, 1000);

  return {
    update,
    close() {
      clearTimeout(arming);
      clearInterval(ticking);
      // Puts `aria-hidden` back, unless the page has changed it since.
      for (const element of unhidden)
        if (element.ariaHidden === 'false') element.ariaHidden = 'true';
      dialog.close();
      open.abort();
      dialog.remove();
      fallbackRoot?.host.remove();
      place.restore();
    },
  };
}

/** A character, Backspace or an input method's key, and no shortcut. AltGr is Control and Alt. */
function isTyping({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  return /^(.|Backspace|Dead|Process|Unidentified)$/u.test(key) && !metaKey && (altKey || !ctrlKey);
}

/**
 * Lifts the `aria-hidden` that a page's own modal puts on all else, our prompt included. That
 * exposes nothing more, since our modal makes the rest inert.
 */
function unhideAncestors(root: ShadowRoot): Element[] {
  const unhidden: Element[] = [];
  for (let node: Node | null = root; node;) {
    if (node instanceof Element && node.ariaHidden === 'true') {
      node.ariaHidden = 'false';
      unhidden.push(node);
    }
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
  }
  return unhidden;
}
