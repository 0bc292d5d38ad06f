import { printFaults, printTally } from '../differential/run.mjs';
import { row } from '../outcomes/report.mjs';
import { FAULTS, judge } from './judge.mjs';

/** The events that are shown with a fault. */
const STORY_LENGTH = 14;

const events = (type, matches = () => true) => {
  return ({ log }) => log.filter((event) => event.type === type && matches(event)).length;
};
const fates = (wanted) => (session) => session.fates.filter((fate) => fate === wanted).length;

/** What a run must have put to the test. Without it, refusing every call would pass. */
const EXERCISED = {
  'calls done': ({ answers }) => answers.filter(({ status }) => status === 'done').length,
  'prompts approved': events('prompt', ({ approves }) => approves),
  'prompts denied': events('prompt', ({ approves }) => !approves),
  'characters put back': fates('put back'),
  "moves during a call's wait": events('move', ({ stage }) => stage === 'wait'),
  "moves during a call's fill": events('move', ({ stage }) => stage === 'fill'),
  "moves during a call's save": events('move', ({ stage }) => stage === 'save'),
  'keys while a call used the form': events('key', ({ stage }) => /fill|save/.test(stage)),
  'fast keys': events('key', ({ pace }) => pace === 'fast'),
  'steady keys': events('key', ({ pace }) => pace === 'steady'),
  'slow keys': events('key', ({ pace }) => pace === 'slow'),
  compositions: events('key', ({ pace }) => pace === 'IME'),
  'saves by the person': events('send', ({ by }) => by === 'person'),
};

function told(event, { plan, answers, saves }) {
  const { type, call } = event;
  const details = {
    call: () => JSON.stringify(plan.rounds[call].call.values),
    answer: () => `${answers[call].status} ${answers[call].code ?? ''}`,
    key: () => `${event.key} in ${event.field}, ${event.pace}`,
    look: () => JSON.stringify(event.values),
    prompt: () => (event.approves ? 'approved' : 'denied'),
    send: () => `by ${event.by} ${JSON.stringify(saves.find(({ at }) => at === event.at)?.values)}`,
  };
  const during = event.stage ? ` (${event.stage})` : '';
  return `  ${event.ms} ms, ${event.record}${during}: ${type} ${details[type]?.() ?? ''}`;
}

/** One fault of each kind for a session, since one cause often costs several characters. */
function faultsOf(session) {
  const { plan, log, faults } = session;
  return Object.values(FAULTS).flatMap((kind) => {
    const found = faults.filter((fault) => fault.kind === kind);
    if (!found.length) return [];
    const [{ what, from, to }] = found;
    const story = log
      .slice(from, to + 1)
      .filter(({ type, at }) => at === from || at === to || !/key|look/.test(type))
      .slice(-STORY_LENGTH)
      .map((event) => told(event, session));
    const title = `session ${plan.number}, ${plan.style}: ${what} (1 of ${found.length})`;
    return {
      kind: `sessions with ${kind}`,
      number: plan.number,
      facts: [title, ...story].join('\n'),
    };
  });
}

/** Prints the run, and gives whether the invariants held. `isSingle` prints one session's log. */
export function report({ seed, seconds, played, isSingle }) {
  const sessions = played.map((session) => ({ ...session, ...judge(session) }));
  if (isSingle) for (const event of sessions[0].log) console.log(told(event, sessions[0]));

  row('sessions', `${sessions.length} (seed ${seed}, ${seconds} s)`);
  printTally(sessions.map(({ plan }) => plan.style));
  const answers = sessions.flatMap((session) => session.answers);
  row('answers', answers.length);
  printTally(answers.map(({ status, code }) => `${status} ${code ?? ''}`));
  const keys = sessions.flatMap((session) => session.fates);
  row('characters typed', keys.length);
  printTally(keys);

  const counts = Object.entries(EXERCISED).map(([name, count]) => {
    const total = sessions.reduce((sum, session) => sum + count(session), 0);
    row(name, total);
    return total;
  });
  const untried = isSingle ? 0 : counts.filter((total) => !total).length;
  row('kinds that never happened', untried);

  const faults = sessions.flatMap(faultsOf);
  printFaults(
    Object.values(FAULTS).map((kind) => `sessions with ${kind}`),
    faults,
  );
  return !faults.length && !untried;
}
