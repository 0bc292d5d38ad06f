import { html, nothing } from 'lit';
import { hasGoneWrong, STATE_LABELS, stateOf, type TracedCall } from '../../model/log.js';
import type { Store } from '../../model/store.js';
import { formatBytes, formatClock, formatCount, formatDuration, formatShown } from '../format.js';
import { emptyState, select } from '../widgets/controls.js';
import { grid, type Column } from '../widgets/grid.js';
import { callDetail } from './call-detail.js';
import {
  isOnChosenSurface,
  noMatch,
  noSurface,
  stateBadge,
  traceToolbar,
  type ViewParts,
} from './parts.js';
import { callBar, callSpan } from './waterfall.js';

const OUTCOME_OPTIONS = [
  ['', 'All outcomes'],
  ['wrong', 'Gone wrong'],
  ...Object.entries(STATE_LABELS),
] as const;

function columns(store: Store): Column<TracedCall>[] {
  const { now } = store;
  const hasSeveral = store.surfaces.length > 1;
  return [
    { title: 'Started', name: 'clock from-l', cell: ({ request }) => formatClock(request.at) },
    {
      title: 'Capability',
      name: 'name',
      cell: ({ request: { capability, method, surface } }) =>
        html`<span class=${capability ? 'mono' : 'method'}>${capability ?? method}</span>
          ${hasSeveral ? html`<span class="tag">${surface}</span>` : nothing}`,
    },
    {
      title: 'Outcome',
      name: 'outcome',
      cell: (call) => html`${stateBadge(stateOf(call))} <small>${call.response?.code}</small>`,
    },
    { title: 'Caller', name: 'caller from-s', cell: ({ request }) => request.caller ?? 'page' },
    { title: 'Transport', name: 'word from-m', cell: ({ request }) => request.transport },
    {
      title: 'Size',
      name: 'number from-l',
      cell: ({ response }) => response && formatBytes(response.bytes),
    },
    {
      title: 'Time',
      name: 'number',
      cell(call) {
        const { from, to } = callSpan(call, now);
        return formatDuration(to - from);
      },
    },
    { title: 'Waterfall', name: 'waterfall', cell: (call, shown) => callBar(call, shown, now) },
  ];
}

function nothingToShow(store: Store): unknown {
  if (store.log.calls.length) return noMatch(store, 'calls');
  if (store.state.imported) return emptyState('No calls', 'This trace holds none.');
  if (!store.state.page?.surfaces.length) return noSurface();
  return emptyState(
    store.state.page.paused ? 'Recording is paused' : 'Waiting for calls',
    'Each call from an agent, the console or a script appears here, with the checks that it passed.',
  );
}

export function callsView(store: Store): ViewParts {
  const { state, log, filter } = store;
  const { outcome, call: selected } = state;
  const items = log.calls.filter(
    (call) =>
      isOnChosenSurface(store, call.request.surface) &&
      (!outcome || (outcome === 'wrong' ? hasGoneWrong(call) : stateOf(call) === outcome)) &&
      filter.passesCall(call),
  );
  const wrong = items.filter(hasGoneWrong).length;
  return {
    toolbar: traceToolbar(
      store,
      select('Outcome', OUTCOME_OPTIONS, outcome, (value) => store.set({ outcome: value })),
    ),
    main: items.length
      ? grid({
          label: 'Calls',
          columns: columns(store),
          items,
          selected,
          follows: true,
          onSelect: (call) => store.set({ call }),
        })
      : nothingToShow(store),
    detail: selected && callDetail(store, selected),
    summary: html`<span>${formatShown(items.length, log.calls.length, 'call')}</span>
      ${wrong ? html`<span>${wrong} gone wrong</span>` : nothing}
      <span>${formatCount(log.events.length, 'event')} held</span>`,
  };
}
