import type { SurfaceRequest, SurfaceResponse } from '../protocol/envelopes.js';

// Each request travels on a port of its own, so neither side keeps anything across a reload.

export const OFFER = 'pling.parent/1';

/** Posted to the frame's window with a port, until a surface answers `ready` on one. */
export interface Offer {
  readonly type: typeof OFFER;
  /** Chooses among several surfaces in the frame. */
  readonly app?: string;
}

export type ParentMessage = { readonly request: SurfaceRequest } | 'ping' | 'cancel';

export type FrameMessage = { readonly response: SurfaceResponse } | 'ready' | 'pong';

/** The origin of an address, or nothing for one that names no single site, such as `*`. */
export function exactOrigin(address: string): string | undefined {
  try {
    const { origin } = new URL(address);
    return /^https?:[^*%]+$/.test(origin) ? origin : undefined;
  } catch {
    return undefined;
  }
}
