import { row, tally } from '../report.mjs';
import { judge } from './judge.mjs';

const EXAMPLES = 5;
const STATUSES = ['done', 'failed', 'unknown'];

/** Prints how many of `runs` there are of each label, by the last answer that each got. */
function breakDown(runs, labelOf) {
  for (const label of new Set(runs.map(labelOf).sort())) {
    const ends = runs.filter((run) => labelOf(run) === label).map(({ told }) => told.at(-1).answer);
    const counts = STATUSES.map(
      (status) => `${ends.filter((answer) => answer.status === status).length} ${status}`,
    );
    row(`  ${label}`, `${String(ends.length).padEnd(6)}${counts.join(', ')}`);
  }
}

/** Prints the jobs on orders, and gives whether all that was told of them agrees with the ledger. */
export function reportJobs(runs, { savesOf, strays }) {
  row('jobs on orders', runs.length);
  breakDown(runs, ({ job }) => job.kind);
  row('by mishap', '');
  breakDown(runs, ({ job, missed }) => (missed ? 'ended before its mishap' : job.mishap));
  row('by save', '');
  breakDown(runs, ({ job }) => `one ${job.fate}`.replace('one accepted', 'all accepted'));
  const records = runs.flatMap(({ job }) => job.records);
  row('rows named', records.length);
  row('rows saved', records.flatMap(savesOf).filter(({ isStored }) => isStored).length);

  const answers = runs.flatMap(({ told }) => told.map(({ answer }) => answer));
  row('answers on orders', answers.length);
  const labels = answers.map(({ status, code, basis }) => `${status}: ${code ?? basis ?? ''}`);
  for (const [label, times] of tally(labels)) row(`  ${label}`, times);

  const verdicts = runs.map((run) => judge(run, savesOf));
  for (const name of Object.keys(verdicts[0] ?? {})) {
    const found = runs.filter((_, index) => verdicts[index][name]);
    row(name, found.length);
    const kinds = found.map(({ job }) => `${job.kind}, ${job.mishap}`);
    for (const [kind, times] of tally(kinds)) row(`  ${kind}`, times);
    for (const { job, told } of found.slice(0, EXAMPLES)) {
      const lines = [job, job.order.flatMap(savesOf), ...told];
      for (const line of lines) console.log(`    ${JSON.stringify(line).slice(0, 1200)}`);
    }
  }
  row("feed's row touched", strays().length);
  return !strays().length && verdicts.every((verdict) => !Object.values(verdict).includes(true));
}
