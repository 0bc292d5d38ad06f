import { html, nothing, type TemplateResult } from 'lit';
import type { Store } from '../../model/store.js';
import type { CapabilityReport } from '../../recorder/contract.js';
import { formatShown } from '../format.js';
import { emptyState, facts, prose } from '../widgets/controls.js';
import { grid, type Column } from '../widgets/grid.js';
import { icon } from '../widgets/icons.js';
import { jsonTree } from '../widgets/json-tree.js';
import { closeButton, filterBox, noMatch, viewpointControls, type ViewParts } from './parts.js';

function markColumn(title: string, key: keyof CapabilityReport): Column<CapabilityReport> {
  return {
    title,
    name: 'mark',
    cell: ({ [key]: holds }) =>
      html`<span class="state ${holds ? 'done' : 'muted'}">
        ${icon(holds ? 'done' : 'close')}<span class="unseen">${holds ? 'yes' : 'no'}</span>
      </span>`,
  };
}

const COLUMNS: Column<CapabilityReport>[] = [
  { title: 'Capability', name: 'name', cell: ({ id }) => html`<span class="mono">${id}</span>` },
  { title: 'Effect', name: 'word from-m', cell: ({ effect }) => effect },
  markColumn('Declared', 'declared'),
  markColumn('Exposed', 'exposed'),
  markColumn('In scope', 'inScope'),
  markColumn('Available', 'available'),
  { title: 'Why not', name: 'why from-m', cell: ({ reason }) => reason && prose(reason) },
];

function section(title: string, json: string | undefined): unknown {
  if (!json) return nothing;
  return html`<section>
    <h3>${title}</h3>
    ${jsonTree(title, json)}
  </section>`;
}

function capabilityDetail(store: Store, report: CapabilityReport): TemplateResult {
  const { id, reason, description, effect, confirm, schema, tool } = report;
  return html`<div class="bar flush">
      <h2 class="mono">${id}</h2>
      ${closeButton(store, 'capability')}
    </div>
    <div class="scroll" tabindex="0">
      ${reason ? html`<div class="verdict refused"><p>${prose(reason)}</p></div>` : nothing}
      ${facts({ Description: description, Effect: effect, Confirm: confirm })}
      <div class="columns">
        ${section('Input schema', schema)} ${section('The tool, as an MCP client sees it', tool)}
      </div>
    </div>`;
}

export function capabilitiesView(store: Store, surface: string): ViewParts {
  const { capabilities, capability } = store.state;
  const toolbar = [filterBox(store), viewpointControls(store)];
  if (!capabilities) return { toolbar, main: nothing };
  const items = capabilities.filter(({ id, description, effect, reason }) =>
    store.filter.passes(id, description, effect, reason),
  );
  const selected = capabilities.find(({ id }) => id === capability);
  const list = grid({
    label: 'Capabilities',
    columns: COLUMNS,
    items,
    selected,
    keyOf: ({ id }) => id,
    onSelect: ({ id }) => store.set({ capability: id }),
    onPoint: (report) =>
      store.tell('highlight', report ? { surface, capability: report.id } : null),
  });
  const hint = prose('Declare one with `data-pling-action`, then name it in `expose`.');
  const none = capabilities.length
    ? noMatch(store, 'capabilities')
    : emptyState('No capabilities', hint);
  return {
    toolbar,
    main: items.length ? list : none,
    detail: selected && capabilityDetail(store, selected),
    summary: html`<span>
        ${formatShown(items.length, capabilities.length, 'capability', 'capabilities')}
      </span>
      <span>${capabilities.filter(({ reason }) => !reason).length} callable now</span>`,
  };
}
