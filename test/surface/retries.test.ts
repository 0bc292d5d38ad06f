import { afterEach, describe, expect, it, vi } from 'vitest';
import { CallBook } from '../../src/surface/call-book.js';
import { deferred, envelope, invoke, sessionOf, todoSurface } from '../support/todo-surface.js';

afterEach(() => vi.useRealTimers());

const fated = (fate, agent = 'a') => ({ session: sessionOf(agent), trackAnswer: () => () => fate });
const add = (surface, caller, text = 'x') => surface.handle(invoke('todo.add', { text }), caller);

describe('a write with no key', () => {
  it('whose answer was lost gives it to each retry, until one arrives', async () => {
    const { surface, tasks } = todoSurface();
    const replayed = [];
    for (const fate of ['lost', 'lost', 'arrived', 'arrived']) {
      replayed.push((await add(surface, fated(fate))).replayed);
    }
    expect([replayed, tasks.length]).toEqual([[undefined, true, true, undefined], 5]);
  });

  it.each([
    ['by another agent', (surface) => add(surface, fated('arrived', 'b'))],
    ['with other arguments', (surface) => add(surface, fated('arrived'), 'y')],
    [
      'after five minutes',
      (surface) => (vi.advanceTimersByTime(300_001), add(surface, fated('arrived'))),
    ],
  ])('is not retried %s', async (_, again) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const { surface, tasks } = todoSurface();
    await add(surface, fated('lost'));
    await again(surface);
    expect(tasks).toHaveLength(5);
  });

  it('is not retried once its outcome has been looked up', async () => {
    const { surface, tasks } = todoSurface();
    const { id } = await add(surface, fated('lost'));
    await surface.handle(envelope('result', { input: { request: id } }), fated('arrived'));
    await add(surface, fated('arrived'));
    expect(tasks).toHaveLength(5);
  });

  it('runs again if the first try started nothing', async () => {
    const { surface, tasks } = todoSurface();
    await add(surface, { ...fated('lost'), deadline: 1 });
    await add(surface, fated('arrived'));
    expect(tasks).toHaveLength(4);
  });

  it.each([
    [0, 2],
    [5000, 1],
  ])('that is sent again %s ms into its run has %s effects', async (ms, effects) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const { surface, add: declare } = todoSurface({ limits: { quietMs: 0 } });
    const [running, gate] = [deferred(), deferred()];
    const run = vi.fn(() => (running.resolve(), gate.promise));
    declare({ id: 'slow', run });
    const first = surface.handle(invoke('slow'));
    await running.promise;
    vi.advanceTimersByTime(ms);
    const second = surface.handle(invoke('slow'));
    gate.resolve();
    await Promise.all([first, second]);
    expect(run).toHaveBeenCalledTimes(effects);
  });

  it('whose answer is under way when the page goes is known to the next page', async () => {
    let shelved = [];
    const shelf = { read: () => shelved, write: (writes) => (shelved = writes) };
    const books = [1, 2].map(() => new CallBook(undefined, shelf));
    const [before, after] = books.map((book) => todoSurface({ book }));
    await add(before.surface, fated('underway'));
    books[0].depart();
    const retry = await add(after.surface, fated('arrived'));
    expect([retry.result.error.unknown, after.tasks.length, shelved]).toEqual([true, 3, []]);
  });
});
