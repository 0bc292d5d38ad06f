import { afterEach, describe, expect, it, vi } from 'vitest';
import { originToken } from '../../../src/server/shared-port/credentials.js';
import { PAIRING_TTL_MS } from '../../../src/server/shared-port/pairing.js';
import { Roster } from '../../../src/server/shared-port/roster.js';

const A = 'http://a.test';
const B = 'http://b.test';
const noPages = { list: async () => [] };
const join = (roster, given = {}) =>
  roster.seat(
    { kind: 'mcp', pid: 1, name: 'agent', origins: [A, B], pageToken: 'page', ...given },
    noPages,
  );
const codeFor = async (seat) => `pair:${(await seat.links())[0].split('#pling-pair=')[1]}`;
const refusal = (code) => expect.objectContaining({ code });

afterEach(() => vi.useRealTimers());

describe('the roster', () => {
  it('trades a pairing code once, on its own origin, for a token of that origin', async () => {
    const roster = new Roster();
    const seat = join(roster);
    const code = await codeFor(seat);
    expect(() => roster.verifyPage(code, B)).toThrow(refusal('PAIRING_EXPIRED'));
    const { token } = roster.verifyPage(code, A);
    expect(() => roster.verifyPage(code, A)).toThrow(refusal('PAIRING_EXPIRED'));
    expect(await codeFor(seat)).not.toBe(code);

    expect(roster.verifyPage(token, A)).toEqual({ userId: 'local' });
    expect(() => roster.verifyPage(token, B)).toThrow(refusal('TOKEN_INVALID'));
  });

  it('repeats a young link, replaces an ageing one, and lets it expire', async () => {
    vi.useFakeTimers();
    const roster = new Roster();
    const seat = join(roster);
    const first = await codeFor(seat);
    expect(await codeFor(seat)).toBe(first);
    vi.advanceTimersByTime(PAIRING_TTL_MS / 2);
    const second = await codeFor(seat);
    vi.advanceTimersByTime(PAIRING_TTL_MS / 2);
    expect(() => roster.verifyPage(first, A)).toThrow(refusal('PAIRING_EXPIRED'));
    expect(roster.verifyPage(second, A).token).toBe(originToken('page', A));
  });

  it("accepts a process's page token only on its origins, and only while it is there", async () => {
    const roster = new Roster();
    join(roster, { origins: [A] });
    const second = join(roster, { origins: [B], pageToken: 'other' });
    expect(roster.verifyPage('other', B)).toEqual({ userId: 'local' });
    expect(() => roster.verifyPage('other', A)).toThrow(refusal('TOKEN_INVALID'));
    await second.leave();
    expect(roster.origins()).toEqual([A]);
    expect(() => roster.verifyPage('other', B)).toThrow(refusal('TOKEN_INVALID'));
  });

  it('keeps twins apart, and gives a restarted process the identity it had', async () => {
    const roster = new Roster();
    const [first, second] = [join(roster), join(roster)];
    expect(second.agentId).not.toBe(first.agentId);
    await first.leave();
    expect(join(roster).agentId).toBe(first.agentId);
    expect(join(new Roster(), { agentId: second.agentId }).agentId).toBe(second.agentId);
  });

  it('forgets the refusals of an origin once one of its pages gets in', async () => {
    const roster = new Roster();
    join(roster);
    for (const origin of [A, B]) roster.refused(origin, 'token');
    roster.verifyPage('page', A);
    expect((await roster.report(noPages)).refusals).toMatchObject([{ origin: B }]);
  });

  it('remembers the latest refusals, and reports a repeated one once', async () => {
    const heard = [];
    const roster = new Roster((each) => heard.push(each));
    for (let index = 0; index < 60; index++) roster.refused(`http://${index >> 1}.test`, 'origin');
    const { refusals } = await roster.report(noPages);
    expect([heard.length, refusals.length]).toEqual([30, 20]);
    expect(refusals[0].origin).toBe('http://29.test');
  });
});
