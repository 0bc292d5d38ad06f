import { randomUUID } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { createBridgeClient } from '../../../src/bridge/client.js';
import { createRegistry } from '../../../src/core/registry.js';
import { wsChannel } from '../../../src/server/bridge/hub.js';
import { assembleSurface } from '../../../src/surface/assemble.js';
import { surfaceActions } from '../../../src/transports/surface-dispatcher.js';

export const ORIGIN = 'https://app.example';

/** Polls with a patience that a loaded machine needs. */
export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });

/** A real surface with notes. The test plays the person who answers its prompts. */
export function createNotes(app = 'notes') {
  const notes = [];
  const prompts = [];
  const registry = createRegistry();
  registry.records('note', () => notes.map((text, id) => ({ id: `n${id}`, fields: { text } })));
  registry.register({
    id: 'note.add',
    description: 'Add a note',
    input: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
    run: ({ text }) => ({ count: notes.push(text) }),
  });
  registry.register({
    id: 'note.clear',
    description: 'Remove every note',
    effect: 'destructive',
    run: () => ({ removed: notes.splice(0).length }),
  });
  registry.register({
    id: 'who',
    description: 'The session that the page was given',
    effect: 'read',
    run: (_, { session }) => ({ ...session, scope: undefined }),
  });
  const port = assembleSurface({
    registry,
    app,
    expose: ['note.add', 'note.clear', 'who'],
    confirm: (request) => new Promise((answer) => prompts.push({ ...request, answer })),
  });
  async function prompt(index = 0) {
    await eventually(() => prompts.length).toBeGreaterThan(index);
    return prompts[index];
  }
  return { notes, prompts, prompt, port };
}

/** Serves a surface over a real socket, as the element does in a browser. */
export function dial(
  base,
  token,
  { surface = createNotes(), pageId = randomUUID(), ...options } = {},
) {
  const { port } = surface;
  const socket = new WebSocket(`${base.replace('http', 'ws')}/bridge`, {
    origin: ORIGIN,
    ...options,
  });
  const channel = wsChannel(socket);
  const frames = [];
  onTestFinished(() => socket.terminate());

  channel.onMessage((text) => {
    const frame = JSON.parse(text);
    frames.push(frame);
    const capabilities = port.catalog();
    if (frame.type === 'bridge-bootstrap') {
      const actions = surfaceActions(port, capabilities);
      const dispatcher = { tag: 'pling-surface', actions, reads: {}, writes: {} };
      createBridgeClient({ dispatcher, channel, nonce: frame.nonce, sessionToken: token, pageId });
    } else if (frame.type === 'welcome') {
      socket.send(JSON.stringify({ type: 'catalog', app: port.app, title: 'Notes', capabilities }));
    } else if (frame.type === 'revoke' || (frame.type === 'refused' && !frame.retry)) {
      const same = (key, session) => !frame[key] || frame[key] === session[key];
      port.withdraw(
        ({ session }) => same('agentId', session) && same('sessionId', session),
        'SESSION_REVOKED',
      );
    }
  });

  async function frame(type) {
    await eventually(() => frames.map((seen) => seen.type)).toContain(type);
    return frames.findLast((seen) => seen.type === type);
  }
  return { ...surface, surface, pageId, socket, frames, frame };
}
