import { errorOf } from '../../src/protocol/classify.js';
import type { EventOf } from '../../src/trace/event.js';
import { pick, pickText } from '../../src/trace/value.js';
import { hasReached, isOpen, stateOf, type TracedCall, type CallState } from './log.js';

// The protocol's own limits, which an imported file may not keep to.
const MAX_STEPS = 20;
const MAX_ROWS = 100;

/** What became of a step or a row. It is absent for one that the call did not reach. */
export type Fate = CallState | undefined;

export interface StepProgress {
  readonly name?: string;
  readonly fate: Fate;
  /** What the person was asked to do. */
  readonly handoff?: string;
  readonly heard?: EventOf<'heard'>;
}

/** How far a call of several steps, or for several rows, has got. */
export interface Progress {
  /** Empty unless it is a batch. */
  readonly rows: readonly { readonly id: string; readonly fate: Fate }[];
  /** The index of the last row that it reached. */
  readonly reached: number;
  stepsOf(row: number): StepProgress[];
}

const listAt = (value: unknown, ...path: string[]): unknown[] => {
  const found = pick(value, ...path);
  return Array.isArray(found) ? found : [];
};

const idsIn = (values: unknown[]): string[] =>
  values
    .filter((id) => typeof id === 'string' || typeof id === 'number')
    .slice(0, MAX_ROWS)
    .map(String);

/**
 * An answer says where the call ended. Until there is one, the `heard` events count the steps that
 * have ended, since each step of each row sends one.
 */
export function progressOf(call: TracedCall): Progress | undefined {
  const { request, response, heard } = call;
  const answer: unknown = response && JSON.parse(response.body);
  const result = errorOf(answer) ?? pick(answer, 'result', 'result');
  const [flow, rows] = [pick(result, 'flow'), pick(result, 'rows')];
  const isUnanswered = (isOpen(call) || !!call.interrupted) && hasReached(call, 'handler');
  if (!flow && !rows && !(isUnanswered && (request.steps ?? heard.length > 0))) return undefined;

  const told = listAt(flow, 'steps');
  const total = Math.trunc(Number(pick(flow, 'total'))) || request.steps?.length || 1;
  const perRow = Math.min(Math.max(total, 1), MAX_STEPS);
  const begun = idsIn([...listAt(rows, 'done'), pick(rows, 'stopped')]);
  const ids = idsIn(
    isUnanswered
      ? listAt(JSON.parse(request.body), 'input', 'records')
      : [...begun, ...listAt(rows, 'notRun')],
  );
  if (!ids.length && !flow && !request.steps) return undefined;

  const ended = Math.max(begun.length - 1, 0) * perRow + Math.max(told.length - 1, 0);
  const last = Math.min(isUnanswered ? heard.length : ended, (ids.length || 1) * perRow - 1);
  const reached = Math.floor(last / perRow);
  const fateOf = (at: number, end: number): Fate =>
    at < end ? 'done' : at === end ? stateOf(call) : undefined;
  // A look-up has heard only the step that its page finished.
  const first = request.method === 'invoke' ? 0 : last + 1 - heard.length;
  return {
    rows: ids.map((id, row) => ({ id, fate: fateOf(row, reached) })),
    reached,
    stepsOf: (row) =>
      Array.from({ length: perRow }, (_, step) => ({
        name: pickText(told[step], 'id') ?? request.steps?.[step],
        fate: fateOf(row * perRow + step, last),
        handoff: row === reached ? pickText(told[step], 'handoff') : undefined,
        heard: heard[row * perRow + step - first],
      })),
  };
}
