import { expect, test, vi } from 'vitest';
import { ADD, agentOf, DONE, flush, INVOKE, ORIGIN, startHub } from './raw-page.js';

const CLEAR = { id: 'todo.clear', description: 'Clear', effect: 'destructive', approval: 'always' };
const catalog = (capabilities) => ({ type: 'catalog', app: 'todo', title: 'Tasks', capabilities });

test("lists a user's pages within the agent's origins and scope", async () => {
  const { hub, join } = startHub();
  const page = await join({ capabilities: [ADD, CLEAR] });
  const other = await join({ origin: 'https://other.example' });
  const agent = agentOf('ada', { origins: [ORIGIN], scope: ['todo.clear'] });
  expect(await hub.list(agent)).toEqual([
    { id: page.id, app: 'todo', title: 'Tasks', origin: ORIGIN, capabilities: [CLEAR] },
  ]);
  expect(await hub.list(agentOf())).toHaveLength(2);
  expect(await hub.call(agent, other.id, INVOKE)).toMatchObject({ code: 'NO_SURFACE' });
});

test('an agent whose scope is one row sees the row action', async () => {
  const { hub, join } = startHub();
  const toggle = { ...ADD, id: 'todo.toggle', record: { param: 'record', total: 2 } };
  await join({ capabilities: [ADD, toggle] });
  const [page] = await hub.list(agentOf('ada', { scope: ['todo.toggle:t1', 'todo.add:t1'] }));
  expect(page.capabilities).toEqual([toggle]);
});

test("another user's page is the same as an absent one", async () => {
  const { hub, join } = startHub();
  const page = await join();
  const bob = agentOf('bob');
  expect(await hub.list(bob)).toEqual([]);
  expect(await hub.call(bob, page.id, INVOKE)).toEqual(await hub.call(bob, 'absent', INVOKE));
  await hub.withdraw({ userId: 'bob', agentId: 'bot' });
  hub.announce(bob);
  await flush();
  expect(page.frames.map(({ type }) => type)).toEqual(['bridge-bootstrap', 'welcome']);
});

test('a page id is short and outlives a restart, and differs by user and origin', async () => {
  const { join } = startHub();
  const pages = [
    await join(),
    await join({ user: 'bob' }),
    await join({ origin: 'https://b.example' }),
  ];
  expect(new Set(pages.map(({ id }) => id)).size).toBe(3);
  expect(pages.every(({ channel }) => channel.connected)).toBe(true);
  expect(pages[0].id).toMatch(/^[a-z\d]{8}$/);
  expect((await startHub().join()).id).toBe(pages[0].id);
});

test('a reload replaces its old connection at once, and settles its calls', async () => {
  const { hub, accept, join } = startHub();
  const old = await join();
  const changed = vi.fn();
  hub.onChange(changed);
  const open = old.call();
  const fresh = accept();
  await fresh.hello({ page: { id: 'tab', now: Date.now() } });
  expect(await open).toMatchObject({ kind: 'lost', code: 'BRIDGE_REPLACED' });
  expect(old.last('refused').code).toBe('BRIDGE_REPLACED');
  expect(await hub.list(agentOf())).toMatchObject([{ id: old.id, capabilities: [ADD] }]);

  old.connection.refuse({ code: 'SHUTTING_DOWN', message: 'Meant for the old connection.' });
  const next = old.call();
  await fresh.answer();
  expect(await next).toEqual({ kind: 'answered', response: DONE });
  expect(changed).not.toHaveBeenCalled();
});

test('an unverified connection never displaces a page', async () => {
  const { accept, join } = startHub();
  const page = await join();
  await accept().hello({ sessionToken: 'bad', page: { id: 'tab', now: Date.now() } });
  const call = page.call();
  await page.answer();
  expect((await call).kind).toBe('answered');
});

test('reports pages that join, change and leave, even past a listener that throws', async () => {
  const onPageLeft = vi.fn();
  const { hub, join } = startHub({ onPageLeft });
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  const events = [];
  const stop = hub.onChange(() => {
    throw new Error('faulty');
  });
  hub.onChange((userId) => events.push(userId));
  const page = await join();
  stop();
  await page.send(catalog([ADD]));
  await page.send(catalog([ADD, CLEAR]));
  await page.close();
  expect(events).toEqual(['ada', 'ada', 'ada']);
  expect(onPageLeft.mock.calls).toMatchObject([['ada', { id: page.id }]]);
  expect(warn).toHaveBeenCalledOnce();
  warn.mockRestore();
});

test('keeps only the sound part of a catalog', async () => {
  const onBridgeDiagnostic = vi.fn();
  const { hub, join } = startHub({ onBridgeDiagnostic });
  const page = await join();
  const huge = { ...ADD, id: 'huge', inputSchema: { description: 'x'.repeat(600_000) } };
  const faulty = [null, 'x', { id: 7 }, { ...CLEAR, effect: 'fun' }, { ...ADD, inputSchema: [] }];
  await page.send({
    ...catalog([...faulty, { ...ADD, extra: 1 }, ADD, huge, CLEAR]),
    title: 'x'.repeat(5000),
  });
  const [listed] = await hub.list(agentOf());
  expect(listed.capabilities).toEqual([ADD, CLEAR]);
  expect(listed.title).toHaveLength(200);
  expect(onBridgeDiagnostic).toHaveBeenCalledWith({
    event: 'catalog.trimmed',
    detail: { dropped: 7 },
  });

  await page.send(catalog(Array.from({ length: 1001 }, (_, n) => ({ ...ADD, id: `c${n}` }))));
  expect((await hub.list(agentOf()))[0].capabilities).toHaveLength(1000);
});

test('drops a page that floods it with frames, and no other', async () => {
  const { hub, join } = startHub();
  const [noisy, quiet] = [await join(), await join({ user: 'bob' })];
  vi.useFakeTimers({ toFake: ['Date'] });
  for (let count = 0; count < 2100; count++) noisy.own.send('{}');
  await flush();
  vi.useRealTimers();
  expect(noisy.last('refused').code).toBe('BRIDGE_OVERLOADED');
  expect(await hub.list(agentOf())).toEqual([]);
  expect(await hub.list(agentOf('bob'))).toMatchObject([{ id: quiet.id }]);
});

test('asks a page with only the basic frames for its catalog, one request at a time', async () => {
  const { hub, accept } = startHub();
  const page = accept();
  await page.hello();
  const describes = () => page.all('invoke').filter(({ args }) => args[0].method === 'describe');
  for (let count = 0; count < 3; count++) {
    void hub.call(agentOf(), page.connection.id(), INVOKE);
    await page.answer();
  }
  expect(describes()).toHaveLength(1);
  const context = { records: [], unavailable: [], feedback: [], page: { title: 'Tasks' } };
  const result = { ok: true, result: { app: 'todo', capabilities: [ADD], context } };
  await page.send({ type: 'result', callId: describes()[0].callId, result });
  expect(await hub.list(agentOf())).toMatchObject([
    { app: 'todo', title: 'Tasks', capabilities: [ADD] },
  ]);
  expect(describes()).toHaveLength(2);
});

test('caps pages for each user and in all, but lets a full user reload', async () => {
  const { hub, join } = startHub({ maxPagesPerUser: 1, maxPages: 2 });
  await join();
  expect((await join({ id: 'second' })).last('refused').message).toContain('maxPagesPerUser (1)');
  await join({ user: 'bob' });
  expect((await join({ user: 'cy' })).last('refused').message).toContain('maxPages (2)');
  expect((await join()).channel.connected).toBe(true);
  expect(hub.counts().pages).toBe(2);
});

test('shows each agent once, on the pages that it reaches, until its last session ends', async () => {
  const { hub, join } = startHub();
  const agent = agentOf('ada', { agentName: 'Helper', origins: [ORIGIN] });
  const leaveFirst = hub.announce(agent);
  const [page, elsewhere] = [await join(), await join({ origin: 'https://b.example' })];
  const leaveSecond = hub.announce(agent);
  leaveFirst();
  leaveFirst();
  await flush();
  expect(page.all('agents')).toEqual([{ type: 'agents', agents: [{ id: 'bot', name: 'Helper' }] }]);
  expect((await join()).last('agents').agents).toHaveLength(1);
  const reloaded = await join();
  leaveSecond();
  await flush();
  expect(reloaded.last('agents').agents).toEqual([]);
  expect(elsewhere.all('agents')).toEqual([]);
});

test('withdrawing an agent tells the page, and withholds results from that agent alone', async () => {
  const { hub, join } = startHub();
  const page = await join();
  hub.announce(agentOf());
  const calls = [page.call(), page.call(), page.call(INVOKE, {}, agentOf('ada', { agentId: 'b' }))];
  await hub.withdraw({ userId: 'ada', agentId: 'bot' });
  await flush();
  expect(page.last('revoke')).toEqual({ type: 'revoke', agentId: 'bot' });
  expect(page.last('agents').agents).toEqual([]);
  const withdrawn = { ...DONE, result: { error: { code: 'SESSION_REVOKED', message: '' } } };
  for (const [index, { callId }] of page.all('invoke').entries()) {
    await page.send({ type: 'result', callId, result: index === 0 ? withdrawn : DONE });
  }
  expect(await Promise.all(calls)).toMatchObject([
    { response: withdrawn },
    { kind: 'lost', code: 'BRIDGE_RESULT_WITHHELD' },
    { response: DONE },
  ]);
});

test('withdrawing a user refuses the pages, but not the next sign-in', async () => {
  const { hub, join } = startHub();
  const page = await join();
  const call = page.call();
  await hub.withdraw({ userId: 'ada' });
  expect(await call).toMatchObject({ kind: 'lost', code: 'BRIDGE_REVOKED' });
  expect(page.last('refused').retry).toBeUndefined();
  expect((await join()).channel.connected).toBe(true);
});

test('draining lets open calls finish, and closing tells pages to come back', async () => {
  const { hub, accept, join } = startHub();
  const page = await join();
  const call = page.call();
  const drained = vi.fn();
  void hub.drain().then(drained);
  const late = accept();
  expect(await page.call()).toMatchObject({ kind: 'not-sent', code: 'SHUTTING_DOWN' });
  expect(hub.counts().calls).toBe(1);
  expect(drained).not.toHaveBeenCalled();
  await page.answer();
  expect((await call).kind).toBe('answered');
  expect(drained).toHaveBeenCalled();
  hub.close();
  await flush();
  for (const peer of [page, late]) {
    expect(peer.last('refused')).toMatchObject({ code: 'SHUTTING_DOWN', retry: true });
  }
});
