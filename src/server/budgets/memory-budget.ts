import { getHeapStatistics } from 'node:v8';
import type { Refusal } from '../refusal.js';

export interface MemoryLimits {
  /** For bodies, results, catalogs, sessions and unread answers. Default: 40% of the heap limit. */
  readonly maxHeldBytes: number;
  /** The same for one tenant. Default: a third of `maxHeldBytes`. */
  readonly maxHeldBytesPerTenant: number;
}

export function memoryDefaults(
  maxHeldBytes: number = Math.floor(getHeapStatistics().heap_size_limit * 0.4),
): MemoryLimits {
  return { maxHeldBytes, maxHeldBytesPerTenant: Math.ceil(maxHeldBytes / 3) };
}

/**
 * The last quarter of the budget is kept for tenants that hold little. In it, a tenant may hold
 * only a small share of what is free, so that a few cannot use it up.
 */
const RESERVE = 1 / 4;
const SHARE_OF_RESERVE = 1 / 32;

/** Counts the memory that this process holds on behalf of each tenant. */
export class MemoryBudget {
  used = 0;
  readonly #byTenant = new Map<string, number>();
  readonly #limits: MemoryLimits;

  constructor(limits: MemoryLimits) {
    this.#limits = limits;
  }

  /** Why the tenant may not hold that much more, if it may not. */
  objection(tenant: string, bytes: number): Refusal | undefined {
    const { maxHeldBytes, maxHeldBytesPerTenant } = this.#limits;
    const own = (this.#byTenant.get(tenant) ?? 0) + bytes;
    const free = maxHeldBytes - this.used - bytes;
    if (bytes > maxHeldBytesPerTenant) {
      const message =
        `The message would take more memory than maxHeldBytesPerTenant (${maxHeldBytesPerTenant}). ` +
        'Send, or ask for, less at once.';
      return { code: 'MESSAGE_TOO_LARGE', message, retry: true };
    }
    if (own > maxHeldBytesPerTenant) return this.#full('maxHeldBytesPerTenant');
    const inReserve = free < maxHeldBytes * RESERVE;
    return inReserve && own > free * SHARE_OF_RESERVE ? this.#full('maxHeldBytes') : undefined;
  }

  /** Counts without asking. Negative `bytes` are given back. */
  count(tenant: string, bytes: number): void {
    const own = (this.#byTenant.get(tenant) ?? 0) + bytes;
    if (own === 0) this.#byTenant.delete(tenant);
    else this.#byTenant.set(tenant, own);
    this.used += bytes;
  }

  #full(limit: keyof MemoryLimits): Refusal {
    const message = `The server's memory is at ${limit} (${this.#limits[limit]}). Try again shortly.`;
    return { code: 'BRIDGE_OVERLOADED', message, retry: true };
  }
}

/** What one request, socket or session holds. It is counted for as long as anything keeps it. */
export class Hold {
  bytes = 0;
  /** Told of what `take` has granted. */
  onTake: ((bytes: number) => void) | undefined;
  readonly tenant: string;
  readonly #budget: MemoryBudget;
  #keepers = 1;

  constructor(budget: MemoryBudget, tenant: string) {
    this.#budget = budget;
    this.tenant = tenant;
  }

  /** Holds that much more, or says why not. */
  take(bytes: number): Refusal | undefined {
    const refusal = bytes > 0 ? this.#budget.objection(this.tenant, bytes) : undefined;
    if (refusal) return refusal;
    this.count(bytes);
    this.onTake?.(bytes);
    return undefined;
  }

  /** For memory that is spent already. Negative `bytes` are given back. */
  count(bytes: number): void {
    this.bytes += bytes;
    if (this.#keepers > 0) this.#budget.count(this.tenant, bytes);
  }

  /** Makes it last until one more `release()`. */
  keep(): void {
    if (this.#keepers++ === 0) this.#budget.count(this.tenant, this.bytes);
  }

  release(): void {
    if (--this.#keepers === 0) this.#budget.count(this.tenant, -this.bytes);
  }

  /** An empty hold of the same tenant, for what outlives this one. */
  another(): Hold {
    return new Hold(this.#budget, this.tenant);
  }
}
