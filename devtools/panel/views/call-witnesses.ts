import { html, nothing, type TemplateResult } from 'lit';
import type { EventOf } from '../../../src/trace/event.js';
import { entriesOf, pick, pickText } from '../../../src/trace/value.js';
import type { TracedCall } from '../../model/log.js';

const MAX_SHOWN = 20;

function testimonyRow(testimony: unknown): TemplateResult {
  const detail = pickText(testimony, 'detail');
  const decided = pick(testimony, 'decided') === true;
  return html`<tr class=${decided ? 'decided' : ''}>
    <th scope="row">${pickText(testimony, 'witness')}</th>
    <td>
      ${pickText(testimony, 'says')}
      ${detail ? html`<code class="muted">${detail}</code>` : nothing}
    </td>
    <td>${decided ? 'Decided' : nothing}</td>
  </tr>`;
}

/** What each witness heard of one step, and which of them its verdict rests on. */
export function witnessTable({ body }: EventOf<'heard'>, title: string): TemplateResult {
  const rows = entriesOf(pick(JSON.parse(body), 'testimony')).map(([, one]) => testimonyRow(one));
  if (!rows.length) return html`<p class="note muted">No witness heard anything.</p>`;
  return html`<table class="witnesses" aria-label=${title}>
    ${rows}
  </table>`;
}

/** The witnesses of a call that names neither steps nor rows. */
export function callWitnesses({ heard }: TracedCall): TemplateResult[] {
  const from = Math.max(heard.length - MAX_SHOWN, 0);
  return heard.slice(from).map((step, index) => {
    const title = heard.length > 1 ? `Witnesses, step ${from + index + 1}` : 'Witnesses';
    return html`<h3>${title}</h3>
      ${witnessTable(step, title)}`;
  });
}
