import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { startServer } from '../agent-server/fixtures.js';
import { ADD, DESCRIBE, DONE, flush, INVOKE, startHub } from './raw-page.js';

const numRuns = Number(process.env.PLING_FUZZ_RUNS ?? 2000);
const timeout = 60_000 + numRuns * 10;

/** Replaced in each frame by the connection's real nonce, and the id of its open call. */
const NONCE = '$nonce';
const CALL = '$call';

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, '', '__proto__', 'constructor', 1e308, -1, '\ud800', 'x'.repeat(5000)),
  fc.constant(JSON.parse('{"__proto__":{"polluted":true},"toString":null}')),
  fc.constant(JSON.parse('['.repeat(500) + ']'.repeat(500))),
);
const mostly = (arbitrary) => fc.oneof({ arbitrary, weight: 4 }, { arbitrary: junk, weight: 1 });

/** The sample, with any of its parts at any depth replaced by junk. */
function damaged(sample) {
  if (typeof sample !== 'object') return mostly(fc.constant(sample));
  if (Array.isArray(sample)) return mostly(fc.tuple(...sample.map(damaged)));
  const fields = Object.entries(sample).map(([key, value]) => [
    key,
    key === 'type' ? fc.constant(value) : damaged(value),
  ]);
  return mostly(fc.record(Object.fromEntries(fields)));
}

const failure = { code: 'INVALID_REQUEST', message: 'No.' };
const context = { page: { title: 'Tasks' }, records: [], unavailable: [], feedback: [] };
const described = { app: 'todo', capabilities: [ADD], context };
const samples = [
  { type: 'hello', protocol: 2, nonce: NONCE, sessionToken: 'ada', page: { id: 'tab', now: 0 } },
  { type: 'result', callId: CALL, result: DONE },
  { type: 'result', callId: CALL, result: { ok: false, error: failure } },
  { type: 'result', callId: CALL, result: { ok: true, result: described } },
  { type: 'error', callId: CALL, code: 'DEADLINE_EXCEEDED', message: '', notStarted: true },
  { type: 'snapshot', callId: CALL, snapshot: {} },
  { type: 'ack', callId: CALL },
  { type: 'pending', callId: CALL, stage: 'approval' },
  { type: 'catalog', app: 'todo', title: '', capabilities: [{ ...ADD, inputSchema: {} }, ADD] },
  { type: 'pong', sent: 0, now: 0 },
  { type: 'lifecycle', state: 'frozen' },
];
const json = fc.oneof(...samples.map(damaged)).map((value) => JSON.stringify(value) ?? '');
const cut = fc.tuple(json, fc.nat(80)).map(([text, length]) => text.slice(0, length));
const frames = fc.array(
  fc.oneof({ arbitrary: json, weight: 8 }, cut, fc.string({ unit: 'binary' })),
  {
    minLength: 1,
    maxLength: 4,
  },
);
const greeting = fc.constantFrom(undefined, {}, { page: { id: 'tab', now: 0 } });

async function play(page, texts) {
  await flush();
  const callId = page.last('invoke')?.callId ?? 'none';
  for (const text of texts) {
    await page.send(text.replace(NONCE, page.frames[0].nonce).replace(CALL, callId));
  }
  await page.close();
  for (const { code } of page.all('refused')) expect(code).toMatch(/^[A-Z_]+$/);
}

test('no frames crash the hub, leak a slot or disturb another page', { timeout }, async () => {
  const warn = vi.spyOn(process, 'emitWarning');
  const { hub, accept, join } = startHub({ bridgeHeartbeatMs: 2 ** 30 });
  const bystander = await join({ user: 'bob' });
  const kinds = new Set();
  const property = fc.asyncProperty(
    greeting,
    fc.constantFrom(INVOKE, DESCRIBE),
    frames,
    async (hello, request, texts) => {
      const page = accept();
      if (hello) await page.hello(hello);
      const agent = { agentId: 'bot', sessionId: 's', userId: 'ada', expiresAt: Infinity };
      const call = hub.call(agent, page.connection.id(), request);
      await play(page, texts);
      const delivery = await call;
      kinds.add(delivery.kind);
      if (delivery.kind === 'answered') expect(delivery.response.ok).toBeTypeOf('boolean');
      else expect(delivery.code).toMatch(/^[A-Z_]+$/);
      expect(hub.counts()).toEqual({ pages: 1, calls: 0 });
    },
  );
  await fc.assert(property, { seed: 20_261, numRuns });

  expect(kinds).toEqual(new Set(['answered', 'lost', 'not-sent']));
  const call = bystander.call();
  await bystander.answer();
  expect(await call).toEqual({ kind: 'answered', response: DONE });
  expect(warn).not.toHaveBeenCalled();
  expect({}).not.toHaveProperty('polluted');
  hub.close();
});

test('an agent server answers any frames with a result or a coded error', { timeout }, async () => {
  const { attach, act, read } = startServer({
    maxInFlightBridgeCalls: 1,
    authorizeDataRead: () => ({ allow: true, projection: ['result.app', '__proto__.polluted'] }),
  });
  const property = fc.asyncProperty(
    greeting,
    fc.constantFrom(act, read),
    frames,
    async (hello, begin, texts) => {
      const page = attach();
      if (hello) await page.hello(hello);
      const call = begin('ada');
      await play(page, texts);
      const envelope = await call;
      if ('result' in envelope) return;
      expect([403, 404, 413, 503]).toContain(envelope.code);
      expect(envelope.error).toMatch(/^(?!BRIDGE_OVERLOADED)([A-Z_]+|no live instance): /);
    },
  );
  await fc.assert(property, { seed: 20_262, numRuns });
  expect({}).not.toHaveProperty('polluted');
});
