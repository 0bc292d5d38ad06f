import { describe, expect, it } from 'vitest';
import { parseOrigins } from '../../../src/server/cli/flags.js';
import { normalizeOrigin } from '../../../src/server/shared-port/origins.js';
import { isLoopback } from '../../../src/bridge/origins.js';

describe('origins as people type them', () => {
  it.each([
    ['http://localhost:5173', 'http://localhost:5173'],
    ['http://localhost:5173/', 'http://localhost:5173'],
    [' HTTP://LocalHost:5173/app/index.html?tab=1#top\r\n', 'http://localhost:5173'],
    ['\ufeffhttps://App.Example.com:443', 'https://app.example.com'],
    ['"http://example.com:80/"', 'http://example.com'],
    ['http://[0:0:0:0:0:0:0:1]:3000', 'http://[::1]:3000'],
    ['https://bücher.example', 'https://xn--bcher-kva.example'],
  ])('reads %j as %s', (typed, origin) => {
    expect(normalizeOrigin(typed)).toBe(origin);
  });

  it.each([
    ['localhost:5173', /no scheme.*http:\/\/localhost:5173/],
    ['', /no scheme/],
    ['*', /wildcard/],
    ['https://*.example.com', /wildcard/],
    ['file:///home/me/index.html', /pling serve DIR/],
    ['null', /pling serve DIR/],
    ['ws://127.0.0.1:7465/bridge', /not the bridge's/],
    ['http://localhost:99999', /its port/],
  ])('refuses %j with the cause', (typed, cause) => {
    expect(() => normalizeOrigin(typed)).toThrow(
      expect.objectContaining({ code: 'INVALID_ORIGIN', message: expect.stringMatching(cause) }),
    );
  });

  it('does not repeat a password or a query in its refusal', () => {
    expect(() => normalizeOrigin('https://me:hunter2@example.com/?token=abc')).toThrow(
      /^"https:\/\/example.com\/" came with a user name/,
    );
  });

  it('takes several in one argument, and each once', () => {
    expect(
      parseOrigins(' http://a.test/, http://b.test HTTP://A.test,', ['http://c.test']),
    ).toEqual(['http://c.test', 'http://a.test', 'http://b.test']);
  });

  it('tells loopback from names that only look like it', () => {
    const loopback = ['localhost', '127.0.0.1', '127.8.0.1', '[::1]', '::ffff:127.0.0.1'];
    const others = ['0.0.0.0', '::', '127.example.com', 'localhost.example.com', ''];
    expect([...loopback, ...others].filter(isLoopback)).toEqual(loopback);
  });
});
