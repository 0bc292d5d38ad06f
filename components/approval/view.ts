import { html, nothing, type TemplateResult } from 'lit';
import type { DataRecord } from '../../src/core/action.js';
import type { ApprovalRequest } from '../../src/core/approval.js';
import { visibleText } from '../shared/visible-text.js';
import type { ApprovalWords } from './words.js';

/** More ticked rows than this scroll by themselves, so that their count stays in view. */
const FEW_ROWS = 3;

export interface ApprovalView {
  readonly request: ApprovalRequest;
  readonly words: ApprovalWords;
  readonly secondsLeft: number;
  readonly waiting: number;
  readonly armed: boolean;
  readonly unread: boolean;
  readonly offline?: boolean;
  readonly unverified?: boolean;
}

/** Text is quoted and all else is JSON, so that "5" and 5, or "" and null, never look alike. */
function valueView(value: unknown): TemplateResult {
  if (typeof value === 'string') return html`<q dir="auto">${visibleText(value)}</q>`;
  // Line by line, to leave the indentation alone.
  const json = JSON.stringify(value ?? null, null, 2).replace(/[^ \n][^\n]*/g, visibleText);
  return html`<code dir="ltr">${json}</code>`;
}

/** A name is quoted if its blank space would not show, so that it cannot pass for another. */
function nameView(name: string): TemplateResult {
  return html`<bdi
    >${visibleText(/^$|^ | $|  |[\n\t"]/.test(name) ? JSON.stringify(name) : name)}</bdi
  >`;
}

function fieldsView(fields: object, changed?: readonly string[]): TemplateResult {
  return html`<dl class="box">
    ${Object.entries(fields).map(
      ([name, value]) =>
        html`<dt>
            ${changed?.includes(name) ? html`<mark>${nameView(name)}</mark>` : nameView(name)}
          </dt>
          <dd>${valueView(value)}</dd>`,
    )}
  </dl>`;
}

function named(name: string | undefined, id: string): TemplateResult {
  return name && name !== id
    ? html`${nameView(name)} <small>${nameView(id)}</small>`
    : nameView(id);
}

function rowView({ label, id, fields }: DataRecord): TemplateResult {
  return html`<p>
    <b>${named(label, id)}</b>
    ${Object.entries(fields).map(
      ([name, value]) => html`<span><small>${nameView(name)}</small> ${valueView(value)}</span> `,
    )}
  </p>`;
}

function noticeView(text: string, names: readonly unknown[]): TemplateResult {
  return html`<div part="notice" class="box">
    <p>${text}</p>
    ${names.map((name) => html`<mark class="tag">${name}</mark> `)}
  </div>`;
}

const counted = (text: string, count: number): string =>
  count ? text.replace('{count}', `${count}`) : '';

export function approvalView(view: ApprovalView): TemplateResult {
  const { request, words, secondsLeft, waiting, armed } = view;
  const { session, record, records, args, effect, selection, edits, changed } = request;
  const time = `${Math.floor(secondsLeft / 60)}:${String(secondsLeft % 60).padStart(2, '0')}`;
  const hint = view.offline ? words.offline : view.unread ? words.unread : '';
  return html`<section part="body" class=${effect} tabindex="0">
      <p class="row">
        <small id="title" part="title">${words.title}</small>
        ${effect === 'destructive' ? html`<span part="effect" class="tag">${words.destructive}</span>` : ''}
      </p>
      <h2 id="summary" part="description">
        ${visibleText(request.description.replace(/[ \n\t]+/g, ' '))}
      </h2>
      <dl>
        <dt>${words.agent}</dt>
        <dd part="agent">
          ${session ? named(session.agentName, session.agentId) : words.unnamedAgent}
        </dd>
        <dt>${words.action}</dt>
        <dd part="action"><code>${visibleText(request.id)}</code></dd>
      </dl>
      ${edits?.length ? noticeView(words.edits, edits.map(nameView)) : ''}
      ${
        changed
          ? noticeView(
              words.changed,
              changed.map((name) => [
                nameView(name),
                Object.hasOwn(args, name) ? '' : ` (${words.hidden})`,
              ]),
            )
          : ''
      }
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
              ${fieldsView(args, changed)}
            </div>`
          : ''
      }
      ${
        records
          ? html`<div part="records">
              <h3 id="batch">${counted(words.records, records.length)}</h3>
              <ol class="box" aria-labelledby="batch">
                ${records.map((row) => html`<li>${rowView(row)}</li>`)}
              </ol>
            </div>`
          : ''
      }
      ${
        selection?.total
          ? html`<div part="selection">
              <h3 id="ticked">${counted(words.selection, selection.total)}</h3>
              <div
                class="box"
                role="group"
                aria-labelledby="ticked"
                tabindex=${selection.records.length > FEW_ROWS ? 0 : nothing}
              >
                ${selection.records.map(rowView)}
                <small>${counted(words.more, selection.total - selection.records.length)}</small>
              </div>
            </div>`
          : ''
      }
    </section>
    <p part="hint" class=${effect} role="status">${hint}</p>
    <footer part="footer" class="row ${effect}">
      <small>
        <span part="countdown" role="timer">${words.expires.replace('{time}', time)}</span>
        <div part="queue" role="status">${counted(words.waiting, waiting)}</div>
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
