/** The ways in which the app saves. Each is an action of its page. */
export const STYLES = ['optimistic', 'pessimistic', 'undoable', 'debounced', 'queued', 'loading'];

/** What the server does with an entry: whether it stores it, and its status. None cuts the line. */
export const FATES = {
  accepted: { stores: true, status: 200 },
  'refused with 422': { stores: false, status: 422 },
  'failed with 500': { stores: false, status: 500 },
  'dropped before storing': { stores: false },
  'dropped after storing': { stores: true },
};

export function shuffled(items, random) {
  return items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

export const NOTICES = {
  200: 'Saved.',
  422: 'That is not allowed.',
  500: 'Something went wrong.',
};

/** How long the server takes over a save. One in ten is slow. */
export const saveDelay = (random) =>
  Math.round(random() < 0.1 ? 700 + random() * 2000 : random() * 80);

/** Writes come in rounds. Every style first meets every fate, and the rest makes half accepted. */
export function planWrites(total, random) {
  const parts = [Object.keys(FATES), ['accepted', 'accepted', 'accepted']].map((fates) =>
    STYLES.flatMap((style) => fates.map((fate) => ({ style, fate }))),
  );
  const rounds = Array.from({ length: Math.ceil(total / parts.flat().length) }, () =>
    parts.flatMap((part) => shuffled(part, random)),
  );
  return rounds
    .flat()
    .slice(0, total)
    .map((write, index) => ({
      ...write,
      entry: `e${index}`,
      by: write.style === 'loading' ? 'form' : random() < 0.5 ? 'fetch' : 'xhr',
      delayMs: saveDelay(random),
      keyed: random() < 0.5,
      // Whether the page says how the save ended. Many apps do not.
      announced: random() < 0.5,
      // Whether a keyed call is sent again after its answer.
      repeated: random() < 0.2,
    }));
}
