import { css, html, render, type TemplateResult } from 'lit';
import { appendRoot, openPrompt } from '../shared/prompt.js';
import { visibleText } from '../shared/visible-text.js';

export interface PairingRequest {
  readonly bridge: string;
  /** Aborting closes the prompt, as Cancel does. */
  readonly signal?: AbortSignal;
}

export interface ConnectionState {
  readonly status: 'idle' | 'connecting' | 'connected' | 'offline' | 'refused';
  readonly reason?: { readonly code: string; readonly message: string };
  readonly agents: readonly { readonly id: string; readonly name?: string }[];
  readonly disconnect: () => void;
  readonly connect?: () => void;
}

const styles = css`
  .panel {
    position: fixed;
    z-index: 2147482000;
    inset: auto auto 1em 1em;
    max-width: min(36em, 100vw - 2em);
    padding: 0.4em 0.4em 0.4em 0.9em;
    border: 1px solid var(--border);
    border-radius: calc(var(--radius) * 1.5);
    box-shadow: 0 4px 16px #0002;
    justify-content: end;
  }
  p::before {
    content: '';
    display: inline-block;
    margin-inline-end: 0.6em;
    border: 0.3em solid var(--accent);
    border-radius: 1em;
  }
  button {
    padding: 0.2em 0.7em;
  }
`;

/** Asks the person whether to pair with `bridge`. Only a trusted gesture says yes. */
export function askToPair(host: HTMLElement, { bridge, signal }: PairingRequest): Promise<boolean> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve(false);
    const root = appendRoot(host.shadowRoot!);
    root.host.setAttribute('exportparts', 'dialog:pairing');
    const prompt = openPrompt(root, {
      content: (armed) =>
        html`<section tabindex="0">
            <h2 id="title">Connect an agent to this page?</h2>
            <p id="summary">
              It can then read and do what this page offers to agents, until you disconnect it. Go
              on only if your own agent gave you this link.
            </p>
            <code class="box">${visibleText(bridge)}</code>
          </section>
          <footer class="row">
            <span></span>
            <button value="no">Cancel</button>
            <button class="primary" value="yes" ?disabled=${!armed}>Connect</button>
          </footer>`,
      answer: (value) => settle(value === 'yes'),
    });
    const cancel = (): void => settle(false);

    function settle(answer: boolean): void {
      signal?.removeEventListener('abort', cancel);
      prompt.close();
      root.host.remove();
      resolve(answer);
    }

    signal?.addEventListener('abort', cancel);
  });
}

interface Indicator {
  readonly root: ShadowRoot;
  /** The code of a reason that the person has seen enough of. */
  dismissed?: string;
}

const indicators = new WeakMap<HTMLElement, Indicator>();

function summary({ status, reason, agents }: ConnectionState): string {
  if (status === 'connected') {
    const names = agents.map(({ id, name }) => name || id);
    const more = names.length > 3 ? ` and ${names.length - 3} more` : '';
    return names.length ? `${names.slice(0, 3).join(', ')}${more} connected` : 'Ready for agents';
  }
  return reason?.message ?? (status === 'connecting' ? 'Connecting…' : 'No agent connected');
}

function button(name: string, act: () => void): TemplateResult {
  return html`<button @click=${() => act()}>${name}</button>`;
}

/** Shows who is connected, or why nobody can be. Without a state, shows nothing. */
export function showConnection(host: HTMLElement, state: ConnectionState | undefined): void {
  let indicator = indicators.get(host);
  if (!indicator) {
    if (!state) return;
    indicators.set(host, (indicator = { root: appendRoot(host.shadowRoot!, styles) }));
    indicator.root.host.setAttribute('exportparts', 'connection');
  }
  const connected = state?.status === 'connected';
  const reason = connected ? undefined : state?.reason;
  if (connected || !state) indicator.dismissed = undefined;
  const shown =
    state &&
    (reason ? reason.code !== indicator.dismissed : state.status !== 'idle' || state.connect);
  const dismiss = (): void => {
    indicator.dismissed = reason?.code;
    showConnection(host, state);
  };

  render(
    shown
      ? html`<div part="connection" class="panel row ${reason ? 'destructive' : ''}">
          <p role="status">${visibleText(summary(state))}</p>
          ${connected ? button('Disconnect', state.disconnect) : ''}
          ${!connected && state.connect ? button(reason ? 'Try again' : 'Connect', state.connect) : ''}
          ${reason ? button('Dismiss', dismiss) : ''}
        </div>`
      : '',
    indicator.root,
  );
}
