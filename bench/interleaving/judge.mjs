// Holds a session's log, and the saves that the server received, to the invariants.

/** After this long without a key, a prompt may open, and the next key may come too late for it. */
const PAUSE_MS = 1000;

const ofType = (log, type) => log.filter((event) => event.type === type);

/** For each character: who gave it, and for which record and field. */
function originsOf({ plan, log }) {
  const origins = new Map();
  const add = (values, origin) => {
    for (const [field, sign] of Object.entries(values)) origins.set(sign, { field, ...origin });
  };
  for (const [record, values] of Object.entries(plan.records)) add(values, { by: 'app', record });
  for (const { call, record, at } of ofType(log, 'call')) {
    add(plan.rounds[call].call.values, { by: 'agent', record, call, at });
  }
  for (const { key, field, record, at } of ofType(log, 'key')) {
    add({ [field]: key }, { by: 'person', record, at });
  }
  return origins;
}

/** The looks at the form from a key on, until an act of the person's own empties it. */
function looksAfter({ at }, log) {
  const end = log.findIndex((event) => event.at > at && event.type === 'discard');
  return ofType(log.slice(at, end < 0 ? undefined : end), 'look');
}

/** A form may lack the person's text while a call uses it, so only the looks between calls count. */
function fateOf(typed, previous, { log, saves }) {
  const { key, field, record } = typed;
  const holds = ({ values }) => values[field]?.includes(key);
  const looks = looksAfter(typed, log);
  const last = looks.findLast(({ call }) => call === undefined);
  if (last && holds(last)) {
    const wasAway = looks.some((look) => look.at < last.at && !holds(look));
    if (!wasAway) return 'kept';
    return /fill|save/.test(typed.stage) ? 'held, then added' : 'put back';
  }
  if (saves.some((save) => save.id === record && holds(save))) return 'saved';
  if (!last) return 'discarded by the person during a call';
  // A composition is never a pause, however long it stays open.
  const hadPaused = typed.pace !== 'IME' && (typed.isFirst || typed.ms - previous.ms >= PAUSE_MS);
  return typed.prompted && hadPaused ? 'typed at a prompt after a pause' : 'lost';
}

/** Whether the person gave or saw a character that the agent's gesture sent. */
function isKnown(sign, origin, save, { log, saves }) {
  const prompts = ofType(log, 'prompt').filter(
    ({ call, at }) => call === save.call && at < save.at,
  );
  if (prompts.some(({ approves }) => !approves)) return false;
  const isStored = (earlier) =>
    earlier.at < save.at && earlier.id === save.id && earlier.values[origin.field].includes(sign);
  return (
    origin.by !== 'person' ||
    (save.id !== 'new' && saves.some(isStored)) ||
    prompts.some(({ text }) => text.includes(sign))
  );
}

export const FAULTS = {
  lost: 'characters lost',
  strayed: 'values in another record',
  unseen: 'values sent unseen',
  garbled: 'values garbled',
};

/** Gives what became of each key, and the faults, each with the events that it spans. */
export function judge({ plan, log: events, received }) {
  const log = events.map((event, at) => ({ ...event, at }));
  const saves = received.map(({ number, ...save }) => ({ ...log[number], ...save }));
  const session = { plan, log, saves };
  const origins = originsOf(session);
  const faults = new Map();
  const blame = (kind, sign, where, what) => {
    const { by = 'nobody', record, field, at = 0 } = origins.get(sign) ?? {};
    const whose = record ? `${by}'s ${sign} for ${record}.${field}` : `${by}'s ${sign}`;
    const fault = { kind, what: `${whose} ${what}`, from: at, to: where.at };
    if (!faults.has(kind + sign)) faults.set(kind + sign, fault);
  };

  const keys = ofType(log, 'key');
  const fates = keys.map((typed, index) => {
    const fate = fateOf(typed, keys[index - 1], session);
    if (fate === 'lost') {
      const gone = looksAfter(typed, log).find(
        ({ call, values }) => call === undefined && !values[typed.field].includes(typed.key),
      );
      blame(FAULTS.lost, typed.key, gone, 'is neither in its field nor saved');
    }
    return fate;
  });

  for (const place of [...ofType(log, 'look'), ...saves]) {
    const isSave = place.type === 'send';
    const record = isSave ? place.id : place.record;
    for (const [field, value] of Object.entries(place.values)) {
      const what = `${isSave ? 'was saved' : 'shows'} in ${record}.${field}, as "${value}"`;
      for (const sign of value) {
        const origin = origins.get(sign);
        // A look may fall inside a composition.
        if (!origin && !isSave) continue;
        if (origin?.field !== field || value.indexOf(sign) !== value.lastIndexOf(sign)) {
          blame(FAULTS.garbled, sign, place, what);
        } else if (origin.record !== record) {
          blame(FAULTS.strayed, sign, place, what);
        } else if (isSave && place.by === 'agent' && !isKnown(sign, origin, place, session)) {
          blame(FAULTS.unseen, sign, place, what);
        }
      }
    }
  }
  return { log, saves, fates, faults: [...faults.values()] };
}
