import * as z from 'zod/mini';
import type { InspectEvent, Inspector } from '../../components/index.js';
import { pickText } from '../../src/trace/value.js';

export type Session = NonNullable<Parameters<Inspector['resend']>[1]>;

const MAX_CALLERS = 50;
const MAX_CALLED = 100;
const SESSION_MS = 60 * 60_000;

export const keptCaller = z.object({
  key: z.string(),
  name: z.string(),
  userId: z.string(),
  /** Absent: all that the page exposes. */
  scope: z.optional(z.array(z.string())),
});

export type KeptCaller = z.infer<typeof keptCaller>;

interface Known extends Pick<Session, 'userId' | 'scope'> {
  readonly name: string;
  /** The capabilities that it has asked for. */
  readonly called: Set<string>;
}

const everything = (): boolean => true;

/** A predicate cannot be stored, so what it allows of the caller's own calls stands in for it. */
function storable({ scope, called }: Known): string[] | undefined {
  if (scope === everything) return undefined;
  return typeof scope === 'function' ? [...called].filter((id) => scope(id)) : [...scope];
}

/** The sessions that have called, by name. A name stands for one agent, user and scope. */
export class Callers {
  readonly #known = new Map<string, Known>();
  readonly #namesakes = new Map<string, number>();

  constructor(kept: readonly KeptCaller[]) {
    for (const { key, name, userId, scope } of kept.slice(-MAX_CALLERS)) {
      this.#known.set(key, { name, userId, scope: scope ?? everything, called: new Set(scope) });
    }
  }

  get names(): string[] {
    return [...this.#known.values()].map(({ name }) => name);
  }

  /** Gives the name of a request's session, if it has one. */
  note({ caller, envelope }: Extract<InspectEvent, { type: 'request' }>): string | undefined {
    const { session, transport } = caller;
    if (!session) return undefined;
    const { agentId, agentName, userId } = session;
    // A predicate scope is written as null.
    const key = JSON.stringify([agentId, agentName, userId, session.scope]);
    const { name, called } = this.#known.get(key) ?? {
      name: this.#newName(session),
      called: new Set<string>(),
    };
    // The bridge has a predicate only for an agent with no scope.
    const isUnbounded = transport === 'bridge' && typeof session.scope === 'function';
    this.#known.set(key, { name, called, userId, scope: isUnbounded ? everything : session.scope });
    const capability = pickText(envelope, 'capability');
    if (capability && called.size < MAX_CALLED) called.add(capability.slice(0, 512));
    if (this.#known.size > MAX_CALLERS) this.#known.delete(this.#known.keys().next().value!);
    return name;
  }

  toKeep(): KeptCaller[] {
    return [...this.#known].flatMap(([key, known]) => {
      try {
        return keptCaller.parse({ ...known, key, scope: storable(known) });
      } catch {
        // A session that does not hold has no call to resend.
        return [];
      }
    });
  }

  /**
   * The caller's user and scope under the panel's own name. So the prompt says who really asks,
   * and what the person allowed the agent for its session does not carry over, either way.
   */
  standInFor(name: string): Session | undefined {
    const session = [...this.#known.values()].find((known) => known.name === name);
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

  #newName(session: Session): string {
    const { agentName, agentId } = session;
    const name = String(agentName ?? agentId).slice(0, 80);
    const count = (this.#namesakes.get(name) ?? 0) + 1;
    if (this.#namesakes.size > 20 * MAX_CALLERS) this.#namesakes.clear();
    this.#namesakes.set(name, count);
    const numbered = count > 1 ? `${name} (${count})` : name;
    // A caller that was kept across a reload may have this name already.
    return this.names.includes(numbered) ? this.#newName(session) : numbered;
  }
}
