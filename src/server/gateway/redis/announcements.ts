import type { Agent, PageDirectory } from '../../directory.js';
import type { Cluster } from './cluster.js';

/** Shows each node's agents on the pages of every node. */
export class Announcements {
  readonly #cluster: Cluster;
  readonly #local: PageDirectory;
  readonly #own = new Map<number, Agent>();
  /** By node and id: what ends the announcement here. */
  readonly #others = new Map<string, Map<number, () => void>>();
  #nextId = 0;

  constructor(cluster: Cluster, local: PageDirectory) {
    this.#cluster = cluster;
    this.#local = local;
    cluster.on('joined', (_, node) => this.repeat(node));
    cluster.on('announce', ({ id, agent }, node) => {
      const shown = this.#others.get(node) ?? new Map<number, () => void>();
      this.#others.set(node, shown);
      shown.get(id)?.();
      if (agent) shown.set(id, local.announce(agent));
      else shown.delete(id);
    });
    cluster.onGone((node) => {
      for (const end of this.#others.get(node)?.values() ?? []) end();
      this.#others.delete(node);
    });
  }

  /** The users whose agents this node serves. */
  get users(): Set<string> {
    return new Set([...this.#own.values()].map(({ userId }) => userId));
  }

  add(agent: Agent): () => void {
    const id = this.#nextId++;
    const end = this.#local.announce(agent);
    this.#own.set(id, agent);
    this.#cluster.tell({ type: 'announce', id, agent });
    return () => {
      end();
      if (this.#own.delete(id)) this.#cluster.tell({ type: 'announce', id });
    };
  }

  repeat(to?: string): void {
    for (const [id, agent] of this.#own) this.#cluster.tell({ type: 'announce', id, agent }, to);
  }
}
