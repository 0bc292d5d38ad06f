const EAGER_FOR_MS = 6000;
const EAGER_DELAY_MS = 700;
export const MAX_DELAY_MS = 15_000;

/**
 * How long to wait before dialling again, given how long the gateway has been away.
 *
 * A restart is noticed within a second. Dialling faster would be slower: Chromium doubles its own
 * delay with each failed WebSocket, which is 80 ms after ten failures and 5 s after sixteen.
 */
export function redialDelay(outageMs: number, random = Math.random()): number {
  const delay = outageMs < EAGER_FOR_MS ? EAGER_DELAY_MS : Math.min(outageMs / 2, MAX_DELAY_MS);
  return delay * (1 - random / 4);
}
