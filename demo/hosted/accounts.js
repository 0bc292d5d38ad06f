// The app's own data, kept in memory. Money is in whole cents, so that sums are exact.

class Account {
  invoices = new Map();
  #agents = new Map();
  #watchers = new Set();
  #nextNumber = 101;

  constructor(id, invoices) {
    this.id = id;
    for (const [item, cents] of invoices) this.addInvoice(item, cents);
  }

  /** Those that were given a token by hand, and whose token has not expired, by id. */
  get agents() {
    for (const { id, expiresAt } of this.#agents.values()) {
      if (expiresAt <= Date.now()) this.#agents.delete(id);
    }
    return this.#agents;
  }

  watch(watcher) {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  addInvoice(item, cents) {
    const id = `${this.id[0].toUpperCase()}-${this.#nextNumber++}`;
    this.invoices.set(id, { id, item, cents });
    this.changed();
  }

  voidInvoice(id) {
    this.invoices.delete(id);
    this.changed();
  }

  addAgent(agent) {
    this.agents.set(agent.id, agent);
    this.changed();
  }

  removeAgent(id) {
    if (this.agents.delete(id)) this.changed();
  }

  changed() {
    for (const watcher of this.#watchers) watcher();
  }
}

export const accounts = new Map(
  [
    new Account('north', [
      ['Snow clearing, December', 124_000],
      ['Boiler inspection', 38_550],
      ['Roof repair', 296_000],
    ]),
    new Account('south', [
      ['Irrigation survey', 72_000],
      ['Solar panel cleaning', 45_500],
    ]),
  ].map((account) => [account.id, account]),
);
