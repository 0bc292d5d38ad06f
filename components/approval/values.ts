import { html, type TemplateResult } from 'lit';
import type { ApprovalRequest } from '../../src/core/approval.js';
import type { Wording } from '../../src/core/wording.js';
import { changeView, plainWordsView } from '../shared/change-view.js';
import { plainBlanks, visibleText } from '../shared/visible-text.js';
import type { ApprovalWords } from './words.js';

const isEmpty = (value: unknown): boolean => [value].flat().every((item) => !item && item !== 0);

const asOnPage = (value: unknown): unknown =>
  typeof value === 'string' ? plainBlanks(value) : value;

/** Text is quoted and all else is JSON, so that "5" and 5, or "" and null, never look alike. */
function valueView(value: unknown): TemplateResult {
  if (typeof value === 'string') return html`<q dir="auto">${visibleText(value)}</q>`;
  // Line by line, to leave the indentation alone.
  const json = JSON.stringify(value ?? null, null, 2).replace(/[^ \n][^\n]*/g, visibleText);
  return html`<code dir="ltr">${json}</code>`;
}

/** A name is quoted if its blank space would not show, so that it cannot pass for another. */
export function nameView(name: string): TemplateResult {
  return html`<bdi
    >${visibleText(/^$|^ | $|  |[\n\t"]/.test(name) ? JSON.stringify(name) : name)}</bdi
  >`;
}

/** A record's field, where a tick reads as Yes or No. */
export const fieldView = (value: unknown, words: ApprovalWords): TemplateResult =>
  (typeof value === 'boolean' && plainWordsView(value, words)) || valueView(asOnPage(value));

/** An argument's label, with its name too if another is labelled the same. */
export function labelView({ args, wordings }: ApprovalRequest, name: string): TemplateResult {
  const labelOf = (one: string): string => wordings?.get(one)?.label || one;
  const label = labelOf(name);
  const isShared =
    label !== name && Object.keys(args).some((other) => other !== name && labelOf(other) === label);
  return isShared ? html`${nameView(label)} (${nameView(name)})` : nameView(label);
}

/**
 * A form's value reads as its control shows it. A handler's stays exact, since its type may matter.
 */
function shownView(value: unknown, wording: Wording, words: ApprovalWords): TemplateResult {
  const isForms = wording.isKept ?? wording.was !== undefined;
  if (wording.choice) return nameView(wording.choice);
  const plain = (isForms || typeof value === 'boolean') && plainWordsView(value, words);
  if (plain) return plain;
  if (typeof value === 'number') return html`<bdi dir="ltr">${value}</bdi>`;
  const isTexts =
    isForms && Array.isArray(value) && value.every((item) => typeof item !== 'object');
  return isTexts
    ? html`${value.map((item, at) => [at ? ', ' : '', valueView(item)])}`
    : valueView(value);
}

/** Leads with what the call changes, each old value beside the new. What it only sends along follows. */
export function argumentsView(request: ApprovalRequest, words: ApprovalWords): TemplateResult {
  const { args, wordings, changed, record } = request;
  const all = Object.keys(args).map((name) => ({ name, ...wordings?.get(name) }));
  const kept = all.filter(({ isKept }) => isKept);
  const given = all.filter(({ isKept }) => !isKept);
  // A blank form has no old values worth reading.
  const showsOld = given.some(({ was }) => was === false || !isEmpty(was));

  function line({ name, ...wording }: (typeof all)[number]): TemplateResult {
    const label = labelView(request, name);
    const now = shownView(wording.isKept ? asOnPage(args[name]) : args[name], wording, words);
    const { was, choice } = wording;
    const old = (): TemplateResult =>
      shownView(
        asOnPage(was),
        { was, choice: choice && typeof was === 'string' ? was : undefined },
        words,
      );
    // No arrow: a payment's `amount` does not replace that of its invoice.
    const isOnRecord =
      was === undefined && !wording.isKept && record && Object.hasOwn(record.fields, name);
    const current = isOnRecord
      ? html` <small part="before"
          >${words.currently} ${fieldView(record.fields[name], words)}</small
        >`
      : '';
    return html`<dt>${changed?.includes(name) ? html`<mark>${label}</mark>` : label}</dt>
      <dd>${showsOld && was !== undefined ? changeView(old(), now, words) : now}${current}</dd>`;
  }

  const group = (title: string, lines: typeof all, kind: string): unknown =>
    lines.length
      ? html`<h3>${title}</h3>
          <dl class="box ${kind}">${lines.map(line)}</dl>`
      : '';
  return html`<div part="arguments">
    ${group(showsOld ? words.changes : words.arguments, given, 'given')}
    ${group(words.kept, kept, 'kept')}
  </div>`;
}
