import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CallError, createRegistry } from '../../src/entries/core.js';
import { toAgentDescription } from '../../src/protocol/agent-result.js';
import { aborted, startGateway } from '../server/mcp/harness.js';
import { codeOf, deferred, envelope, sessionOf, todoSurface } from '../support/todo-surface.js';

const recordsOf = (prefix, count) =>
  Array.from({ length: count }, (_, at) => ({
    id: `${prefix}${at}`,
    fields: { name: `${prefix} number ${at}` },
  }));

/** `most` is the server's own bound on a page. */
const server = (all, most = Infinity) =>
  vi.fn(async ({ query, ids, offset, limit }) => {
    const found = all.filter(({ id, fields }) =>
      ids ? ids.includes(id) : fields.name.includes(query ?? ''),
    );
    return { records: found.slice(offset, offset + Math.min(limit, most)), total: found.length };
  });

/** The todo app's three records, and these lists after them. */
function serve(lists, options?) {
  const errors = [];
  const app = todoSurface({ onError: (error) => errors.push(error), ...options });
  for (const [name, search] of Object.entries(lists))
    app.registry.records(name, typeof search === 'function' ? { search } : search);
  const ask = (input?, caller?) => app.surface.handle(envelope('describe', { input }), caller);
  const told = async (input?, caller?) =>
    toAgentDescription((await ask(input, caller)).result, input);
  async function readAll(limit) {
    const ids = [];
    for (let offset = 0; offset !== undefined && ids.length < 100;) {
      const { records, next } = await told({ offset, limit });
      ids.push(...records.map(({ id }) => id));
      offset = next;
    }
    return ids;
  }
  return { ...app, errors, ask, told, readAll };
}

/** A search that answers when it is told to. */
function stalled() {
  const [asked, answer] = [deferred(), deferred()];
  const search = ({ signal }) => (asked.resolve(signal), answer.promise);
  const finish = () => answer.resolve({ records: recordsOf('p', 1), total: 1 });
  return { search, signal: asked.promise, finish };
}

const idsOf = (...lists) => ['t1', 't2', 't3', ...lists.flat().map(({ id }) => id)];
const fails = () => Promise.reject(new Error('postgres://admin:hunter2@db'));

describe('a list that lives on a server', () => {
  it('is asked for the query, the ids and its part of the window', async () => {
    const search = server(recordsOf('p', 500));
    const { told } = serve({ parts: search });
    expect(await told({ query: 'number 499' })).toEqual({
      records: [{ id: 'p499', fields: { name: 'p number 499' } }],
      total: 1,
    });
    expect((await told({ record: ['p7', 't1', 'none'] })).records).toMatchObject([
      { id: 'p7', list: 'parts' },
      { id: 't1', list: 'todo' },
    ]);
    expect(await told()).toMatchObject({ total: 503, next: 8 });
    await told({ offset: 13, limit: 5000 });
    expect(search.mock.calls.flat()).toMatchObject([
      { query: 'number 499', offset: 0, limit: 8 },
      { ids: ['p7', 't1', 'none'], offset: 0, limit: 3 },
      { offset: 0, limit: 5 },
      { offset: 10, limit: 100 },
    ]);
  });

  const [parts, users] = [recordsOf('p', 11), recordsOf('u', 6)];
  it.each([
    ['gives what is asked', server(parts)],
    ['has smaller pages', server(parts, 2)],
    ['always gives all', () => ({ records: parts, total: 11 })],
  ])('is paged with the others, each record once, if it %s', async (_name, search) => {
    const { readAll } = serve({ parts: search, none: server([]), users: server(users) });
    for (const limit of [1, 4, 7, 100]) expect(await readAll(limit)).toEqual(idsOf(parts, users));
  });

  it('leaves the others whole when it fails', async () => {
    const { readAll } = serve({ parts: fails, users: server(users) });
    expect(await readAll(4)).toEqual(idsOf(users));
  });

  it('may number its ids, and count in text', async () => {
    const { told } = serve({ parts: () => ({ records: [{ id: 7, fields: {} }], total: '1' }) });
    expect(await told({ query: 'x' })).toEqual({ records: [{ id: '7', fields: {} }], total: 1 });
  });

  it.each([
    ['rejects', fails],
    ['throws', () => JSON.parse('hunter2')],
    ['gives nothing', () => {}],
    ['gives a bare list', () => parts],
    ['gives no total', () => ({ records: [] })],
    ...[null, '', NaN, -1, 1.5].map((total) => [
      `counts "${total}"`,
      () => ({ records: [], total }),
    ]),
    ['gives no ids', () => ({ records: [{ fields: {} }], total: 1 })],
    ['gives its own rows', () => ({ records: [{ id: 1, password: 'hunter2' }], total: 1 })],
  ])('is not taken for empty when it %s, and only the author learns why', async (_name, search) => {
    const { told, errors } = serve({ parts: search });
    expect(await told({ query: 'bolt' })).toEqual({
      records: [],
      partial: true,
      message: expect.any(String),
      lists: [{ name: 'parts', partial: true, error: 'Its search failed.' }],
    });
    expect(errors).toHaveLength(1);
  });

  it('does not deny a record that its server never looked for', async () => {
    const { told, errors } = serve({ parts: () => ({ records: parts.slice(0, 1), total: 11 }) });
    expect(await told({ record: 'p9' })).toMatchObject({ records: [], partial: true });
    expect(errors[0].message).toContain('`ids`');
  });

  it("passes on a CallError's words", async () => {
    const search = () => Promise.reject(new CallError('TOO_SHORT', 'Give three letters or more.'));
    const { lists } = await serve({ parts: search }).told({ query: 'b' });
    expect(lists[0].error).toBe('Give three letters or more.');
  });

  it('is given up at the time limit', async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const { search, signal } = stalled();
    const answer = serve({ parts: search }, { limits: { searchMs: 700 } }).told();
    await vi.advanceTimersByTimeAsync(699);
    expect((await signal).aborted).toBe(false);
    await vi.advanceTimersByTimeAsync(1);
    expect((await signal).aborted).toBe(true);
    expect(await answer).toMatchObject({
      records: { length: 3 },
      partial: true,
      lists: [{ error: 'Its search took over 700 ms.' }],
    });
  });

  it('is not asked by a description that cannot wait, which says so', () => {
    const search = server(parts);
    expect(serve({ parts: search }).surface.describe().context.partial).toBe(true);
    expect(search).not.toHaveBeenCalled();
  });
});

describe('a search under way', () => {
  const change = (session) => (app) => {
    app.options.session = session;
    app.surface.review();
  };

  it.each([
    ['CANCELLED', (_app, caller) => caller.abort()],
    ['SESSION_REVOKED', (app) => app.surface.withdraw(() => true, 'SESSION_REVOKED')],
    ['PAGE_CLOSED', (app) => app.surface.withdraw(() => true, 'PAGE_CLOSED')],
    ['SESSION_REQUIRED', change(null)],
    ['SESSION_REVOKED', change(sessionOf('a', { userId: 'other' }))],
  ])('is aborted with %s: %#', async (code, end) => {
    const { search, signal } = stalled();
    const app = serve({ parts: search }, { session: sessionOf('a') });
    const caller = new AbortController();
    const answer = app.ask({}, { signal: caller.signal });
    await signal;
    end(app, caller);
    expect((await signal).aborted).toBe(true);
    expect(codeOf(await answer)).toBe(code);
    expect([app.errors, app.surface.callers()]).toEqual([[], []]);
  });

  it('gives nothing once another user has signed in, unannounced', async () => {
    const { search, signal, finish } = stalled();
    let userId = 'ada';
    const answer = serve({ parts: search }, { session: () => sessionOf('a', { userId }) }).ask();
    await signal;
    userId = 'bob';
    finish();
    expect(codeOf(await answer)).toBe('SESSION_REVOKED');
  });

  it('gives nothing once the gateway no longer vouches for its user', async () => {
    const { search, signal, finish } = stalled();
    const vouch = vi.fn();
    const answer = serve({ parts: search }).ask({}, { voucher: { vouch } });
    await signal;
    vouch.mockRejectedValue(new CallError('USER_CHANGED', 'Another user has signed in.'));
    finish();
    expect(codeOf(await answer)).toBe('USER_CHANGED');
  });

  it('obeys the scope as it is when the server answers', async () => {
    const { search, signal, finish } = stalled();
    const app = serve({ parts: { search, requires: 'todo.add' } });
    const answer = app.told();
    await signal;
    app.options.expose = ['todo.overview'];
    finish();
    expect(await answer).toMatchObject({ records: { length: 3 }, total: 3 });
  });
});

describe("a server list's scope", () => {
  it.each([
    ['lacks what it requires', 'todo.add todo.overview', ['todo.overview']],
    ['meets an empty requirement', '', () => true],
    ['may use nothing', undefined, ['todo.delete']],
  ])('hides it, unasked, from a caller that %s', async (_name, requires, scope) => {
    const search = server(recordsOf('p', 1));
    const { ask } = serve({ parts: { search, requires } });
    const answer = await ask({}, { session: sessionOf('a', { scope }) });
    expect(JSON.stringify(answer.result)).not.toContain('parts');
    expect(search).not.toHaveBeenCalled();
  });
});

it('an MCP client searches a server list, and cancels a search', async () => {
  const registry = createRegistry();
  const { search, signal } = stalled();
  const parts = server(recordsOf('p', 500));
  registry.register({ id: 'go', description: 'Go', run() {} });
  registry.records('parts', {
    search: (asked) => (asked.query === 'slow' ? search : parts)(asked),
  });
  const gateway = await startGateway();
  await gateway.page({ registry, expose: ['go'] });
  const agent = await gateway.agent();
  expect(await agent.call('pling_describe', { query: 'number 499' })).toMatchObject({
    records: [{ id: 'p499' }],
    total: 1,
  });
  const caller = new AbortController();
  const slow = agent.call('pling_describe', { query: 'slow' }, { signal: caller.signal });
  await signal;
  caller.abort();
  await expect(slow).rejects.toThrow(/abort/i);
  await aborted(await signal);
});
