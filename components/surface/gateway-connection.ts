import type { SurfaceHost } from './host.js';

/** Connects the element to its gateway. Returns a function that ends the connection. */
export function connectGateway(_host: SurfaceHost): () => void {
  return () => {};
}
