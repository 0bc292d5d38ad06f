import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { LEFT_OUT } from '../../../src/trace/redact.js';
import { entriesOf, pick, pickText } from '../../../src/trace/value.js';
import type { TracedCall } from '../../model/log.js';
import type { Store } from '../../model/store.js';
import { formatCount } from '../format.js';
import { emptyState } from '../widgets/controls.js';
import { jsonTree } from '../widgets/json-tree.js';

function fieldRow(name: string, before: unknown, after: unknown): TemplateResult {
  const [was, is] = [before, after].map((value) => JSON.stringify(value) as string | undefined);
  return html`<tr>
    <th scope="row">${name}</th>
    <td>${was === is || was === undefined ? was : html`<del>${was}</del>`}</td>
    <td>${was === is || is === undefined ? is : html`<ins>${is}</ins>`}</td>
  </tr>`;
}

function recordRows(row: unknown): TemplateResult {
  const before = pick(row, 'before');
  const after = pick(row, 'after');
  const change = before ? (after ? 'updated' : 'removed') : 'added';
  const names = new Set([...entriesOf(before), ...entriesOf(after)].map(([name]) => name));
  return html`<tbody>
    <tr>
      <th scope="rowgroup" colspan="3">
        <span class="tag ${change}">${change}</span>
        ${pickText(row, 'list')} <code>${pickText(row, 'id')}</code>
        <span class="muted">${(before ?? after) === LEFT_OUT ? LEFT_OUT : nothing}</span>
      </th>
    </tr>
    ${[...names].map((name) => fieldRow(name, pick(before, name), pick(after, name)))}
  </tbody>`;
}

function changes({ response }: TracedCall): TemplateResult {
  const rows = entriesOf(JSON.parse(response?.rows ?? '[]')).map(([, row]) => row);
  const state = pick(JSON.parse(response?.body ?? '{}'), 'after', 'state');
  if (!rows.length && !state) {
    return emptyState('No changes', 'No record or state was seen to change during this call.');
  }
  const omitted = response?.rowsOmitted;
  const table = html`<table class="diff" aria-label="Changed records">
    <thead>
      <tr>
        <th scope="col">Field</th>
        <th scope="col">Before</th>
        <th scope="col">After</th>
      </tr>
    </thead>
    ${rows.map(recordRows)}
  </table>`;
  return html`${rows.length ? table : nothing}
  ${omitted ? html`<p class="note">And ${formatCount(omitted, 'more record')}.</p>` : nothing}
  ${
    state
      ? html`<h3>State afterwards</h3>
          ${jsonTree('State afterwards', JSON.stringify(state))}`
      : nothing
  }`;
}

export function callChanges(_store: Store, call: TracedCall): TemplateResult {
  return html`${guard([call.response], () => changes(call))}`;
}
