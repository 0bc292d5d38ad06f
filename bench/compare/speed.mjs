import { startFloor, startMcpB, startPlaywright, startPling } from './contenders.mjs';
import { interleave, saturate, timeEach } from './timing.mjs';

const tools = ['todo_overview', 'todo_add'];

/** A read, two kinds of write and throughput, once all sides are warm. */
export async function* speed(scale) {
  const sides = {
    Pling: await startPling({ expose: 'todo.overview todo.create todo.add' }),
    floor: await startFloor({}),
    'MCP-B': await startMcpB({ tools }),
    'Playwright MCP': await startPlaywright({ tools }),
  };
  const isSlow = (name) => name === 'Playwright MCP';
  const caller = (side, name, tool, input) => () =>
    side.call(isSlow(name) ? `webmcp_${tool}` : tool, input);
  const overFloor = ({ floor, ...others }, unit) => ({
    values: Object.fromEntries(Object.entries(others).map(([name, is]) => [name, is / floor])),
    detail: `floor ${floor.toFixed(unit === 'ms' ? 2 : 0)} ${unit}`,
  });

  const reads = await interleave(
    sides,
    (side, name) => timeEach(isSlow(name) ? 2 : 50, caller(side, name, 'todo_overview')),
    { rounds: 100 * scale, warmUp: 60 * scale },
  );
  yield {
    measure: 'Handler read, over the floor',
    most: 1.25,
    chart: true,
    ...overFloor(reads, 'ms'),
  };

  // Each kind has its own rounds, so that the painting after one does not fall on the other.
  const write = (writers) =>
    interleave(
      writers,
      async ([side, tool]) => {
        const times = await timeEach(20, () => side.call(tool, { text: 'Buy milk' }));
        await side.reset(10);
        return times;
      },
      { rounds: 40 * scale, warmUp: 20 * scale },
    );
  const script = await write({
    Pling: [sides.Pling, 'todo_create'],
    peer: [sides['MCP-B'], 'todo_add'],
  });
  yield {
    measure: "Write in script with evidence, over MCP-B's with none",
    most: 1,
    values: { Pling: script.Pling / script.peer },
    detail: `MCP-B ${script.peer.toFixed(2)} ms`,
  };
  const form = await write({
    Pling: [sides.Pling, 'todo_add'],
    floor: [sides.floor, 'todo_submit'],
  });
  yield {
    measure: 'Form call, over a floor that fills and submits',
    most: 1.6,
    ...overFloor(form, 'ms'),
  };

  const rates = await interleave(
    sides,
    async (side, name) => [
      await saturate(isSlow(name) ? 32 : 1500, 32, caller(side, name, 'todo_overview')),
    ],
    { rounds: 10 * scale, warmUp: 2 },
  );
  yield {
    measure: 'Calls a second with 32 in flight, over the floor',
    least: 0.7,
    chart: true,
    ...overFloor(rates, 'a second'),
  };
  if (!(await sides.Pling.page.evaluate('audited'))) throw new Error('Audit was off.');
}

/** A real agent makes few calls, so none of its code is warm. */
export async function* firstCalls() {
  const sides = {
    Pling: await startPling({ expose: 'todo.overview todo.add' }),
    peer: await startMcpB({ tools }),
    floor: await startFloor({}),
  };
  const { Pling, peer, floor } = await interleave(
    sides,
    (side) => timeEach(10, () => side.call('todo_overview')),
    { rounds: 10, warmUp: 0 },
  );
  yield {
    measure: "The first 100 reads of a fresh process and page, over MCP-B's",
    most: 0.8,
    values: { Pling: Pling / peer },
    detail: `MCP-B ${peer.toFixed(2)} ms; the floor is ${(floor / peer).toFixed(2)} of that`,
  };
}
