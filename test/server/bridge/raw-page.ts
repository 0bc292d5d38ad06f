import { expect, vi } from 'vitest';
import { createChannelPair } from '../../../src/server/agent-server/channel-pair.js';
import { createPageHub } from '../../../src/server/bridge/hub.js';

export const ORIGIN = 'https://app.example';
export const ADD = { id: 'todo.add', description: 'Add a task', effect: 'write' };

const envelope = { protocol: 'pling.surface/0.1', id: 'r1' } as const;
export const INVOKE = { ...envelope, method: 'invoke', capability: 'todo.add' } as const;
export const DESCRIBE = { ...envelope, method: 'describe' } as const;
export const DONE = { ...envelope, ok: true, result: { result: { ok: true, action: ADD } } };

/** Lets every frame in flight arrive. Fake timers leave `setImmediate` alone in these tests. */
export const flush = () => new Promise((resolve) => setImmediate(resolve));

export const FAKE_CLOCK = {
  toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
} as const;

/** The call is still open after `ms - 1`, and what it gives is returned after `ms`. */
export async function settlesAt(call, ms) {
  const settled = vi.fn();
  void call.then(settled);
  await vi.advanceTimersByTimeAsync(ms - 1);
  expect(settled).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(settled).toHaveBeenCalled();
  return call;
}

/** A peer that sends exactly the frames that a test gives it. */
export function rawPage() {
  const [channel, own] = createChannelPair();
  const frames: any[] = [];
  own.onMessage((data) => frames.push(JSON.parse(data)));
  const page = {
    channel,
    own,
    frames,
    all: (type: string) => frames.filter((frame) => frame.type === type),
    last: (type: string) => page.all(type).at(-1),
    async send(frame) {
      own.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
      await flush();
    },
    async hello(fields = {}) {
      await flush();
      const nonce = page.last('bridge-bootstrap')?.nonce;
      await page.send({ type: 'hello', protocol: 2, nonce, sessionToken: 'ada', ...fields });
    },
    /** Sends a frame about the newest call. */
    async reply(frame) {
      await flush();
      await page.send({ callId: page.last('invoke').callId, ...frame });
    },
    answer: (result: unknown = DONE) => page.reply({ type: 'result', result }),
    async close() {
      own.close!();
      await flush();
    },
  };
  return page;
}

/** A token is a user's id, with a grant version after any `@`. */
export function verifyToken(token: string) {
  const [identity, grantVersion] = token.split('@');
  return identity === 'bad' ? null : { identity, grantVersion };
}

export function agentOf(userId = 'ada', fields = {}) {
  return { agentId: 'bot', sessionId: 's1', userId, expiresAt: Infinity, ...fields };
}

export function startHub({ verify = verifyToken, ...options } = {}) {
  const hub = createPageHub(options);
  function accept(origin = ORIGIN) {
    const page = rawPage();
    return Object.assign(page, { connection: hub.accept(page.channel, { origin, verify }) });
  }
  async function join({
    user = 'ada',
    id = 'tab',
    origin = ORIGIN,
    skew = 0,
    capabilities = [ADD],
  } = {}) {
    const page = accept(origin);
    await page.hello({ sessionToken: user, page: { id, now: Date.now() + skew } });
    await page.send({ type: 'catalog', app: 'todo', title: 'Tasks', capabilities });
    const pageId = page.connection.id()!;
    const call = (request: any = INVOKE, callOptions = {}, agent = agentOf(user.split('@')[0])) =>
      hub.call(agent, pageId, request, callOptions);
    return Object.assign(page, { id: pageId, call });
  }
  return { hub, accept, join };
}
