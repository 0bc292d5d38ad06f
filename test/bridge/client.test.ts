import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { createBridgeClient } from '../../src/entries/bridge.js';

function start({ actions = {}, reads = {}, writes = {}, connected = true, ...options } = {}) {
  const handlers = new Set();
  const sent = [];
  const diagnostics = [];
  const channel = {
    connected,
    send: (text) => sent.push(JSON.parse(text)),
    onMessage(handler) {
      handlers.add(handler);
      return () => handlers.delete(handler);
    },
    onClose: () => () => {},
    close: vi.fn(),
  };
  const client = createBridgeClient({
    dispatcher: { tag: 'x', actions, reads, writes },
    channel,
    onDiagnostic: (diagnostic) => diagnostics.push(diagnostic),
    ...options,
  });
  const hello = sent.shift();
  const deliver = (frame) =>
    handlers.forEach((handler) =>
      handler(typeof frame === 'string' ? frame : JSON.stringify(frame)),
    );
  const invoke = (opaqueActionId, more = {}) =>
    deliver({ type: 'invoke', callId: 'c', opaqueActionId, args: [], ...more });
  return { client, channel, hello, sent, diagnostics, deliver, invoke };
}

/** Later than any message that the client posted to itself before. */
async function idle() {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  port1.close();
  await new Promise(setImmediate);
}

function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

const result = (value) => ({ type: 'result', callId: 'c', result: value });

describe('the five basic frames', () => {
  it('says hello at once, with its credentials and nothing else', () => {
    const credentials = { nonce: 'n', sessionToken: 't', sessionIdentity: 'u', grantVersion: '1' };
    expect(start(credentials).hello).toEqual({ type: 'hello', protocol: 2, ...credentials });
  });

  it('says nothing on a channel that is not connected', () => {
    expect(start({ connected: false }).hello).toBeUndefined();
  });

  it('awaits an action, which gets the whole argument list and wins over a read', async () => {
    const page = start({ actions: { a: async ([x, y]) => x + y }, reads: { a: () => 'read' } });
    page.invoke('a', { args: [2, 3] });
    await idle();
    expect(page.sent).toEqual([result(5)]);
  });

  it('calls a read with no arguments', async () => {
    const page = start({ reads: { r: (...args) => args.length } });
    page.invoke('r', { args: [1] });
    await idle();
    expect(page.sent).toEqual([result(0)]);
  });

  it('reaches a write only by its operation, and answers null', async () => {
    const written = [];
    const page = start({
      reads: { v: () => 1 },
      writes: { v: (value) => void written.push(value) },
    });
    page.invoke('v', { args: [8], callId: 'read' });
    page.invoke('v', { args: [9], operation: 'write' });
    await idle();
    expect(written).toEqual([9]);
    expect(page.sent[1]).toEqual(result(null));
  });

  it.each(['missing', 'constructor', '__proto__'])('has nothing under the id %s', async (id) => {
    const page = start();
    page.invoke(id);
    await idle();
    expect(page.sent).toMatchObject([{ code: 'BRIDGE_UNKNOWN_ACTION', notStarted: true }]);
  });

  it("keeps an exception's text on the page, and sends no snapshot", async () => {
    const page = start({
      actions: { a: () => Promise.reject(new Error('password=hunter2')) },
      serialize: () => ({}),
    });
    page.invoke('a');
    await idle();
    expect(page.sent).toMatchObject([{ type: 'error', code: 'BRIDGE_ACTION_FAILED' }]);
    expect(JSON.stringify(page.sent)).not.toMatch(/hunter2|notStarted/);
    expect(page.diagnostics).toEqual([
      { code: 'BRIDGE_ACTION_FAILED', message: 'password=hunter2' },
    ]);
  });

  it('follows a result with a snapshot', async () => {
    let count = 0;
    const page = start({ actions: { a: () => ++count }, serialize: () => ({ count }) });
    page.invoke('a');
    await idle();
    expect(page.sent).toEqual([result(1), { type: 'snapshot', callId: 'c', snapshot: { count } }]);
  });

  it('keeps a result when the snapshot and the diagnostic callback both throw', async () => {
    const fail = () => {
      throw new Error('broken');
    };
    const page = start({ actions: { a: () => 1 }, serialize: fail, onDiagnostic: fail });
    page.invoke('a');
    await idle();
    expect(page.sent).toEqual([result(1)]);
  });

  it('serves nothing once disposed, and leaves the channel open', async () => {
    const a = vi.fn();
    const page = start({ actions: { a } });
    page.client.dispose();
    page.invoke('a');
    await idle();
    expect([a.mock.calls, page.sent, page.channel.close.mock.calls]).toEqual([[], [], []]);
  });
});

describe('results that cannot be sent', () => {
  const circle = {};
  circle.self = circle;

  it.each(
    [
      ['RESULT_TOO_LARGE', 'x'.repeat(1024 * 1024)],
      ['RESULT_TOO_LARGE', '待'.repeat(400_000)],
      ['RESULT_NOT_JSON', circle],
      ['RESULT_NOT_JSON', 1n],
    ].map(([code, value]) => ({ code, value })),
  )('$code says that the call ran', async ({ code, value }) => {
    const page = start({ actions: { a: () => value } });
    page.invoke('a');
    await idle();
    expect(page.sent).toEqual([
      { type: 'error', callId: 'c', code, message: expect.stringContaining('The call ran') },
    ]);
    expect(page.channel.close).not.toHaveBeenCalled();
  });

  it("fills the server's limit to the byte", async () => {
    const page = start({ actions: { a: ([length]) => 'x'.repeat(length) } });
    const room = 500 - JSON.stringify(result('')).length;
    page.deliver({ type: 'welcome', heartbeatMs: 1, maxMessageBytes: 500 });
    for (const length of [room, room + 1]) {
      page.invoke('a', { args: [length] });
      await idle();
    }
    expect(page.sent.map((frame) => frame.type)).toEqual(['result', 'error']);
  });
});

describe('the added frames', () => {
  it('sends no ack for an immediate result', async () => {
    const page = start({ pageId: 'p', actions: { a: async () => 1 } });
    page.invoke('a');
    await idle();
    expect(page.hello.page).toEqual({ id: 'p', now: expect.any(Number) });
    expect(page.sent).toEqual([result(1)]);
  });

  it.each([
    ['p', [{ type: 'ack', callId: 'c' }]],
    [undefined, []],
  ])('acknowledges a slow call only as a named page (%s)', async (pageId, before) => {
    const { open, opened } = gate();
    const page = start({ pageId, actions: { a: () => opened } });
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    page.invoke('a');
    vi.advanceTimersByTime(25);
    vi.useRealTimers();
    open(1);
    await idle();
    expect(page.sent).toEqual([...before, result(1)]);
  });

  it('reports a wait in place of the ack, and passes on a cancellation', async () => {
    const a = (_args, { pending, signal }) => {
      pending('approval');
      return new Promise((resolve) => signal.addEventListener('abort', () => resolve('stopped')));
    };
    const page = start({ pageId: 'p', actions: { a } });
    page.invoke('a');
    page.deliver({ type: 'cancel', callId: 'another' });
    await idle();
    expect(page.sent).toEqual([{ type: 'pending', callId: 'c', stage: 'approval' }]);
    page.deliver({ type: 'cancel', callId: 'c' });
    await idle();
    expect(page.sent[1]).toEqual(result('stopped'));
  });

  it('never starts a call past its deadline', async () => {
    const a = vi.fn();
    const page = start({ actions: { a } });
    page.invoke('a', { deadline: Date.now() - 1 });
    await idle();
    expect(a).not.toHaveBeenCalled();
    expect(page.sent).toMatchObject([{ code: 'DEADLINE_EXCEEDED', notStarted: true }]);
  });

  it('runs a frame that is repeated while its call is open once', () => {
    const a = vi.fn(() => gate().opened);
    const page = start({ actions: { a } });
    page.invoke('a');
    page.invoke('a');
    expect(a).toHaveBeenCalledTimes(1);
  });

  it("answers a ping with the page's clock", () => {
    const page = start({ pageId: 'p' });
    const before = Date.now();
    page.deliver({ type: 'ping', sent: 7 });
    expect(page.sent).toMatchObject([{ type: 'pong', sent: 7 }]);
    expect(page.sent[0].now).toBeGreaterThanOrEqual(before);
  });
});

it('answers malformed frames with a coded error or not at all', async () => {
  const a = vi.fn();
  const page = start({ pageId: 'p', actions: { a } });
  const junk = fc.jsonValue({ maxDepth: 2 });
  const frames = fc.record(
    {
      type: fc.constantFrom('invoke', 'invoke', 'cancel', 'ping', 'welcome', 'other'),
      callId: fc.oneof(fc.string(), junk),
      opaqueActionId: fc.oneof(fc.constant('a'), fc.constant({ toString: 1 }), junk),
      args: junk.filter((value) => !Array.isArray(value)),
      operation: junk,
      deadline: junk,
      maxMessageBytes: fc.oneof(fc.constant({ toString: 1 }), fc.string(), fc.constant(-1)),
    },
    { requiredKeys: ['type'] },
  );
  const numRuns = Number(process.env.PLING_FUZZ_RUNS ?? 3000);
  for (const frame of fc.sample(fc.oneof(frames, frames, junk), { seed: 4, numRuns })) {
    page.deliver(frame);
  }
  await idle();
  expect(a).not.toHaveBeenCalled();
  const answers = new Set(page.sent.map((frame) => frame.code ?? frame.type));
  expect(answers).toEqual(new Set(['BRIDGE_BAD_FRAME', 'pong']));

  page.invoke('a');
  await idle();
  expect(page.sent.at(-1)).toEqual(result(null));
});
