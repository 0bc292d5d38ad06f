import { isDeepStrictEqual } from 'node:util';
import { row } from '../outcomes/report.mjs';
import { argumentsOf, traitsOf } from './plan.mjs';
import { printFaults, printTally } from './run.mjs';

/** Of the jobs that a person got through to the server. Without it, refusing all would pass. */
const MAX_REFUSED = 0.1;

const writes = (requests) => requests.some(({ isWrite }) => isWrite);
const isRefused = ({ answer }) => answer.status === 'failed';

/** Each takes one form's answer, the person's obstacle, and the requests of both sides. */
const VIOLATIONS = {
  'different requests': (job) =>
    !job.obstacle && !isRefused(job) && !isDeepStrictEqual(job.call, job.person),
  'refused, yet written': (job) => isRefused(job) && writes(job.call),
  'out of reach, yet not refused': (job) => job.obstacle && !isRefused(job),
  'done, with nothing written': ({ answer, call }) => answer.status === 'done' && !writes(call),
};

const EXCERPT = { before: 30, length: 160 };

/** Both sides' requests, from just before the place where they first differ. */
function excerpts(sides) {
  const [one, other] = sides.map((requests) => requests.map(({ text }) => text).join(' THEN '));
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  const from = Math.max(0, at - EXCERPT.before);
  return [one, other].map(
    (text, side) =>
      `${sides[side].length} sent: ${JSON.stringify(text.slice(from, from + EXCERPT.length))}`,
  );
}

function factsOf({ plan, answer, obstacle, call, person }) {
  const traits = traitsOf(plan).filter((trait) => !trait.startsWith('control'));
  const [byCall, byHand] = excerpts([call, person]);
  return `form ${plan.number}: ${traits.join(', ')}
  job     ${JSON.stringify(argumentsOf(plan))}
  answer  ${answer.status} ${answer.code ?? ''} ${answer.message ?? ''}
  call    ${byCall}
  person  ${obstacle ?? byHand}`;
}

/** A refusal without the names and values of its own form. */
const reasonOf = ({ code, message }) =>
  `${code}: ${message.replace(/\[.*\]|"[^"]*"|\b(f|do)\d\b/g, '_').split('. ')[0]} `;

const fault = (kind, job) => ({ kind, number: job.plan.number, facts: factsOf(job) });

/** Prints the run, and gives whether the calls did as the person did. */
export function report({ seed, seconds, jobs }) {
  row('forms', `${jobs.length} (seed ${seed}, ${seconds} s)`);
  for (const traits of [/^sent/, /^control/, /^(?!sent|control)/]) {
    printTally(jobs.flatMap(({ plan }) => traitsOf(plan)).filter((trait) => traits.test(trait)));
  }
  row('answers', jobs.length);
  printTally(jobs.map(({ answer }) => `${answer.status} ${answer.code ?? ''}`));

  const possible = jobs.filter(({ obstacle, person }) => !obstacle && writes(person));
  const impossible = jobs.filter((job) => !possible.includes(job));
  row('jobs that a person cannot do', impossible.length);
  printTally(impossible.map(({ obstacle }) => obstacle ?? 'the page stops it'));
  row('jobs that a person can do', possible.length);
  const same = possible.filter((job) => !isRefused(job) && isDeepStrictEqual(job.call, job.person));
  row('  same requests', same.length);

  const refused = possible.filter(isRefused);
  const share = refused.length / (possible.length || 1);
  row('  refused', `${refused.length} (${(100 * share).toFixed(1)}%, limit ${100 * MAX_REFUSED}%)`);
  const refusals = refused.map((job) => fault(`    ${reasonOf(job.answer)}`, job));
  printFaults(new Set(refusals.map(({ kind }) => kind)), refusals);

  const faults = Object.entries(VIOLATIONS).flatMap(([kind, violates]) =>
    jobs.filter(violates).map((job) => fault(kind, job)),
  );
  printFaults(Object.keys(VIOLATIONS), faults);
  return !faults.length && share <= MAX_REFUSED;
}
