import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { CallError, createExecutor, createPolicy } from '../../src/entries/core.js';
import { deferred, invoke, todoRegistry, todoSurface } from '../support/todo-surface.js';

const QUICK = { quietMs: 40, expectMs: 40 };

describe('arguments', () => {
  const input = {
    type: 'object',
    properties: {
      count: { type: 'integer', minimum: 1, default: 1 },
      lines: { type: 'array', items: { $ref: '#/$defs/line' } },
      constructor: { type: 'string' },
    },
    additionalProperties: false,
    $defs: {
      line: { type: 'object', properties: { größe: { enum: ['S'] } }, required: ['größe'] },
    },
  };

  it.each([
    [{ count: 1.5 }, 'count'],
    [{ count: '2' }, 'count'],
    [{ count: null }, 'count'],
    [{ lines: [{ größe: 'S' }, { größe: 'M' }] }, 'lines.1.größe'],
    [{ lines: [{}] }, 'größe'],
    [{ extra: 1 }, 'extra'],
    [{ '\ud800': 1 }, 'no such argument'],
  ])('refuses %j, naming %s', async (args, field) => {
    const { client, add } = todoSurface();
    const run = vi.fn();
    add({ id: 'order', input, run });
    expect(await client.invoke('order', args)).toMatchObject({
      code: 'INVALID_PARAMS',
      message: expect.stringContaining(field),
    });
    expect(run).not.toHaveBeenCalled();
  });

  it('fills defaults, and leaves the schema as it was', async () => {
    const { client, add } = todoSurface();
    add({ id: 'order', effect: 'read', input: Object.freeze(input), run: (args) => args });
    expect((await client.invoke('order')).data).toEqual({ count: 1 });
  });

  it('reads a zod schema, and gives the handler its output', async () => {
    const { client, add } = todoSurface();
    const schema = z.object({ to: z.object({ name: z.string().trim() }) });
    add({ id: 'greet', effect: 'read', input: schema, run: ({ to }) => to.name });
    expect((await client.describe()).capabilities.at(-1).inputSchema.required).toEqual(['to']);
    expect((await client.invoke('greet', { to: { name: ' a ' } })).data).toBe('a');
    expect((await client.invoke('greet', { to: {} })).message).toContain('to.name');
  });

  it.each([
    [{ $dynamicRef: '#a' }],
    [{ $ref: '#/none' }],
    [{ properties: { a: { pattern: '(' } } }],
  ])('fails closed on the unusable schema %j', async (schema) => {
    const { client, add } = todoSurface();
    add({ id: 'odd', input: schema, run() {} });
    expect((await client.invoke('odd', { a: '' })).code).toBe('INVALID_SCHEMA');
  });

  it('answers a direct call with codes too', async () => {
    const executor = createExecutor({ registry: todoRegistry().registry, policy: createPolicy() });
    expect((await executor.execute('none')).error.code).toBe('ACTION_NOT_FOUND');
    expect((await executor.execute('todo.add', '{')).error.code).toBe('INVALID_ARGS');
    expect((await executor.execute('todo.overview')).result.data).toEqual({ total: 3 });
  });
});

describe('declarations', () => {
  it('withholds an id while it is registered twice', async () => {
    const { client, add } = todoSurface();
    const disposeOld = add({ id: 'which', effect: 'read', run: () => 'old' });
    add({ id: 'which', effect: 'read', run: () => 'new' });
    expect((await client.invoke('which')).code).toBe('CAPABILITY_NOT_EXPOSED');
    disposeOld();
    expect((await client.invoke('which')).data).toBe('new');
  });

  it('reads keywords in any case, and withholds an unknown one', async () => {
    const { client, add } = todoSurface({ confirm: () => false });
    add({ id: 'loud', effect: ' Destructive', run() {} });
    add({ id: 'typo', effect: 'destrucive', run() {} });
    expect((await client.invoke('loud')).code).toBe('PERMISSION_DENIED');
    expect((await client.invoke('typo')).code).toBe('CAPABILITY_NOT_EXPOSED');
  });
});

describe('a handler', () => {
  it('that throws is said to have started, with what it changed but not what it threw', async () => {
    const onError = vi.fn();
    const { client, add, tasks } = todoSurface({ onError });
    const run = () => {
      tasks.pop();
      throw new Error('token hunter2');
    };
    add({ id: 'half', run });
    const result = await client.invoke('half');
    expect(result).toMatchObject({
      code: 'EXECUTION_FAILED',
      started: true,
      changed: { removed: ['t3'] },
    });
    expect(JSON.stringify(result)).not.toContain('hunter2');
    expect(onError.mock.calls[0][0].message).toBe('token hunter2');
  });

  it('speaks to the agent through a CallError', async () => {
    const { client, add } = todoSurface();
    add({ id: 'ship', run: () => Promise.reject(new CallError('NO_STOCK', 'Sold out.')) });
    expect(await client.invoke('ship')).toMatchObject({
      code: 'NO_STOCK',
      message: expect.stringContaining('Sold out.'),
    });
  });

  it('is still done when its data is too large or not JSON', async () => {
    const { client, add } = todoSurface();
    const loop = { big: 1n };
    loop.self = loop;
    add({ id: 'large', effect: 'read', run: () => Array(100_000).fill('row') });
    add({ id: 'loop', effect: 'read', run: () => loop });
    const large = await client.invoke('large');
    expect(large).toMatchObject({ status: 'done', warning: expect.stringContaining('65536') });
    expect(large.data.at(-1)).toBe('… 99980 more');
    expect((await client.invoke('loop')).data.big).toBe('1');
  });

  it('that never ends is unknown, and stops blocking other writes', async () => {
    const { client, add } = todoSurface({ limits: { handlerMs: 20 } });
    add({ id: 'hang', run: () => deferred().promise });
    const [hung, next] = await Promise.all([
      client.invoke('hang'),
      client.invoke('todo.add', { text: 'a' }),
    ]);
    expect(hung).toMatchObject({ status: 'unknown', code: 'HANDLER_TIMEOUT' });
    expect(next.ok).toBe(true);
  });
});

describe('evidence', () => {
  it('names updated fields, changed in place or not, and a new order', async () => {
    const { client, add, tasks } = todoSurface();
    add({ id: 'mix', run: () => void (tasks.reverse()[0].text = 'Bake') });
    const { records } = (await client.invoke('mix')).response.result.result.changed;
    expect(records).toMatchObject({ updated: [{ id: 't3', fields: ['text'] }], reordered: true });
  });

  it('lists five, and counts the rest', async () => {
    const { client, add, tasks } = todoSurface();
    const many = Array.from({ length: 30 }, (_, index) => ({ id: `m${index}` }));
    add({ id: 'import', run: () => void tasks.push(...many) });
    const { result, after } = (await client.invoke('import')).response;
    expect(result.result.changed.records).toMatchObject({
      omitted: { added: 25 },
      total: { from: 3, to: 33 },
    });
    expect([after.records.length, after.recordsOmitted]).toEqual([12, 18]);
  });

  it('waits for a late change', async () => {
    const { client, add, tasks } = todoSurface({ limits: { expectMs: 30_000 } });
    add({ id: 'later', expect: 'removed', run: () => void setTimeout(() => tasks.pop(), 20) });
    expect((await client.invoke('later')).changed.removed).toEqual(['t3']);
  });

  it('says so when nothing changed', async () => {
    const { client, add } = todoSurface({ limits: QUICK });
    add({ id: 'idle', run() {} });
    expect(await client.invoke('idle')).toMatchObject({
      status: 'done',
      warning: 'No change was observed.',
    });
  });

  it.each([['added'], [() => false], [{ check: () => false }], [async () => false]])(
    'is never done when expectation %# is missed',
    async (expected) => {
      const { client, add, tasks } = todoSurface({ limits: QUICK });
      add({ id: 'wrong', expect: expected, run: () => void tasks.pop() });
      expect(await client.invoke('wrong')).toMatchObject({ status: 'failed', started: true });
    },
  );
});

describe('writes', () => {
  it('run in order, keyed or not, each on the state that the last one left', async () => {
    const { client, add } = todoSurface({ limits: { quietMs: 0 } });
    const order = [];
    const run = async ({ n }) => {
      const before = [...order];
      await new Promise((resolve) => setImmediate(resolve));
      order.splice(0, Infinity, ...before, n);
    };
    add({ id: 'append', input: { type: 'object' }, run });
    await Promise.all(
      [0, 1, 2, 3].map((n) => client.invoke('append', { n }, n % 2 ? {} : { key: `k${n}` })),
    );
    expect(order).toEqual([0, 1, 2, 3]);
  });

  it('are refused past the length of the queue, while reads pass', async () => {
    const { client, surface, add } = todoSurface({ limits: { queuedWrites: 1, quietMs: 0 } });
    const gate = deferred();
    add({ id: 'slow', run: () => gate.promise });
    const held = [surface.handle(invoke('slow')), surface.handle(invoke('slow'))];
    expect((await client.invoke('slow')).code).toBe('QUEUE_FULL');
    expect((await client.invoke('todo.overview')).ok).toBe(true);
    gate.resolve();
    expect((await Promise.all(held)).map(({ result }) => result.result.ok)).toEqual([true, true]);
  });
});
