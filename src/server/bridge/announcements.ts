import { revokes } from '../../bridge/revocation.js';
import { reaches, type Agent, type Revocation } from '../directory.js';

/** A page is told of this many agents at most. */
const MAX_SHOWN = 100;

/** The agents that are connected now, by user. */
export class Announcements {
  readonly #byUser = new Map<string, Set<{ agent: Agent }>>();

  /** Returns a function that takes the announcement back. */
  add(agent: Agent): () => void {
    const entry = { agent };
    const entries = this.#byUser.get(agent.userId) ?? new Set();
    this.#byUser.set(agent.userId, entries.add(entry));
    return () => this.#remove(agent.userId, (other) => other === entry);
  }

  revoke(revocation: Revocation): void {
    this.#remove(revocation.userId, ({ agent }) => revokes(revocation, agent));
  }

  /** One entry for each agent, however many sessions it has. */
  shownOn(userId: string, origin: string): { id: string; name: string }[] {
    const names = new Map<string, string>();
    for (const { agent } of this.#byUser.get(userId) ?? []) {
      if (reaches(agent, origin)) names.set(agent.agentId, agent.agentName ?? agent.agentId);
    }
    return [...names].slice(0, MAX_SHOWN).map(([id, name]) => ({ id, name }));
  }

  #remove(userId: string, matches: (entry: { agent: Agent }) => boolean): void {
    const entries = this.#byUser.get(userId);
    for (const entry of entries ?? []) if (matches(entry)) entries!.delete(entry);
    if (entries?.size === 0) this.#byUser.delete(userId);
  }
}
