import { setTimeout as delay } from 'node:timers/promises';
import { call } from './call.mjs';
import { serve } from './child.mjs';

/** How long the neighbour's handler takes. */
const CALL_MS = 1000;

let running = false;
let callers = [];
let outcomes = {};

async function keepCalling(port, user, startMs, patient) {
  await delay(startMs);
  while (running) {
    const turn = patient && delay(CALL_MS);
    const outcome = await call(port, user, { takesMs: CALL_MS });
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    await turn;
  }
}

serve({
  /** A `patient` caller that is refused waits as long as its call would have taken. */
  async start(port, user, count, patient) {
    running = true;
    outcomes = {};
    callers = Array.from({ length: count }, (_, n) =>
      keepCalling(port, user, (n * CALL_MS) / count, patient),
    );
    await delay(CALL_MS);
  },
  async stop() {
    running = false;
    await Promise.all(callers);
    return outcomes;
  },
});
