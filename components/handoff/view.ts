import { adoptStyles, css, html, render } from 'lit';
import { closest, matches, own } from '../../src/markup/dom.js';
import { personAt } from '../../src/markup/person.js';
import { DIALOG } from '../../src/markup/reach/modals.js';
import type { HandoffRequest } from '../../src/markup/run/operation.js';
import { markHiddenTab } from '../approval/attention.js';
import { controls } from '../shared/controls.js';
import { theme } from '../shared/theme.js';
import { visibleText } from '../shared/visible-text.js';

const YOURS = { outline: '2px solid #6b7cff', outlineOffset: '6px', borderRadius: '4px' };

const styles = css`
  /* It takes no room, but a focus trap passes over an element that has no box. */
  :host {
    position: fixed !important;
  }
  .panel {
    inset: 1em 1em auto;
    width: fit-content;
    max-width: min(40em, 100vw - 2em);
    max-height: 40vh;
    margin: 0 auto;
    padding: 0.8em 0.9em 0.8em 1.1em;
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
    margin-bottom: 0.15em;
    font-size: 1.1em;
    line-height: 1.3;
  }
`;

function overlaps(one: Element, other: Element): boolean {
  const [a, b] = [one, other].map((at) => own(at, 'getBoundingClientRect').call(at)) as [
    DOMRect,
    DOMRect,
  ];
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** Tells the person what is theirs to finish, and leaves the page to them. Resolves if they cancel. */
export function showHandoff(request: HandoffRequest): Promise<void> {
  const { words, session, element, control, button, signal } = request;
  return new Promise((resolve) => {
    if (signal.aborted) return;
    // Outside a modal dialog, neither the pointer nor the keyboard could reach it.
    const dialog = closest(element, (at) => matches(at, DIALOG));
    const host = (dialog ?? document.body).appendChild(document.createElement('pling-handoff'));
    // A focus trap does not look into shadow roots, so it is shown the host.
    if (dialog) host.tabIndex = 0;
    const root = host.attachShadow({ mode: 'open', delegatesFocus: true });
    adoptStyles(root, [theme, controls, styles]);
    const agent = session ? (session.agentName ?? session.agentId) : 'An agent';
    const promise = control ? ', and will not see what you enter' : '';
    render(
      html`<div part="handoff" class="panel row" popover="manual">
        <p id="words" role="alert">
          <b dir="auto">${visibleText(words)}</b>
          <small><bdi>${visibleText(agent)}</bdi> is waiting for you${promise}.</small>
        </p>
        <button type="button" aria-describedby="words" @click=${() => resolve()}>Cancel</button>
      </div>`,
      root,
    );
    const panel = root.querySelector<HTMLElement>('.panel')!;
    const start = (control ?? element) as HTMLElement;
    own(start, 'scrollIntoView').call(start, { block: 'nearest' });
    // A popover follows its source in the Tab order, so Cancel is one Tab from the form.
    const source = dialog ? undefined : (button ?? start);
    (panel.showPopover as (options: object) => void)({ source });
    panel.classList.toggle('low', overlaps(panel, element));
    if (overlaps(panel, start)) panel.classList.remove('low');
    // Someone who is typing elsewhere must not find their words in a password.
    if (control && !personAt(window).typingMs) start.focus();
    const mark = own(element, 'animate').call(element, YOURS, { fill: 'forwards' });
    const unmarkTab = markHiddenTab(words);
    signal.addEventListener('abort', () => {
      unmarkTab();
      mark.cancel();
      if (root.activeElement) own(start, 'focus').call(start);
      host.remove();
    });
  });
}
