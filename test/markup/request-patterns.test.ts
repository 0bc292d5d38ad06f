import { describe, expect, it } from 'vitest';
import {
  matchesRequest,
  parseRequestPatterns,
} from '../../src/markup/declarations/request-patterns.js';

describe('a request pattern', () => {
  it.each([
    ['PUT /api/orders/*', 'PUT /api/orders/7?draft=1', true],
    ['PUT /api/orders/*', 'POST /api/orders/7', false],
    [' put\u00a0 /api/orders/*\r\n', 'PUT /api/orders/7/lines', true],
    ['/api/orders', 'DELETE https://api.example/api/orders', true],
    ['/api/orders', 'PUT /api/orders/7', false],
    ['/api/*/lines/*/note', 'PUT /api/7/lines/2/note', true],
    ['/a*a', 'PUT /a', false],
    ['/graphql?op=Save*', 'POST /graphql?op=SaveOrder', true],
    ['/graphql?op=Save*', 'POST /graphql?op=List', false],
    ['HTTPS://*.Stats.example/*', 'POST https://eu.stats.example/hit', true],
    ['https://stats.example/*', 'POST /hit', false],
    ['*/collect', 'POST https://stats.example/g/collect', true],
    ['/cafe\u0301', 'POST /caf%C3%A9', true],
    ['/caf%C3%A9', 'POST /café', true],
    ['GET /a, /b POST /c', 'POST /c', true],
    ['GET /a, /b POST /c', 'POST /a', false],
  ])('%j, held against %s, is %s', (text, request, wanted) => {
    const [method, address] = request.split(' ');
    const { patterns, fault } = parseRequestPatterns(text);
    const url = new URL(address, 'https://app.example');
    expect([fault, patterns.some((one) => matchesRequest(one, method, url))]).toEqual([
      undefined,
      wanted,
    ]);
  });

  it.each([
    ['PUTT /a', 'PUTT'],
    ['PUT', 'no path'],
    ['api/orders', 'api/orders'],
    ['//stats.example/*', '//stats'],
    ['PUT /orders/:id', 'placeholder'],
    ['/orders/{id}', 'placeholder'],
    ['^/orders$', '^/orders'],
  ])('%j is refused, naming %s', (text, cause) => {
    expect(parseRequestPatterns(text)).toEqual({
      patterns: [],
      fault: expect.stringContaining(cause),
    });
  });
});
