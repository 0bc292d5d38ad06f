import { html, type TemplateResult } from 'lit';
import type { ApprovalRequest } from '../../src/core/approval.js';
import { visibleText } from '../shared/visible-text.js';
import type { ApprovalWords } from './words.js';

export interface ApprovalView {
  readonly request: ApprovalRequest;
  readonly words: ApprovalWords;
  readonly secondsLeft: number;
  readonly waiting: number;
  readonly armed: boolean;
  readonly unverified?: boolean;
}

/** Text is quoted and all else is JSON, so that "5" and 5, or "" and null, never look alike. */
function valueView(value: unknown): TemplateResult {
  return typeof value === 'string'
    ? html`<q>${visibleText(value)}</q>`
    : html`<code>${visibleText(JSON.stringify(value ?? null, null, 2))}</code>`;
}

function fieldsView(fields: object): TemplateResult {
  return html`<dl class="box">
    ${Object.entries(fields).map(
      ([name, value]) =>
        html`<dt>${visibleText(name)}</dt>
          <dd>${valueView(value)}</dd>`,
    )}
  </dl>`;
}

function named(name: string | undefined, id: string): TemplateResult {
  return name && name !== id
    ? html`<bdi>${visibleText(name)}</bdi> <small>${visibleText(id)}</small>`
    : html`${visibleText(id)}`;
}

export function approvalView(view: ApprovalView): TemplateResult {
  const { request, words, secondsLeft, waiting, armed } = view;
  const { session, record, args, effect } = request;
  const time = `${Math.floor(secondsLeft / 60)}:${String(secondsLeft % 60).padStart(2, '0')}`;
  return html`<section part="body" class=${effect} tabindex="0">
      <p class="row">
        <small id="title" part="title">${words.title}</small>
        ${effect === 'destructive' ? html`<span part="effect" class="tag">${words.destructive}</span>` : ''}
      </p>
      <h2 id="summary" part="description">${visibleText(request.description)}</h2>
      <dl>
        <dt>${words.agent}</dt>
        <dd part="agent">
          ${session ? named(session.agentName, session.agentId) : words.unnamedAgent}
        </dd>
        <dt>${words.action}</dt>
        <dd part="action"><code>${visibleText(request.id)}</code></dd>
      </dl>
      ${
        record
          ? html`<div part="record">
              <h3>${words.record} ${named(record.label, record.id)}</h3>
              ${Object.keys(record.fields).length ? fieldsView(record.fields) : ''}
            </div>`
          : ''
      }
      ${
        Object.keys(args).length
          ? html`<div part="arguments">
              <h3>${words.arguments}</h3>
              ${fieldsView(args)}
            </div>`
          : ''
      }
    </section>
    <footer part="footer" class="row ${effect}">
      <small>
        <span part="countdown" role="timer">${words.expires.replace('{time}', time)}</span>
        <div part="queue" role="status">
          ${waiting ? words.waiting.replace('{count}', `${waiting}`) : ''}
        </div>
        <div part="error" role="alert">${view.unverified ? words.unverified : ''}</div>
      </small>
      <button part="button deny" value="no">${words.deny}</button>
      ${
        request.approval === 'ask'
          ? html`<button part="button allow" value="always" ?disabled=${!armed}>
              ${words.allow}
            </button>`
          : ''
      }
      <button part="button approve" class="primary" value="yes" ?disabled=${!armed}>
        ${words.approve}
      </button>
    </footer>`;
}
