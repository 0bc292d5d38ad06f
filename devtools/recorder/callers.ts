import type { Inspector } from '../../components/index.js';

export type Session = NonNullable<Parameters<Inspector['resend']>[1]>;

const MAX_CALLERS = 50;
const SESSION_MS = 60 * 60_000;

/** The sessions that have called, by name. A name stands for one agent, user and scope. */
export class Callers {
  readonly #known = new Map<string, { name: string; session: Session }>();
  readonly #namesakes = new Map<string, number>();

  get names(): string[] {
    return [...this.#known.values()].map(({ name }) => name);
  }

  nameOf(session: Session): string {
    // A predicate scope is written as null.
    const key = JSON.stringify([session.agentId, session.agentName, session.userId, session.scope]);
    const name = this.#known.get(key)?.name ?? this.#newName(session);
    this.#known.set(key, { name, session });
    if (this.#known.size > MAX_CALLERS) this.#known.delete(this.#known.keys().next().value!);
    return name;
  }

  /**
   * The caller's user and scope under the panel's own name. So the prompt says who really asks,
   * and what the person allowed the agent for its session does not carry over, either way.
   */
  standInFor(name: string): Session | undefined {
    const session = [...this.#known.values()].find((known) => known.name === name)?.session;
    return (
      session && {
        agentId: 'devtools',
        agentName: `Devtools as ${name}`,
        sessionId: `devtools-${Math.random().toString(36).slice(2)}`,
        userId: session.userId,
        scope: session.scope,
        expiresAt: Date.now() + SESSION_MS,
      }
    );
  }

  #newName({ agentName, agentId }: Session): string {
    const name = String(agentName ?? agentId).slice(0, 80);
    const count = (this.#namesakes.get(name) ?? 0) + 1;
    if (this.#namesakes.size > 20 * MAX_CALLERS) this.#namesakes.clear();
    this.#namesakes.set(name, count);
    return count > 1 ? `${name} (${count})` : name;
  }
}
