import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { MASK } from '../../../src/trace/capture.js';
import type { Call } from '../../model/log.js';
import { asNewEnvelope } from '../../model/snippets.js';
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

export function callResend(store: Store, call: Call): TemplateResult {
  if (store.state.imported) {
    return emptyState('Not from this page', 'The calls of an imported trace cannot be resent.');
  }
  if (call.request.clipped) {
    return emptyState('Clipped', 'The trace holds only part of this request.');
  }
  const send = async (form: HTMLFormElement): Promise<void> => {
    const envelope = form.querySelector('textarea')!.value;
    const text = mistakeIn(envelope) ?? (await store.resend(call, envelope));
    store.set({ notice: text ? { text, isError: true } : undefined });
  };
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    void send(event.target as HTMLFormElement);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    (event.currentTarget as HTMLFormElement).requestSubmit();
  };
  return html`<form class="resend" @submit=${onSubmit} @keydown=${onKeyDown}>
    <textarea
      aria-label="Envelope"
      spellcheck="false"
      .value=${guard([call], () => JSON.stringify(asNewEnvelope(call), null, 2))}
    ></textarea>
    <div class="actions">
      <button class="button primary" title="Ctrl+Enter">Send</button>
      <span class="muted">
        A new call in the scope of ${call.request.caller ?? 'the page'}. It passes every check, and
        asks for approval, again.
      </span>
    </div>
  </form>`;
}
