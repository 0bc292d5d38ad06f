import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';
import { createBridgeClient } from '../../src/bridge/client.js';
import { wsChannel } from '../../src/server/bridge/ws-channel.js';
import {
  assembleSurface,
  createRegistry,
  type AssembleOptions,
} from '../../src/surface/assemble.js';
import { CallBook } from '../../src/surface/call-book.js';
import { abridgeResponse, surfaceActions } from '../../src/transports/surface-dispatcher.js';

export interface SocketPageOptions extends Partial<AssembleOptions> {
  /** The bridge, such as `ws://127.0.0.1:PORT/bridge`. */
  url: string;
  token: string;
  /** Default `http://localhost:5173`. */
  origin?: string;
  headers?: Record<string, string>;
  title?: string;
  /** The same id on a second connection is a reload. */
  pageId?: string;
}

/** `todo.count` reads, `todo.add` writes, `todo.clear` needs approval, `todo.delete` is unexposed. */
function todoApp(todos: string[]) {
  const registry = createRegistry();
  registry.records('todo', () => todos.map((text, n) => ({ id: `t${n + 1}`, fields: { text } })));
  registry.register({
    id: 'todo.count',
    description: 'Count',
    effect: 'read',
    run: () => todos.length,
  });
  registry.register({
    id: 'todo.add',
    description: 'Add a task',
    input: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
    run: ({ text }) => todos.push(text as string),
  });
  const clear = {
    description: 'Clear',
    effect: 'destructive',
    run: () => todos.splice(0).length,
  } as const;
  registry.register({ id: 'todo.clear', ...clear });
  registry.register({ id: 'todo.delete', ...clear });
  return registry;
}

/**
 * A page without a browser: a real surface, served over a real socket. It resolves once the server
 * lists the page, and rejects with the refusal's `code`. Without a `registry` it is the todo app
 * above, and without `confirm` each prompt stays open until the test answers it.
 */
export async function connectSocketPage(options: SocketPageOptions) {
  const {
    token,
    origin = 'http://localhost:5173',
    title = 'Tasks',
    pageId = randomUUID(),
  } = options;
  const todos: string[] = [];
  const frames: any[] = [];
  const prompts: any[] = [];
  const events = new EventEmitter();
  const registry = options.registry ?? todoApp(todos);
  const surface = assembleSurface({
    app: 'todo',
    expose: options.registry ? () => true : ['todo.count', 'todo.add', 'todo.clear'],
    confirm: (request) =>
      new Promise((decide) => {
        prompts.push({ ...request, decide });
        events.emit('prompt');
      }),
    book: options.outcomes && new CallBook(options.outcomes),
    ...options,
    registry,
  });
  const dispatcher = { tag: 'pling-surface', actions: {}, reads: {}, writes: {} };
  let socket: WebSocket;
  let welcomed = false;

  const send = (frame: object) => socket.send(JSON.stringify(frame));

  function publish() {
    const capabilities = surface.catalog();
    dispatcher.actions = surfaceActions(surface, capabilities);
    if (welcomed) send({ type: 'catalog', app: surface.app, title, capabilities });
  }

  function withdraw({ agentId, sessionId }: { agentId?: string; sessionId?: string }) {
    surface.withdraw(
      ({ session }) =>
        (!agentId || agentId === session?.agentId) &&
        (!sessionId || sessionId === session?.sessionId),
      'SESSION_REVOKED',
    );
  }

  function connect(url = options.url): Promise<void> {
    const own = (socket = new WebSocket(url, { origin, headers: options.headers }));
    const channel = wsChannel(own);
    welcomed = false;
    return new Promise((resolve, reject) => {
      own.on('error', reject);
      own.on('close', () => reject(new Error('The socket closed before its welcome.')));
      channel.onMessage((data) => {
        const frame = JSON.parse(data);
        frames.push(frame);
        if (frame.type === 'bridge-bootstrap') {
          const hello = { nonce: frame.nonce, sessionToken: token, pageId };
          createBridgeClient({ dispatcher, channel, ...hello, abridge: abridgeResponse });
        } else if (frame.type === 'welcome') {
          welcomed = true;
          publish();
          // The socket's own pong comes after the server has read the catalog.
          own.once('pong', () => resolve()).ping();
        } else if (frame.type === 'revoke') withdraw(frame);
        else if (frame.type === 'refused') {
          if (!frame.retry && frame.code !== 'BRIDGE_REPLACED') withdraw({});
          reject(Object.assign(new Error(frame.message), frame));
        }
        events.emit(`frame ${frame.type}`);
      });
    });
  }

  await connect();
  surface.onCatalogChange(publish);
  return {
    registry,
    surface,
    todos,
    /** Every frame from the server so far. */
    frames,
    get socket() {
      return socket;
    },
    send,
    /** Opens a new socket for the same page and surface, to `url` if given. */
    reconnect: connect,
    /** The first frame of this type, whether it has come yet or not. */
    async frame(type: string) {
      const find = () => frames.find((frame) => frame.type === type);
      if (!find()) await once(events, `frame ${type}`);
      return find();
    },
    /** The next approval request, with its `signal` and `decide(boolean)`. */
    async nextPrompt() {
      while (prompts.length === 0) await once(events, 'prompt');
      return prompts.shift();
    },
    async close() {
      surface.withdraw(() => true, 'PAGE_CLOSED');
      if (socket.readyState === WebSocket.CLOSED) return;
      socket.close();
      await once(socket, 'close');
    },
  };
}
