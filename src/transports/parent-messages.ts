import type { SurfaceRequest, SurfaceResponse } from '../protocol/envelopes.js';

// Each request travels on a port of its own, so neither side keeps anything across a reload.

export const OFFER = 'pling.parent/1';

/** Posted to the frame's window with a port, until a surface answers `ready` on one. */
export interface Offer {
  readonly type: typeof OFFER;
  /** Chooses among several surfaces in the frame. */
  readonly app?: string;
}

// The two pages may run different releases. Each side ignores a word that it does not know.

export type ParentMessage =
  /** With `confirms`, the parent ends with `received` or `gave-up`. */
  | { readonly request: SurfaceRequest; readonly confirms?: true }
  | 'ping'
  | 'cancel'
  | 'received'
  | 'gave-up';

export type FrameMessage =
  | { readonly response: SurfaceResponse }
  | 'ready'
  | 'pong'
  /** The call is loading a page, which will finish it. */
  | 'loading'
  /** The same, to a retry that joined the call. */
  | 'rejoined'
  /** The surface of a call that was `loading` has gone, so no response will come. */
  | 'gone';
