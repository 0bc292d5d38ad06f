import { diceFor } from '../differential/dice.mjs';

const STYLES = ['in place', 'hidden id', 'remounted', 'react', 'add form', 'lone input'];
export const RECORDS = ['c1', 'c2', 'c3'];
const fieldsOf = (style) => (style === 'lone input' ? ['note'] : ['name', 'city', 'note']);

const GAPS_MS = { fast: 15, steady: 120, slow: 1200 };
/** What the person does in the midst of a call, and at which of its stages. Rounds take turns. */
const INTRUSIONS = [
  ['fill', 'move'],
  ['save', 'type'],
  ['wait', 'move'],
  ['fill', 'type'],
  ['save', 'move'],
  ['wait', 'type'],
  ['fill', 'save'],
];

/**
 * Each character of a session is used once, so wherever one turns up, its origin is known. The
 * records begin with capitals, the agent gives Hangul, the person types Chinese, and an IME shows
 * small Latin letters until it commits.
 */
function alphabet(first) {
  let next = first.charCodeAt(0);
  return () => String.fromCharCode(next++);
}

export function planSession(seed, number, roundCount) {
  const dice = diceFor(seed, number);
  const style = STYLES[number % STYLES.length];
  const fields = fieldsOf(style);
  const [own, given, typed] = ['A', '가', '一'].map(alphabet);
  const valuesOf = (names, next) => Object.fromEntries(names.map((name) => [name, next()]));
  const aim = () => ({ field: dice.pick(fields), clicksFirst: dice.chance(0.5) });

  const ACTS = {
    type() {
      const pace = dice.pick(['fast', 'steady', 'steady', 'slow']);
      const keys = Array.from({ length: dice.between(2, pace === 'slow' ? 3 : 9) }, typed);
      return { ...aim(), pace, gapMs: GAPS_MS[pace], keys };
    },
    compose: () => ({ ...aim(), gapMs: dice.pick([100, 300, 1300]), key: typed() }),
    move: () => ({ step: dice.between(1, RECORDS.length - 1) }),
    save: () => ({}),
  };
  const act = (kind) => {
    const does = kind === 'type' && dice.chance(0.25) ? 'compose' : kind;
    return { does, afterMs: dice.between(0, 150), ...ACTS[does]() };
  };
  const acts = (most) =>
    Array.from({ length: dice.between(0, most) }, () =>
      act(dice.pick(['type', 'type', 'move', 'save'])),
    );

  const rounds = Array.from({ length: roundCount }, (_, at) => {
    const [stage, kind] = INTRUSIONS[(number * roundCount + at) % INTRUSIONS.length];
    const names = dice.shuffled(fields).slice(0, dice.between(1, fields.length));
    return {
      before: [...(dice.chance(0.7) ? [act('type')] : []), ...acts(1)],
      call: {
        afterMs: dice.between(0, 1200),
        describesFirst: dice.chance(0.6),
        values: valuesOf(names, given),
      },
      stage,
      during: dice.chance(0.85) ? [act(kind), ...acts(1)] : [],
      approves: dice.chance(0.75),
    };
  });

  const hasValues = style !== 'add form' && style !== 'lone input';
  return {
    number,
    style,
    fields,
    records: Object.fromEntries(RECORDS.map((id) => [id, valuesOf(hasValues ? fields : [], own)])),
    alwaysAsks: dice.chance(0.2),
    checkMs: dice.between(100, 350),
    saveMs: dice.between(300, 900),
    rounds,
  };
}
