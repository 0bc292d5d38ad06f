import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SURFACE_PROTOCOL } from '../../src/entries/core.js';
import { codeOf, EXPOSED, todoSurface } from '../support/todo-surface.js';

const junk = fc.anything({
  maxDepth: 3,
  withBigInt: true,
  withNullPrototype: true,
  withSparseArray: true,
  stringUnit: 'binary',
  key: fc.oneof(
    fc.string(),
    fc.constantFrom('__proto__', 'constructor', 'toJSON', 'text', 'record'),
  ),
});
const mostly = (arbitrary) => fc.oneof({ weight: 8, arbitrary }, junk);
const input = fc.dictionary(
  fc.constantFrom('text', 'limit', 'offset', 'record', 'query', 'capabilities', 'key', 'request'),
  fc.oneof(fc.nat(5), fc.string(), junk),
  { maxKeys: 2 },
);
const request = fc.record(
  {
    protocol: mostly(fc.constant(SURFACE_PROTOCOL)),
    id: mostly(fc.uuid()),
    method: mostly(fc.constantFrom('describe', 'invoke', 'result')),
    capability: mostly(fc.constantFrom(...EXPOSED, 'todo.delete', 'todo.add:', ':::', '__proto__')),
    input: mostly(input),
    key: mostly(fc.string({ maxLength: 2 })),
    wait: mostly(fc.constant(60_000)),
  },
  { requiredKeys: ['protocol', 'id', 'method', 'capability'] },
);

it('answers any envelope with a result or a coded error, and a refusal changes nothing', async () => {
  const { surface, tasks } = todoSurface({ confirm: () => false, onAudit() {} });
  const codes = new Set();
  await fc.assert(
    fc.asyncProperty(mostly(request), async (sent) => {
      tasks.length = 3;
      const response = await surface.handle(sent);
      const code = codeOf(JSON.parse(JSON.stringify(response)));
      if (code === undefined) return;
      codes.add(code);
      expect(code).toMatch(/^[A-Z_]+$/);
      expect(['INTERNAL_ERROR', 'EXECUTION_FAILED', 'INVALID_SCHEMA']).not.toContain(code);
      expect(tasks).toHaveLength(3);
    }),
    { seed: 20_261_226, numRuns: Number(process.env.PLING_FUZZ_RUNS ?? 5000) },
  );
  expect([...codes]).toEqual(expect.arrayContaining(['INVALID_PARAMS', 'PERMISSION_DENIED']));
}, 600_000);
