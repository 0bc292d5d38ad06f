import { html, type TemplateResult } from 'lit';
import type { Flow, Rows } from '../../src/core/receipt.js';
import { classify, errorOf } from '../../src/protocol/classify.js';
import type { InvokeResponse } from '../../src/protocol/envelopes.js';

/** How far a call's steps and rows got. */
interface Progress {
  readonly flow?: Flow;
  readonly rows?: Rows;
}

export interface Outcome extends Progress {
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
  const error = errorOf(response) as Outcome['error'];
  const receipt = response.ok && 'result' in response.result && response.result.result;
  const { flow, rows } = (error ?? receipt) as Progress;
  return { kind, title, error, response, flow, rows };
}

function progressView({ flow, rows }: Progress): unknown {
  const steps = flow?.steps.map(({ id, ok }) => (ok ? id : `${id} (stopped)`)).join(' → ');
  const lines = Object.entries({
    Steps: flow && `${flow.completed} of ${flow.total}: ${steps}`,
    Done: rows?.done.join(', '),
    'Stopped at': rows?.stopped,
    'Not run': rows?.notRun?.join(', '),
  }).filter(([, text]) => text);
  return lines.length
    ? html`<dl>
        ${lines.map(
          ([term, text]) =>
            html`<dt>${term}</dt>
              <dd>${text}</dd> `,
        )}
      </dl>`
    : '';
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
      ${progressView(outcome ?? {})}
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
