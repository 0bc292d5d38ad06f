/** A function that gives the same numbers, from 0 up to 1, for the same seed. */
export function seeded(state) {
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
