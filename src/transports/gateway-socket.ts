import { framesIn, isBatch, Outbox } from '../bridge/batch.js';
import type { BridgeChannel } from '../bridge/channel.js';
import { createBridgeClient, type BridgeDiagnostic } from '../bridge/client.js';
import {
  SURFACE_TAG,
  type BridgeClientMessage,
  type BridgeServerMessage,
} from '../bridge/frames.js';
import { fitsIn, frameLimit, parseServerFrame } from '../bridge/wire.js';
import { nextTask } from '../core/next-task.js';
import { isObject } from '../core/json.js';
import { ownSockets } from '../core/own-sockets.js';
import { masked } from '../core/withheld.js';
import { statusOnly } from '../protocol/status-only.js';
import type { Capability, InvokeResponse, SurfaceResponse } from '../protocol/envelopes.js';
import type { SurfacePort } from '../surface/port.js';
import { FollowedCatalog } from './followed-catalog.js';
import { frameEvent, type FrameEvent } from './frame-tap.js';
import { abridgeResponse, surfaceActions } from './surface-dispatcher.js';
import type { Vouching } from './vouching.js';

/** Changes to the catalog within this time travel as one frame. */
const CATALOG_DELAY_MS = 30;

const USER_UNSURE = 'The details are left out: the page could not confirm who is signed in.';

/** Whether an answer holds page data, which after a long call may be another user's. */
const quotesPage = (response: SurfaceResponse): boolean =>
  response.ok &&
  ('result' in response.result || ('error' in response.result && !!response.result.error.started));

const currentPlace = (): string => `${location.pathname} ${document.title}`;

export interface SurfaceServing {
  readonly port: SurfacePort;
  /** Returns whoever listens to frames now. While nobody does, no event is built. */
  readonly tap?: () => ((event: FrameEvent) => void) | undefined;
  readonly onDiagnostic?: (diagnostic: BridgeDiagnostic) => void;
}

export interface GatewaySocketOptions extends SurfaceServing {
  readonly url: URL;
  readonly token: string;
  readonly pageId: string;
  readonly userId: string | undefined;
  readonly vouching: Vouching;
  readonly onFrame: (frame: BridgeServerMessage) => void;
  readonly onClose: () => void;
}

export interface GatewaySocket {
  readonly send: (frame: BridgeClientMessage) => void;
  /** Nothing is reported after this, not even the close. */
  close(): void;
}

/** Serves a surface over one WebSocket. Throws if the browser forbids the address outright. */
export function openGatewaySocket(options: GatewaySocketOptions): GatewaySocket {
  const { port, vouching, tap, onDiagnostic } = options;
  const socket = new WebSocket(options.url);
  ownSockets.add(socket);
  const outbox = new Outbox((message) => socket.send(message));
  const dispatcher = { tag: SURFACE_TAG, actions: {}, reads: {}, writes: {} };
  /** Set by `welcome`, before which the gateway is told nothing about the page. */
  let maxBytes = 0;
  let published = '';
  /** What `published` was made from. */
  let listed: readonly Capability[] | undefined;
  /** The title and the path that the gateway has. */
  let place: string | undefined;
  let catalogTimer: ReturnType<typeof setTimeout> | undefined;
  let receive = awaitBootstrap;

  const channel: BridgeChannel = {
    get connected() {
      return socket.readyState === WebSocket.OPEN;
    },
    send(text) {
      outbox.send(text);
      tap?.()?.(frameEvent('out', text));
    },
    onMessage(handler) {
      receive = handler;
      return () => {};
    },
    onClose: () => () => {},
  };

  function send(frame: BridgeClientMessage): void {
    if (maxBytes && channel.connected) channel.send(JSON.stringify(frame));
    // A page that says it is freezing gets no later task.
    outbox.flush();
  }

  /**
   * A look-up may finish a call that loaded this page, whose catalog is still filling. The agent's
   * next call needs all of it, so that answer does not overtake a change.
   */
  const handle: SurfacePort['handle'] = async (envelope, caller = {}) => {
    const response = await port.handle(envelope, vouching.admit(caller, envelope));
    const vouched = quotesPage(response) && vouching.vouchForUser();
    try {
      if (vouched) await vouched;
    } catch {
      return statusOnly(response as InvokeResponse, '', USER_UNSURE);
    }
    if (isObject(envelope) && envelope.method === 'result' && catalogTimer && channel.connected)
      publish();
    return response;
  };

  function publish(): void {
    clearTimeout(catalogTimer);
    catalogTimer = undefined;
    const capabilities = catalog.read();
    if (capabilities === listed && place === currentPlace()) return;
    place = currentPlace();
    listed = undefined;
    const [title, path] = [masked(document.title), masked(location.pathname)];
    const frame = { type: 'catalog', app: port.app ?? '', title, path, capabilities } as const;
    const text = JSON.stringify(frame);
    if (text === published) listed = capabilities;
    if (text === published || !socket.onmessage) return;
    // A title, a path and a control's choices may be private, so the user is confirmed first. If
    // that fails, the next ping tries again.
    const vouched = published && vouching.vouchForUser();
    if (vouched) return void vouched.then(publish, () => (place = undefined));
    published = text;
    listed = capabilities;
    dispatcher.actions = surfaceActions({ app: port.app, handle }, capabilities);
    if (!maxBytes) return;
    if (fitsIn(text, maxBytes)) return send(frame);
    onDiagnostic?.({
      code: 'CATALOG_TOO_LARGE',
      message: `The capabilities take over ${maxBytes} bytes, so none gets a tool of its own.`,
    });
    send({ ...frame, title: '', path: undefined, capabilities: [] });
  }

  function onFrame(frame: BridgeServerMessage): void {
    if (frame.type === 'welcome') {
      maxBytes = frameLimit(frame.maxMessageBytes);
      published = '';
      catalog.forget();
    }
    // First, since the page may not accept the welcome.
    options.onFrame(frame);
    if (frame.type === 'welcome' || (frame.type === 'ping' && place !== currentPlace())) publish();
  }

  function awaitBootstrap(text: string): void {
    const frame = parseServerFrame(text);
    if (frame?.type === 'refused') options.onFrame(frame);
    if (frame?.type !== 'bridge-bootstrap') return;
    publish();
    createBridgeClient({
      dispatcher,
      channel,
      nonce: frame.nonce,
      sessionToken: options.token,
      pageId: options.pageId,
      userId: options.userId,
      passLateCalls: true,
      batches: true,
      abridge: abridgeResponse,
      onDiagnostic,
      onFrame,
    });
  }

  function publishSoon(): void {
    if (published) catalogTimer ??= setTimeout(publishOnceIndexed, CATALOG_DELAY_MS);
  }

  function publishOnceIndexed(): void {
    const indexing = port.catchUp();
    if (indexing) void indexing.finally(publish);
    else publish();
  }

  function onNavigation(): void {
    catalog.forget();
    publishSoon();
  }

  const catalog = new FollowedCatalog(port, publishSoon);
  // Without the Navigation API, a `pushState` that changes no action is noticed at the next ping.
  const { navigation } = globalThis as { navigation?: EventTarget };
  navigation?.addEventListener('currententrychange', onNavigation);
  socket.onmessage = ({ data }) => {
    if (typeof data !== 'string') return;
    if (isBatch(data)) outbox.hold((release) => nextTask().then(release));
    for (const text of framesIn(data)) {
      // A refusal closes the socket, and nothing behind it may start.
      if (!socket.onmessage) return;
      tap?.()?.(frameEvent('in', text));
      receive(text);
    }
  };
  socket.onclose = options.onClose;

  return {
    send,
    close() {
      catalog.stop();
      navigation?.removeEventListener('currententrychange', onNavigation);
      clearTimeout(catalogTimer);
      socket.onmessage = socket.onclose = null;
      outbox.flush();
      socket.close();
    },
  };
}
