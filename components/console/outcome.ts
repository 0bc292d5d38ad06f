import { html, type TemplateResult } from 'lit';
import type { InvokeResponse } from '../../src/protocol/envelopes.js';

export interface Outcome {
  readonly kind: 'waiting' | 'unsent' | 'done' | 'protocol-failure' | 'action-failure';
  readonly title: string;
  readonly error?: { readonly code?: string; readonly message: string };
  readonly response?: InvokeResponse;
}

/** Keeps the two failure shapes apart: a client that reads only `ok` takes a denial for success. */
export function outcomeOf(response: InvokeResponse): Outcome {
  if (!response.ok) {
    const title = 'Protocol failure: it never reached an action';
    return { kind: 'protocol-failure', title, error: response.error, response };
  }
  if ('error' in response.result) {
    const title = 'Action failure: the page refused, or it went wrong';
    return { kind: 'action-failure', title, error: response.result.error, response };
  }
  return { kind: 'done', title: 'Done', response };
}

export function outcomeView(outcome: Outcome | undefined): TemplateResult {
  const { kind, title, error, response } = outcome ?? {};
  return html`<div part="outcome" role="status">
      ${
        kind
          ? html`<p class="box ${kind}">
              <b>${title}</b><br />
              <code>${error?.code}</code> ${error?.message}
            </p>`
          : ''
      }
    </div>
    ${
      response
        ? html`<details ?open=${!error}>
            <summary>Response</summary>
            <pre part="response" class="box" tabindex="0">${JSON.stringify(response, null, 2)}</pre>
          </details>`
        : ''
    }`;
}
