import { html, type TemplateResult } from 'lit';
import { classify, errorOf } from '../../src/protocol/classify.js';
import type { InvokeResponse } from '../../src/protocol/envelopes.js';

export interface Outcome {
  readonly kind: 'waiting' | 'unsent' | 'done' | 'unknown' | 'protocol-failure' | 'action-failure';
  readonly title: string;
  readonly error?: { readonly code?: string; readonly message: string };
  readonly response?: InvokeResponse;
}

const ACTION_FAILURE = [
  'action-failure',
  'Action failure: the page refused, or it went wrong',
] as const;

/** Keeps the two failure shapes apart: a client that reads only `ok` takes a denial for success. */
const SHOWN = {
  done: ['done', 'Done'],
  pending: ['waiting', 'Pending'],
  unknown: ['unknown', 'Unknown: it may have taken effect'],
  failed: ACTION_FAILURE,
  refused: ACTION_FAILURE,
  protocol: ['protocol-failure', 'Protocol failure: it never reached an action'],
} as const;

export function outcomeOf(response: InvokeResponse): Outcome {
  const [kind, title] = SHOWN[classify(response).outcome];
  return { kind, title, error: errorOf(response) as Outcome['error'], response };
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
