import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createBridgeClient } from '../../../src/bridge/client.js';
import { createChannelPair } from '../../../src/server/agent-server/channel-pair.js';
import { surfaceActions } from '../../../src/transports/surface-dispatcher.js';
import {
  agentOf,
  DONE,
  FAKE_CLOCK,
  flush,
  INVOKE,
  ORIGIN,
  rawPage,
  startHub,
  verifyToken,
} from './raw-page.js';

beforeEach(() => void vi.useFakeTimers(FAKE_CLOCK));
afterEach(() => void vi.useRealTimers());

/** A real bridge client, whose surface is played by the test. */
function serve(channel, nonce) {
  const requests = [];
  const handle = (_, caller) => new Promise((answer) => requests.push({ ...caller, answer }));
  const actions = surfaceActions({ app: 'todo', handle }, []);
  const dispatcher = { tag: 'pling-surface', actions, reads: {}, writes: {} };
  createBridgeClient({ dispatcher, channel, nonce, sessionToken: 'ada', pageId: 'tab' });
  return { requests, actionId: Object.keys(actions)[0] };
}

async function start() {
  const { hub } = startHub();
  const [serverEnd, channel] = createChannelPair();
  const frames = [];
  channel.onMessage((text) => frames.push(JSON.parse(text)));
  const connection = hub.accept(serverEnd, { origin: ORIGIN, verify: verifyToken });
  await flush();
  const { requests } = serve(channel, frames[0].nonce);
  await flush();
  const send = (options = {}) => hub.call(agentOf(), connection.id(), INVOKE, options);
  async function call(options) {
    const delivery = send(options);
    await flush();
    return { delivery, ...requests.at(-1) };
  }
  return { hub, channel, frames, send, call };
}

test("a tracked answer has arrived before the agent's next call, and others cost no frame", async () => {
  const { frames, call } = await start();
  const tracked = await call();
  const fate = tracked.trackAnswer();
  expect(fate()).toBe('underway');
  const next = tracked.delivery.then(() => call());
  tracked.answer(DONE);
  (await next).answer(DONE);
  await flush();
  expect(fate()).toBe('arrived');
  expect(frames.slice(2).map(({ type }) => type)).toEqual(['invoke', 'fate', 'invoke']);
});

test.each([
  ['is cancelled', ({ signal }) => signal.abort()],
  ['is abandoned', ({ abandoned }) => abandoned.abort()],
  ['times out', () => vi.advanceTimersByTimeAsync(5000)],
  ['loses its socket', ({ channel }) => channel.close()],
])('the answer of a call that %s is lost, while the call still runs', async (_name, interrupt) => {
  const { hub, channel, call } = await start();
  const [signal, abandoned] = [new AbortController(), new AbortController()];
  // Without an acknowledgement the server gives up after five seconds.
  const send = channel.send.bind(channel);
  channel.send = (text) => text.includes('"ack"') || send(text);
  const request = await call({ signal: signal.signal, abandoned: abandoned.signal });
  await interrupt({ hub, channel, signal, abandoned });
  await flush();
  const fate = request.trackAnswer();
  expect(fate()).toBe('lost');
  request.answer(DONE);
  await flush();
  expect(fate()).toBe('lost');
});

test('an answer that is withheld from a revoked agent is lost', async () => {
  const { hub, call } = await start();
  const request = await call();
  const fate = request.trackAnswer();
  await hub.withdraw({ userId: 'ada', agentId: 'bot' });
  request.answer(DONE);
  await flush();
  expect(fate()).toBe('lost');
});

async function startRawServer(welcome) {
  const server = rawPage();
  const { requests, actionId } = serve(server.channel, 'nonce');
  await server.send({ type: 'welcome', heartbeatMs: 1000, ...welcome });
  async function answerOne(result = DONE) {
    const callId = String(requests.length);
    await server.send({ type: 'invoke', callId, opaqueActionId: actionId, args: [INVOKE] });
    const fate = requests.at(-1).trackAnswer();
    requests.at(-1).answer(result);
    await flush();
    return fate;
  }
  return { server, answerOne };
}

test('with a server that does not confirm, a result that was sent has arrived', async () => {
  const { server, answerOne } = await startRawServer({ maxMessageBytes: 1000 });
  const [sent, tooLarge] = [await answerOne(), await answerOne({ text: 'x'.repeat(2000) })];
  expect(tooLarge()).toBe('lost');
  await server.close();
  expect(sent()).toBe('arrived');
  expect(server.last('result').confirm).toBeUndefined();
});

test('an unconfirmed answer is lost when the socket closes, or when 1,024 follow it', async () => {
  const { server, answerOne } = await startRawServer({ confirms: true });
  const [oldest, second] = [await answerOne(), await answerOne()];
  for (let count = 0; count < 1023; count++) await answerOne();
  expect([oldest(), second()]).toEqual(['lost', 'underway']);
  await server.close();
  expect(second()).toBe('lost');
});
