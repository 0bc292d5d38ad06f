import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { errorOf } from '../../../src/protocol/classify.js';
import { rowOf, type Code } from '../../../src/protocol/codes.js';
import { pick, pickText } from '../../../src/trace/value.js';
import { stateOf, type TracedCall, type CallState } from '../../model/log.js';
import type { Store } from '../../model/store.js';
import { formatBytes, formatClock, formatCount, formatDuration } from '../format.js';
import { facts, prose } from '../widgets/controls.js';
import { icon } from '../widgets/icons.js';
import { callProgress } from './call-progress.js';
import { stateBadge } from './parts.js';
import { callSpan, stageBar, stageLines } from './waterfall.js';

/** What the outcome means for the page's data. */
const CONSEQUENCES: Partial<Record<CallState, string>> = {
  protocol: 'The request never reached an action.',
  refused: 'The handler never ran.',
  failed: 'The handler had started, so some of its effect may stand.',
  unknown: 'It may have taken effect.',
  pending: 'The caller was told to ask again. The call goes on.',
};

/** Refusals that the Capabilities view explains. */
const CAPABILITY_CODES: readonly string[] = [
  'CAPABILITY_NOT_EXPOSED',
  'ACTION_UNAVAILABLE',
  'ACTION_NOT_FOUND',
  'INVALID_PARAMS',
  'INVALID_REQUEST',
] satisfies Code[];

const BASES = new Map<unknown, string>([
  ['app', 'The app’s own promise resolved.'],
  ['server', 'The server accepted the call’s requests.'],
  ['page', 'Only the page showed it. No server was heard.'],
]);

function basisView({ response }: TracedCall): unknown {
  const receipt = response && pick(JSON.parse(response.body), 'result', 'result');
  const basis = pickText(receipt, 'basis');
  const handoff = pickText(receipt, 'handoff', 'reason');
  return html`${basis ? html`<p>Basis <code>${basis}</code>. ${BASES.get(basis)}</p>` : nothing}
  ${handoff ? html`<p>The person finished it: <q>${handoff}</q></p>` : nothing}`;
}

function explanation(call: TracedCall): string | undefined {
  const { response, interrupted, stages, unsent } = call;
  if (interrupted && stateOf(call) === 'refused') {
    const awaited = stages.at(-1)?.stage === 'approval' ? 'was approved' : 'started';
    return `The page unloaded before the call ${awaited}.`;
  }
  if (interrupted) {
    return stages.at(-1)?.stage === 'load'
      ? 'The call loaded a new page, which finishes it. A later result request has its outcome.'
      : 'The page unloaded before the call ended.';
  }
  const answer: unknown = response && JSON.parse(response.body);
  const message =
    pickText(errorOf(answer), 'message') ?? pickText(answer, 'result', 'result', 'warning');
  if (unsent) {
    const more = `It did not report ${formatCount(unsent.skipped, 'refusal')} before this one.`;
    return `The gateway refused it: ${message} ${unsent.skipped ? more : ''}`;
  }
  const replayed = 'This is the stored outcome of an earlier call: nothing ran again.';
  return pick(answer, 'replayed') ? `${replayed} ${message ?? ''}` : message;
}

function verdict(store: Store, call: TracedCall): TemplateResult {
  const { request, response, interrupted, exception } = call;
  const state = stateOf(call);
  const stage = call.stages.at(-1)?.stage;
  const { surface, caller, capability } = request;
  const explain = (): void => {
    const known = store.state.page?.callers.find((name) => name === caller);
    store.set({
      view: 'capabilities',
      surface,
      caller: known,
      capability,
      filters: { ...store.state.filters, capabilities: undefined },
    });
  };
  const isExplained =
    capability &&
    stage !== 'envelope' &&
    CAPABILITY_CODES.includes(response?.code ?? '') &&
    !store.state.imported;
  return html`<div class="verdict ${state}">
    <div class="headline">
      ${stateBadge(state)}
      ${stage && state !== 'done' ? html`<span>at <strong>${stage}</strong></span>` : nothing}
      <code>${response?.code}</code>
    </div>
    ${guard([response], () => basisView(call))}
    <p>${guard([response, interrupted], () => explanation(call))}</p>
    ${exception ? html`<p class="mono thrown">${String(JSON.parse(exception.body))}</p>` : nothing}
    <p class="muted">
      ${CONSEQUENCES[state]}
      ${isExplained ? html`<button class="link" @click=${explain}>Show the capability</button>` : nothing}
    </p>
    ${response?.code ? html`<p class="advice"><strong>Next:</strong> ${prose(rowOf(response.code).advice)}</p>` : nothing}
  </div>`;
}

function stageTable(call: TracedCall, now: number): TemplateResult {
  const lines = stageLines(call, now);
  const scale = callSpan(call, now);
  return html`<table class="stages" aria-label="Stages">
    ${lines.map(({ stage, spans, count, ms }, index) => {
      const state = index === lines.length - 1 ? stateOf(call) : 'done';
      return html`<tr class=${state === 'done' ? '' : 'last'}>
        <th scope="row">
          <span class="state ${state}">${icon(state)}</span>${stage}
          ${count > 1 ? html`<span class="muted">×${count}</span>` : nothing}
          <span class="unseen">${state === 'done' ? 'passed' : state}</span>
        </th>
        <td class="waterfall">${stageBar(spans, scale)}</td>
        <td class="number">${formatDuration(ms)}</td>
      </tr>`;
    })}
  </table>`;
}

export function callOverview(store: Store, call: TracedCall): TemplateResult {
  const { request, response, pendingAt } = call;
  const { from, to } = callSpan(call, store.now);
  const progress = [
    call.heard.length,
    call.stages.length,
    response,
    call.interrupted,
    store.state.row,
  ];
  return html`${verdict(store, call)} ${guard(progress, () => callProgress(store, call))}
    <div class="columns">
      ${call.stages.length ? stageTable(call, store.now) : nothing}
      ${facts({
        Method: request.method,
        Capability: request.capability && html`<code>${request.capability}</code>`,
        Surface: request.surface,
        Caller: request.caller ?? 'page',
        Transport: request.transport,
        Started: formatClock(from),
        'Pending after': pendingAt && formatDuration(pendingAt - from),
        Time: formatDuration(to - from),
        ...(!call.unsent && {
          Request: formatBytes(request.bytes),
          Response: response && formatBytes(response.bytes),
        }),
      })}
    </div>`;
}
