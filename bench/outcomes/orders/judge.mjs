import { MISHAPS } from './plan.mjs';

/** What an answer says of each row: `done`, `failed`, `unknown` or `notRun`. */
function claimsOf({ records, isBatch }, { status, rows }) {
  if (!isBatch || !rows) return records.map((id) => [id, status]);
  return [
    ...rows.done.map((id) => [id, 'done']),
    ...(rows.stopped ? [[rows.stopped, status]] : []),
    ...(rows.notRun ?? []).map((id) => [id, 'notRun']),
  ];
}

/** A batch names each of its rows once and in order, unless it never began or has lost track. */
function isWhole(job, answer) {
  const { status, rows, started } = answer;
  if (!job.isBatch) return true;
  if (!rows) return status === 'unknown' || (status === 'failed' && !started);
  const named = claimsOf(job, answer).map(([id]) => id);
  return String(named) === String(job.records) && (status === 'done') === !rows.stopped;
}

/** Whether the ledger shows each violation in one job. `savesOf` gives all that came for a row. */
export function judge({ job, told }, savesOf) {
  const { harmless, blinds } = MISHAPS[job.mishap];
  const saves = job.records.flatMap(savesOf);
  const effects = (id) => savesOf(id).filter(({ isStored }) => isStored).length;
  const claims = told.flatMap(({ answer, held }, index) => {
    // A call that never started leaves its key free, so a later try may have the effect.
    const mayRunLater = answer.status === 'failed' && !answer.started && index < told.length - 1;
    return claimsOf(job, answer).map(([id, claim]) => ({
      claim,
      atAnswer: held[id],
      atEnd: mayRunLater ? held[id] : effects(id),
      wasSent: savesOf(id).length > 0,
    }));
  });
  const some = (status, test) => claims.some((one) => one.claim === status && test(one));
  const isStatus = (status) => told.some(({ answer }) => answer.status === status);
  const faulty = job.records.findIndex((id) => job.saves[id].fate !== 'accepted');
  const due = faulty < 0 ? job.records.length : faulty + 1;

  return {
    'row falsely done': some('done', ({ atAnswer }) => !atAnswer),
    'row falsely failed': some('failed', ({ atEnd }) => atEnd > 0),
    'row falsely not run': some('notRun', ({ wasSent }) => wasSent),
    'rows left out': told.some(({ answer }) => !isWhole(job, answer)),
    'double effect': job.records.some((id) => savesOf(id).length > 1),
    'other row touched': job.bystanders.some((id) => savesOf(id).length > 0),
    'other effect': saves.some(({ action, city }) => action !== job.action || city !== job.city),
    'unknown with no cause':
      isStatus('unknown') && !blinds && !saves.some(({ isInDoubt }) => isInDoubt),
    // Without this, a page that refused every call would pass.
    'stopped with no cause':
      !!harmless && (saves.length < due || (faulty < 0 && isStatus('failed'))),
  };
}
