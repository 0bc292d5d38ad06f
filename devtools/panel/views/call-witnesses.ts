import { html, nothing, type TemplateResult } from 'lit';
import type { EventOf } from '../../../src/trace/event.js';
import { entriesOf, pick, pickText } from '../../../src/trace/value.js';
import type { Call } from '../../model/log.js';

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

function stepView({ body }: EventOf<'heard'>, title: string): TemplateResult {
  const rows = entriesOf(pick(JSON.parse(body), 'testimony')).map(([, one]) => testimonyRow(one));
  return html`<h3>${title}</h3>
    ${
      rows.length
        ? html`<table class="witnesses" aria-label=${title}>
            ${rows}
          </table>`
        : html`<p class="note muted">No witness heard anything.</p>`
    }`;
}

/** What each witness heard of each step of a call, and which of them the answer rests on. */
export function callWitnesses({ heard }: Call): TemplateResult[] {
  return heard.map((step, index) =>
    stepView(step, heard.length > 1 ? `Witnesses, step ${index + 1}` : 'Witnesses'),
  );
}
