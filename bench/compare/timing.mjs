export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Gives each side's samples. The sides take short turns in a rotating order, so that what else
 * the machine does falls on all alike. The first rounds only warm up.
 */
export async function interleave(sides, turn, { rounds, warmUp }) {
  const names = Object.keys(sides);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const at of names.keys()) {
      const name = names[(at + round) % names.length];
      const taken = await turn(sides[name], name);
      if (round >= warmUp) samples[name].push(...taken);
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(samples[name])]));
}

/** The milliseconds of each of `count` calls, one after another. */
export async function timeEach(count, call) {
  const times = [];
  while (times.length < count) {
    const began = performance.now();
    await call(times.length);
    times.push(performance.now() - began);
  }
  return times;
}

/** Makes `count` calls with `width` in flight, and gives the calls a second. */
export async function saturate(count, width, call) {
  let started = 0;
  const began = performance.now();
  const lane = async () => {
    while (started < count) await call(started++);
  };
  await Promise.all(Array.from({ length: width }, lane));
  return (count * 1000) / (performance.now() - began);
}
