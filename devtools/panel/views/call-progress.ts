import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { isOpen, STATE_LABELS, type TracedCall } from '../../model/log.js';
import { progressOf, type Fate, type Progress, type StepProgress } from '../../model/progress.js';
import type { Store } from '../../model/store.js';
import { icon } from '../widgets/icons.js';
import { callWitnesses, witnessTable } from './call-witnesses.js';
import { stateBadge } from './parts.js';

const labelOf = (call: TracedCall, fate: Fate): string =>
  fate ? STATE_LABELS[fate] : isOpen(call) ? 'To come' : 'Not run';

function fateBadge(call: TracedCall, fate: Fate): TemplateResult {
  if (fate) return stateBadge(fate);
  return html`<span class="state">${icon('none')}${labelOf(call, fate)}</span>`;
}

function stepView(call: TracedCall, step: StepProgress, index: number): TemplateResult {
  const { name, fate, handoff, heard } = step;
  return html`<li>
    <div class="headline">
      <span class="muted">${index + 1}</span> <code>${name}</code>
      <span class="spacer"></span>
      ${fateBadge(call, fate)}
    </div>
    ${handoff ? html`<p class="note">Handed to the person: <q>${handoff}</q></p>` : nothing}
    ${heard ? witnessTable(heard, `Witnesses, step ${index + 1}`) : nothing}
  </li>`;
}

/** One line for each fate, so that a hundred rows take little room. */
function rowsView(call: TracedCall, { rows }: Progress): TemplateResult {
  const fates = [...new Set(rows.map(({ fate }) => fate))];
  return html`<h3>Rows</h3>
    <dl class="facts fates">
      ${fates.map((fate) => {
        const ids = rows.filter((row) => row.fate === fate).map(({ id }) => id);
        return html`<dt>${fateBadge(call, fate)} ${ids.length}</dt>
          <dd class="mono">${ids.join(', ')}</dd>`;
      })}
    </dl>`;
}

function rowSelect(
  store: Store,
  call: TracedCall,
  { rows, reached }: Progress,
  shown: number,
): unknown {
  const choose = (event: Event): void =>
    store.set({ row: { call, index: (event.target as HTMLSelectElement).selectedIndex } });
  return html`<select aria-label="Row" @change=${choose}>
    ${rows
      .slice(0, reached + 1)
      .map(
        ({ id, fate }, index) =>
          html`<option .selected=${live(index === shown)}>${id}: ${labelOf(call, fate)}</option>`,
      )}
  </select>`;
}

/** A call's rows, and the steps of one row at a time, each with its witnesses. */
export function callProgress(store: Store, call: TracedCall): unknown {
  const progress = progressOf(call);
  if (!progress) return callWitnesses(call);
  const { row: chosen } = store.state;
  const isBatch = progress.rows.length > 0;
  const row = chosen?.call === call ? chosen.index : progress.reached;
  const steps = progress.stepsOf(row);
  const { name, heard } = steps[0]!;
  const hasSteps = steps.length > 1 || name !== undefined;
  const list = html`<ol class="steps" aria-label="Steps">
    ${steps.map((step, index) => stepView(call, step, index))}
  </ol>`;
  return html`${isBatch ? rowsView(call, progress) : nothing}
    <div class="heading">
      <h3>${hasSteps ? 'Steps' : 'Witnesses'}${isBatch ? ' of row' : ''}</h3>
      ${isBatch ? rowSelect(store, call, progress, row) : nothing}
    </div>
    ${hasSteps ? list : heard && witnessTable(heard, 'Witnesses')}`;
}
