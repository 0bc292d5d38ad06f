import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  createBridgeNonceStore,
  verifyBridgeUpgrade,
} from '../../../src/server/agent-server/index.js';

afterEach(() => void vi.useRealTimers());

describe('createBridgeNonceStore', () => {
  test('a nonce is good once, for its own connection', () => {
    const store = createBridgeNonceStore();
    const { nonce } = store.issue(undefined, 'a');
    const attempts = [
      [nonce, 'b'],
      [[nonce], 'a'],
      [nonce, 'a'],
      [nonce, 'a'],
    ] as const;
    expect(attempts.map(([value, id]) => store.consume(value, id))).toEqual([
      false,
      false,
      true,
      false,
    ]);
  });

  test('a nonce lasts strictly less than 30 seconds by default', () => {
    vi.useFakeTimers();
    const store = createBridgeNonceStore();
    const [first, second] = [store.issue(undefined, 'a'), store.issue(undefined, 'a')];
    expect(first.expiresAt).toBe(Date.now() + 30_000);
    vi.advanceTimersByTime(29_999);
    expect(store.consume(first.nonce, 'a')).toBe(true);
    vi.advanceTimersByTime(1);
    expect(store.consume(second.nonce, 'a')).toBe(false);
  });

  test('keeps only the newest 65,536', () => {
    const store = createBridgeNonceStore();
    const issued = Array.from({ length: 65_537 }, () => store.issue(600_000, 'a'));
    expect(issued.slice(0, 2).map(({ nonce }) => store.consume(nonce, 'a'))).toEqual([false, true]);
  });

  test.each([0, -1, NaN, Infinity])('rejects a lifetime of %s', (ttlMs) => {
    expect(() => createBridgeNonceStore().issue(ttlMs, 'a')).toThrow(RangeError);
  });
});

describe('verifyBridgeUpgrade', () => {
  const allowedOrigins = ['http://localhost:5108', '*', ''];
  const check = (headers) =>
    verifyBridgeUpgrade(new Request('http://localhost/bridge', { headers }), { allowedOrigins });

  test('accepts a listed origin', () => {
    expect(check({ origin: 'http://localhost:5108' })).toEqual({ ok: true });
  });

  test.each(['http://localhost:5109', 'http://LOCALHOST:5108', 'http://localhost:5108/', 'null'])(
    'refuses %s, and quotes it',
    (origin) => {
      expect(check({ origin })).toEqual({
        ok: false,
        status: 403,
        reason: expect.stringContaining(origin),
      });
    },
  );

  test.each([{}, { origin: '' }])('refuses the headers %j', (headers) => {
    expect(check(headers)).toMatchObject({ ok: false, status: 403 });
  });
});
