import { adoptStyles, render, type CSSResult } from 'lit';
import { boxless } from './boxless.js';
import { controls } from './controls.js';
import { promptStyles } from './prompt-styles.js';
import { theme } from './theme.js';

/** Longer than a double click, or than it takes to stop a click that was meant for the page. */
const ARMING_MS = 600;

/** What a page's focus traps, shortcuts, scroll locks and "click outside" handlers listen for. */
const SHIELDED =
  'click pointerdown pointerup mousedown mouseup touchstart touchmove touchend wheel keydown keypress keyup focusin focusout';

export interface PromptOptions {
  /** Holds `#title`, `#summary` and buttons with a `value`, of which "no" is the safe answer. */
  content(armed: boolean): unknown;
  /** Any value but "no" comes from a trusted gesture on an armed prompt. */
  answer(value: string, method: string): void;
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
  let refuge: ShadowRoot | undefined;
  let showing = false;
  let armed = false;
  let arming: ReturnType<typeof setTimeout> | undefined;

  function show(parent: ShadowRoot): void {
    adoptStyles(parent, [boxless, theme, controls, promptStyles]);
    showing = true;
    parent.append(dialog);
    dialog.showModal();
    // Never a button: the person may be about to press Space or Enter.
    dialog.focus();
    showing = false;
  }

  function update(): void {
    render(options.content(armed), dialog);
    if (!dialog.isConnected) show(root);
    // Under a hidden ancestor, a modal would block the page without being seen.
    if (!refuge && !dialog.checkVisibility()) {
      dialog.close();
      show((refuge = appendRoot(document.body)));
    }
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

  function shield(event: Event): void {
    const path = event.composedPath();
    if (!path.includes(dialog) && !(showing && event.type === 'focusout')) return;
    event.stopPropagation();
    const { type, key, repeat, detail } = event as KeyboardEvent;
    if (type === 'keydown' && key === 'Escape') {
      // Left to the browser, one Escape may close the page's own dialog too.
      event.preventDefault();
      if (!repeat) options.answer('no', 'keyboard');
    }
    const button = path.find((node) => node instanceof HTMLButtonElement);
    // The second half of a double click was aimed at whatever was here before.
    if (type !== 'click' || !button || detail > 1) return;
    if (button.value === 'no' || (armed && event.isTrusted)) {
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
  document.addEventListener('visibilitychange', arm, { signal });
  dialog.className = 'panel';
  dialog.tabIndex = -1;
  dialog.setAttribute('part', 'dialog');
  dialog.setAttribute('aria-labelledby', 'title');
  dialog.setAttribute('aria-describedby', 'summary');
  arm();
  const ticking = setInterval(update, 1000);

  return {
    update,
    close() {
      clearTimeout(arming);
      clearInterval(ticking);
      // Unless the page has changed it since.
      for (const element of unhidden)
        if (element.ariaHidden === 'false') element.ariaHidden = 'true';
      dialog.close();
      open.abort();
      dialog.remove();
      refuge?.host.remove();
    },
  };
}

/** A page's own modal hides all else from screen readers. Ours makes the rest inert anyway. */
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
