import { startFloor, startMcpB, startPlaywright, startPling } from './contenders.mjs';
import { interleave, saturate, timeEach } from './timing.mjs';

const tools = ['todo_overview', 'todo_add'];

/** A read, a write and throughput, each over the floor's. */
export async function* speed(scale) {
  const sides = {
    Pling: await startPling({ expose: 'todo.overview todo.add' }),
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

  const { submitting, ...writes } = await interleave(
    { ...sides, submitting: sides.floor },
    async (side, name) => {
      const tool = name === 'submitting' ? 'todo_submit' : 'todo_add';
      const add = caller(side, name, tool, { text: 'Buy milk' });
      const times = await timeEach(isSlow(name) ? 2 : 20, add);
      await side.reset(10);
      return times;
    },
    { rounds: 60 * scale, warmUp: 40 * scale },
  );
  yield {
    measure: 'Form call with evidence, over a floor that only adds the row',
    most: 3,
    ...overFloor(writes, 'ms'),
  };
  yield {
    measure: 'The same, over a floor that fills and submits the form',
    most: 3,
    ...overFloor({ Pling: writes.Pling, floor: submitting }, 'ms'),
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
