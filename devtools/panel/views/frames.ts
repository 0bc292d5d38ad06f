import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { fixFor } from '../../recorder/faults.js';
import { stateOf, type Frame } from '../../model/log.js';
import { prettyJson } from '../../model/envelope.js';
import type { Store } from '../../model/store.js';
import { formatBytes, formatClock, formatShown } from '../format.js';
import { copyButton } from '../transfer.js';
import { checkbox, emptyState, facts, prose, toggle } from '../widgets/controls.js';
import { grid, type Column } from '../widgets/grid.js';
import { icon } from '../widgets/icons.js';
import {
  closeButton,
  isOnChosenSurface,
  noMatch,
  payloadView,
  stateBadge,
  traceToolbar,
  type ViewParts,
} from './parts.js';

const DIRECTIONS = { in: 'Gateway to page', out: 'Page to gateway' };
/** Frames that only say that the page, or the person, is still there. */
const HEARTBEATS = ['ping', 'pong', 'used'];
const PREVIEW_LENGTH = 200;

function title(event: Frame['event']): string {
  if (event.type === 'frame') return event.kind;
  return event.type === 'load' ? 'page loaded' : event.status;
}

export function frameLabel(event: Frame['event']): TemplateResult {
  if (event.type !== 'frame') return html`<span class="milestone">${title(event)}</span>`;
  const { direction, kind } = event;
  return html`<span class="direction ${direction}" title=${DIRECTIONS[direction]}>
    ${icon(direction)}<span class="unseen">${DIRECTIONS[direction]}:</span>
    <span class="mono">${kind}</span>
  </span>`;
}

/** What a frame is about, in a few words. */
function subject({ event, group }: Frame): string | undefined {
  if (event.type !== 'frame') return event.type === 'status' ? event.code : undefined;
  const request = group?.call?.request;
  return request ? (request.capability ?? request.method) : event.name;
}

function data({ event }: Frame): unknown {
  if (event.type !== 'frame') return event.type === 'load' ? event.url : event.message;
  return event.opaqueId
    ? html`${event.opaqueId} <span class="tag">${event.name ?? 'unknown id'}</span>`
    : event.body.slice(0, PREVIEW_LENGTH);
}

function arrow(frame: Frame): TemplateResult {
  const { event, group } = frame;
  const label = html`${title(event)} <span class="muted">${subject(frame)}</span>`;
  if (event.type !== 'frame') return html`<span class="milestone">${label}</span>`;
  const call = event.kind === 'result' && group?.call;
  return html`<span class="arrow ${event.direction}">
    <span class="unseen">${DIRECTIONS[event.direction]}:</span>
    <span class="caption">${label} ${call ? stateBadge(stateOf(call)) : nothing}</span>
  </span>`;
}

const CLOCK: Column<Frame> = {
  title: 'Time',
  name: 'clock',
  cell: ({ event }) => formatClock(event.at),
};

const LIST: Column<Frame>[] = [
  CLOCK,
  { title: 'Frame', name: 'kind', cell: ({ event }) => frameLabel(event) },
  {
    title: 'About',
    name: 'name',
    cell: (frame) => html`<span class="mono">${subject(frame)}</span>`,
  },
  { title: 'Data', name: 'data from-s', cell: data },
  {
    title: 'Size',
    name: 'number',
    cell: ({ event }) => (event.type === 'frame' ? formatBytes(event.bytes) : ''),
  },
];

const SEQUENCE: Column<Frame>[] = [
  CLOCK,
  { title: html`<span>Gateway</span> <span>Page</span>`, name: 'lanes', cell: arrow },
];

function frameContent(store: Store, { event, group }: Frame): TemplateResult {
  const Time = formatClock(event.at);
  if (event.type === 'load') return facts({ Time, Address: event.url });
  const Surface = event.surface;
  if (event.type === 'status') {
    return facts({
      Time,
      Surface,
      Code: event.code,
      Cause: event.message,
      Fix: event.code && prose(fixFor(event.code)),
    });
  }
  const call = group?.call;
  const showCall = (): void => store.set({ view: 'calls', call, callTab: 'overview' });
  const member = html`<code>${event.opaqueId}</code> is
    ${event.name ? html`<code>${event.name}</code>` : 'nothing that this page offers'}`;
  return html`${facts({ Time, Surface, Direction: DIRECTIONS[event.direction], 'Opaque id': event.opaqueId && member })}
  ${payloadView('Frame', event, [
    call ? html`<button class="button" @click=${showCall}>Show the call</button>` : nothing,
    copyButton(store, 'Copy frame', () => prettyJson(event.body)),
  ])}`;
}

function frameDetail(store: Store, frame: Frame): TemplateResult {
  return html`<div class="bar flush">
      <h2>${frameLabel(frame.event)}</h2>
      ${closeButton(store, 'frame')}
    </div>
    <div class="scroll" tabindex="0">${keyed(frame, frameContent(store, frame))}</div>`;
}

export function framesView(store: Store): ViewParts {
  const { state, log, filter } = store;
  const { sequence, heartbeats, frame: selected } = state;
  const items = log.frames.filter((frame) => {
    const { event } = frame;
    if (event.type !== 'load' && !isOnChosenSurface(store, event.surface)) return false;
    const isHeartbeat = event.type === 'frame' && HEARTBEATS.includes(event.kind);
    return (heartbeats || !isHeartbeat) && filter.passesFrame(frame);
  });
  const isQuiet = log.frames.every(({ event }) => event.type === 'load');
  const hint = 'Frames appear here once a surface connects to a gateway.';
  const list = grid({
    label: 'Frames',
    columns: sequence ? SEQUENCE : LIST,
    items,
    selected,
    follows: true,
    rowClass: ({ group }) => (group && group === selected?.group ? 'related' : ''),
    onSelect: (frame) => store.set({ frame }),
  });
  return {
    toolbar: traceToolbar(store, [
      toggle(['List', 'Sequence'], sequence, (on) => store.set({ sequence: on })),
      checkbox('Heartbeats', heartbeats, (on) => store.set({ heartbeats: on })),
    ]),
    main: isQuiet ? emptyState('No frames', hint) : items.length ? list : noMatch(store, 'frames'),
    detail: selected && frameDetail(store, selected),
    summary: isQuiet ? nothing : formatShown(items.length, log.frames.length, 'row'),
  };
}
