import { ContextEvent, createContext } from '@lit/context';
import type { ReactiveController, ReactiveElement } from '@lit/reactive-element';
import type { Dispose } from '../../src/core/action.js';
import type { Registry } from '../../src/core/registry.js';
import type { Handle } from '../../src/surface/surface.js';

/** What a `<pling-surface>` offers to the elements that use it. */
export interface ProvidedSurface extends HTMLElement, Pick<Registry, 'register'> {
  readonly handle: Handle;
}

export const surfaceContext = createContext<ProvidedSurface>(Symbol('pling-surface'));

type Host = ReactiveElement & { readonly for?: string | null };

const connected = new Set<SurfaceConsumer>();

/** A surface calls this on arrival, since it may be the one that a `for` names. */
export function announceSurface(): void {
  for (const consumer of connected) consumer.hostUpdate();
}

/** Follows an element's surface: the one that `for` names, else the nearest above it. */
export class SurfaceConsumer implements ReactiveController {
  surface: ProvidedSurface | undefined;
  readonly #host: Host;
  readonly #use: ((surface: ProvidedSurface) => Dispose | void) | undefined;
  #stop: Dispose | void = undefined;

  /** `use` runs for each surface found, and what it returns runs when that surface is lost. */
  constructor(host: Host, use?: (surface: ProvidedSurface) => Dispose | void) {
    this.#host = host;
    this.#use = use;
    host.addController(this);
  }

  hostConnected(): void {
    connected.add(this);
    this.hostUpdate();
  }

  hostDisconnected(): void {
    connected.delete(this);
    this.hostUpdate();
  }

  hostUpdate(): void {
    const surface = connected.has(this) ? this.#find() : undefined;
    if (surface === this.surface) return;
    this.#stop?.();
    this.surface = surface;
    this.#stop = surface && this.#use?.(surface);
    this.#host.requestUpdate();
  }

  #find(): ProvidedSurface | undefined {
    const host = this.#host;
    const id = host.for?.trim();
    const root = host.getRootNode() as Partial<Document>;
    const from = id ? (root.getElementById?.(id) ?? document.getElementById(id)) : host;
    let found: ProvidedSurface | undefined;
    // A provider ignores its own requests, so the request is always made in the host's name.
    from?.dispatchEvent(new ContextEvent(surfaceContext, host, (surface) => (found = surface)));
    return id && found !== from ? undefined : found;
  }
}
