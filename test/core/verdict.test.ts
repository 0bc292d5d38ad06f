import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { testify } from '../../src/core/testimony.js';
import { judge } from '../../src/core/verdict.js';
import { CODES } from '../../src/protocol/codes.js';

const one = fc.constantFrom;
const fact = (witness, fields = {}) => fc.record({ witness: one(witness), ...fields });
const http = {
  method: one('POST', 'PUT', 'GET'),
  path: one('/SECRET'),
  role: one('decides', 'decides', 'read', 'aside'),
};
const status = one(200, 200, 201, 204, 302, 400, 401, 422, 500, 502, 503, 504);
const kinds = fc.subarray(['added', 'removed', 'updated', 'state', 'path', 'offered', 'withdrawn']);

const anyFact = fc.oneof(
  { weight: 5, arbitrary: fact('request', { ...http, end: one('answered'), status }) },
  fact('request', { ...http, end: one('open', 'lost') }),
  fact('page load', { ...http, end: one('arrived'), status, redirected: fc.boolean() }),
  fact('page load', { ...http, end: one('open', 'stayed', 'elsewhere', 'missed') }),
  fact('app', { end: one('open', 'resolved', 'resolved', 'rejected') }),
  fact('feedback', { severity: one('error', 'info', 'success'), message: one('Said') }),
  fact('native dialog', { declined: fc.boolean(), message: one('Said') }),
  fact('dialog', { buttons: one(1, 2) }),
  fact('undo', { end: one('open', 'gone', 'pressed') }),
  fact('error', { message: one('SECRET') }),
  fact('download'),
  fact('tab', { end: one('opened', 'blocked', 'asked', 'posted') }),
  fact('work', { kind: one('busy', 'socket') }),
);
const change = fact('change', { own: kinds, all: kinds, takenBack: one(false, false, true) });
const anyHeard = fc
  .tuple(fc.array(anyFact, { maxLength: 4 }), fc.array(change, { maxLength: 1 }))
  .map((parts) => parts.flat());
const anyTerms = fc.record({
  read: one(false, false, true),
  request: one(false, false, true),
  expect: one(undefined, undefined, 'added', 'changed', 'none'),
});

/** Checks each case that `applies` to, and that the seed gave enough of them to mean something. */
function holds(applies, check) {
  let cases = 0;
  const property = fc.property(anyHeard, anyTerms, (heard, terms) => {
    const verdict = judge(heard, terms);
    if (!applies(heard, verdict, terms)) return;
    cases++;
    check(verdict, heard, terms);
  });
  fc.assert(property, { seed: 10, numRuns: 3000 });
  expect(cases).toBeGreaterThan(10);
}

const saves = (heard) => heard.filter(({ role }) => role === 'decides');
const accepted = (save) => save.status < 400;
const refused = (save) => save.status >= 400 && save.status <= 500 && !save.redirected;
const promises = (heard, end) => heard.filter((one) => one.witness === 'app' && one.end === end);
const objects = (one) =>
  one.severity === 'error' || one.witness === 'error' || one.declined || one.end === 'rejected';

describe('a verdict', () => {
  it('is done only if every save was accepted, and nothing objects', () =>
    holds(
      (_, { status }) => status === 'done',
      (_, heard, { read }) => {
        expect(saves(heard).every(accepted)).toBe(true);
        expect([...heard.filter(objects), ...promises(heard, 'open')]).toEqual([]);
        expect(!read && heard.some(({ takenBack }) => takenBack)).toBe(false);
      },
    ));

  it('is unknown while any save is open or lost, or saves disagree', () =>
    holds(
      (heard) => !saves(heard).every(accepted) && !saves(heard).every(refused),
      ({ status }) => expect(status).toBe('unknown'),
    ));

  it('fails when the server refused every save, whatever the page shows', () =>
    holds(
      (heard) =>
        saves(heard).length && saves(heard).every(refused) && !promises(heard, 'open').length,
      (verdict) => expect(verdict).toMatchObject({ status: 'failed', code: 'REQUEST_FAILED' }),
    ));

  it('fails an accepted save only if the page gave error feedback', () =>
    holds(
      (heard, { status }) => status === 'failed' && saves(heard).some(accepted),
      (_, heard) => expect(heard.some(({ severity }) => severity === 'error')).toBe(true),
    ));

  it('names the strongest witness as its basis', () =>
    holds(
      (_, { status }, { read }) => status === 'done' && !read,
      ({ basis }, heard) => {
        const server = saves(heard).length ? 'server' : 'page';
        expect(basis).toBe(promises(heard, 'resolved').length ? 'app' : server);
      },
    ));

  it('never rests on the page alone while a save is to come', () =>
    holds(
      (heard, _, { request, read, expect: expected }) =>
        request ||
        (!read &&
          expected !== 'none' &&
          heard.some((one) => one.witness === 'undo' && one.end === 'open')),
      ({ basis }) => expect(basis).not.toBe('page'),
    ));

  it('depends neither on the order of what was heard, nor on requests that decide nothing', () =>
    holds(
      (heard) => heard.length > 1,
      ({ status, basis }, heard, terms) => {
        const rest = heard.filter((one) => one.witness !== 'request' || one.role !== 'aside');
        const other = judge(rest.toReversed(), terms);
        expect([other.status, other.basis]).toEqual([status, basis]);
      },
    ));

  it('has a known code, quotes no address or thrown text, and marks what decided', () =>
    holds(
      () => true,
      ({ code = 'NO_OUTCOME', message = '', restsOn }, heard) => {
        expect(CODES).toHaveProperty(code);
        const testimony = testify(heard, restsOn);
        expect(message + testimony.map(({ says }) => says).join()).not.toMatch(/SECRET|undefined/);
        expect(testimony.map(({ decided }) => !!decided)).toEqual(
          heard.map((one) => restsOn.includes(one)),
        );
      },
    ));
});
