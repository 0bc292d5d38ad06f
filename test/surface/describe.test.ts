import { describe, expect, it } from 'vitest';
import { envelope, sessionOf, todoSurface } from '../support/todo-surface.js';

const ids = (items) => items.map(({ id }) => id);

describe('describe', () => {
  it.each([
    [{ expose: undefined }],
    [{ expose: [] }],
    [{ expose: () => false }],
    [{ session: sessionOf('a', { scope: ['todo.delete'] }) }],
  ])('shows no context to a caller that may use nothing: %#', async (options) => {
    const { capabilities, context } = await todoSurface(options).client.describe();
    expect(capabilities).toEqual([]);
    expect(context).toMatchObject({ records: [], recordIds: [], recordsTotal: 0, unavailable: [] });
    expect(context.state).toEqual({});
  });

  it('lists what is unavailable with its reason, within scope', async () => {
    const { client, surface, tasks } = todoSurface();
    tasks[0].done = false;
    expect((await client.describe()).context.unavailable).toMatchObject([
      { id: 'todo.clear_completed', reason: 'none is completed' },
    ]);
    const narrow = surface.describe({}, sessionOf('a', { scope: ['todo.add'] }));
    expect(narrow.context.unavailable).toEqual([]);
  });

  it('pages across lists, and caps the window and the ids', async () => {
    const { client, registry } = todoSurface();
    const notes = Array.from({ length: 10_000 }, (_, index) => ({ id: `n${index}`, fields: {} }));
    registry.records('note', () => notes);
    const { context } = await client.describe({ offset: 2, limit: 500 });
    expect(ids(context.records).slice(0, 2)).toEqual(['t3', 'n0']);
    expect(context.recordWindow).toEqual({
      offset: 2,
      limit: 100,
      returned: 100,
      total: 10_003,
      next: 102,
    });
    expect(context.recordIds).toHaveLength(200);
  });

  it('gives named records, and skips unknown ones', async () => {
    const { context } = await todoSurface().client.describe({ record: [' t3 ', 'none', 't1'] });
    expect(ids(context.records)).toEqual(['t3', 't1']);
    expect(context.recordWindow).toEqual({ offset: 0, limit: 3, returned: 2, total: 3 });
  });

  it.each(['CAFÉ', ' café '.normalize('NFD'), 'STRASSE', 'café  in'])('finds %j', async (query) => {
    const { client, tasks } = todoSurface();
    tasks[2].text = 'Café in der Straße';
    expect((await client.describe({ query })).context.recordIds).toEqual(['t3']);
  });

  it('marks what it cuts, and gives more of a record asked for by id', async () => {
    const { client, tasks } = todoSurface();
    tasks[0].text = `x${'🙂'.repeat(500_000)}`;
    const [{ fields }] = (await client.describe()).context.records;
    expect(fields.text).toBe(`x${'🙂'.repeat(59)}…`);
    const [named] = (await client.describe({ record: 't1' })).context.records;
    expect(named.fields.text).toHaveLength(10_000);
  });

  it('ends a window early rather than pass the size limit', async () => {
    const { client } = todoSurface({ limits: { resultChars: 100 } });
    expect((await client.describe()).context.recordWindow).toMatchObject({ returned: 2, next: 2 });
  });

  it('leaves out an unchanged list when asked, for each session apart', async () => {
    const { surface, add } = todoSurface();
    const [a, b] = [sessionOf('a'), sessionOf('b')];
    const ask = async (session) =>
      (
        await surface.handle(envelope('describe', { input: { capabilities: 'changed' } }), {
          session,
        })
      ).result;
    await ask(a);
    expect(await ask(a)).toMatchObject({
      capabilities: [],
      capabilitiesUnchanged: true,
      capabilitiesTotal: 3,
    });
    expect((await ask(b)).capabilities).toHaveLength(3);
    add({ id: 'more', run() {} });
    expect((await ask(a)).capabilities).toHaveLength(4);
  });
});

describe('after', () => {
  it('holds new records, changed state, and capabilities that the caller may use', async () => {
    const { client, add, registry, tasks } = todoSurface();
    const available = () => tasks.length > 3;
    add({ id: 'archive', available, run() {} });
    registry.register({ id: 'secret', description: 'Not exposed', available, run() {} });
    const { response } = await client.invoke('todo.add', { text: 'New' });
    expect(response.after).toEqual({
      capabilities: [{ id: 'archive', description: 'archive', effect: 'write' }],
      records: [{ id: 't4', fields: { text: 'New', done: false } }],
      state: { remaining: 3 },
    });
    expect(JSON.stringify(response)).not.toContain('secret');
  });
});
