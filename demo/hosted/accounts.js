// The app's own data, kept in memory.

export const SCOPES = new Map([
  ['add', ['invoice.add']],
  ['all', ['invoice.add', 'invoice.void']],
]);

const MAX_ACTIVITY = 6;

class Account {
  agents = new Map();
  #invoices = new Map();
  #activity = [];
  #watchers = new Set();
  #nextNumber = 101;

  constructor(id, invoices) {
    this.id = id;
    for (const [item, amount] of invoices) this.addInvoice(item, amount);
  }

  view() {
    return {
      id: this.id,
      invoices: [...this.#invoices.values()],
      agents: [...this.agents.values()],
      activity: this.#activity,
    };
  }

  watch(watcher) {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  addInvoice(item, amount) {
    const id = `${this.id[0].toUpperCase()}-${this.#nextNumber++}`;
    this.#invoices.set(id, { id, item, amount });
    this.#changed();
  }

  voidInvoice(id) {
    this.#invoices.delete(id);
    this.#changed();
  }

  addAgent(agent) {
    this.agents.set(agent.id, agent);
    this.note(agent.id, 'connected');
  }

  removeAgent(id) {
    this.note(id, 'revoked');
    this.agents.delete(id);
    this.#changed();
  }

  note(agentId, what, outcome) {
    const agent = this.agents.get(agentId)?.name ?? 'A revoked agent';
    const entry = { at: Date.now(), agent, what, outcome };
    this.#activity = [entry, ...this.#activity].slice(0, MAX_ACTIVITY);
    this.#changed();
  }

  #changed() {
    for (const watcher of this.#watchers) watcher();
  }
}

export const accounts = new Map(
  [
    new Account('north', [
      ['Snow clearing, December', 1240],
      ['Boiler inspection', 385],
      ['Roof repair', 2960],
    ]),
    new Account('south', [
      ['Irrigation survey', 720],
      ['Solar panel cleaning', 455],
    ]),
  ].map((account) => [account.id, account]),
);

/** Shows each user what the gateway's audit says about their agents. */
export function record({ event, userId, agentId, method, capability, outcome, code }) {
  const account = accounts.get(userId);
  if (event === 'call') account?.note(agentId, capability ?? method, code ?? outcome);
  if (event === 'request-refused') account?.note(agentId, 'refused', code);
}
