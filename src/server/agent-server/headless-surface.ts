import { assembleSurface, type Registry } from '../../surface/assemble.js';
import type { SurfacePort } from '../../surface/port.js';
import type { Scope } from '../../core/session.js';

export interface RegistryTarget {
  readonly registry: Registry;
  /** The registry's tag. Default `app`. */
  readonly app: string;
  /** The registry's allowlist. Absent: nothing is exposed. */
  readonly expose: Scope;
}

export interface MountedSurface {
  readonly port: SurfacePort | Promise<SurfacePort>;
  readonly host?: Element;
  dispose(): void;
}

export function mountRegistry({
  registry,
  app = 'app',
  expose,
}: Partial<RegistryTarget> & Pick<RegistryTarget, 'registry'>): MountedSurface {
  const port = assembleSurface({ registry, app, expose });
  return { port, dispose: () => port.withdraw(() => true, 'PAGE_CLOSED') };
}
