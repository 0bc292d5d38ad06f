/** Counts calls against a cap for all, and a cap for each tenant. */
export class Slots {
  used = 0;
  readonly #byTenant = new Map<string, number>();
  readonly #total: number;
  readonly #perTenant: number;

  /** By default no tenant gets the last slot, where there is more than one. */
  constructor(total: number, perTenant: number = Math.max(1, total - 1)) {
    this.#total = total;
    this.#perTenant = perTenant;
  }

  get full(): boolean {
    return this.used >= this.#total;
  }

  take(tenant: string): boolean {
    const held = this.#byTenant.get(tenant) ?? 0;
    if (this.full || held >= this.#perTenant) return false;
    this.#byTenant.set(tenant, held + 1);
    this.used++;
    return true;
  }

  release(tenant: string): void {
    const held = this.#byTenant.get(tenant)!;
    if (held > 1) this.#byTenant.set(tenant, held - 1);
    else this.#byTenant.delete(tenant);
    this.used--;
  }
}
