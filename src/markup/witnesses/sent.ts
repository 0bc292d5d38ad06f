import { own } from '../dom.js';
import { wrapAtLoad, type Use } from './globals/wrap.js';
import type { Scene } from './scene.js';

/** A request, as the arguments of `fetch` or an XHR give it. */
export interface Sent {
  readonly method: string;
  readonly address: string;
  /** Compared by identity, so one that cannot be read is like no other. */
  readonly body: unknown;
  /** A `keepalive` or `no-cors` request, which like a beacon decides nothing. */
  readonly fireAndForget?: boolean;
}

const comparable = (body: unknown): unknown =>
  (body as { [Symbol.toStringTag]?: string } | null)?.[Symbol.toStringTag] === 'URLSearchParams'
    ? (body as URLSearchParams).toString()
    : (body ?? '');

export function readFetch([input, options]: unknown[]): Sent {
  const request =
    typeof (input as Request | null)?.url === 'string' ? (input as Request) : undefined;
  const init = (options ?? {}) as RequestInit;
  const method = String(init.method ?? request?.method ?? 'GET').toUpperCase();
  return {
    method,
    address: request?.url ?? String(input),
    // A request's own body cannot be read. Only POSTs to one address differ in what they do.
    body: comparable(init.body ?? (method === 'POST' ? request : '')),
    fireAndForget:
      (init.keepalive ?? request?.keepalive) || (init.mode ?? request?.mode) === 'no-cors',
  };
}

export function readSent(scene: Scene, { name, self, args }: Use): Sent | undefined {
  if (name === 'fetch') return readFetch(args);
  const [method, address] = wrapAtLoad(scene.view).opened.get(self as object) ?? [];
  if (name !== 'XMLHttpRequest.send' || !method) return undefined;
  return {
    method: String(method as string).toUpperCase(),
    address: String(address),
    body: comparable(args[0]),
  };
}

export function urlOf(scene: Scene, { address }: Sent): URL | undefined {
  const base = own(scene.element, 'baseURI');
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  return url?.protocol.startsWith('http') ? url : undefined;
}

/** The save that a use of a wrapped function is about to send, if it is one. */
export function saveIn(scene: Scene, use: Use): Pick<Sent, 'body'> | undefined {
  const sent = readSent(scene, use);
  const url = sent && urlOf(scene, sent);
  return url && scene.roleOf(sent.method, url) === 'decides' ? sent : undefined;
}
