import { heapOf, newPage, newSite, startPling } from './contenders.mjs';
import { interleave, median, timeEach } from './timing.mjs';

const expose = 'todo.add todo.toggle todo.sync';

const CALLS = {
  'A button action': (side) => side.call('todo_sync'),
  'A row action': (side, at) => side.call('todo_toggle', { record: 't2', value: at % 2 === 0 }),
  '`describe`': (side) => side.call('pling_describe'),
};

/** What a long list adds to a call. Unpainted, that is our cost; painted, the browser's too. */
export async function* lists(scale) {
  const sides = {
    few: await startPling({ expose, rows: 10, painted: false }),
    many: await startPling({ expose, rows: 10_000, painted: false }),
    fewPainted: await startPling({ expose, rows: 10 }),
    manyPainted: await startPling({ expose, rows: 10_000 }),
  };
  for (const [name, call] of Object.entries(CALLS)) {
    const run = (pair, rounds) =>
      interleave(pair, (side) => timeEach(20, (at) => call(side, at)), {
        rounds,
        warmUp: rounds / 2,
      });
    const { few, many } = await run({ few: sides.few, many: sides.many }, 60 * scale);
    const painted = await run({ few: sides.fewPainted, many: sides.manyPainted }, 10 * scale);
    yield {
      measure: `${name} at 10,000 rows, over 10`,
      most: 1.3,
      values: { Pling: many / few },
      detail: `${many.toFixed(2)} ms; ${(painted.many / painted.few).toFixed(2)} with the list painted`,
    };
  }
}

async function indexOnce(site, rows) {
  const page = await newPage();
  const scripts = '<script src="/pling.js"></script>';
  await page.goto(site.show({ rows, painted: false, surface: `expose="${expose}"`, scripts }));
  const before = await heapOf(page);
  const ms = await page.evaluate(async (total) => {
    const began = performance.now();
    const envelope = { protocol: 'pling.surface/0.1', id: 'first', method: 'describe' };
    const { result } = await document.querySelector('pling-surface').handle(envelope);
    if (result.context.recordWindow.total !== total) throw new Error('Rows were missed.');
    return performance.now() - began;
  }, rows);
  const megabytes = ((await heapOf(page)) - before) / 1e6;
  await page.close();
  return { ms, megabytes };
}

export async function* firstIndex(scale) {
  const site = await newSite();
  const [few, many] = [[], []];
  for (let round = 0; round < 5 * scale; round++) {
    few.push(await indexOnce(site, 10_000));
    many.push(await indexOnce(site, 100_000));
  }
  for (const [kind, key, unit] of [
    ['time', 'ms', 'ms'],
    ['memory', 'megabytes', 'MB'],
  ]) {
    const [under, over] = [few, many].map((runs) => median(runs.map((run) => run[key])));
    yield {
      measure: `First index of 100,000 rows, over 10,000: ${kind}`,
      most: 12,
      values: { Pling: over / under },
      detail: `${over.toFixed(0)} over ${under.toFixed(1)} ${unit}`,
    };
  }
}
