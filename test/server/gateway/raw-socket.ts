import { on, once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { ORIGIN } from './page.js';

export const SAVE = { id: 'order.save', description: 'Save the order', effect: 'write' };
export const SAVED = { ok: true, result: { result: { ok: true, action: SAVE.id, data: 7 } } };
export const DESCRIBED = {
  ok: true,
  result: {
    app: 'shop',
    capabilities: [],
    context: { records: [], unavailable: [], feedback: [] },
  },
};

/** One document of a tab, on a real socket. It sends exactly the frames that a test gives it. */
export async function openDocument(
  base,
  token,
  { tab = 'tab', app = 'shop', capabilities = [SAVE], origin = ORIGIN } = {},
) {
  const socket = new WebSocket(`${base.replace('http', 'ws')}/bridge`, { origin });
  onTestFinished(() => socket.terminate());
  const messages = on(socket, 'message');
  const send = (frame) => socket.send(JSON.stringify(frame));
  /** The socket's own pong comes after the server has read all that went before. */
  const read = () => (socket.ping(), once(socket, 'pong'));

  async function next(type) {
    for (;;) {
      const frame = JSON.parse((await messages.next()).value[0]);
      if (frame.type === type) return frame;
    }
  }

  const { nonce } = await next('bridge-bootstrap');
  const page = { id: tab, now: Date.now() };
  send({ type: 'hello', protocol: 2, nonce, sessionToken: token, page });
  await next('welcome');
  send({ type: 'catalog', app, title: 'Shop', capabilities });
  await read();

  return {
    next,
    async request() {
      const { callId, args } = await next('invoke');
      const [envelope] = args;
      return {
        envelope,
        callId,
        answer(response, frame = {}) {
          const result = { protocol: envelope.protocol, id: envelope.id, ...response };
          send({ type: 'result', callId, result, ...frame });
        },
        pending(stage, frame = {}) {
          send({ type: 'pending', callId, stage, ...frame });
          return read();
        },
      };
    },
    async leave() {
      socket.close();
      await once(socket, 'close');
    },
  };
}
