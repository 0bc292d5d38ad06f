import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { resolveLimits } from '../../../src/server/gateway/limits.js';
import { LoadFollower } from '../../../src/server/gateway/load-follower.js';
import {
  agentOf,
  DESCRIBE,
  DONE,
  FAKE_CLOCK,
  flush,
  INVOKE,
  settlesAt,
  startHub,
} from '../bridge/raw-page.js';

beforeEach(() => void vi.useFakeTimers(FAKE_CLOCK));
afterEach(() => void vi.useRealTimers());

async function start(limits = {}) {
  const { hub, join, accept } = startHub();
  const follower = new LoadFollower(hub, resolveLimits(limits));
  const page = await join();
  const call = (request = INVOKE, options = {}) =>
    follower.call(agentOf(), page.id, request, options);
  return { hub, join, accept, page, call };
}

async function leave(page, stage = 'load') {
  await page.reply({ type: 'pending', stage });
  await page.close();
}

test('a page that does not return in 10 seconds leaves its call unknown, and is unlisted', async () => {
  const { hub, join, page, call } = await start();
  const loading = call();
  await leave(page);
  const held = call(DESCRIBE);
  const otherTab = await join({ id: 'other' });
  expect(await settlesAt(loading, 10_000)).toMatchObject({
    kind: 'lost',
    message: expect.stringContaining('loaded a page, which has not connected'),
  });
  expect(await held).toMatchObject({ kind: 'not-sent', code: 'NO_SURFACE' });
  expect(await hub.list(agentOf())).toMatchObject([{ id: otherTab.id }]);
  expect(otherTab.all('invoke')).toEqual([]);
});

test('a call that was not loading is lost at once', async () => {
  const { hub, page, call } = await start();
  const asking = call();
  await leave(page, 'approval');
  expect(await asking).toMatchObject({ kind: 'lost', code: 'BRIDGE_DETACHED' });
  expect(await hub.list(agentOf())).toEqual([]);
});

test('a load that comes to nothing is answered by the old page, which keeps no place', async () => {
  const { hub, page, call } = await start();
  const download = call();
  await page.reply({ type: 'pending', stage: 'load' });
  await page.answer();
  expect(await download).toEqual({ kind: 'answered', response: DONE });
  await page.close();
  expect(await hub.list(agentOf())).toEqual([]);
});

test('the new document is asked only once it has given its catalog', async () => {
  const { accept, page, call } = await start();
  void call();
  await leave(page);
  const next = accept();
  await next.hello({ page: { id: 'tab', now: Date.now() } });
  expect(next.all('invoke')).toEqual([]);
  await next.send({ type: 'catalog', app: 'todo', title: '', capabilities: [] });
  expect(next.all('invoke')).toHaveLength(1);
});

test('cancelling ends the wait', async () => {
  const { join, page, call } = await start();
  const controller = new AbortController();
  const loading = call(INVOKE, { signal: controller.signal });
  await leave(page);
  controller.abort();
  expect(await loading).toMatchObject({ kind: 'lost', code: 'CANCELLED' });
  expect((await join()).all('invoke')).toEqual([]);
});

test('a call is followed through eight loads and no more', async () => {
  const { join, page, call } = await start();
  const loading = call();
  await leave(page);
  for (let count = 0; count < 8; count++) await leave(await join());
  expect(await loading).toMatchObject({
    kind: 'lost',
    message: expect.stringContaining('8 times'),
  });
});

test("the calls that wait count against their tenant's cap", async () => {
  const { page, call } = await start({ maxInFlightBridgeCallsPerTenant: 2 });
  void call();
  await leave(page);
  void call(DESCRIBE);
  await flush();
  expect(await call()).toMatchObject({ kind: 'not-sent', code: 'BRIDGE_OVERLOADED' });
});
