import { html, type TemplateResult } from 'lit';
import { endOf, type Call } from '../../model/log.js';

export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface StageSpan extends Span {
  readonly stage: string;
}

/** Stages share a colour by what the time went on. The rest are checks. */
const PHASES = new Map([
  ['approval', 'waiting'],
  ['queue', 'waiting'],
  ['handler', 'working'],
  ['expectation', 'settling'],
  ['settle', 'settling'],
  ['load', 'settling'],
  ['evidence', 'settling'],
]);

export function stageSpans(call: Call, now: number): StageSpan[] {
  return call.stages.map(({ stage, at }, index) => ({
    stage,
    from: at,
    to: call.stages[index + 1]?.at ?? endOf(call, now),
  }));
}

export function callSpan(call: Call, now: number): Span {
  return { from: call.request.at, to: endOf(call, now) };
}

function place(span: Span, scale: Span): string {
  const length = scale.to - scale.from || 1;
  const percent = (ms: number): string => `${((100 * ms) / length).toFixed(2)}%`;
  return `left:${percent(span.from - scale.from)};width:${percent(span.to - span.from)}`;
}

function segment(span: StageSpan, scale: Span): TemplateResult {
  return html`<i class=${PHASES.get(span.stage) ?? ''} .style=${place(span, scale)}></i>`;
}

export function stageBar(span: StageSpan, scale: Span): TemplateResult {
  return html`<span class="track">${segment(span, scale)}</span>`;
}

/** A call's place among the `shown` calls, divided into its stages. */
export function callBar(call: Call, shown: readonly Call[], now: number): TemplateResult {
  const span = callSpan(call, now);
  const scale = {
    from: shown[0]?.request.at ?? span.from,
    to: Math.max(...shown.map((other) => endOf(other, now)), 0),
  };
  const phases = stageSpans(call, now).filter(({ stage }) => PHASES.has(stage));
  return html`<span class="track">
    <i .style=${place(span, scale)}>${phases.map((phase) => segment(phase, span))}</i>
  </span>`;
}
