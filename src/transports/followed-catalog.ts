import type { Dispose } from '../core/action.js';
import type { Capability } from '../protocol/envelopes.js';
import type { SurfacePort } from '../surface/port.js';

/** A surface's catalog, of which only what may have changed is read again. */
export class FollowedCatalog {
  readonly stop: Dispose;
  readonly #port: SurfacePort;
  #capabilities: readonly Capability[] | undefined;
  readonly #stale = new Set<string>();

  constructor(port: SurfacePort, onStale: () => void) {
    this.#port = port;
    this.stop = port.onCatalogChange((ids) => {
      if (!ids) this.forget();
      for (const id of ids ?? []) this.#stale.add(id);
      onStale();
    });
  }

  /** Has the next `read` take all of it afresh. */
  forget(): void {
    this.#capabilities = undefined;
  }

  /** The same array as last time, if the capabilities that were in doubt are as they were. */
  read(): readonly Capability[] {
    const ids = new Set(this.#stale);
    this.#stale.clear();
    const fresh = this.#capabilities && this.#port.catalog(ids);
    // Reading catches up with the page, which may have put all of it in doubt.
    const known = this.#capabilities;
    const old = known?.filter(({ id }) => ids.has(id));
    if (known && JSON.stringify(old) === JSON.stringify(fresh)) return known;
    const byId = new Map(fresh?.map((one) => [one.id, one]));
    const areSameIds = old?.length === byId.size && old.every(({ id }) => byId.has(id));
    return (this.#capabilities = areSameIds
      ? known!.map((one) => byId.get(one.id) ?? one)
      : this.#port.catalog());
  }
}
