import { css, html, render } from 'lit';
import { closest, matches } from '../../src/markup/dom.js';
import { personAt } from '../../src/markup/person.js';
import { DIALOG } from '../../src/markup/reach/modals.js';
import type { HandoffRequest } from '../../src/markup/run/operation.js';
import { markHiddenTab } from '../approval/attention.js';
import { appendRoot } from '../shared/prompt.js';
import { visibleText } from '../shared/visible-text.js';

const YOURS = { outline: '2px solid #6b7cff', outlineOffset: '6px', borderRadius: '4px' };

const styles = css`
  .panel {
    inset: 1em 1em auto;
    width: fit-content;
    max-width: min(34em, 100vw - 2em);
    margin: 0 auto;
    padding: 0.7em 0.7em 0.7em 1em;
    border: 1px solid var(--accent);
    border-radius: calc(var(--radius) * 1.5);
    box-shadow: 0 6px 24px #0003;
    flex-wrap: nowrap;
    gap: 1.2em;
    /* A page's own modal may turn the pointer off for all around it. */
    pointer-events: auto;
  }
  .low {
    inset: auto 1em 4.5em;
  }
  b {
    display: block;
    font-size: 1.1em;
  }
`;

function overlaps(one: Element, other: Element): boolean {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** Tells the person what is theirs to finish, and leaves the page to them. Resolves if they cancel. */
export function showHandoff({
  words,
  session,
  element,
  control,
  signal,
}: HandoffRequest): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return;
    // Outside a modal dialog, neither the pointer nor the keyboard could reach it.
    const dialog = closest(element, (at) => matches(at, DIALOG));
    const host = (dialog ?? document.body).appendChild(document.createElement('pling-handoff'));
    host.style.display = 'contents';
    const root = appendRoot(host.attachShadow({ mode: 'open' }), styles);
    root.host.setAttribute('exportparts', 'handoff');
    const agent = session ? (session.agentName ?? session.agentId) : 'An agent';
    render(
      html`<div part="handoff" class="panel row" popover="manual">
        <p role="alert">
          <b dir="auto">${visibleText(words)}</b>
          <small
            ><bdi>${visibleText(agent)}</bdi> is waiting for you, and will not see what you
            enter.</small
          >
        </p>
        <button type="button" @click=${() => resolve()}>Cancel</button>
      </div>`,
      root,
    );
    const panel = root.querySelector<HTMLElement>('.panel')!;
    (control ?? element).scrollIntoView({ block: 'nearest' });
    panel.showPopover();
    panel.classList.toggle('low', overlaps(panel, element));
    // Someone who is typing elsewhere must not find their words in a password.
    if (!personAt(window).typingMs) (control as HTMLElement | undefined)?.focus();
    const mark = Element.prototype.animate.call(element, YOURS, { fill: 'forwards' });
    const unmarkTab = markHiddenTab(words);
    signal.addEventListener('abort', () => {
      unmarkTab();
      mark.cancel();
      host.remove();
    });
  });
}
