import { html, type TemplateResult } from 'lit';
import { endOf, type TracedCall } from '../../model/log.js';

export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface StageSpan extends Span {
  readonly stage: string;
}

/** One line of a call's waterfall: a stage, with each time that the call was in it. */
export interface StageLine {
  readonly stage: string;
  readonly spans: readonly StageSpan[];
  readonly count: number;
  readonly ms: number;
}

/** A stage is drawn in at most this many pieces, however many steps passed through it. */
const MAX_PIECES = 100;

/** Stages share a colour by what the time went on. The rest are checks. */
const PHASES = new Map([
  ['approval', 'waiting'],
  ['handoff', 'waiting'],
  ['queue', 'waiting'],
  ['handler', 'working'],
  ['expectation', 'settling'],
  ['settle', 'settling'],
  ['load', 'settling'],
  ['evidence', 'settling'],
]);

function stageSpans(call: TracedCall, now: number): StageSpan[] {
  return call.stages.map(({ stage, at }, index) => ({
    stage,
    from: at,
    to: call.stages[index + 1]?.at ?? endOf(call, now),
  }));
}

function lineOf(all: readonly StageSpan[], whole: Span): StageLine {
  const unseen = (whole.to - whole.from) / MAX_PIECES;
  const spans: StageSpan[] = [];
  for (const span of all) {
    const last = spans.at(-1);
    if (last && span.from - last.to <= unseen) spans[spans.length - 1] = { ...last, to: span.to };
    else spans.push(span);
  }
  const ms = all.reduce((sum, { from, to }) => sum + to - from, 0);
  return { stage: all[0]!.stage, spans, count: all.length, ms };
}

/** A line for each stage in turn. Where steps repeat them, they share lines, and the latest is last. */
export function stageLines(call: TracedCall, now: number): StageLine[] {
  const spans = stageSpans(call, now);
  const byStage = new Map<string, StageSpan[]>();
  for (const span of spans) {
    const same = byStage.get(span.stage) ?? [];
    same.push(span);
    byStage.delete(span.stage);
    byStage.set(span.stage, same);
  }
  const groups = [...byStage.values()];
  const repeats = groups.some(({ length }) => length > 2);
  return (repeats ? groups : spans.map((span) => [span])).map((group) =>
    lineOf(group, callSpan(call, now)),
  );
}

export function callSpan(call: TracedCall, now: number): Span {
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

export function stageBar(spans: readonly StageSpan[], scale: Span): TemplateResult {
  return html`<span class="track">${spans.map((span) => segment(span, scale))}</span>`;
}

/** A call's place among the `shown` calls, divided into its stages. */
export function callBar(
  call: TracedCall,
  shown: readonly TracedCall[],
  now: number,
): TemplateResult {
  const span = callSpan(call, now);
  const scale = {
    from: shown[0]?.request.at ?? span.from,
    to: Math.max(...shown.map((other) => endOf(other, now)), 0),
  };
  // Where joined pieces overlap, the stage that took longest is on top.
  const phases = stageLines(call, now)
    .filter(({ stage }) => PHASES.has(stage))
    .sort((a, b) => a.ms - b.ms)
    .flatMap(({ spans }) => spans);
  return html`<span class="track">
    <i .style=${place(span, scale)}>${phases.map((phase) => segment(phase, span))}</i>
  </span>`;
}
