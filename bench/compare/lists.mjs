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

const RULES = `<pling-declare select="li" description="A task"></pling-declare>
  <pling-declare select="li:first-child" description="The first task"></pling-declare>`;

/** Runs in the page. The gaps between the tasks of a message loop are the other tasks' lengths. */
async function timeFirstUse({ total, rules }) {
  const surface = document.querySelector('pling-surface');
  surface.insertAdjacentHTML('afterbegin', rules);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const { port1, port2 } = new MessageChannel();
  const nextTask = () =>
    new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(0)));
  const began = performance.now();
  let ms;
  const envelope = { protocol: 'pling.surface/0.1', id: 'first', method: 'describe' };
  const answer = surface.handle(envelope).finally(() => (ms = performance.now() - began));
  let longest = 0;
  for (let last = began; last === began || ms === undefined;) {
    await nextTask();
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }
  if ((await answer).result.context.recordWindow.total !== total)
    throw new Error('Rows were missed.');
  return { ms, longest };
}

async function indexOnce(site, rows, rules = '') {
  const page = await newPage();
  const scripts = '<script src="/pling.js"></script>';
  await page.goto(site.show({ rows, painted: false, surface: `expose="${expose}"`, scripts }));
  const before = await heapOf(page);
  const times = await page.evaluate(timeFirstUse, { total: rows, rules });
  const megabytes = ((await heapOf(page)) - before) / 1e6;
  await page.close();
  return { ...times, megabytes };
}

export async function* firstIndex(scale) {
  const site = await newSite();
  const [few, many, declared] = [[], [], []];
  for (let round = 0; round < 3 * scale; round++) {
    few.push(await indexOnce(site, 10_000));
    many.push(await indexOnce(site, 100_000));
  }
  declared.push(await indexOnce(site, 100_000, RULES));
  const middle = (runs, key) => median(runs.map((run) => run[key]));
  for (const [kind, key, unit] of [
    ['time', 'ms', 'ms'],
    ['memory', 'megabytes', 'MB'],
  ]) {
    const [under, over] = [few, many].map((runs) => middle(runs, key));
    yield {
      measure: `First index of 100,000 rows, over 10,000: ${kind}`,
      most: 12,
      values: { Pling: over / under },
      detail: `${over.toFixed(0)} over ${under.toFixed(1)} ${unit}`,
    };
  }
  for (const [kind, runs] of Object.entries({ '': many, ' with `<pling-declare>`': declared })) {
    yield {
      measure: `First index of 100,000 rows${kind}: the longest task, in ms`,
      most: 50,
      values: { Pling: middle(runs, 'longest') },
      detail: `${middle(runs, 'ms').toFixed(0)} ms in all`,
    };
  }
}
