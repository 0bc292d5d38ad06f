import { html, nothing, type TemplateResult } from 'lit';
import { findCapability, idsNear } from '../../model/capability-search.js';
import type { Store } from '../../model/store.js';
import type { CapabilityReport } from '../../recorder/contract.js';
import { formatCount, formatShown } from '../format.js';
import { emptyState, facts, prose } from '../widgets/controls.js';
import { grid, type Column } from '../widgets/grid.js';
import { icon } from '../widgets/icons.js';
import { jsonTree } from '../widgets/json-tree.js';
import { closeButton, filterBox, noMatch, viewpointControls, type ViewParts } from './parts.js';

function markColumn(title: string, key: keyof CapabilityReport): Column<CapabilityReport> {
  return {
    title,
    name: 'mark',
    cell({ [key]: holds }) {
      if (holds === undefined) {
        return html`<span class="state muted" title="On another screen">
          ${icon('none')}<span class="unseen">elsewhere</span>
        </span>`;
      }
      return html`<span class="state ${holds ? 'done' : 'muted'}">
        ${icon(holds ? 'done' : 'close')}<span class="unseen">${holds ? 'yes' : 'no'}</span>
      </span>`;
    },
  };
}

function tagsOf({ steps, handoff, selector }: CapabilityReport): string[] {
  const tags = [steps && formatCount(steps.length, 'step'), handoff && 'handoff'];
  return [...tags, selector && 'selector'].flatMap((tag) => tag || []);
}

function whyNot({ reason, via, doubt }: CapabilityReport): string | undefined {
  if (!reason) return doubt && `A call fails unless filling the form mends this: ${doubt}.`;
  return via ? `${reason} Reach it with \`${via}\`.` : reason;
}

const codes = (names: readonly string[] | undefined, between: string): unknown =>
  names?.length ? html`<code>${names.join(between)}</code>` : undefined;

const COLUMNS: Column<CapabilityReport>[] = [
  {
    title: 'Capability',
    name: 'name',
    cell: (report) =>
      html`<span class="mono">${report.id}</span>
        ${tagsOf(report).map((tag) => html`<span class="tag">${tag}</span> `)}`,
  },
  { title: 'Effect', name: 'word from-m', cell: ({ effect }) => effect },
  markColumn('Declared', 'declared'),
  markColumn('Exposed', 'exposed'),
  markColumn('In scope', 'inScope'),
  markColumn('Available', 'available'),
  { title: 'Why not', name: 'why from-m', cell: (report) => prose(whyNot(report) ?? '') },
];

function section(title: string, json: string | undefined): unknown {
  if (!json) return nothing;
  return html`<section>
    <h3>${title}</h3>
    ${jsonTree(title, json)}
  </section>`;
}

function detailBar(store: Store, id: string): TemplateResult {
  return html`<div class="bar flush">
    <h2 class="mono">${id}</h2>
    ${closeButton(store, 'capability')}
  </div>`;
}

function suggestions(store: Store, name: string): unknown {
  const ids = idsNear(store.state.capabilities ?? [], name);
  const link = (capability: string, at: number): TemplateResult =>
    html`${at ? ' or ' : ''}<button
        class="link mono"
        .textContent=${capability}
        @click=${() => store.set({ capability })}
      ></button>`;
  return ids.length ? html`<p>Did you mean ${ids.map(link)}?</p>` : nothing;
}

/** For a name that a call gave, and that the page does not have. */
function absentDetail(store: Store, name: string): TemplateResult {
  return html`${detailBar(store, name)}
    <div class="scroll" tabindex="0">
      <div class="verdict refused">
        <p>Nothing on the page declares, offers or exposes this now.</p>
        ${suggestions(store, name)}
      </div>
    </div>`;
}

function capabilityDetail(store: Store, report: CapabilityReport): TemplateResult {
  const { id, description, effect, confirm, steps, handoff, offers, selector, schema, tool } =
    report;
  const reason = whyNot(report);
  const asked = store.state.capability!;
  const row = asked.startsWith(`${id}:`)
    ? html`<code>${asked.slice(id.length + 1)}</code>`
    : undefined;
  const near = report.declared === false ? suggestions(store, id) : nothing;
  return html`${detailBar(store, id)}
    <div class="scroll" tabindex="0">
      ${
        reason
          ? html`<div class="verdict refused">
              <p>${prose(reason)}</p>
              ${near}
            </div>`
          : nothing
      }
      ${facts({ 'Called for row': row, Description: description, Effect: effect, Confirm: confirm, Steps: codes(steps, ' → '), Handoff: handoff, Offers: codes(offers, ', '), 'By selector': selector && html`<code>${selector}</code>` })}
      <div class="columns">
        ${section('Input schema', schema)} ${section('The tool, as an MCP client sees it', tool)}
      </div>
    </div>`;
}

export function capabilitiesView(store: Store, surface: string): ViewParts {
  const { capabilities, capability } = store.state;
  const toolbar = [filterBox(store), viewpointControls(store)];
  if (!capabilities) return { toolbar, main: nothing };
  const items = capabilities.filter((one) =>
    store.filter.passes(one.id, one.description, one.effect, whyNot(one), ...tagsOf(one)),
  );
  const selected = capability ? findCapability(capabilities, capability) : undefined;
  const list = grid({
    label: 'Capabilities',
    columns: COLUMNS,
    items,
    selected,
    keyOf: ({ id }) => id,
    onSelect: ({ id }) => store.set({ capability: id }),
    onPoint: (report) =>
      store.tell('highlight', report ? { surface, capability: report.id, via: report.via } : null),
  });
  const hint = prose('Declare one with `data-pling-action`, then name it in `expose`.');
  const none = capabilities.length
    ? noMatch(store, 'capabilities')
    : emptyState('No capabilities', hint);
  return {
    toolbar,
    main: items.length ? list : none,
    detail: selected
      ? capabilityDetail(store, selected)
      : capability && absentDetail(store, capability),
    summary: html`<span>
        ${formatShown(items.length, capabilities.length, 'capability', 'capabilities')}
      </span>
      <span>${capabilities.filter(({ reason }) => !reason).length} callable now</span>`,
  };
}
