import { FATES, saveDelay, shuffled } from '../plan.mjs';

/** The gestures of each action on an order. `ship` is a plain button in its row. */
export const STEPS = {
  ship: ['ship'],
  refund: ['menu', 'refund', 'confirm'],
  delete: ['menu', 'delete', 'confirm'],
  edit: ['open', 'save'],
};

export const ROW_FATES = {
  ...FATES,
  '503 before storing': { stores: false, status: 503 },
  '504 after storing': { stores: true, status: 504 },
};

/**
 * What goes wrong besides the save. It needs an action of at least `steps` steps. One that is
 * `harmless` must not stop the call, and one that `blinds` may leave it unknown.
 */
export const MISHAPS = {
  none: { harmless: true },
  'step is late': { steps: 2, harmless: true },
  'step is too late': { steps: 2 },
  'step never opens': { steps: 2 },
  'confirm is skipped': { steps: 3, blinds: true },
  'wrong menu is open': { steps: 3 },
  'wrong menu is late': { steps: 3 },
  'person opens a menu': { steps: 3 },
  'rows move': {},
  'row leaves': {},
  'row changes': {},
  cancellation: { keyed: true, blinds: true },
  'retry meanwhile': { keyed: true, harmless: true },
  reload: { blinds: true },
};

const KINDS = Object.entries(STEPS).flatMap(([action, { length }]) => [
  { kind: `batch of ${action}`, action, isBatch: true },
  ...(length > 1 ? [{ kind: `steps of ${action}`, action, isBatch: false }] : []),
]);

const MAX_ROWS = 5;
const BYSTANDERS = 2;

/** Deals all of `items` before any comes again, so that a short run has each. Some may not `fit`. */
function deck(items, random) {
  const left = [];
  return (fits = () => true) => {
    if (!left.some(fits)) left.push(...shuffled(items, random));
    return left.splice(left.findIndex(fits), 1)[0];
  };
}

/** A job is one call on rows of its own, which lie among others that it must not touch. */
export function planJobs(total, random) {
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  const faults = Object.keys(ROW_FATES).filter((fate) => fate !== 'accepted');
  const nextKind = deck(KINDS, random);
  const nextMishap = deck(Object.keys(MISHAPS), random);
  const nextFate = deck([...faults, ...faults.map(() => 'accepted')], random);

  return Array.from({ length: total }, (_, index) => {
    const id = `j${index}`;
    const mishap = nextMishap();
    const { steps: needed = 1, keyed } = MISHAPS[mishap];
    const { kind, action, isBatch } = nextKind((one) => STEPS[one.action].length >= needed);
    const steps = STEPS[action].length;
    const count = isBatch ? 2 + below(MAX_ROWS - 1) : 1;
    const ids = Array.from({ length: count + BYSTANDERS }, (_, at) => `${id}r${at}`);
    const records = ids.slice(0, count);
    const struck = below(count);
    // The server's fault does not stop a batch short of its mishap.
    const faulty = records[struck + below(count - struck)];
    const fate = nextFate();
    const opensAfterMs = {
      'step is late': 300 + below(900),
      'step is too late': 1900 + below(800),
      'step never opens': null,
      'wrong menu is open': below(900),
      'wrong menu is late': below(900),
    }[mishap];
    const strayMs = { 'wrong menu is open': 0, 'wrong menu is late': 100 + below(1200) }[mishap];

    return {
      id,
      kind,
      action,
      isBatch,
      records,
      bystanders: ids.slice(count),
      city: action === 'edit' ? `City ${index}` : undefined,
      order: shuffled(ids, random),
      reordered: shuffled(ids, random),
      saves: Object.fromEntries(
        records.map((record) => [
          record,
          { fate: record === faulty ? fate : 'accepted', delayMs: saveDelay(random) },
        ]),
      ),
      fate,
      mishap,
      // It strikes this long after one of that row's gestures or, past the last, after its save.
      cue: { record: records[struck], beat: below(steps + 1), afterMs: below(60) },
      // The row that leaves or changes: the one in hand, or one still to come.
      victim: records[struck + below(count - struck)],
      keyed: !!keyed || random() < 0.7,
      repeated: random() < 0.3,
      announced: random() < 0.5,
      // Whether the feed tells of a save before its response does.
      echoed: random() < 0.3,
      app: {
        style: pick(['optimistic', 'optimistic', 'pessimistic', 'pessimistic', 'undoable']),
        by: pick(['fetch', 'xhr']),
        draws: pick(['by id', 'anew', 'by place']),
        isModal: random() < 0.5,
        opensAfterMs: pick([0, 30, 120]),
        slow:
          opensAfterMs === undefined
            ? undefined
            : { record: records[struck], step: STEPS[action][1 + below(steps - 1)], opensAfterMs },
        // The person has asked for another row's menu, which stays until the next takes its place.
        stray: strayMs === undefined ? undefined : { record: ids[count], opensAfterMs: strayMs },
        skipsConfirm: mishap === 'confirm is skipped' ? records[struck] : undefined,
      },
    };
  });
}
