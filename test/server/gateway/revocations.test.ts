import { expect, onTestFinished, test, vi } from 'vitest';
import { Revocations } from '../../../src/server/gateway/auth/revocations.js';

const DAY = 86_400_000;
const agent = { userId: 'north', agentId: 'helper', sessionId: 's1' };

function frozenClock() {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
}

test('a revoked session stays out when its token is refreshed, and a revoked agent does not', () => {
  frozenClock();
  const revocations = new Revocations(30 * DAY);
  revocations.add({ userId: 'north', agentId: 'helper' }, 0);
  expect(revocations.covers({ ...agent, issuedAt: 0 })).toBe(true);
  expect(revocations.covers({ ...agent, issuedAt: 1 })).toBe(false);
  revocations.add({ userId: 'north', sessionId: 's1' }, 0);
  expect(revocations.covers({ ...agent, issuedAt: 1 })).toBe(true);
  expect(revocations.covers({ userId: 'north', issuedAt: 0 })).toBe(false);
});

test('a token with no time of issue is refused for a day', () => {
  frozenClock();
  const revocations = new Revocations(30 * DAY);
  revocations.add({ userId: 'north' }, 0);
  vi.setSystemTime(DAY - 1);
  expect(revocations.covers(agent)).toBe(true);
  vi.setSystemTime(DAY);
  expect(revocations.covers(agent)).toBe(false);
});

test("a user's full share evicts nothing, harms nobody else, and frees with time", () => {
  frozenClock();
  const revocations = new Revocations(DAY);
  for (let n = 0; n < 1000; n++) revocations.add({ userId: 'north', sessionId: `s${n}` }, 0);
  const another = { userId: 'north', sessionId: 'another' };
  expect(() => revocations.checkRoom(another)).toThrow(/Revoke the whole user/);
  expect(revocations.covers(agent)).toBe(true);
  expect(() => revocations.checkRoom({ userId: 'north' })).not.toThrow();
  expect(() => revocations.checkRoom({ ...another, userId: 'south' })).not.toThrow();
  vi.setSystemTime(DAY + 1);
  expect(() => revocations.checkRoom(another)).not.toThrow();
  expect(revocations.entries()).toEqual([]);
});
