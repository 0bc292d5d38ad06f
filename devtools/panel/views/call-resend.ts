import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { MASK } from '../../../src/trace/capture.js';
import type { TracedCall } from '../../model/log.js';
import { whyIncomplete } from '../../model/envelope.js';
import type { Store } from '../../model/store.js';
import { emptyState } from '../widgets/controls.js';

function mistakeIn(envelope: string): string | undefined {
  try {
    JSON.parse(envelope);
  } catch (error) {
    return `That is not JSON. ${(error as Error).message}`;
  }
  return envelope.includes(`"${MASK}"`) ? `Replace each "${MASK}" with a value first.` : undefined;
}

export function callResend(store: Store, call: TracedCall): TemplateResult {
  if (store.state.imported) {
    return emptyState('Not from this page', 'The calls of an imported trace cannot be resent.');
  }
  const lack = whyIncomplete(call);
  if (lack) return emptyState('It cannot be resent', lack);
  const { resends } = store;
  const send = async (): Promise<void> => {
    const text = mistakeIn(resends.editOf(call).text) ?? (await store.resend(call));
    store.set({ notice: text ? { text, isError: true } : undefined });
  };
  const onInput = (event: Event): void => {
    resends.editOf(call).text = (event.target as HTMLTextAreaElement).value;
  };
  // The second click of a double click, and a key that is held, are no wish for another call.
  const onClick = (event: MouseEvent): void => {
    if (event.detail < 2) void send();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!event.repeat) void send();
  };
  return html`<div class="resend" @keydown=${onKeyDown}>
    <textarea
      aria-label="Envelope"
      spellcheck="false"
      .value=${live(resends.editOf(call).text)}
      @input=${onInput}
    ></textarea>
    <div class="actions">
      <button class="button primary" title="Ctrl+Enter" @click=${onClick}>Send</button>
      <span class="muted">
        A new call in the scope of ${call.request.caller ?? 'the page'}, checked and approved anew.
      </span>
    </div>
  </div>`;
}
