import type { ActionError, Execution, Flow, Rows } from './receipt.js';
import type { Verdict } from './verdict.js';

/** Which step of which row a call has reached. Plain JSON, since it goes along to a new page. */
export interface Position {
  /** The names of the steps that each row takes. Absent for an action of one step. */
  readonly names?: readonly string[];
  /** Absent unless it is a batch. */
  readonly records?: readonly string[];
  /** Counts the steps of all rows, from 0. */
  readonly at: number;
  /** An earlier step of this row may have saved. */
  readonly hasSaved?: boolean;
  /** The last step that the person was asked to finish. */
  readonly handoff?: { readonly at: number; readonly reason: string };
}

export const stepsPerRow = ({ names }: Pick<Position, 'names'>): number => names?.length ?? 1;

const isLast = (position: Position): boolean =>
  position.at + 1 === stepsPerRow(position) * (position.records?.length ?? 1);

/**
 * Turns the verdict of the step at which a call ends into the whole call's, with the position to
 * report. If that step was done but is not the last, the next one is reported as failed, for `why`.
 */
export function asFinal(verdict: Verdict, position: Position, why: string): [Verdict, Position] {
  const next = { ...position, at: position.at + 1 };
  if (isLast(position)) return [verdict, position];
  if (verdict.status !== 'done') {
    if (verdict.code !== 'STEP_FAILED') return [verdict, position];
    return [position.hasSaved ? { ...verdict, status: 'unknown' } : verdict, next];
  }
  // Within a row, what this step saved may be all of the effect, or a part.
  const status = next.at % stepsPerRow(position) ? 'unknown' : 'failed';
  return [{ status, code: 'STEP_FAILED', message: why, restsOn: verdict.restsOn }, next];
}

function flowOf(position: Position, error: ActionError | undefined): Flow | undefined {
  const { names, at, handoff } = position;
  if (!names) return undefined;
  const reached = at % names.length;
  const steps = names.slice(0, reached + 1).map((id, step) => {
    const failure = step === reached && error;
    return {
      index: step + 1,
      id,
      ok: !failure,
      ...(handoff?.at === at - reached + step && { handoff: handoff.reason }),
      ...(failure && { error: `${failure.code}: ${failure.message}` }),
    };
  });
  return { steps, completed: reached + Number(!error), total: names.length };
}

function rowsOf(position: Position, hasStopped: boolean): Rows | undefined {
  const { records, at } = position;
  if (!records || !hasStopped) return records && { done: records };
  const row = Math.floor(at / stepsPerRow(position));
  const notRun = records.slice(row + 1);
  return { done: records.slice(0, row), stopped: records[row], ...(notRun.length && { notRun }) };
}

/** A failure, with how far the call had got. */
export function errorAt(error: ActionError, position: Position | undefined): ActionError {
  const flow = position && flowOf(position, error);
  const rows = position && rowsOf(position, true);
  if (!flow && !rows) return error;
  const where = [
    rows && `row ${rows.done.length + 1} of ${position!.records!.length}`,
    flow && `step ${flow.steps.length} of ${flow.total} ("${flow.steps.at(-1)!.id}")`,
  ];
  const message = `Stopped at ${where.filter(Boolean).join(', ')}. ${error.message}`;
  return { ...error, message, ...(flow && { flow }), ...(rows && { rows }) };
}

export function executionAt(execution: Execution, position: Position | undefined): Execution {
  if (!position) return execution;
  if ('error' in execution) return { ...execution, error: errorAt(execution.error, position) };
  const [flow, rows] = [flowOf(position, undefined), rowsOf(position, false)];
  const reason = position.handoff?.reason;
  const handoff = reason && { handoff: { reason, actor: 'user' as const } };
  const result = { ...execution.result, ...(flow && { flow }), ...(rows && { rows }), ...handoff };
  return { ...execution, result };
}
