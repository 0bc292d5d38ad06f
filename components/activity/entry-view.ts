import { html, nothing, type TemplateResult } from 'lit';
import { changeView, plainWordsView, type ValueWords } from '../shared/change-view.js';
import { pageText } from '../shared/visible-text.js';
import type { Entry, RecordChange, ValueChange } from './entry.js';
import type { UndoRefusal } from './undo.js';
import type { ActivityWords } from './words.js';

/** How many of a batch's records are named. */
const FEW_TARGETS = 3;

/** An Undo that was pressed in this view: it is under way, or was refused for this reason. */
export type UndoAttempt = 'waiting' | UndoRefusal;

const text = (value: unknown): TemplateResult =>
  html`<bdi>${pageText(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''))}</bdi>`;

function valueView(value: unknown, words: ValueWords): TemplateResult {
  const isList = Array.isArray(value) && value.every((item) => typeof item !== 'object');
  return plainWordsView(value, words) ?? text(isList ? value.join(', ') : value);
}

function valuesView(values: readonly ValueChange[], words: ValueWords): unknown {
  const line = ({ label, before, after }: ValueChange): TemplateResult =>
    html`<dt>${text(label)}</dt>
      <dd>
        ${
          before === undefined
            ? html`<span part="after">${valueView(after, words)}</span>`
            : after === undefined
              ? html`<span part="before">${valueView(before, words)}</span>`
              : changeView(valueView(before, words), valueView(after, words), words)
        }
      </dd>`;
  return values.length ? html`<dl>${values.map(line)}</dl>` : nothing;
}

function recordView(
  { kind, id, name, values }: RecordChange,
  words: ActivityWords,
): TemplateResult {
  return html`<div>
    <p><b>${words[kind]}</b> ${name ? text(name) : ''} <small>${text(id)}</small></p>
    ${valuesView(values, words)}
  </div>`;
}

const moreOf = (count: number, words: ActivityWords): string =>
  count > 0 ? words.more.replace('{count}', `${count}`) : '';

function timeView(at: number): TemplateResult {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ day: 'numeric', month: 'short' } as const);
  const shown = date.toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' });
  return html`<time part="time" datetime=${date.toISOString()}>${shown}</time>`;
}

export function statusOf({ outcome, undoing }: Entry, attempt?: UndoAttempt): keyof ActivityWords {
  if (undoing === 'done') return 'undone';
  return attempt === 'waiting' ? 'undoing' : outcome;
}

/** What the person should know beside an entry's outcome. */
export function messageOf(
  entry: Entry,
  attempt: UndoAttempt | undefined,
  words: ActivityWords,
): string {
  const { outcome, undoing, message = '' } = entry;
  if (attempt === 'waiting' || undoing === 'done') return '';
  // This Undo failed, was cut off by a reload, or is running in another tab.
  if (undoing) return `${words.undoFailed} ${message}`.trim();
  if (attempt) return words[attempt];
  return outcome === 'unknown' ? words.unsure : message;
}

export function entryView(
  entry: Entry,
  attempt: UndoAttempt | undefined,
  words: ActivityWords,
  undo: { readonly isHeld: boolean; readonly onClick: (event: MouseEvent) => void },
): TemplateResult {
  const { id, description, agent, at, targets, records, more, values } = entry;
  const status = statusOf(entry, attempt);
  const message = messageOf(entry, attempt, words);
  const named = records.length ? [] : targets.slice(0, FEW_TARGETS);
  return html`<li part="entry" tabindex="-1" data-id=${id}>
    <div class="head">
      <b id="what-${id}" part="description">${text(description.replace(/\s+/g, ' '))}</b>
      <span part="outcome" class="tag ${status}">${words[status]}</span>
    </div>
    <div class="head">
      <small>
        <span part="agent">${agent ? text(agent) : words.unnamedAgent}</span> · ${timeView(at)}
        ${named.length ? html`· ${text(named.join(', '))} ${moreOf(targets.length - FEW_TARGETS, words)}` : ''}
      </small>
      ${
        entry.undo || attempt === 'waiting'
          ? html`<button
              part="undo"
              class=${attempt ?? ''}
              aria-describedby="what-${id}"
              aria-disabled=${attempt === 'waiting' || undo.isHeld}
              @click=${undo.onClick}
            >
              ${words.undo}
            </button>`
          : ''
      }
    </div>
    ${
      records.length || values.length
        ? html`<div part="changes" class="box">
            ${records.map((record) => recordView(record, words))}
            ${more ? html`<small>${moreOf(more, words)}</small>` : ''} ${valuesView(values, words)}
          </div>`
        : ''
    }
    ${message ? html`<p part="message" class=${status}>${text(message)}</p>` : ''}
  </li>`;
}
